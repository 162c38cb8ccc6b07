//! Whose each function is, from the map in which wasm-ld says what file it came from.

use std::path::Path;

use super::{Input, OWN_OBJECT};
use crate::owners::Owner;

/// The file of a function that the linker made.
pub(super) const LINKER_MADE: &str = "<internal>";
/// How the names of the toolchain's files begin. Any other that `-l` names is the user's.
const SYSTEM_FILES: [&str; 14] = [
    LINKER_MADE,
    OWN_OBJECT,
    "crt1",
    "libc.a(",
    "libc-printscan",
    "libc++",
    "libclang_rt",
    "libdl.a(",
    "libm.a(",
    "libpthread.a(",
    "librt.a(",
    "libsetjmp.a(",
    "libunwind.a(",
    "libwasi-emulated-",
];
/// `std::`, its abbreviations, and the namespaces of the library's helpers, as they are mangled.
const STANDARD_SCOPES: [&str; 9] = [
    "St",
    "Sa",
    "Sb",
    "Ss",
    "Si",
    "So",
    "Sd",
    "9__gnu_cxx",
    "10__cxxabiv1",
];

#[derive(Debug, PartialEq)]
pub(super) struct Function<'a> {
    pub file: &'a str,
    /// Not demangled.
    pub name: &'a str,
}

/// In the module's order.
pub(super) fn functions(map: &str) -> Vec<Function<'_>> {
    const INDENT: &str = "        ";
    // After three numbers comes a section. Its inputs are indented once, and their symbols twice.
    let entries = map.lines().filter_map(|line| {
        (0..3).try_fold(line, |rest, _| Some(rest.trim_start().split_once(' ')?.1))
    });
    let code = entries.skip_while(|&entry| entry != "CODE").skip(1);
    let inputs = code
        .map_while(|entry| entry.strip_prefix(INDENT))
        .filter(|entry| !entry.starts_with(INDENT));
    let functions = inputs.filter_map(|entry| entry.strip_suffix(')')?.rsplit_once(":("));
    functions
        .map(|(file, name)| Function { file, name })
        .collect()
}

impl Function<'_> {
    /// `input` is its file, if the user named that.
    pub(super) fn owner(&self, input: Option<&Input>) -> Owner {
        let file_name = Path::new(self.file)
            .file_name()
            .unwrap_or_default()
            .to_string_lossy();
        let is_library = match input {
            // clang 14 moves the body of `main(void)`, and leaves a `main` that calls it.
            Some(input) => self.name == "main" && input.unit.defines("__original_main"),
            None => SYSTEM_FILES
                .iter()
                .any(|start| file_name.starts_with(start)),
        };
        // What clang makes for a call through another type than the routine's.
        let is_wrapper = self.name.starts_with(".L") && self.name.contains("_bitcast");
        if is_library || is_wrapper || is_standard_cpp(self.name) {
            return Owner::Library;
        }
        let fortran = input.and_then(|input| input.unit.translation());
        fortran.map_or(Owner::User, |translation| translation.owner(self.name))
    }
}

/// The C++ library's templates and inline functions are compiled into the user's objects.
fn is_standard_cpp(symbol: &str) -> bool {
    let Some(mut name) = symbol.strip_prefix("_Z") else {
        return ["__cxx_global_array_dtor", "__clang_call_terminate"]
            .iter()
            .any(|made| symbol.starts_with(made));
    };
    // A thunk's offsets come before the name of its function.
    if let Some(offsets) = name.strip_prefix("Th").or(name.strip_prefix("Tv")) {
        name = offsets.trim_start_matches(|c: char| c.is_ascii_digit() || c == 'n' || c == '_');
    }
    // So do the marks of a local name, a nested name, and a member's qualifiers.
    let scope = name.trim_start_matches(['Z', 'N', 'r', 'V', 'K', 'R', 'O']);
    STANDARD_SCOPES
        .iter()
        .any(|standard| scope.starts_with(standard))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fuzz::mutants;

    const MAP: &str = "    Addr      Off     Size Out     In      Symbol
       0        0        0         __stack_pointer
       -      1cb     5fb6 CODE
       -      225       41         a b.o:(pad)
       -      225       41                 f(g:(x)
       -     55f4       a0         /lib/libc.a(vfprintf.o):(pad)
       -     6000       10 DATA
     400     6001        4         a.o:(.rodata)
";

    #[test]
    fn a_name_is_told_apart_by_its_file() {
        let owners = functions(MAP)
            .into_iter()
            .map(|function| (function.name, function.owner(None)));
        assert_eq!(
            Vec::from_iter(owners),
            [("pad", Owner::User), ("pad", Owner::Library)]
        );
        for bytes in mutants(MAP.as_bytes()) {
            let map = String::from_utf8_lossy(&bytes);
            assert!(functions(&map).len() < map.lines().count().max(1));
        }
    }

    #[test]
    fn only_a_functions_own_scope_makes_it_standard() {
        for symbol in [
            "_ZNKSt3__26vectorIiE4sizeEv",
            "_ZSt4sortv",
            "_ZZNSt3__21fEvENKUlvE_clEv",
            "_ZTv0_n12_NSt3__21aD1Ev",
        ] {
            assert!(is_standard_cpp(symbol), "{symbol}");
        }
        for symbol in [
            "_Z1fNSt3__26vectorIiEE",
            "_Z4makeIiENSt3__26vectorIT_EEv",
            "_ZN5Stack3popEv",
            "Start",
        ] {
            assert!(!is_standard_cpp(symbol), "{symbol}");
        }
    }
}

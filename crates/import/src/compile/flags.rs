//! Which of clang's flags a file from someone else may give.
//!
//! Others can load a plug-in, name the linker, or write a file. New ones appear with each release
//! of clang, so only what is known to be ordinary is allowed.

const WHOLE: [&str; 16] = [
    "-w",
    "-g",
    "-g0",
    "-g1",
    "-g2",
    "-g3",
    "-gline-tables-only",
    "-ansi",
    "-pedantic",
    "-pedantic-errors",
    "-static",
    "-nostdlib",
    "-nostdinc",
    "-nostartfiles",
    "-nodefaultlibs",
    "-trigraphs",
];

/// Their value follows in the same word or in the next.
const WITH_VALUE: [&str; 9] = [
    "-D",
    "-U",
    "-I",
    "-L",
    "-l",
    "-isystem",
    "-iquote",
    "-idirafter",
    "-include",
];

/// After `-f` or `-fno-`, and before any `=VALUE`.
const CODE_GENERATION: [&str; 57] = [
    "PIC",
    "PIE",
    "approx-func",
    "associative-math",
    "asynchronous-unwind-tables",
    "bracket-depth",
    "builtin",
    "common",
    "constexpr-depth",
    "constexpr-steps",
    "data-sections",
    "delete-null-pointer-checks",
    "diagnostics-color",
    "dollars-in-identifiers",
    "exceptions",
    "fast-math",
    "finite-loops",
    "finite-math-only",
    "fp-contract",
    "fp-model",
    "freestanding",
    "function-sections",
    "gnu89-inline",
    "inline",
    "inline-functions",
    "inline-hint-functions",
    "jump-tables",
    "lto",
    "math-errno",
    "merge-all-constants",
    "ms-extensions",
    "omit-frame-pointer",
    "optimize-sibling-calls",
    "permissive",
    "pic",
    "pie",
    "reciprocal-math",
    "rtti",
    "short-enums",
    "signed-char",
    "signed-zeros",
    "slp-vectorize",
    "stack-protector",
    "strict-aliasing",
    "strict-overflow",
    "template-depth",
    "threadsafe-statics",
    "trapping-math",
    "trapv",
    "tree-vectorize",
    "unroll-loops",
    "unsafe-math-optimizations",
    "unsigned-char",
    "unwind-tables",
    "vectorize",
    "visibility",
    "wrapv",
];

/// After `-m` or `-mno-`, and before any `=VALUE`.
const TARGET_FEATURES: [&str; 12] = [
    "atomics",
    "bulk-memory",
    "cpu",
    "exec-model",
    "extended-const",
    "multivalue",
    "mutable-globals",
    "nontrapping-fptoint",
    "reference-types",
    "sign-ext",
    "simd128",
    "tail-call",
];

/// In a list after `-Wl,`, and before any `=VALUE`.
const LINKER: [&str; 16] = [
    "--allow-undefined",
    "--entry",
    "--export",
    "--export-all",
    "--export-dynamic",
    "--export-if-defined",
    "--gc-sections",
    "--initial-memory",
    "--max-memory",
    "--no-entry",
    "--no-gc-sections",
    "--stack-first",
    "--strip-all",
    "--strip-debug",
    "-z",
    "stack-size",
];

/// The first flag that is not known to affect only the code that clang makes.
pub fn unusual_flag(flags: &[String]) -> Option<&str> {
    let mut words = flags.iter().map(String::as_str);
    while let Some(flag) = words.next() {
        let attached = WITH_VALUE.iter().find_map(|name| flag.strip_prefix(name));
        let is_usual = match attached {
            Some("") => words.next().is_some_and(is_operand),
            // `-lazy_library` is a flag of its own, which would take the next word.
            Some(value) => is_operand(value) && !flag.starts_with("-lazy_"),
            None => stands_alone(flag),
        };
        if !is_usual {
            return Some(flag);
        }
    }
    None
}

/// clang reads more flags from a file whose name follows `@`.
fn is_operand(word: &str) -> bool {
    !word.is_empty() && !word.starts_with(['-', '@'])
}

fn stands_alone(flag: &str) -> bool {
    let is_among = |names: &[&str], text: &str| {
        let (name, value) = text.split_once('=').unwrap_or((text, "1"));
        names.contains(&name) && is_operand(value)
    };
    let switch = |prefix: &str| {
        flag.strip_prefix(prefix)
            .map(|rest| rest.strip_prefix("no-").unwrap_or(rest))
    };
    if let Some(list) = flag.strip_prefix("-Wl,") {
        return list.split(',').all(|option| is_among(&LINKER, option));
    }
    let is_level = |level| ["", "0", "1", "2", "3", "4", "s", "z", "g", "fast"].contains(&level);
    WHOLE.contains(&flag)
        || flag.strip_prefix("-O").is_some_and(is_level)
        || flag.starts_with("-std=")
        // With a comma, the rest goes to the preprocessor or the assembler.
        || flag.starts_with("-W") && !flag.contains(',')
        || switch("-f").is_some_and(|name| is_among(&CODE_GENERATION, name) || name.starts_with("builtin-"))
        || switch("-m").is_some_and(|name| is_among(&TARGET_FEATURES, name))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first_unusual(line: &str) -> Option<String> {
        unusual_flag(&Vec::from_iter(line.split(' ').map(String::from))).map(String::from)
    }

    #[test]
    fn ordinary_flags_pass() {
        for line in [
            "-O3 -DN=4 -D SMALL -U NDEBUG -I inc -Iinc -include config.h -std=gnu89 -g -w -lm",
            "-Wall -Wno-implicit-int -Werror=return-type -fno-inline -ffp-contract=off -fno-builtin-memcpy",
            "-mno-sign-ext -mcpu=mvp -Wl,-z,stack-size=65536,--export=f",
        ] {
            assert_eq!(first_unusual(line), None);
        }
    }

    #[test]
    fn flags_that_run_or_write_do_not() {
        for line in [
            "-fplugin=a.so",
            "-fpass-plugin=a.so",
            "-fuse-ld=./ld",
            "--ld-path=./ld",
            "-B.",
            "-Xclang -load",
            "-mllvm -x",
            "-o a",
            "-MD",
            "-MF a",
            "-MJ a",
            "-Wp,-MD,a",
            "-Wl,-Map=a",
            "-Wl,--export=f,-o,a",
            "-Wl,@a",
            "-Xlinker -o",
            "@a",
            "-I@a",
            "-D @a",
            "-I -O2 -I -Xclang",
            "-I",
            "-save-temps",
            "-ftime-trace",
            "-fmodules",
            "--config a",
            "a.c",
            "-gsplit-dwarf",
            "-fvisibility=@a",
            "-include-pch a",
            "-ObjC",
        ] {
            assert_eq!(
                first_unusual(line).as_deref(),
                line.split(' ').next(),
                "{line}"
            );
        }
    }
}

//! Fortran 77: f2c makes C of each file, which is linked with the runtime in `fortran/`.

mod externals;
mod generated;
mod source;

use std::collections::BTreeMap;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::externals::{Conflict, c_type, reconcile};
use self::generated::{Generated, Summary, with_all_lines};
pub(super) use self::source::Source;
use super::c_text::is_in_name;
use super::clang::{Clang, joined};
use super::error::{Mismatch, Place, Role, Usage};
use super::object::Object;
use super::tool::Tool;
use super::unit::{self, Unit};
use super::{CompileError, Language, RUNTIME, Result};
use crate::owners::Owner;

/// What f2c calls the main program.
pub(super) const MAIN: &str = "MAIN__";
/// What clang is told that f2c's C is called.
pub(crate) const F2C_OUTPUT: &str = "f2c-output.c";
/// K&R C has no prototypes for old code's loosely typed calls to contradict. `-E` leaves COMMON
/// blocks undefined, `-P` lists them and the routines, and `-g` gives lines. The rest enlarge f2c's tables.
const F2C_FLAGS: [&str; 13] = [
    "-K", "-E", "-P", "-g", "-w", "-Nn20011", "-Ns10000", "-Nx5000", "-Nq5000", "-Nc200",
    "-NC1000", "-Nl2000", "-NL5000",
];
/// clang would inline a file's routines, which a Fortran compiler keeps apart.
const C_FLAGS: [&str; 4] = [
    "-w",
    "-fno-inline-functions",
    "-fno-strict-aliasing",
    "-fwrapv",
];
/// With this before a routine's name, a macro tells the runtime's headers that the program has its own.
const OWN_PREFIX: &str = "RT_OWN_";
/// Before a COMMON block's name, that of a constant with its size.
const SIZE_PREFIX: &str = "RT_SIZE_";

/// A file after f2c.
pub(super) struct Translation {
    file: PathBuf,
    c: Generated,
    summary: Summary,
    /// The line at which each routine begins, by its Fortran name.
    headings: BTreeMap<String, usize>,
    /// The empty function that f2c names after a PROGRAM statement.
    program_alias: Option<String>,
}

impl Translation {
    pub(super) fn new(source: &Source, includes: &[PathBuf]) -> Result<Self> {
        let mut input = tempfile::tempfile()?;
        input.write_all(&source.input)?;
        input.rewind()?;
        let mut command = Tool::F2C.command();
        command.args(F2C_FLAGS).stdin(input);
        // Without the dot, a folder called `2` would make `-I2`, which is another flag.
        command.args(
            source
                .search_path(includes)
                .map(|folder| joined("-I", &Path::new(".").join(folder))),
        );
        match (Tool::F2C.run(&mut command), source.free_form_line()) {
            (Ok(output), _) => Self::of_output(source, &String::from_utf8_lossy(&output.stdout)),
            (Err(CompileError::Failed { .. }), line @ Some(_)) => {
                Err(CompileError::FreeForm(Place {
                    file: source.file.clone(),
                    line,
                }))
            }
            (Err(error), _) => Err(error.reworded(|output| errors_only(output, &source.file))),
        }
    }

    fn of_output(source: &Source, output: &str) -> Result<Self> {
        let (summary, c) = Summary::read(output);
        let alias = c.split_once("\n/* Main program alias */ int ");
        let mut translation = Self {
            file: source.file.clone(),
            c: Generated::new(String::new()),
            summary,
            headings: BTreeMap::new(),
            program_alias: alias
                .and_then(|(_, rest)| rest.split(' ').next())
                .map(String::from),
        };
        for (name, line) in source.headings() {
            translation.headings.entry(name).or_insert(line);
        }
        let marked = with_all_lines(c, &source::quotable(&source.file), |name| {
            translation.heading_line(name)
        });
        translation.c = Generated::new(marked);
        let mended = reconcile(&translation.c, &translation.summary);
        translation.c = Generated::new(mended.map_err(|conflict| translation.mismatch(conflict))?);
        match translation.short_call() {
            Some(mismatch) => Err(mismatch.into()),
            None => Ok(translation),
        }
    }

    /// A call that leaves out an argument which a routine of this file reads. clang would pass
    /// garbage for it, and the linker never sees such a call.
    fn short_call(&self) -> Option<Mismatch> {
        let declarations = Vec::from_iter(self.c.declarations());
        let declared = declarations.iter().flat_map(|declaration| {
            declaration
                .names
                .iter()
                .map(move |&name| (declaration, name))
        });
        declared.into_iter().find_map(|(declaration, name)| {
            let parameters = &self.summary.routines.get(name)?.parameters;
            let call = self.c.calls_under(declaration, name).find(|&call| {
                let mut left_out = parameters.iter().skip(self.c.written_arguments(call));
                left_out.any(|parameter| self.c.reads(name, parameter))
            })?;
            let usage = |role, place, count: usize| Usage {
                role,
                place,
                signature: format!(
                    "a routine of {count} argument{}",
                    if count == 1 { "" } else { "s" }
                ),
            };
            let definition = self.place(name, Role::Definition);
            Some(Mismatch {
                routine: source_name(name).into(),
                call: usage(
                    Role::Call,
                    self.c.place(call)?,
                    self.c.written_arguments(call),
                ),
                other: usage(Role::Definition, definition, parameters.len()),
                is_fortran: true,
            })
        })
    }

    fn mismatch(&self, Conflict { name, call, other }: Conflict) -> Mismatch {
        let usage = |result: &str, call: Option<usize>| Usage {
            role: call.map_or(Role::Definition, |_| Role::Call),
            place: call
                .and_then(|at| self.c.place(at))
                .unwrap_or_else(|| self.place(&name, Role::Definition)),
            signature: match c_type(result) {
                "int" => "a subroutine, or an INTEGER or LOGICAL function".into(),
                "double" => "a REAL or DOUBLE PRECISION function".into(),
                "void" => "a COMPLEX or CHARACTER function".into(),
                other => format!("a function that returns {other}"),
            },
        };
        Mismatch {
            routine: source_name(&name).into(),
            call: usage(&call.0, Some(call.1)),
            other: usage(&other.0, other.1),
            is_fortran: true,
        }
    }

    /// The runtime's routines that this file names, and of which the program has its own.
    pub(super) fn replaced_extensions(&self, program: &[Arc<Unit>]) -> Vec<String> {
        let headers = RUNTIME.iter().filter(|(name, _)| name.ends_with(".h"));
        let tested = headers.flat_map(|(_, text)| text.split(|c| !is_in_name(c)));
        let names = tested.filter_map(|word| word.strip_prefix(OWN_PREFIX));
        let replaced = names
            .filter(|name| program.iter().any(|unit| unit.defines(name)) && self.c.mentions(name));
        replaced.map(String::from).collect()
    }

    /// `clang` must have the runtime's headers.
    pub(super) fn compile(
        &self,
        clang: &Clang,
        replaced: &[String],
        cflags: &[String],
    ) -> Result<Object> {
        let mut flags = Vec::from(unit::C_FLAGS.map(String::from));
        flags.extend(C_FLAGS.map(String::from));
        flags.extend(replaced.iter().map(|name| format!("-D{OWN_PREFIX}{name}")));
        flags.extend_from_slice(cflags);
        // A standard that the user names is for C and C++, and bitcode would hide the symbols.
        flags.extend(["-std=gnu11", "-fno-lto"].map(String::from));
        let c = self.c.text.clone() + &self.block_sizes_in_c();
        clang.compile(&clang.write(F2C_OUTPUT, c)?, flags)
    }

    /// f2c's own sizes leave out the padding that C puts before a misaligned DOUBLE PRECISION, so
    /// clang measures each block too. The linker drops these constants.
    fn block_sizes_in_c(&self) -> String {
        let constant = |(block, bytes): (&String, &usize)| {
            let views = self
                .c
                .views(block)
                .map(|view| format!("char of_{view}[sizeof {view}]; "));
            format!(
                "__attribute__((weak, visibility(\"hidden\"))) const unsigned {SIZE_PREFIX}{block} = \
                 sizeof(union {{ char least[{bytes}]; {} }});\n",
                String::from_iter(views)
            )
        };
        self.summary.blocks.iter().map(constant).collect()
    }

    pub(super) fn defines(&self, name: &str) -> bool {
        self.summary.routines.contains_key(name)
            || self.summary.blocks.contains_key(name)
            || name == MAIN && self.c.mentions(MAIN)
    }

    /// The most arguments that a call has in the Fortran.
    pub(super) fn most_arguments(&self, callee: &str) -> Option<usize> {
        self.c
            .calls(callee)
            .into_iter()
            .map(|call| self.c.written_arguments(call))
            .max()
    }

    /// For each length that f2c adds to a routine's parameters, whether the routine reads it.
    pub(super) fn lengths_read(&self, routine: &str) -> Vec<bool> {
        let lengths = self
            .summary
            .routines
            .get(routine)
            .into_iter()
            .flat_map(|known| &known.lengths);
        lengths
            .map(|length| self.c.reads(routine, length))
            .collect()
    }

    pub(super) fn place(&self, name: &str, role: Role) -> Place {
        let call = self.c.calls(name).first().and_then(|&at| self.c.place(at));
        call.filter(|_| role == Role::Call)
            .unwrap_or_else(|| Place {
                file: self.file.clone(),
                line: self.heading_line(name).filter(|_| role == Role::Definition),
            })
    }

    fn heading_line(&self, function: &str) -> Option<usize> {
        let function = match function {
            MAIN => self.program_alias.as_deref()?,
            _ => self.main_entry(function).unwrap_or(function),
        };
        self.headings.get(source_name(function)).copied()
    }

    /// f2c moves the body of `sub_`, if it has an ENTRY, to `sub_0_`.
    fn main_entry<'a>(&self, body: &'a str) -> Option<&'a str> {
        body.strip_suffix("0_")
            .filter(|entry| self.summary.routines.contains_key(*entry))
    }

    /// Of a function in this file's object.
    pub(super) fn owner(&self, function: &str) -> Owner {
        let alias = self.program_alias.as_deref();
        if function == MAIN {
            Owner::Fortran(alias.map_or("main", source_name).into())
        } else if Some(function) == alias {
            Owner::Library
        } else if let Some(entry) = self.main_entry(function) {
            Owner::Fortran(format!("{}.body", source_name(entry)))
        } else {
            Owner::Fortran(source_name(function).into())
        }
    }
}

/// The name of each COMMON block in a file's object, and the most bytes that the file declares for it.
pub(super) fn block_sizes(object: &Object) -> impl Iterator<Item = (&str, usize)> {
    object.definitions().filter_map(|symbol| {
        let size = u32::from_le_bytes(object.data(symbol)?.try_into().ok()?);
        Some((symbol.name.strip_prefix(SIZE_PREFIX)?, size as usize))
    })
}

/// f2c lists each routine as it goes, and leaves the file's name out of some errors.
fn errors_only(output: &str, file: &Path) -> String {
    let errors = output
        .lines()
        .filter(|line| !(line.starts_with(' ') && line.ends_with(':')));
    let named = errors.map(|line| match line.split_once(':') {
        Some((head, rest)) if head.contains(" on line ") && !head.contains(" of ") => {
            format!("{head} of {}:{rest}", file.display())
        }
        _ => line.into(),
    });
    Vec::from_iter(named).join("\n")
}

/// f2c appends `_` to a name, and a second if the name has one already.
pub(super) fn source_name(symbol: &str) -> &str {
    let doubled = symbol.strip_suffix("__").filter(|name| name.contains('_'));
    doubled.or(symbol.strip_suffix('_')).unwrap_or(symbol)
}

/// f2c appends `__` to a variable's name if it has a `_` or is reserved, as `i` is. Any other name
/// with a `_`, such as `i__1` or `a_dim1`, is f2c's own.
pub(crate) fn fortran_variable(name: &str) -> Option<&str> {
    name.strip_suffix("__")
        .or((!name.contains('_')).then_some(name))
}

/// The reverse of [`source_name`].
pub(super) fn symbol_of(name: &str) -> String {
    format!("{name}{}", if name.contains('_') { "__" } else { "_" })
}

/// The runtime's headers turn a call of some routines into one of `rt_NAME_COUNT`, by its count of arguments.
pub(super) fn runtime_form(symbol: &str) -> Option<(&str, usize)> {
    let (routine, count) = symbol.strip_prefix("rt_")?.rsplit_once('_')?;
    Some((routine, count.parse().ok()?))
}

/// Those that a program needs.
pub(super) fn runtime_files(program: &[Arc<Unit>]) -> Vec<&'static str> {
    if program
        .iter()
        .all(|unit| unit.language != Language::Fortran)
    {
        return Vec::new();
    }
    let starts_at = |names: &[&str]| program.iter().any(|unit| unit.starts_at(names));
    let needs_main = starts_at(&[MAIN]) && !starts_at(&unit::MAIN);
    let names = RUNTIME.iter().map(|&(name, _)| name);
    names
        .filter(|&name| name.ends_with(".c") && (name != "main.c" || needs_main))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fuzz::mutants;

    const SOURCE: &str = "c a comment\n      subroutine a_b(s)\n      external f\n      call g(f, s)\n      end\n      function f()\n";
    const OUTPUT: &str = "#ifdef P\nextern int a_b__(char *s, ftnlen s_len);\nextern E_f f_(void);\n\
        /* comlen c_ 8 */\n#endif\n/* Subroutine */ int a_b__(s, s_len)\n{\n    extern /* Subroutine */ int f_(), \n\tg_();\n\
        #line 4 \"a.f\"\n    g_(f_, s, (ftnlen)(s_len));\n} /* a_b__ */\ndoublereal f_()\n{\n}\n";

    fn translate(source: &[u8], output: &[u8]) -> Result<Translation> {
        Translation::of_output(
            &Source::new(Path::new("a.f"), source),
            &String::from_utf8_lossy(output),
        )
    }

    #[test]
    fn the_output_of_f2c_is_understood() {
        let translation = translate(SOURCE.as_bytes(), OUTPUT.as_bytes()).unwrap();
        assert!(
            translation
                .c
                .text
                .contains("extern E_f f_(); extern int g_();")
        );
        assert_eq!(translation.summary.blocks["c_"], 8);
        assert_eq!(translation.most_arguments("g_"), Some(2));
        assert_eq!(translation.lengths_read("a_b__"), [true]);
        assert_eq!(translation.place("g_", Role::Call).to_string(), "a.f:4");
        assert_eq!(
            translation.place("a_b__", Role::Definition).to_string(),
            "a.f:2"
        );
    }

    #[test]
    fn no_text_causes_a_panic() {
        for (source, output) in mutants(SOURCE.as_bytes()).zip(mutants(OUTPUT.as_bytes())) {
            let lines = source.split(|&byte| byte == b'\n').count();
            assert!(Source::new(Path::new("a.f"), &source).free_form_line() <= Some(lines));
            if let Ok(translation) = translate(&source, &output) {
                translation.most_arguments("g_");
                translation.lengths_read("a_b__");
                assert!(translation.place("f_", Role::Definition).line <= Some(lines));
            }
        }
    }
}

//! The names of the program options, on a command line and in files.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum OptionKey {
    Args,
    Env,
    Dir,
    Stub,
    Invoke,
    MaxOps,
    ExpectExit,
    Routines,
    Exclude,
    Static,
    Cflags,
    Sysroot,
    Dialect,
    Define,
    SimInput,
    PhiCopies,
    Annotations,
    Include,
    AllRoutines,
    ClockRate,
}

impl OptionKey {
    /// Each with its name, what its value is, and what it does.
    pub const ALL: [(OptionKey, &str, &str, &str); 20] = [
        (
            OptionKey::Args,
            "args",
            "ARG",
            "An argument of the program; so is all that follows `--`",
        ),
        (
            OptionKey::Env,
            "env",
            "NAME=VALUE",
            "A variable of the program's environment, which is otherwise empty",
        ),
        (
            OptionKey::Dir,
            "dir",
            "DIR[::NAME]",
            "A folder that the program sees, and changes only in private; the first is its working folder",
        ),
        (
            OptionKey::Stub,
            "stub",
            "MODULE",
            "Make this module's imports do nothing, and give zeros",
        ),
        (
            OptionKey::Invoke,
            "invoke",
            "NAME ARGS",
            "Run this export or routine instead of the program's start, and print its results",
        ),
        (
            OptionKey::MaxOps,
            "max-ops",
            "N",
            "Stop a run after this many operations [default: 10000000000]",
        ),
        (
            OptionKey::ExpectExit,
            "expect-exit",
            "N|trap",
            "How a run must end to be measured: with this exit status, or with a trap [default: 0]",
        ),
        (
            OptionKey::Routines,
            "routines",
            "PATTERN",
            "Measure only these routines; `*` and `?` are wildcards",
        ),
        (
            OptionKey::Exclude,
            "exclude",
            "PATTERN",
            "Leave these routines out",
        ),
        (
            OptionKey::Static,
            "static",
            "",
            "Run nothing, and estimate counts from loop depth",
        ),
        (OptionKey::Cflags, "cflags", "FLAGS", "More flags for clang"),
        (
            OptionKey::Sysroot,
            "sysroot",
            "DIR",
            "Where clang finds WASI's libc",
        ),
        (
            OptionKey::Dialect,
            "dialect",
            "NAME",
            "Of course ILOC: `rice`, or `rutgers` for bitwise `and` and `or` [default: rice]",
        ),
        (
            OptionKey::Define,
            "define",
            "NAME=VALUE",
            "A macro of C or C++, as with clang's -D, or the value of `@NAME` in course ILOC",
        ),
        (
            OptionKey::SimInput,
            "sim-input",
            "FLAGS",
            "The simulator's flags, such as \"-i 1024 5\" [default: the file's //SIM INPUT: header]",
        ),
        (
            OptionKey::PhiCopies,
            "phi-copies",
            "",
            "Leave the copies of φ elimination for the allocator to coalesce",
        ),
        (
            OptionKey::Annotations,
            "annotations",
            "FILE",
            "What `split` obeys in place of its offline stage, from `spillway annotate`",
        ),
        (
            OptionKey::Include,
            "include",
            "DIR",
            "A folder of headers, or of Fortran's INCLUDE files",
        ),
        (
            OptionKey::AllRoutines,
            "all-routines",
            "",
            "Also measure libc, the C++ library and the Fortran runtime",
        ),
        (
            OptionKey::ClockRate,
            "clock-rate",
            "N",
            "The operations that make a second on a program's clock; fewer shorten a benchmark that runs for a fixed time [default: 10000000]",
        ),
    ];

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    /// Whether it takes no value on a command line.
    pub fn is_flag(self) -> bool {
        Self::ALL[self as usize].2.is_empty()
    }

    /// Whether a second value is added to the first, not put in its place.
    pub fn is_list(self) -> bool {
        use OptionKey::*;
        !matches!(
            self,
            MaxOps
                | ExpectExit
                | Static
                | Sysroot
                | Dialect
                | SimInput
                | PhiCopies
                | Annotations
                | AllRoutines
                | ClockRate
        )
    }
}

//! What can go wrong in an experiment.

use std::io;
use std::ops::Range;
use std::path::PathBuf;

use spillway_alloc::{AllocError, CommandError};
use spillway_check::CheckError;
use spillway_course::FlagError;
use spillway_import::{CompileError, ImportError, InvokeError};
use spillway_interp::RunError;
use spillway_ir::MachineError;
use spillway_scratchpad::program::TraceError;

use crate::native::NativeError;
use crate::program::limits::MAX_FILE_BYTES;
use crate::regress::BaselineError;
use crate::{StoreError, TooLarge, UnusedOption, WrongEnding};

/// One mistake in a text file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// Bytes of the text.
    pub span: Range<usize>,
    pub message: String,
}

/// All the mistakes in one file, with its text, so that they can be shown in place.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}: {}", self.list.first().map_or("", |first| &first.message))]
pub struct Mistakes {
    pub file: String,
    pub text: String,
    pub list: Vec<Diagnostic>,
}

impl Mistakes {
    /// The first, with its line.
    fn in_brief(&self) -> String {
        let first = self
            .list
            .first()
            .map_or((0, ""), |first| (first.span.start, &first.message));
        let line = 1 + self
            .text
            .get(..first.0)
            .unwrap_or_default()
            .matches('\n')
            .count();
        format!("{}, line {line}: {}", self.file, first.1)
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no program `{name}`; {remedy}")]
    UnknownProgram { name: String, remedy: String },
    #[error("{} has no program `{name}`; {remedy}", file.display())]
    NotListed {
        file: PathBuf,
        name: String,
        remedy: String,
    },
    #[error(
        "{estimated} is `static` and {counted} is not, but estimates and counts do not mix; add --static, or measure them apart"
    )]
    EstimatesAndCounts { estimated: String, counted: String },
    #[error("{}: Spillway reads ILOC (.iloc, .i), WebAssembly (.wasm, .wat), C (.c), C++ (.cpp) and Fortran 77 (.f); rename it if it is one of those, or else compile it for wasm32-wasip1", .0.display())]
    UnknownFormat(PathBuf),
    #[error("{}: only C, C++, Fortran and object files can be linked; give this one alone", .0.display())]
    NotLinkable(PathBuf),
    #[error("{}: `sim` runs course ILOC, and this is Spillway's own; use `spillway run`", .0.display())]
    NotCourse(PathBuf),
    #[error("{}: course ILOC takes no arguments; give the simulator's flags as in --sim-input \"-i 1024 5\"", .0.display())]
    CourseArguments(PathBuf),
    #[error("{}: this is over the limit of {} MiB for a file", .0.display(), MAX_FILE_BYTES >> 20)]
    FileTooLarge(PathBuf),
    #[error("{program}: {source}")]
    TooLarge { program: String, source: TooLarge },
    #[error("{program}: {source}")]
    Compile {
        program: String,
        source: CompileError,
    },
    #[error("{}: {source}", file.display())]
    SimFlags { file: PathBuf, source: FlagError },
    #[error("{} uses the address {address}, but spills would go from {} to {}; choose another --spill-base, or leave it out", file.display(), area.start, area.end - 1)]
    SpillsOnData {
        file: PathBuf,
        address: u32,
        area: Range<u32>,
    },
    #[error("{program} has no routine `{name}`; {remedy}")]
    UnknownRoutine {
        program: String,
        name: String,
        remedy: String,
    },
    #[error(
        "{0} is not run, and a bound holds for the profile of a run; drop --static, or the bound"
    )]
    BoundWithoutRun(String),
    #[error(
        "`{allocator}` executes {ops} operations in {place} at k = {k}, below the bound of {bound}; this is a bug in Spillway, please report it"
    )]
    BelowBound {
        allocator: String,
        place: String,
        k: u32,
        ops: u64,
        bound: u64,
    },
    #[error(transparent)]
    Invoke(#[from] InvokeError),
    #[error(
        "no routine matches `{pattern}`; {remedy}\n\
         help: clang may have inlined a routine of C or C++, which `--cflags -fno-inline` prevents"
    )]
    NoMatch { pattern: String, remedy: String },
    #[error(
        "the machine `cranelift` needs `spillway-wasmtime`, which takes the same commands; install it \
         from the checkout with `cargo install --locked --path crates/wasmtime`"
    )]
    NoBackend,
    #[error("{program}: {source}")]
    Native {
        program: String,
        source: NativeError,
    },
    #[error(
        "{0} is ILOC, but the machine `cranelift` compiles WebAssembly; use a model such as `x86-64`"
    )]
    NotWebAssembly(String),
    #[error(
        "{0} has no meaning on the machine `cranelift`; leave it out, or use a model such as `x86-64`"
    )]
    OnlyOnModels(&'static str),
    #[error("only the machine `cranelift` has running times; add `--machine cranelift`")]
    TimeOnModel,
    #[error("{0} is not run, so it has no running time; leave out --static")]
    TimeWithoutRun(String),
    #[error(
        "a search for the least time tunes whole programs; add --per-program, or `scope = \"program\"`"
    )]
    TimeByRoutine,
    #[error(
        "{0} is not bundled, so it has no input `long`; give it a file, as in `--input ./long`"
    )]
    NoLongInput(String),
    #[error("there is no routine to measure; if --exclude leaves none, narrow it")]
    NoRoutines,
    #[error("cannot read {}: {source}", path.display())]
    Read { path: PathBuf, source: io::Error },
    #[error("{}:{line}: this is not UTF-8 text, or UTF-16 with a byte-order mark; save it as UTF-8", file.display())]
    NotText { file: PathBuf, line: usize },
    #[error(transparent)]
    Mistakes(#[from] Mistakes),
    #[error("{program}: {source}")]
    Import {
        program: String,
        source: ImportError,
    },
    #[error(
        "{0} has no second input; give --input a file, or list the program in a TOML file with `second-input`"
    )]
    NoSecondInput(String),
    #[error("{program}: {source}")]
    Run { program: String, source: RunError },
    #[error("in course ILOC, the value of `--define {0}` must be a whole number that fits 32 bits")]
    CourseDefine(String),
    #[error(transparent)]
    Unused(#[from] UnusedOption),
    #[error(transparent)]
    Ending(Box<WrongEnding>),
    #[error("there is no machine `{name}`; {remedy}")]
    UnknownMachine { name: String, remedy: String },
    #[error("two different machines are named `{0}`; rename one")]
    MachineName(&'static str),
    #[error(transparent)]
    Machine(#[from] MachineError),
    #[error("`{allocator}` cannot allocate {place}: {source}")]
    Alloc {
        allocator: String,
        place: String,
        source: AllocError,
    },
    #[error("`{allocator}` allocated {place} wrongly at k = {k}: {source}")]
    Check {
        allocator: String,
        place: String,
        k: u32,
        source: Box<CheckError>,
    },
    #[error("a schedule is wrong: {0}")]
    Order(Box<CheckError>),
    #[error("{0} is not run, and cycles are measured by running; drop --static, or the cycles")]
    CyclesWithoutRun(String),
    #[error(
        "the figure {figure} shows `{metric}`, which would not be measured: {remedy}, or choose another y"
    )]
    NotMeasured {
        figure: String,
        metric: &'static str,
        remedy: String,
    },
    #[error("{program} does not run the same after `{series}` at k = {k}: {difference}")]
    Diverged {
        program: String,
        series: String,
        k: u32,
        difference: String,
    },
    #[error("{program}: {source}")]
    Arrays { program: String, source: TraceError },
    #[error("{0} is not run, and its arrays are traced by running; drop --static")]
    ArraysWithoutRun(String),
    #[error("the placement of {name} is wrong: {why}; this is a bug in Spillway, please report it")]
    Placement { name: String, why: String },
    #[error("{0} fails its own check of its answer")]
    SelfCheck(String),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Baseline(#[from] BaselineError),
}

impl Error {
    /// On one line, for a message about another file.
    pub(crate) fn in_brief(&self) -> String {
        match self {
            Error::Mistakes(mistakes) => mistakes.in_brief(),
            error => error.to_string(),
        }
    }

    /// Whether the programs are unfit for one kind of study, though others can go on.
    pub fn rules_out_one_study(&self) -> bool {
        matches!(
            self,
            Error::NoSecondInput(_)
                | Error::NoLongInput(_)
                | Error::Arrays { .. }
                | Error::ArraysWithoutRun(_)
                | Error::TimeOnModel
                | Error::TimeWithoutRun(_)
        )
    }

    /// Whether a check failed, as opposed to the input being wrong.
    pub fn is_failed_check(&self) -> bool {
        matches!(
            self,
            Error::Check { .. }
                | Error::Alloc {
                    source: AllocError::Bug(_),
                    ..
                }
                | Error::Native {
                    source: NativeError::Rejected { .. },
                    ..
                }
                | Error::Order(_)
                | Error::Placement { .. }
                | Error::BelowBound { .. }
                | Error::Diverged { .. }
                | Error::SelfCheck(_)
        ) || self.of_command().is_some_and(CommandError::is_fault)
    }

    /// How the command of an `exec` failed, if that is what this is.
    pub(crate) fn of_command(&self) -> Option<&CommandError> {
        match self {
            Error::Alloc {
                source: AllocError::Command(error),
                ..
            } => Some(error),
            _ => None,
        }
    }
}

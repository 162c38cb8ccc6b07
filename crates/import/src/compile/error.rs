//! Why sources could not be built.

use std::path::PathBuf;
use std::sync::Arc;
use std::{fmt, io};

use super::unit::MAIN;

#[derive(Clone, Debug, thiserror::Error)]
pub enum CompileError {
    #[error("clang would take {} for a file of flags, since its name begins with `@`; rename it", .0.display())]
    ResponseFile(PathBuf),
    #[error("cannot read {}: {cause}", file.display())]
    Unreadable {
        file: PathBuf,
        cause: Arc<io::Error>,
    },
    #[error("cannot run {program}: {cause}; install it with `{install}`, or name it in {variable}")]
    Missing {
        program: String,
        cause: Arc<io::Error>,
        install: &'static str,
        variable: &'static str,
    },
    #[error("{tool} failed:\n{output}{}", remedy.map_or(String::new(), |remedy| format!("\nhelp: {remedy}")))]
    Failed {
        tool: &'static str,
        output: String,
        remedy: Option<&'static str>,
    },
    #[error(
        "{0} is free-form Fortran, but f2c reads only fixed-form Fortran 77\n\
         help: if only its layout is newer, run `apt install findent`, then `findent -ofixed -L72 < FILE > fixed.f`. \
         f2c has no Fortran 90, such as modules, `::` or array expressions, so rewrite any of that"
    )]
    FreeForm(Place),
    #[error(transparent)]
    Mismatch(Box<Mismatch>),
    #[error(
        "{} and {} give different initial values to byte {offset} of COMMON /{block}/; keep one of the DATA statements",
        files[0].display(), files[1].display()
    )]
    InitialisedTwice {
        block: String,
        offset: usize,
        files: [PathBuf; 2],
    },
    #[error("cannot use a temporary folder: {0}")]
    Scratch(Arc<io::Error>),
}

impl CompileError {
    /// With a change to what a tool printed.
    pub(super) fn reworded(mut self, reword: impl FnOnce(&str) -> String) -> Self {
        if let Self::Failed { output, .. } = &mut self {
            *output = reword(output);
        }
        self
    }
}

impl From<io::Error> for CompileError {
    fn from(cause: io::Error) -> Self {
        Self::Scratch(cause.into())
    }
}

impl From<Mismatch> for CompileError {
    fn from(mismatch: Mismatch) -> Self {
        Self::Mismatch(mismatch.into())
    }
}

/// A call that does not fit its routine.
#[derive(Clone, Debug, thiserror::Error)]
#[error(
    "the signatures of `{routine}` do not match:\n  {call}\n  {other}\n\
     help: WebAssembly needs a call to have the routine's own arguments and result. {}",
    self.remedy()
)]
pub struct Mismatch {
    pub(super) routine: String,
    pub(super) call: Usage,
    pub(super) other: Usage,
    /// Whether the call is in Fortran.
    pub(super) is_fortran: bool,
}

impl Mismatch {
    fn remedy(&self) -> &'static str {
        if self.is_fortran {
            "Declare a function's type where it is called, and pass a dummy for an argument that is \
             left out. Each argument is an i32, and each CHARACTER adds another at the end, for its length. \
             A REAL function that is written in C must return `double`"
        } else if MAIN.contains(&self.routine.as_str()) {
            "Define it as `int main(void)` or `int main(int argc, char **argv)`"
        } else {
            "Declare it as it is defined, or include its header. Undeclared, it is taken to return int"
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Usage {
    pub role: Role,
    pub place: Place,
    pub signature: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Call,
    Definition,
}

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let verb = match self.role {
            Role::Call => "calls",
            Role::Definition => "defines",
        };
        write!(f, "{} {verb} it as {}", self.place, self.signature)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub(super) file: PathBuf,
    pub(super) line: Option<usize>,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.file.display())?;
        self.line.map_or(Ok(()), |line| write!(f, ":{line}"))
    }
}

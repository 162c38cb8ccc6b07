//! How a run ends.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use spillway_ir::eval::ArithmeticTrap;
use spillway_ir::{Counts, PrimaryMap, Profile, RoutineId, Type};

use crate::{FileLimit, Limits};

/// Of those that a trap names.
const MOST_CALLERS: usize = 6;

/// A finished run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Execution {
    pub end: End,
    /// Each regular file that the run created, changed or renamed, and that exists at its end.
    ///
    /// A path is relative, and has no `.` or `..`. It starts from the working folder, or else with
    /// the name of another folder, which is `dir-2`, `dir-3` or the like if that name is taken.
    pub written: BTreeMap<String, Vec<u8>>,
    /// The host's files and folders that the run deleted or renamed, by the same kind of path.
    pub deleted: BTreeSet<String>,
    /// The last few paths that the program failed to open, and did not open or write later. The
    /// latest is last. libc drops a leading `/` or `./` from a path in the working folder.
    pub unopened: Vec<String>,
    /// Edges and operations are numbered by their position in the routines that ran, whatever
    /// their origins say.
    pub profile: Profile,
    /// Tallied from the code that ran, without the profile.
    pub counts: PrimaryMap<RoutineId, Counts>,
    /// Of each routine, callees excluded, if the run was timed.
    pub cycles: Option<PrimaryMap<RoutineId, u64>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum End {
    /// Returning from the start routine is status 0.
    Exit(i32),
    Trap(Trap),
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("trap in `{routine}`: {cause}{}", callers.iter().map(|name| format!("\n  called from `{name}`")).collect::<String>())]
pub struct Trap {
    pub routine: String,
    /// The nearest few, since a routine such as `abort` says little.
    pub callers: Vec<String>,
    pub cause: Cause,
}

/// Why a program trapped.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Cause {
    #[error("reached a trap operation")]
    Explicit,
    #[error(transparent)]
    Arithmetic(#[from] ArithmeticTrap),
    #[error("memory access out of bounds")]
    OutOfBounds,
    #[error("a word's address must be a multiple of 4, but is {0}")]
    Misaligned(u32),
    #[error("indirect call through table entry {0}, which holds no routine")]
    NoTableEntry(u32),
    #[error("indirect call through table entry {0}, whose routine has another signature")]
    WrongSignature(u32),
    #[error("call stack exhausted")]
    StackExhausted,
    #[error("the input ended where an {0} was expected; supply more input")]
    MissingInput(Type),
    #[error("the input ended where a character was expected; supply more input")]
    MissingCharacter,
    #[error("the input has {token:?} where an {expected} was expected")]
    MalformedInput { token: String, expected: Type },
    /// In the words of another engine.
    #[error("{0}")]
    Native(String),
}

/// Why a run has no result.
#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error(
        "the program has no start (`main`, `_start` or `.start`); run one of its routines with --invoke NAME, or estimate with --static"
    )]
    NoStart,
    #[error("`{routine}` uses machine registers, but the program names no machine")]
    NoMachine { routine: String },
    #[error("`{routine}` has opaque operations, which cannot be run; estimate with --static")]
    Opaque { routine: String },
    #[error("`{routine}` is malformed; run the verifier to learn why")]
    Malformed { routine: String },
    #[error("the program starts with {pages} pages of memory, over the limit of {limit}")]
    TooMuchMemory { pages: u32, limit: u32 },
    #[error("the data at address {address} does not fit in the program's memory")]
    DataOutOfBounds { address: u32 },
    /// Not a trap, because where it strikes depends on the allocation.
    #[error(
        "stopped in `{routine}` after {limit} operations; raise --max-ops if the program does end"
    )]
    TooManyOps { routine: String, limit: u64 },
    #[error(
        "`{routine}` calls the unknown import {module:?} {name:?}; \
         if that module's imports may do nothing, add --stub {module}"
    )]
    UnknownImport {
        routine: String,
        module: String,
        name: String,
    },
    /// In the words of another engine.
    #[error("{0}")]
    Native(String),
    #[error("{0}; give it a smaller problem")]
    FileLimit(FileLimit),
    #[error("cannot read the program's input: {0}")]
    Input(io::Error),
    #[error("cannot write the program's output: {0}")]
    Output(io::Error),
}

/// Why execution cannot go on.
#[derive(Debug)]
pub enum Halt {
    Exit(i32),
    Trap(Cause),
    OutOfOps,
    UnknownImport { module: String, name: String },
    Error(RunError),
}

impl Halt {
    /// How a run ends that halts so in `routine`. The nearest of its `callers` comes first.
    pub fn end(
        self,
        routine: String,
        callers: impl Iterator<Item = String>,
        limits: &Limits,
    ) -> Result<End, RunError> {
        match self {
            Halt::Exit(status) => Ok(End::Exit(status)),
            Halt::Trap(cause) => Ok(End::Trap(Trap {
                routine,
                callers: callers.take(MOST_CALLERS).collect(),
                cause,
            })),
            Halt::OutOfOps => Err(RunError::TooManyOps {
                routine,
                limit: limits.max_ops,
            }),
            Halt::UnknownImport { module, name } => Err(RunError::UnknownImport {
                routine,
                module,
                name,
            }),
            Halt::Error(error) => Err(error),
        }
    }
}

impl From<Cause> for Halt {
    #[cold]
    fn from(cause: Cause) -> Self {
        Halt::Trap(cause)
    }
}

impl From<ArithmeticTrap> for Halt {
    #[cold]
    fn from(trap: ArithmeticTrap) -> Self {
        Halt::Trap(trap.into())
    }
}

impl From<RunError> for Halt {
    fn from(error: RunError) -> Self {
        Halt::Error(error)
    }
}

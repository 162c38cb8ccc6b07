//! What the verifier finds, and where.

use std::fmt;

use super::{MAX_PAGES, MAX_SLOTS};
use crate::{BlockId, GlobalId, Operand, RoutineId, StringId, Type, VReg};

/// A broken invariant.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{location}: {problem}")]
pub struct VerifyError {
    /// Boxed, to keep results small.
    pub location: Box<Location>,
    pub problem: Defect,
}

impl VerifyError {
    pub(super) fn new(location: Location, problem: Defect) -> Self {
        let location = Box::new(location);
        Self { location, problem }
    }
}

/// A part of a program. Routines go by name, so that one can be verified outside a program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Location {
    Memory,
    Data(usize),
    Global(GlobalId),
    Table(usize),
    Start,
    Routine(String),
    Block(String, BlockId),
    Op {
        routine: String,
        block: BlockId,
        index: usize,
        text: String,
    },
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Memory => write!(f, "memory"),
            Self::Data(index) => write!(f, "data segment {index}"),
            Self::Global(id) => write!(f, "global {id}"),
            Self::Table(index) => write!(f, "table entry {index}"),
            Self::Start => write!(f, "start routine"),
            Self::Routine(name) => write!(f, "routine {name:?}"),
            Self::Block(name, block) => write!(f, "routine {name:?}, block {block}"),
            Self::Op {
                routine,
                block,
                text,
                ..
            } => write!(f, "routine {routine:?}, block {block}, `{text}`"),
        }
    }
}

/// The ways to break an invariant.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Defect {
    #[error("the routine has no blocks")]
    NoBlocks,
    #[error("the block has no terminator; end it with `jump`, `cbr`, `tbl`, `ret` or `trap`")]
    MissingTerminator,
    #[error("operations follow this terminator; give the next one a label")]
    EarlyTerminator,
    #[error("the operation needs {expected}, but has {found}")]
    SuccessorCount {
        expected: &'static str,
        found: usize,
    },
    #[error("the entry block cannot be a target; put a block that jumps to it in front")]
    EntryIsTarget,
    #[error("the entry block must open with `enter`")]
    MissingEnter,
    #[error("`enter` may only be a routine's first operation")]
    MisplacedEnter,

    #[error("the operands are `{found}`, but must be {expected}")]
    Operands {
        expected: &'static str,
        found: String,
    },
    #[error("the call has `{found}`, but the callee has `{expected}`")]
    CallSignature { expected: String, found: String },
    #[error("`{found}` is returned, but the routine declares `{expected}`")]
    ReturnSignature { expected: String, found: String },
    #[error("the operand is an {found}, but the global is an {expected}")]
    GlobalType { expected: Type, found: Type },
    #[error("the bits {bits:#x} do not fit an {ty}; 32-bit values are zero-extended")]
    ConstantTooWide { bits: u64, ty: Type },
    #[error("a narrow store has no sign; use `.u8`, `.u16` or `.u32`")]
    SignedStore,
    #[error("there is no block {0}")]
    UnknownBlock(BlockId),
    #[error("there is no {0}")]
    UnknownRoutine(RoutineId),
    #[error("there is no global {0}")]
    UnknownGlobal(GlobalId),
    #[error("there is no string {0}")]
    UnknownString(StringId),
    #[error("there is no virtual register {0}")]
    UnknownVReg(VReg),
    #[error("`{operand}` is declared as an {declared}")]
    VRegType { operand: Operand, declared: Type },
    #[error("two results share a register or slot; give each its own")]
    WrittenTwice,
    #[error("there must be one constraint for each operand")]
    ConstraintCount,
    #[error("a constraint leaves its operand no register that can hold it")]
    Unsatisfiable,
    #[error("only a use can be tied, to a result of its type that has no other use tied to it")]
    BadTie,
    #[error("a tied use cannot be late, nor its result early; remove the mark")]
    TimedTie,
    #[error("a jump, a trap or an end cannot clobber; put an `op` before it that does")]
    ConstrainedJump,

    #[error("virtual registers cannot share a routine with machine registers or slots")]
    PartlyAllocated,
    #[error("only allocated code may reread; use `load`")]
    VirtualReread,
    #[error("the routine is allocated, but still declares virtual registers")]
    LeftoverVRegs,
    #[error("`{0}` is a slot, but must be a register; use `reload` or `spill`")]
    MisplacedSlot(Operand),
    #[error("`{0}` is out of range; number slots below {MAX_SLOTS}")]
    SlotTooHigh(Operand),
    #[error("machine registers need a machine; declare one, as in `.machine thesis 8`")]
    NoMachine,
    #[error("`{operand}` is not allocatable; keep to registers from {first} and below {end}")]
    NotAllocatable {
        operand: Operand,
        first: u32,
        end: u32,
    },
    #[error("`{0}` takes a pair of registers, so its number must be even")]
    MisalignedPair(Operand),

    #[error("an earlier routine has this name; rename one")]
    DuplicateName,
    #[error("the start routine cannot have parameters; start with one that calls it")]
    StartHasParameters,
    #[error("a memory has at most {MAX_PAGES} pages of 64 KiB")]
    MemoryTooLarge,
    #[error("the memory starts larger than its maximum")]
    MemoryAboveMaximum,
    #[error(
        "the data end at byte {end}, but the memory has {size} bytes; give `.memory` more pages"
    )]
    DataOutside { end: u64, size: u64 },
}

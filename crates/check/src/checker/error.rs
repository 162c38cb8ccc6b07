//! Why an allocation is rejected.

use spillway_ir::text::print_op;
use spillway_ir::verify::VerifyError;
use spillway_ir::{BlockId, Op, Operand, Routine};

/// A rejected allocation.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("routine {routine}{}: {problem}", .operation.as_ref().map_or(String::new(), |op| format!(", at `{op}`")))]
pub struct CheckError {
    pub routine: String,
    /// The operation at fault as ILOC text, unless the fault is the whole routine's.
    pub operation: Option<String>,
    pub problem: Violation,
}

/// What was expected. Operations are given as ILOC text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Violation {
    #[error("expected a valid, unallocated input: {0}")]
    MalformedInput(VerifyError),
    #[error("expected a valid allocation: {0}")]
    Malformed(VerifyError),
    #[error("expected a stamped input")]
    UnstampedInput,
    #[error("expected the input's result types")]
    ChangedResults,
    #[error("expected every block to be reachable, but {0} is not")]
    Unreachable(BlockId),
    #[error("expected an origin that names an input operation, and that nothing else names")]
    BadOrigin,
    #[error("expected the opcode, types and number of successors of its origin, `{0}`")]
    Changed(String),
    #[error("expected an inserted copy, load, store, constant or jump, marked as what it is")]
    WrongInsertion,
    #[error("expected a copy, a load or a store, since the routine allows only moves")]
    NotAMove,
    #[error("expected machine registers, not virtual ones")]
    Unallocated,
    #[error("expected {0} to meet its constraint")]
    BrokenConstraint(Operand),
    #[error("expected `[stack]` just where the machine passes an operand on the stack")]
    WrongStackMarks,
    #[error(
        "expected the callee-saved {register} to hold what it did on entry, but on some path {because}"
    )]
    NotPreserved { register: Operand, because: String },
    #[error("expected it to be kept, because it is not removable")]
    Deleted,
    #[error("expected `{0}` next")]
    OutOfOrder(String),
    #[error(
        "expected the allocation to loop for ever, doing nothing, exactly where the input does"
    )]
    Diverges,
    #[error("expected {place} to hold {value}, but on some path {because}")]
    WrongValue {
        place: Operand,
        value: Operand,
        because: String,
    },
    #[error("expected the edge to {0} to name an input edge that is taken exactly as often")]
    WrongEdge(BlockId),
    #[error("expected a reordering to keep every block, edge and register type")]
    ChangedBlocks,
    #[error("expected it to read the values that it read before it was reordered")]
    ReadsAnother,
    #[error(
        "expected the block to leave the same value in its result's place as before it was reordered"
    )]
    LeavesAnother,
    #[error("expected it to stay after `{0}`, on which it depends")]
    Overtakes(String),
}

/// A [`CheckError`] without its routine.
pub(super) struct Fault<'a> {
    op: Option<&'a Op>,
    problem: Violation,
}

impl<'a> Fault<'a> {
    pub(super) fn in_routine(self, routine: &Routine) -> CheckError {
        CheckError {
            routine: routine.name.clone(),
            operation: self.op.map(print_op),
            problem: self.problem,
        }
    }
}

impl Violation {
    pub(super) fn at(self, op: &Op) -> Fault<'_> {
        Fault {
            op: Some(op),
            problem: self,
        }
    }
}

impl From<Violation> for Fault<'_> {
    fn from(problem: Violation) -> Self {
        Self { op: None, problem }
    }
}

//! Spillway's intermediate representation: an ILOC with routines, calls and four value types.
//!
//! One [`Routine`] type serves before and after allocation. Only the operands' [`Place`]s differ,
//! and every operation, block and edge remembers where it came from, so that an allocation can be
//! checked against its input and counted from the input's [`RoutineProfile`].

pub mod analysis;
mod constraints;
mod counts;
mod debug_info;
mod estimate;
pub mod eval;
mod frequencies;
mod ids;
pub mod limits;
mod machine;
mod op;
mod opcode;
mod origin;
mod profile;
mod program;
mod routine;
pub mod spelling;
mod storage;
pub mod text;
mod types;
mod value_name;
pub mod verify;
mod weights;

pub use constraints::{Constraint, Constraints};
pub use counts::{Counts, count};
pub use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap};
pub use debug_info::{DebugInfo, SourceFile, SourceLine};
pub use estimate::Estimate;
pub use frequencies::{Executed, Frequencies};
pub use ids::{BlockId, EdgeId, FileId, GlobalId, OpId, RoutineId, Slot, StringId, VReg};
pub use machine::{
    BadMachine, BadTiming, Issue, Machine, MachineError, MachineKind, Pipeline, Reg, RegSet,
    Timing, Unit, Work,
};
pub use op::{Op, Operand, Operands, Place};
pub use opcode::{Access, BinaryOp, Builtin, Console, Effects, Opaque, Opcode, UnaryOp};
pub use origin::{BlockOrigin, Insertion, Origin, Reason};
pub use profile::{Profile, RoutineProfile};
pub use program::{DataSegment, Global, Immediates, Memory, Program, Strings};
pub use routine::{Block, Edge, Routine};
pub use storage::{Footprint, Storage};
pub use types::{Class, PerClass, Type};
pub use value_name::{BadValueName, Definition, ValueName};
pub use weights::{BadWeights, Price, Weights};

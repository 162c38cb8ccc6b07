//! The simulators' pipelines: in-order, with a latency for each kind of operation.

use spillway_ir::{BinaryOp, Console, Opcode};

use crate::listing::Operation;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Timing {
    #[default]
    Comp506,
    Comp412Allocator,
    Comp412Scheduler,
}

/// What an instruction waits for. Each level includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Interlocks {
    /// A branch takes one cycle, so this never stalls.
    Branches,
    Memory,
    #[default]
    Registers,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Memory,
    Multiply,
    Divide,
    Output,
    Other,
}

fn kind(operation: &Operation) -> Kind {
    match operation.opcode {
        Some(Opcode::Load(..) | Opcode::Store(..)) => Kind::Memory,
        Some(Opcode::Binary(BinaryOp::Mul) | Opcode::BinaryImm(BinaryOp::Mul, _)) => Kind::Multiply,
        Some(Opcode::Binary(BinaryOp::Div) | Opcode::BinaryImm(BinaryOp::Div, _)) => Kind::Divide,
        Some(Opcode::Console(Console::Output(_) | Console::OutputChar(_))) => Kind::Output,
        _ => Kind::Other,
    }
}

impl Timing {
    pub const ALL: [(&str, Timing); 3] = [
        ("506", Timing::Comp506),
        ("412-alloc", Timing::Comp412Allocator),
        ("412-sched", Timing::Comp412Scheduler),
    ];

    /// How many operations the machine issues in a cycle.
    pub fn width(self) -> usize {
        1 + usize::from(self == Timing::Comp412Scheduler)
    }

    /// The cycles from an operation's issue until its result can be read.
    pub(crate) fn latency(self, operation: &Operation) -> u64 {
        match (self, kind(operation)) {
            (Timing::Comp412Allocator, Kind::Memory) => 3,
            (Timing::Comp412Allocator, _) => 1,
            (_, Kind::Memory) => 5,
            (_, Kind::Multiply) => 3,
            (Timing::Comp506, Kind::Divide) => 6,
            _ => 1,
        }
    }

    /// What an instruction has too many of. Only the scheduler lab's machine has units to run out of.
    pub(crate) fn excess(self, instruction: &[Operation]) -> Option<&'static str> {
        let has_two = |wanted| instruction.iter().filter(|op| kind(op) == wanted).count() > 1;
        match self {
            Timing::Comp506 | Timing::Comp412Allocator => None,
            _ if instruction.len() > self.width() => Some("two operations"),
            _ if has_two(Kind::Memory) => Some("one load or store"),
            _ if has_two(Kind::Multiply) => Some("one multiplication"),
            _ if has_two(Kind::Output) => Some("one output"),
            _ => None,
        }
    }
}

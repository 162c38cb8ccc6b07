//! Where an operation's operands may be, and what it overwrites.
//!
//! An operation acts in five steps. It reads its uses, writes its early results, overwrites its
//! clobbers, reads its late uses, and writes its other results. An early result shares a register
//! with no use and no clobber, and a late use with no result and no clobber.

use crate::{Op, PerClass, Reg, RegSet};

/// Where an operand may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Constraint {
    /// In any register of its class.
    Register,
    /// A slot costs a load or a store.
    RegisterOrSlot,
    Fixed(Reg),
    Subset(RegSet),
    /// On a use: the same register as the result with this index.
    Tied(u8),
    /// Passed in a slot, which the operation itself neither loads nor stores. The uses that are
    /// passed so take slots 0, 1 and so on: the routine's *outgoing area*.
    Stack,
}

/// What an operation demands of an allocation.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Constraints {
    /// One for each use.
    pub uses: Vec<Constraint>,
    /// One for each result.
    pub defs: Vec<Constraint>,
    /// The late uses and the early results, which hold their registers throughout the operation.
    /// They are numbered as in [`Op::operands`], and ascend.
    pub held_throughout: Vec<usize>,
    pub clobbers: PerClass<RegSet>,
}

impl Constraints {
    /// Those that ask only for registers.
    pub fn none(op: &Op) -> Self {
        Self {
            uses: vec![Constraint::Register; op.uses.len()],
            defs: vec![Constraint::Register; op.defs.len()],
            ..Self::default()
        }
    }

    /// In the order of [`Op::operands`].
    pub fn iter(&self) -> impl Iterator<Item = Constraint> {
        self.uses.iter().chain(&self.defs).copied()
    }

    /// Whether any operand has to be anywhere but in some register, or at an unusual time.
    pub fn marks_an_operand(&self) -> bool {
        !self.held_throughout.is_empty() || self.iter().any(|each| each != Constraint::Register)
    }

    /// Whether the operand is a late use or an early result.
    pub fn is_held_throughout(&self, operand: usize) -> bool {
        self.held_throughout.binary_search(&operand).is_ok()
    }

    /// Each tied use with its result.
    pub fn ties(&self) -> impl Iterator<Item = (usize, usize)> {
        let numbered = self.uses.iter().enumerate();
        numbered.filter_map(|(nth, each)| match each {
            Constraint::Tied(result) => Some((nth, usize::from(*result))),
            _ => None,
        })
    }

    /// How many of the uses are passed on the stack.
    pub fn outgoing(&self) -> usize {
        self.uses
            .iter()
            .filter(|&&each| each == Constraint::Stack)
            .count()
    }
}

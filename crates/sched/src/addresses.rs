//! Addresses as an unknown plus a constant, modulo 2^32. Two that share their unknown and differ
//! in the constant are provably different.

use spillway_ir::{BinaryOp, Op, Opcode, Type};

/// A value that the block computes or starts with, and of which nothing more is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Unknown(u32);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sum {
    /// `None` for a constant.
    pub(crate) base: Option<Unknown>,
    pub(crate) offset: u32,
}

impl Sum {
    pub(crate) fn constant(offset: u32) -> Self {
        Self { base: None, offset }
    }

    /// `None` if both have an unknown.
    pub(crate) fn plus(self, other: Self) -> Option<Self> {
        self.base.and(other.base).is_none().then(|| Self {
            base: self.base.or(other.base),
            offset: self.offset.wrapping_add(other.offset),
        })
    }

    /// An operation's result, from its operands, if it is an i32 that this form can express.
    pub(crate) fn of_result(op: &Op, operands: &[Sum]) -> Option<Self> {
        op.defs.first().filter(|result| result.ty == Type::I32)?;
        match (op.opcode, operands) {
            (Opcode::Const(bits), _) => Some(Self::constant(bits as u32)),
            (Opcode::Copy, &[source]) => Some(source),
            (Opcode::Binary(BinaryOp::Add), &[left, right]) => left.plus(right),
            (Opcode::BinaryImm(BinaryOp::Add, bits), &[left]) => {
                left.plus(Self::constant(bits as u32))
            }
            (Opcode::BinaryImm(BinaryOp::Sub, bits), &[left]) => {
                left.plus(Self::constant((bits as u32).wrapping_neg()))
            }
            _ => None,
        }
    }
}

#[derive(Default)]
pub(crate) struct Unknowns(u32);

impl Unknowns {
    pub(crate) fn fresh(&mut self) -> Sum {
        self.0 += 1;
        Sum {
            base: Some(Unknown(self.0)),
            offset: 0,
        }
    }
}

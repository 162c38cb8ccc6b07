//! Spill code, as every allocator writes it.

use spillway_ir::{Op, Operand, Place, Reason, Slot};

/// Where a value without a register is recovered from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Home {
    Slot(Slot),
    /// Rematerialised by a load-immediate of these bits.
    Constant(u64),
}

impl Home {
    #[inline]
    pub(crate) fn reload(self, to: Operand, reason: Reason) -> Op {
        match self {
            Home::Slot(slot) => Op::copy(Operand::new(Place::Slot(slot), to.ty), to),
            Home::Constant(bits) => Op::constant(bits, to),
        }
        .inserted(reason)
    }
}

#[inline]
pub(crate) fn store(from: Operand, slot: Slot, reason: Reason) -> Op {
    Op::copy(from, Operand::new(Place::Slot(slot), from.ty)).inserted(reason)
}

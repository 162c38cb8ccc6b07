//! Spill code, as every allocator writes it.

use spillway_ir::{Op, Opcode, Operand, Place, Reason, SecondaryMap, Slot, VReg};

/// Briggs's prices: a load or store against a copy or load-immediate, and trips round a loop.
pub(crate) const MEMORY: f64 = 2.0;
pub(crate) const CHEAP: f64 = 1.0;
pub(crate) const TRIPS: f64 = 10.0;

/// Where a value without a register is recovered from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Home {
    Slot(Slot),
    /// Rematerialised by a load-immediate of these bits.
    Constant(u64),
    /// Rematerialised by loading again from this address.
    Memory(u32),
}

/// The variables that can be recomputed, and so need no slot.
pub(crate) type Homes = SecondaryMap<VReg, Option<Home>>;

impl Home {
    #[inline]
    pub(crate) fn reload(self, to: Operand, reason: Reason) -> Op {
        Transfer::reload(self, to, reason).op()
    }
}

#[inline]
pub(crate) fn store(from: Operand, slot: Slot, reason: Reason) -> Op {
    Transfer::store(from, slot, reason).op()
}

/// What a [`Transfer`] reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    Place(Place),
    Constant(u64),
    Memory(u32),
}

/// An inserted operation in brief, for code that may be counted and never written.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Transfer {
    pub(crate) from: Source,
    pub(crate) to: Operand,
    reason: Reason,
}

impl Transfer {
    #[inline]
    pub(crate) fn copy(from: Operand, to: Operand, reason: Reason) -> Self {
        Self {
            from: Source::Place(from.place),
            to,
            reason,
        }
    }

    #[inline]
    pub(crate) fn reload(home: Home, to: Operand, reason: Reason) -> Self {
        let from = match home {
            Home::Slot(slot) => Source::Place(Place::Slot(slot)),
            Home::Constant(bits) => Source::Constant(bits),
            Home::Memory(address) => Source::Memory(address),
        };
        Self { from, to, reason }
    }

    #[inline]
    pub(crate) fn store(from: Operand, slot: Slot, reason: Reason) -> Self {
        Self::copy(from, Operand::new(Place::Slot(slot), from.ty), reason)
    }

    #[inline]
    pub(crate) fn op(self) -> Op {
        let op = match self.from {
            Source::Place(place) => Op::copy(Operand::new(place, self.to.ty), self.to),
            Source::Constant(bits) => Op::constant(bits, self.to),
            Source::Memory(address) => Op::new(Opcode::Reread(address), &[], &[self.to]),
        };
        op.inserted(self.reason)
    }
}

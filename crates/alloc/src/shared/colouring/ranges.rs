//! The code under allocation, in which each virtual register is one live range.

use spillway_ir::{EntityRef, Operand, PrimaryMap, Routine, Slot, Type, VReg};

use crate::shared::spill::Home;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Range {
    /// The constant or memory that the range always equals, or the slot of the spilled range that
    /// it is part of. Spilling it needs no new slot.
    pub(crate) home: Option<Home>,
    /// Spans only one operation and its load or store, so spilling can shorten it no further.
    pub(crate) tiny: bool,
    /// It arrives on the stack, in a slot that nothing else uses.
    pub(crate) owns_home: bool,
}

/// Spilled operands already name their slots; the rest are still virtual.
#[derive(Clone)]
pub(crate) struct Ranges {
    pub(crate) code: Routine,
    pub(crate) facts: PrimaryMap<VReg, Range>,
    slots: usize,
}

impl Ranges {
    /// Takes code whose operands are yet to be given ranges.
    pub(crate) fn new(mut code: Routine) -> Self {
        code.vregs.clear();
        Self {
            slots: code.slot_count(),
            code,
            facts: PrimaryMap::new(),
        }
    }

    pub(crate) fn add(&mut self, ty: Type, home: Option<Home>, tiny: bool) -> Operand {
        self.facts.push(Range {
            home,
            tiny,
            owns_home: false,
        });
        self.code.fresh(ty)
    }

    /// The range's home, which is a new slot if it has none yet.
    pub(crate) fn home(&mut self, range: VReg) -> Home {
        *self.facts[range].home.get_or_insert_with(|| {
            self.slots += 1;
            Home::Slot(Slot::new(self.slots - 1))
        })
    }

    /// Records that ranges `a` and `b` have become `merged`.
    pub(crate) fn merge(&mut self, a: VReg, b: VReg, merged: VReg) {
        // A borrowed slot is no home to the merged range, which may outlive the value in it.
        let constant = |range: VReg| {
            self.facts[range]
                .home
                .filter(|h| matches!(h, Home::Constant(_)))
        };
        let owner = [a, b]
            .into_iter()
            .find(|&range| self.facts[range].owns_home);
        self.facts[merged] = owner.map(|range| self.facts[range]).unwrap_or(Range {
            home: constant(a).filter(|&home| Some(home) == constant(b)),
            ..Range::default()
        });
    }
}

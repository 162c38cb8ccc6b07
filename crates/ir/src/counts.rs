//! Executed operations, computed from a profile instead of a run.
//!
//! Allocation does not change which way a branch goes, and every edge of an allocated routine
//! names an input edge that is taken as often. So the input's profile gives every block's
//! frequency, and with it the exact count.

use std::ops::AddAssign;

use crate::{
    BlockId, EntityRef, Insertion, Op, Opcode, Origin, Price, Reason, Routine, RoutineProfile,
    Weights,
};

/// Operations executed in a routine, callees excluded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Counts {
    /// All of them, the kinds below included.
    pub ops: u64,
    /// Reads of a spill slot, and rereads of memory.
    pub loads: u64,
    /// Writes to a spill slot.
    pub stores: u64,
    /// Register-to-register copies, the input's own included.
    pub copies: u64,
    pub remats: u64,
    /// Jumps that the allocator added.
    pub jumps: u64,
    /// Stores and loads of callee-saved registers, which are not among `stores` and `loads`.
    pub saves: u64,
    pub restores: u64,
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.ops += other.ops;
        self.loads += other.loads;
        self.stores += other.stores;
        self.copies += other.copies;
        self.remats += other.remats;
        self.jumps += other.jumps;
        self.saves += other.saves;
        self.restores += other.restores;
    }
}

impl Counts {
    /// The operations, each at its price, to the nearest whole one.
    pub fn cost(&self, weights: Weights) -> u64 {
        let priced = self.priced();
        let others = self.ops - priced.iter().sum::<u64>();
        let hundredths = (priced.into_iter().zip(weights.prices()))
            .chain([(others, Price::ONE)])
            .map(|(count, price)| u128::from(count) * u128::from(price.hundredths));
        u64::try_from((hundredths.sum::<u128>() + 50) / 100).unwrap_or(u64::MAX)
    }

    /// In the order of [`Weights::prices`].
    pub fn priced(&self) -> [u64; 4] {
        [
            self.loads + self.restores,
            self.stores + self.saves,
            self.copies,
            self.jumps,
        ]
    }

    #[inline]
    pub(crate) fn add(&mut self, op: &Op, started: u64, finished: u64) {
        if let Origin::Inserted(kind, Reason::CalleeSaved) = op.origin {
            *(if kind == Insertion::Store {
                &mut self.saves
            } else {
                &mut self.restores
            }) += started;
            self.ops += started;
            return;
        }
        if op.opcode == Opcode::Copy || op.pays_for_slots() {
            let loads = op.uses.iter().filter(|from| from.is_slot()).count() as u64 * started;
            let stores = op.defs.iter().filter(|to| to.is_slot()).count() as u64 * finished;
            self.loads += loads;
            self.stores += stores;
            self.ops += loads + stores;
        }
        match (op.opcode, op.origin) {
            (opcode, _) if opcode.is_free() => return,
            (Opcode::Copy, _) if op.operands().any(|operand| operand.is_slot()) => return,
            (Opcode::Copy, _) => self.copies += started,
            (Opcode::Reread(_), _) => self.loads += started,
            (_, Origin::Inserted(Insertion::Remat, _)) => self.remats += started,
            (_, Origin::Inserted(Insertion::Jump, _)) => self.jumps += started,
            _ => {}
        }
        self.ops += started;
    }
}

/// Counts a stamped routine, or any allocation of it, from the stamped routine's profile.
pub fn count(routine: &Routine, profile: &RoutineProfile) -> Counts {
    let mut counts = Counts::default();
    each_profiled(routine, profile, |_, op, started, finished| {
        counts.add(op, started, finished)
    });
    counts
}

/// Visits each operation with how often it started, and how often it finished.
#[inline]
pub(crate) fn each_profiled(
    routine: &Routine,
    profile: &RoutineProfile,
    mut visit: impl FnMut(BlockId, &Op, u64, u64),
) {
    let mut frequency = vec![0; routine.blocks.len()];
    frequency[routine.entry().index()] = profile.entries;
    for edge in routine.blocks.values().flat_map(|block| &block.successors) {
        frequency[edge.target.index()] += edge.origin.map_or(0, |origin| profile.edge(origin));
    }
    for ((id, block), mut reaching) in routine.blocks.iter().zip(frequency) {
        for op in &block.ops {
            let started = reaching;
            if let Origin::Input(origin) = op.origin {
                reaching = reaching.saturating_sub(profile.stops_at(origin));
            }
            visit(id, op, started, reaching);
        }
    }
}

//! What a run counts.
//!
//! The profile comes from a counter on each edge. The counts are a check on `spillway_ir::count`,
//! so they go the other way and share no code with it: a block has run to its end as often as it
//! was left, and each activation that a halt cut short adds the operations it had started.

use std::collections::BTreeMap;

use spillway_ir::{
    Block, Counts, EntityRef, Insertion, Op, OpId, Opcode, Operand, Origin, PrimaryMap, Profile,
    Program, Reason, Routine, RoutineId, RoutineProfile,
};

use crate::execute::OPS_IN_A_CHAIN;
use crate::work;

/// Where the operations start in a word that has work below them. One subtraction then counts both.
const OPS_SHIFT: u32 = 32;
const CHAIN_ALLOWANCE: i64 = OPS_IN_A_CHAIN << OPS_SHIFT;

/// A way out of a block.
struct Exit {
    taken: u64,
    /// The operations that one pass through the block takes of the limit: its count, or 1, so that
    /// a loop of free operations ends too. Below them is its work that no call is charged.
    charge: i64,
    /// Kept beside the counter, so that a branch touches one cache line for both.
    target: u32,
}

pub(crate) struct Tally {
    /// As [`crate::code::Code::targets`] numbers them.
    exits: Vec<Exit>,
    entries: Vec<u64>,
    /// Negative once the run is over its limit.
    pub ops_left: i64,
    /// As [`work`] measures it.
    pub work: u64,
    /// The charges that the current chain of handlers may still take.
    allowance: i64,
}

/// A block without edges has one exit, by which it returns.
pub(crate) fn exit_count(block: &Block) -> usize {
    block.successors.len().max(1)
}

impl Tally {
    pub(crate) fn new(program: &Program, targets: &[u32], max_ops: u64) -> Self {
        let blocks = program.routines.values().flat_map(|r| r.blocks.values());
        let charges = blocks.flat_map(|block| {
            let ops: u64 = block.ops.iter().map(|op| cost(op, 1, 1).ops).sum();
            let ops = ops.clamp(1, i32::MAX as u64) as i64;
            let charge = ops << OPS_SHIFT | i64::from(work::after_last_call(block));
            std::iter::repeat_n(charge, exit_count(block))
        });
        let exits = charges.zip(targets).map(|(charge, &target)| Exit {
            taken: 0,
            charge,
            target,
        });
        Self {
            exits: exits.collect(),
            entries: vec![0; program.routines.len()],
            ops_left: max_ops.try_into().unwrap_or(i64::MAX),
            work: 0,
            allowance: CHAIN_ALLOWANCE,
        }
    }

    #[inline]
    pub(crate) fn enter(&mut self, routine: RoutineId) {
        self.entries[routine.index()] += 1;
    }

    /// Leaves a block, and gives the instruction that this leads to.
    #[inline(always)]
    pub(crate) fn take(&mut self, exit: u32) -> usize {
        let exit = &mut self.exits[exit as usize];
        exit.taken += 1;
        self.allowance -= exit.charge;
        exit.target as usize
    }

    #[inline(always)]
    pub(crate) fn chain_may_go_on(&self) -> bool {
        self.allowance >= 0
    }

    /// Brings `ops_left` and `work` up to date.
    #[inline(always)]
    pub(crate) fn end_chain(&mut self) {
        let charged = CHAIN_ALLOWANCE - std::mem::replace(&mut self.allowance, CHAIN_ALLOWANCE);
        self.ops_left -= charged >> OPS_SHIFT;
        self.work += u64::from(charged as u32);
    }

    /// `stops` has the unfinished operation of each activation.
    pub(crate) fn finish(
        self,
        program: &Program,
        stops: impl Iterator<Item = (RoutineId, OpId)>,
    ) -> (Profile, PrimaryMap<RoutineId, Counts>) {
        let mut stopped = vec![BTreeMap::new(); program.routines.len()];
        for (routine, op) in stops {
            *stopped[routine.index()].entry(op).or_default() += 1;
        }
        let mut exits = &self.exits[..];
        let (mut profile, mut counts) = (Profile::new(), PrimaryMap::new());
        for ((id, routine), stops) in program.routines.iter().zip(stopped) {
            let mut edges = Vec::with_capacity(routine.edge_count());
            let completed = routine.blocks.values().map(|block| {
                let own = exits.split_off(..exit_count(block)).unwrap_or_default();
                let taken = own.iter().map(|exit| exit.taken);
                edges.extend(taken.clone().take(block.successors.len()));
                taken.sum()
            });
            counts.push(executed(routine, completed, &stops));
            profile.push(RoutineProfile {
                entries: self.entries[id.index()],
                edges,
                stops: stops.into_iter().collect(),
            });
        }
        (profile, counts)
    }
}

/// Takes one number from `completed` for each block.
fn executed(
    routine: &Routine,
    completed: impl Iterator<Item = u64>,
    stops: &BTreeMap<OpId, u64>,
) -> Counts {
    let (mut counts, mut first) = (Counts::default(), 0);
    for (block, mut finished) in routine.blocks.values().zip(completed) {
        // Whoever stopped at an operation finished all those before it.
        for (index, op) in block.ops.iter().enumerate().rev() {
            let started = finished + stops.get(&OpId::new(first + index)).unwrap_or(&0);
            counts += cost(op, started, finished);
            finished = started;
        }
        first += block.ops.len();
    }
    counts
}

/// What an operation counts, given how often it started and how often it finished.
fn cost(op: &Op, started: u64, finished: u64) -> Counts {
    let slots = |operands: &[Operand]| {
        let priced = operands
            .iter()
            .filter(|o| o.is_slot() && !op.passes_on_stack());
        priced.count() as u64
    };
    let mut cost = Counts {
        loads: slots(&op.uses) * started,
        stores: slots(&op.defs) * finished,
        ..Counts::default()
    };
    let is_spill = op.opcode == Opcode::Copy && slots(&op.uses) + slots(&op.defs) > 0;
    let is_free = is_spill || op.opcode.is_free();
    let own = if is_free { 0 } else { started };
    match op.origin {
        _ if op.opcode == Opcode::Copy => cost.copies = own,
        Origin::Inserted(Insertion::Remat, _) => cost.remats = own,
        Origin::Inserted(Insertion::Jump, _) => cost.jumps = own,
        _ => {}
    }
    cost.ops = own + cost.loads + cost.stores;
    if matches!(op.opcode, Opcode::Reread(_)) {
        (cost.loads, cost.remats) = (own, 0);
    }
    if matches!(op.origin, Origin::Inserted(_, Reason::CalleeSaved)) {
        (cost.saves, cost.restores) = (
            std::mem::take(&mut cost.stores),
            std::mem::take(&mut cost.loads),
        );
    }
    cost
}

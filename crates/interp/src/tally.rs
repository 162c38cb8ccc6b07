//! What a run counts.
//!
//! The profile comes from a counter on each edge. The counts are a check on `spillway_ir::count`,
//! so they share neither its code nor those counters: each terminator records that its own block
//! ran to the end, and each activation that a halt cut short adds the operations it had started.

use std::collections::BTreeMap;

use spillway_ir::{
    Counts, EntityRef, Insertion, Op, OpId, Opcode, Operand, Origin, PrimaryMap, Profile, Program,
    Routine, RoutineId, RoutineProfile,
};

use crate::outcome::Halt;

struct BlockTally {
    completed: u64,
    /// What one pass through the block takes of the limit: its count, or 1, so that a loop of
    /// free operations ends too.
    ops: u64,
}

struct EdgeTally {
    taken: u64,
    /// Kept beside the counter, so that a branch touches one cache line for both.
    target: usize,
}

pub(crate) struct Tally {
    blocks: Vec<BlockTally>,
    edges: Vec<EdgeTally>,
    entries: Vec<u64>,
    ops_left: u64,
}

impl Tally {
    pub(crate) fn new(program: &Program, targets: &[u32], max_ops: u64) -> Self {
        let blocks = program.routines.values().flat_map(|r| r.blocks.values());
        let blocks = blocks.map(|block| BlockTally {
            completed: 0,
            ops: block
                .ops
                .iter()
                .map(|op| cost(op, 1, 1).ops)
                .sum::<u64>()
                .max(1),
        });
        let edges = targets.iter().map(|&target| EdgeTally {
            taken: 0,
            target: target as usize,
        });
        Self {
            blocks: blocks.collect(),
            edges: edges.collect(),
            entries: vec![0; program.routines.len()],
            ops_left: max_ops,
        }
    }

    #[inline]
    pub(crate) fn enter(&mut self, routine: RoutineId) {
        self.entries[routine.index()] += 1;
    }

    /// Records that a block ran to its end.
    #[inline(always)]
    pub(crate) fn complete(&mut self, block: u32) -> Result<(), Halt> {
        let block = &mut self.blocks[block as usize];
        block.completed += 1;
        let Some(left) = self.ops_left.checked_sub(block.ops) else {
            return Err(Halt::OutOfOps);
        };
        self.ops_left = left;
        Ok(())
    }

    /// Leaves a block by an edge, and gives the instruction that the edge leads to.
    #[inline(always)]
    pub(crate) fn follow(&mut self, block: u32, edge: u32) -> Result<usize, Halt> {
        self.complete(block)?;
        let edge = &mut self.edges[edge as usize];
        edge.taken += 1;
        Ok(edge.target)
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
        let mut taken = self.edges.iter().map(|edge| edge.taken);
        let mut completed = self.blocks.iter().map(|block| block.completed);
        let (mut profile, mut counts) = (Profile::new(), PrimaryMap::new());
        for ((id, routine), stops) in program.routines.iter().zip(stopped) {
            counts.push(executed(routine, &mut completed, &stops));
            profile.push(RoutineProfile {
                entries: self.entries[id.index()],
                edges: taken.by_ref().take(routine.edge_count()).collect(),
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
    let slots = |operands: &[Operand]| operands.iter().filter(|o| o.is_slot()).count() as u64;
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
    cost
}

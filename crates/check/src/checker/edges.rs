//! Proves that each allocated edge is taken exactly as often as the input edge that it names.
//!
//! The two routines are known by now to run their kept operations in step. So the edges of a kept
//! terminator are right if they keep their ids, and a branch's must.
//!
//! For any other jump, consider the *forks*: the entry, branches, and operations where a run may
//! stop. All are kept, and once control leaves one, its path to the next is fixed. An edge's
//! frequency is therefore the sum over the exits of forks that lead to it, and two edges to which
//! the same exits lead are taken equally often.

use std::cell::LazyCell;

use spillway_ir::{
    Block, BlockId, EdgeId, Op, OpId, Opcode, Origin, PrimaryMap, Routine, SecondaryMap,
};

use super::error::{Fault, Violation};
use super::reachable;

/// A block, and an index into its successors.
type EdgeRef = (BlockId, usize);

pub(super) fn check<'a>(input: &Routine, allocated: &'a Routine) -> Result<(), Fault<'a>> {
    let originals: PrimaryMap<EdgeId, EdgeRef> = edges(input).collect();
    let stretches = LazyCell::new(|| (Stretches::new(input), Stretches::new(allocated)));
    for (id, index) in edges(allocated) {
        let block = &allocated.blocks[id];
        let edge = block.successors[index];
        let named = edge.origin.and_then(|origin| originals.get(origin));
        let is_right = named.is_some_and(|&named| {
            let home = &input.blocks[named.0];
            let is_own = terminator(home).origin == terminator(block).origin && named.1 == index;
            is_own
                || (block.ends_in_jump()
                    && stretches.0.feeders(named) == stretches.1.feeders((id, index)))
        });
        if !is_right {
            return Err(Violation::WrongEdge(edge.target).at(terminator(block)));
        }
    }
    Ok(())
}

fn edges(routine: &Routine) -> impl Iterator<Item = EdgeRef> {
    let blocks = routine.blocks.iter();
    blocks.flat_map(|(id, block)| (0..block.successors.len()).map(move |index| (id, index)))
}

fn terminator(block: &Block) -> &Op {
    &block.ops[block.ops.len() - 1]
}

/// Where control comes from.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Feeder {
    /// A fork, and which of its exits.
    Fork(OpId, usize),
    /// The edge itself, round a cycle that has no fork.
    Itself,
}

/// The paths between forks.
struct Stretches {
    last_fork: SecondaryMap<BlockId, Option<OpId>>,
    incoming: SecondaryMap<BlockId, Vec<EdgeRef>>,
}

impl Stretches {
    fn new(routine: &Routine) -> Self {
        let is_fork = |op: &&Op| {
            matches!(op.opcode, Opcode::Enter | Opcode::Branch | Opcode::Table)
                || op.effects().may_trap
        };
        let mut last_fork = SecondaryMap::new();
        for (id, block) in &routine.blocks {
            if let Some(Origin::Input(fork)) = block.ops.iter().rfind(is_fork).map(|op| op.origin) {
                last_fork[id] = Some(fork);
            }
        }
        let reached = reachable(routine);
        let mut incoming = SecondaryMap::<_, Vec<_>>::new();
        for (id, index) in edges(routine).filter(|&(id, _)| reached[id]) {
            incoming[routine.blocks[id].successors[index].target].push((id, index));
        }
        Self {
            last_fork,
            incoming,
        }
    }

    /// Sorted. A block without a fork has one successor, so only the first can be met twice.
    fn feeders(&self, edge: EdgeRef) -> Vec<Feeder> {
        let (mut feeders, mut stack) = (Vec::new(), vec![edge]);
        while let Some((block, index)) = stack.pop() {
            if let Some(fork) = self.last_fork[block] {
                feeders.push(Feeder::Fork(fork, index));
                continue;
            }
            for &earlier in &self.incoming[block] {
                if earlier == edge {
                    feeders.push(Feeder::Itself);
                } else {
                    stack.push(earlier);
                }
            }
        }
        feeders.sort_unstable();
        feeders
    }
}

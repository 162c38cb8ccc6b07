//! Predecessors and block order.

use super::Lists;
use crate::{BlockId, EntityRef, Routine};

/// An edge, by its source and successor index: a branch may name one target twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EdgeRef {
    pub from: BlockId,
    pub index: u32,
}

/// The reachable blocks in reverse postorder. A block's first successor tends to follow it.
pub fn reverse_postorder(routine: &Routine) -> Vec<BlockId> {
    let unexplored = |block: BlockId| (block, routine.blocks[block].targets().rev());
    let mut seen = vec![false; routine.blocks.len()];
    let mut order = Vec::with_capacity(seen.len());
    let mut stack = Vec::with_capacity(seen.len());
    stack.push(unexplored(routine.entry()));
    seen[routine.entry().index()] = true;
    while let Some((block, targets)) = stack.last_mut() {
        if let Some(next) = targets.find(|target| !seen[target.index()]) {
            seen[next.index()] = true;
            stack.push(unexplored(next));
        } else {
            order.push(*block);
            stack.pop();
        }
    }
    order.reverse();
    order
}

/// The reachable part of a routine's control-flow graph.
#[derive(Clone, Debug)]
pub struct Cfg {
    order: Vec<BlockId>,
    ranks: Vec<Option<u32>>,
    incoming: Lists<BlockId, EdgeRef>,
}

impl Cfg {
    pub fn new(routine: &Routine) -> Self {
        let order = reverse_postorder(routine);
        let mut ranks = vec![None; routine.blocks.len()];
        let mut edges = Vec::with_capacity(2 * order.len());
        for (&from, rank) in order.iter().zip(0..) {
            ranks[from.index()] = Some(rank);
            let targets = routine.blocks[from].targets().zip(0..);
            edges.extend(targets.map(|(target, index)| (target, EdgeRef { from, index })));
        }
        Self {
            incoming: Lists::group(ranks.len(), &edges),
            order,
            ranks,
        }
    }

    /// All blocks, unreachable ones too.
    pub fn block_count(&self) -> usize {
        self.ranks.len()
    }

    /// The reachable blocks in reverse postorder.
    #[inline]
    pub fn order(&self) -> &[BlockId] {
        &self.order
    }

    /// A block's position in [`Self::order`], if it is reachable.
    #[inline]
    pub fn rank(&self, block: BlockId) -> Option<u32> {
        self.ranks[block.index()]
    }

    /// Solves a backward data-flow problem. `visit` recomputes a block from its successors, and
    /// says whether that changed it; each block's last visit sees its successors' final state.
    #[inline]
    pub fn until_stable_backwards(&self, mut visit: impl FnMut(BlockId) -> bool) {
        let mut stale = vec![true; self.block_count()];
        let mut again = true;
        while std::mem::take(&mut again) {
            for &block in self.order.iter().rev() {
                if std::mem::take(&mut stale[block.index()]) && visit(block) {
                    for source in self.predecessors(block) {
                        stale[source.index()] = true;
                        again = true;
                    }
                }
            }
        }
    }

    /// By block, whether some path from it returns.
    pub fn returning(&self, routine: &Routine) -> Vec<bool> {
        let mut returning = vec![false; self.block_count()];
        let returns = |&id: &BlockId| {
            routine.blocks[id]
                .ops
                .last()
                .is_some_and(|op| op.opcode.returns())
        };
        let mut stack = Vec::from_iter(self.order.iter().copied().filter(returns));
        while let Some(id) = stack.pop() {
            if !std::mem::replace(&mut returning[id.index()], true) {
                stack.extend(self.predecessors(id));
            }
        }
        returning
    }

    /// The edges into a block, in the order of their sources.
    #[inline]
    pub fn incoming(&self, block: BlockId) -> &[EdgeRef] {
        &self.incoming[block]
    }

    /// The source of each incoming edge.
    #[inline]
    pub fn predecessors(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        self.incoming[block].iter().map(|edge| edge.from)
    }
}

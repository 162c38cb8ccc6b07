//! Iterated dominance frontiers (Sreedhar and Gao, "A Linear Time Algorithm for Placing φ-Nodes").
//!
//! The frontiers themselves are never listed, since in a deep nest they are quadratic.

use std::collections::BinaryHeap;
use std::mem::replace;

use super::{Cfg, Dominators, Lists};
use crate::{BlockId, SecondaryMap};

#[derive(Clone, Debug)]
pub struct Frontiers {
    /// Each block's depth in the dominator tree.
    levels: SecondaryMap<BlockId, u32>,
    /// The least level of a join that an edge out of the block's subtree leads to.
    lowest: SecondaryMap<BlockId, u32>,
    /// The targets of a block's edges that it does not immediately dominate.
    joins: Lists<BlockId, BlockId>,
    children: Lists<BlockId, BlockId>,
}

impl Frontiers {
    pub fn new(cfg: &Cfg, dominators: &Dominators) -> Self {
        let (mut levels, mut lowest) = (SecondaryMap::new(), SecondaryMap::with_default(u32::MAX));
        let (mut joins, mut children) = (Vec::new(), Vec::new());
        for &block in cfg.order() {
            let Some(parent) = dominators.parent(block) else {
                continue;
            };
            levels[block] = levels[parent] + 1;
            children.push((parent, block));
            for source in cfg.predecessors(block).filter(|&source| source != parent) {
                joins.push((source, block));
                lowest[source] = u32::min(lowest[source], levels[block]);
            }
        }
        for &(parent, child) in children.iter().rev() {
            lowest[parent] = lowest[parent].min(lowest[child]);
        }
        Self {
            levels,
            lowest,
            joins: Lists::group(cfg.block_count(), &joins),
            children: Lists::group(cfg.block_count(), &children),
        }
    }

    pub fn search(&self) -> FrontierSearch<'_> {
        FrontierSearch {
            frontiers: self,
            number: 0,
            walked: SecondaryMap::new(),
            offered: SecondaryMap::new(),
        }
    }
}

/// Buffers for any number of searches.
#[derive(Debug)]
pub struct FrontierSearch<'a> {
    frontiers: &'a Frontiers,
    number: u32,
    /// The last search that did each to each block.
    walked: SecondaryMap<BlockId, u32>,
    offered: SecondaryMap<BlockId, u32>,
}

impl FrontierSearch<'_> {
    /// Hands `place` each block that needs a φ for a variable defined in `blocks`.
    pub fn iterate(
        &mut self,
        blocks: &[BlockId],
        is_live_in: impl Fn(BlockId) -> bool,
        mut place: impl FnMut(BlockId),
    ) {
        let Frontiers {
            levels,
            lowest,
            joins,
            children,
        } = self.frontiers;
        self.number += 1;
        // Deepest first, so that a subtree walked for one root has nothing more for the next.
        let mut roots: BinaryHeap<_> = blocks.iter().map(|&block| (levels[block], block)).collect();
        let mut work = Vec::new();
        while let Some((level, root)) = roots.pop() {
            work.push(root);
            while let Some(block) = work.pop() {
                if lowest[block] > level
                    || replace(&mut self.walked[block], self.number) == self.number
                {
                    continue;
                }
                for &join in joins[block].iter().filter(|&&join| levels[join] <= level) {
                    if replace(&mut self.offered[join], self.number) != self.number
                        && is_live_in(join)
                    {
                        place(join);
                        roots.push((levels[join], join));
                    }
                }
                // Below any other child, only another definition can reach a φ.
                work.extend(children[block].iter().filter(|&&child| is_live_in(child)));
            }
        }
    }
}

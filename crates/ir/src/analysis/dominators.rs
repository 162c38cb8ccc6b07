//! Dominators (Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm").

use super::{Cfg, Lists};
use crate::{BlockId, EntityRef};

/// The dominator tree of the reachable blocks.
#[derive(Clone, Debug)]
pub struct Dominators {
    parents: Vec<Option<BlockId>>,
    children: Lists<BlockId, BlockId>,
    preorder: Vec<BlockId>,
    /// The positions in `preorder` of each block's subtree.
    subtrees: Vec<std::ops::Range<usize>>,
}

impl Dominators {
    pub fn new(cfg: &Cfg) -> Self {
        let parents = immediate_dominators(cfg);
        let family = |&child: &BlockId| Some((parents[child.index()]?, child));
        let pairs: Vec<_> = cfg.order().iter().filter_map(family).collect();
        let children = Lists::group(cfg.block_count(), &pairs);

        let mut sizes = vec![1; cfg.block_count()];
        for (parent, child) in pairs.iter().rev() {
            sizes[parent.index()] += sizes[child.index()];
        }
        let mut preorder = Vec::with_capacity(cfg.order().len());
        let mut subtrees = vec![0..0; cfg.block_count()];
        let mut stack = vec![cfg.order()[0]];
        while let Some(block) = stack.pop() {
            subtrees[block.index()] = preorder.len()..preorder.len() + sizes[block.index()];
            preorder.push(block);
            stack.extend(children[block].iter().rev());
        }
        Self {
            parents,
            children,
            preorder,
            subtrees,
        }
    }

    /// The immediate dominator. The entry has none.
    pub fn parent(&self, block: BlockId) -> Option<BlockId> {
        self.parents[block.index()]
    }

    /// The blocks that `block` immediately dominates, in reverse postorder.
    pub fn children(&self, block: BlockId) -> &[BlockId] {
        &self.children[block]
    }

    pub fn preorder(&self) -> &[BlockId] {
        &self.preorder
    }

    /// Whether every path to the reachable block `b` passes `a`. A block dominates itself.
    pub fn dominates(&self, a: BlockId, b: BlockId) -> bool {
        self.subtrees[a.index()].contains(&self.subtrees[b.index()].start)
    }
}

fn immediate_dominators(cfg: &Cfg) -> Vec<Option<BlockId>> {
    let order = cfg.order();
    // By rank, so that the deeper of two blocks on a path to the root is the greater.
    let mut parents: Vec<Option<usize>> = vec![None; order.len()];
    parents[0] = Some(0);
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (rank, &block) in order.iter().enumerate().skip(1) {
            let intersect = |mut a: usize, mut b: usize| {
                while a != b {
                    let deeper = if a > b { &mut a } else { &mut b };
                    *deeper = parents[*deeper].unwrap_or(0);
                }
                a
            };
            // Deepest first, so that a join of many exits climbs the tree only once.
            let sources = cfg.incoming(block).iter().rev();
            let parent = sources
                .filter_map(|edge| Some(cfg.rank(edge.from)? as usize))
                .filter(|&source| parents[source].is_some())
                .reduce(intersect);
            changed |= std::mem::replace(&mut parents[rank], parent) != parent;
        }
    }
    let mut by_block = vec![None; cfg.block_count()];
    for (block, parent) in order.iter().zip(parents).skip(1) {
        by_block[block.index()] = parent.map(|rank| order[rank]);
    }
    by_block
}

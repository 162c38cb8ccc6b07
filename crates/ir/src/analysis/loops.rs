//! Loop nesting, for irreducible graphs too (after Havlak, "Nesting of Reducible and Irreducible
//! Loops").
//!
//! A header is the target of a retreating edge of the depth-first search. Its loop is those of its
//! descendants that reach such an edge without passing it. Inner loops are found first and
//! collapsed into their headers, so each block is walked once.

use super::{Cfg, Lists, UnionFind};
use crate::{BlockId, EntityRef, Routine};

#[derive(Clone, Debug)]
pub struct Loops {
    depths: Vec<u32>,
    /// For each block, the header of the innermost loop that contains it and that it does not head.
    enclosing: Vec<Option<BlockId>>,
}

impl Loops {
    pub fn new(routine: &Routine, cfg: &Cfg) -> Self {
        let blocks = cfg.block_count();
        let (mut depths, mut enclosing) = (vec![0; blocks], vec![None; blocks]);
        let is_acyclic = |&block: &BlockId| {
            cfg.predecessors(block)
                .all(|b| cfg.rank(b) < cfg.rank(block))
        };
        if cfg.order().iter().all(is_acyclic) {
            return Self { depths, enclosing };
        }
        let search = DepthFirst::new(routine);
        let mut is_header = vec![false; blocks];
        // Sets are keyed by preorder number, so that a loop's header names its set.
        let mut collapsed = UnionFind::<BlockId>::new(blocks);
        // Sources of edges that enter a loop past its header; they belong to an outer loop.
        let mut side_entries: Vec<Vec<BlockId>> = vec![Vec::new(); blocks];
        let mut work = Vec::new();
        for &header in search.preorder.iter().rev() {
            let inside = |block: &BlockId| search.is_ancestor(header, *block);
            work.extend(cfg.predecessors(header).filter(inside));
            is_header[header.index()] = !work.is_empty();
            while let Some(source) = work.pop() {
                if !inside(&source) {
                    side_entries[header.index()].push(source);
                    continue;
                }
                let member = search.preorder[collapsed.find(search.number(source)).index()];
                if member != header {
                    collapsed.union(search.number(header), search.number(member));
                    enclosing[member.index()] = Some(header);
                    work.extend(cfg.predecessors(member));
                    work.append(&mut side_entries[member.index()]);
                }
            }
        }
        for block in search.preorder {
            let outer = enclosing[block.index()].map_or(0, |header| depths[header.index()]);
            depths[block.index()] = outer + u32::from(is_header[block.index()]);
        }
        Self { depths, enclosing }
    }

    /// How many loops contain the block.
    #[inline]
    pub fn depth(&self, block: BlockId) -> u32 {
        self.depths[block.index()]
    }

    #[inline]
    pub fn is_header(&self, block: BlockId) -> bool {
        let outer = self.enclosing[block.index()];
        self.depth(block) > outer.map_or(0, |header| self.depth(header))
    }

    /// The header of the innermost loop that contains the block, other than one that it heads.
    #[inline]
    pub fn enclosing(&self, block: BlockId) -> Option<BlockId> {
        self.enclosing[block.index()]
    }

    /// The header of the innermost loop that contains the block.
    #[inline]
    pub fn innermost(&self, block: BlockId) -> Option<BlockId> {
        if self.is_header(block) {
            Some(block)
        } else {
            self.enclosing[block.index()]
        }
    }

    /// The header of the outermost loop that contains `from` but not `to`.
    pub fn outermost_left(&self, from: BlockId, to: BlockId) -> Option<BlockId> {
        let depth = |header: Option<BlockId>| header.map_or(0, |header| self.depth(header));
        let (mut around, mut target, mut left) = (self.innermost(from), self.innermost(to), None);
        while let Some(header) = around.filter(|_| around != target) {
            if depth(around) >= depth(target) {
                (left, around) = (around, self.enclosing[header.index()]);
            } else {
                target = target.and_then(|header| self.enclosing[header.index()]);
            }
        }
        left
    }

    /// Whether some loop contains `from` but not `to`.
    pub fn leaves_a_loop(&self, from: BlockId, to: BlockId) -> bool {
        self.outermost_left(from, to).is_some()
    }

    /// The reachable blocks, with each loop's blocks together and each block after its dominators.
    /// Otherwise the order is reverse postorder.
    pub fn nested_order(&self, cfg: &Cfg) -> Vec<BlockId> {
        let (mut stack, mut members) = (Vec::new(), Vec::new());
        let mut placed = vec![false; cfg.block_count()];
        for &block in cfg.order() {
            // A loop stands where its first block does, which in an irreducible one may be any.
            let nest = std::iter::successors(Some(block), |b| self.enclosing[b.index()]);
            for member in nest.take_while(|b| !std::mem::replace(&mut placed[b.index()], true)) {
                match self.enclosing[member.index()] {
                    Some(header) => members.push((header, member)),
                    None => stack.push(member),
                }
            }
        }
        stack.reverse();
        let members = Lists::group(cfg.block_count(), &members);
        let mut order = Vec::with_capacity(cfg.order().len());
        while let Some(block) = stack.pop() {
            order.push(block);
            stack.extend(members[block].iter().rev());
        }
        order
    }

    pub fn max_depth(&self) -> u32 {
        self.depths.iter().copied().max().unwrap_or(0)
    }
}

/// A block's estimated frequency, by its loop depth.
#[derive(Clone, Copy, Debug, Default)]
pub struct DepthWeights([f64; Self::DEEPEST + 1]);

impl DepthWeights {
    /// Weights stop growing at this depth, so that they stay finite.
    const DEEPEST: usize = 12;

    /// Every loop is taken to run `trips` times.
    pub fn new(trips: f64) -> Self {
        // `powi` may round differently from one platform to the next.
        let mut next = 1.0;
        Self(std::array::from_fn(|_| {
            let weight = next;
            next *= trips;
            weight
        }))
    }

    #[inline]
    pub fn at(&self, depth: u32) -> f64 {
        self.0[Self::DEEPEST.min(depth as usize)]
    }
}

/// A depth-first spanning tree.
struct DepthFirst {
    preorder: Vec<BlockId>,
    /// The positions in `preorder` of each block's subtree.
    subtrees: Vec<std::ops::Range<usize>>,
}

impl DepthFirst {
    fn new(routine: &Routine) -> Self {
        let mut preorder = Vec::with_capacity(routine.blocks.len());
        preorder.push(routine.entry());
        let mut subtrees = vec![0..0; routine.blocks.len()];
        subtrees[routine.entry().index()] = 0..1;
        let mut stack = Vec::with_capacity(routine.blocks.len());
        stack.push((routine.entry(), routine.blocks[routine.entry()].targets()));
        while let Some((block, targets)) = stack.last_mut() {
            if let Some(next) = targets.find(|target| subtrees[target.index()].is_empty()) {
                subtrees[next.index()] = preorder.len()..preorder.len() + 1;
                preorder.push(next);
                stack.push((next, routine.blocks[next].targets()));
            } else {
                subtrees[block.index()].end = preorder.len();
                stack.pop();
            }
        }
        Self { preorder, subtrees }
    }

    fn number(&self, block: BlockId) -> BlockId {
        BlockId::new(self.subtrees[block.index()].start)
    }

    fn is_ancestor(&self, a: BlockId, b: BlockId) -> bool {
        self.subtrees[a.index()].contains(&self.subtrees[b.index()].start)
    }
}

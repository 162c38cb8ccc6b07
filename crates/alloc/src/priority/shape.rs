//! The routine's control flow, and its operations numbered in reverse postorder.

use std::cell::OnceCell;
use std::ops::Range;

use fixedbitset::FixedBitSet;
use spillway_ir::analysis::{Cfg, Liveness, Loops};
use spillway_ir::{BlockId, EntityRef, Routine};

/// An operation's number.
pub(super) type Position = u32;

pub(super) struct Shape<'a> {
    pub(super) routine: &'a Routine,
    pub(super) cfg: Cfg,
    pub(super) loops: Loops,
    pub(super) liveness: Liveness,
    positions: Vec<Range<Position>>,
    size: usize,
    reachability: OnceCell<Reachability>,
}

impl<'a> Shape<'a> {
    pub(super) fn new(routine: &'a Routine) -> Self {
        let cfg = Cfg::new(routine);
        let mut positions = vec![0..0; routine.blocks.len()];
        let mut next = 0;
        for &block in cfg.order() {
            let start = next;
            next += routine.blocks[block].ops.len() as Position;
            positions[block.index()] = start..next;
        }
        Self {
            routine,
            loops: Loops::new(routine, &cfg),
            liveness: Liveness::new(routine, &cfg),
            cfg,
            positions,
            size: next as usize,
            reachability: OnceCell::new(),
        }
    }

    /// The number of positions.
    pub(super) fn size(&self) -> usize {
        self.size
    }

    #[inline]
    pub(super) fn positions(&self, block: BlockId) -> Range<Position> {
        self.positions[block.index()].clone()
    }

    /// Whether a path of at least one edge leads from one block to the other.
    pub(super) fn reaches(&self, from: BlockId, to: BlockId) -> bool {
        let known = self.reachability.get_or_init(|| Reachability::new(self));
        known.reached[known.components[from.index()]].contains(known.components[to.index()])
    }
}

/// Reachability between strongly connected components.
struct Reachability {
    components: Vec<usize>,
    reached: Vec<FixedBitSet>,
}

impl Reachability {
    fn new(shape: &Shape) -> Self {
        // Kosaraju's second pass, which finds the components in topological order.
        let mut components = vec![usize::MAX; shape.cfg.block_count()];
        let (mut members, mut work, mut count) = (Vec::new(), Vec::new(), 0);
        for &root in shape.cfg.order() {
            let found = members.len();
            work.push(root);
            while let Some(block) = work.pop() {
                if components[block.index()] == usize::MAX {
                    components[block.index()] = count;
                    members.push(block);
                    work.extend(shape.cfg.predecessors(block));
                }
            }
            count += usize::from(members.len() > found);
        }
        let mut reached = vec![FixedBitSet::with_capacity(count); count];
        for &block in members.iter().rev() {
            let from = components[block.index()];
            let mut row = std::mem::take(&mut reached[from]);
            for target in shape.routine.blocks[block].targets() {
                if !row.put(components[target.index()]) {
                    row.union_with(&reached[components[target.index()]]);
                }
            }
            reached[from] = row;
        }
        Self {
            components,
            reached,
        }
    }
}

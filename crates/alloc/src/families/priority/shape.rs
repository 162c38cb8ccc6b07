//! The routine's control flow, and its operations numbered in reverse postorder.

use std::cell::OnceCell;
use std::ops::Range;

use spillway_ir::analysis::{Cfg, Liveness, Loops};
use spillway_ir::{BlockId, EntityRef, Routine};

use super::reachability::Reachability;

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
        let find = || Reachability::new(self.routine, &self.cfg);
        self.reachability.get_or_init(find).leads(from, to)
    }
}

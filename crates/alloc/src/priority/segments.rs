//! Limiting the size of blocks (§3.7).
//!
//! Blocks are cut from the bottom up, so the short fragment is at the top. The pieces, *segments*,
//! exist only here: Clean would remove every jump between two of them, so none is ever emitted.

use spillway_ir::{BlockId, EntityRef, PrimaryMap, SecondaryMap};

use super::bits::{Dense, Segment};
use super::shape::{Position, Shape};

pub(super) struct Segments {
    /// The block of each segment, and its first operation.
    list: PrimaryMap<Segment, (BlockId, Position)>,
    by_position: Vec<Segment>,
    ends: SecondaryMap<BlockId, (Segment, Segment)>,
    /// The first segment of each block.
    pub(super) heads: Dense,
    /// The last segment of each block.
    pub(super) tails: Dense,
}

impl Segments {
    /// `limit` counts the operations besides the terminator; 0 cuts nothing.
    pub(super) fn new(shape: &Shape, limit: u32) -> Self {
        let mut list = PrimaryMap::new();
        let mut by_position = Vec::new();
        let mut ends = SecondaryMap::with_default((Segment::new(0), Segment::new(0)));
        for &block in shape.cfg.order() {
            let positions = shape.positions(block);
            let head = list.push((block, positions.start));
            let mut current = head;
            for at in positions.clone() {
                let below = positions.end - 1 - at;
                if limit > 0 && at > positions.start && below > 0 && below.is_multiple_of(limit) {
                    current = list.push((block, at));
                }
                by_position.push(current);
            }
            ends[block] = (head, current);
        }
        let words = list.len().div_ceil(64);
        let (mut heads, mut tails) = (Dense::new(words), Dense::new(words));
        for &block in shape.cfg.order() {
            heads.insert(ends[block].0);
            tails.insert(ends[block].1);
        }
        Self {
            list,
            by_position,
            ends,
            heads,
            tails,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.list.len()
    }

    pub(super) fn words(&self) -> usize {
        self.len().div_ceil(64)
    }

    #[inline]
    pub(super) fn at(&self, position: Position) -> Segment {
        self.by_position[position as usize]
    }

    #[inline]
    pub(super) fn block(&self, segment: Segment) -> BlockId {
        self.list[segment].0
    }

    #[inline]
    pub(super) fn start(&self, segment: Segment) -> Position {
        self.list[segment].1
    }

    #[inline]
    pub(super) fn head(&self, block: BlockId) -> Segment {
        self.ends[block].0
    }

    #[inline]
    pub(super) fn tail(&self, block: BlockId) -> Segment {
        self.ends[block].1
    }

    /// The successors of the last segment of a block.
    #[inline]
    pub(super) fn after_tail(&self, shape: &Shape, tail: Segment) -> impl Iterator<Item = Segment> {
        let targets = shape.routine.blocks[self.block(tail)].targets();
        targets.map(|target| self.head(target))
    }

    /// The predecessors of the first segment of a block.
    #[inline]
    pub(super) fn before_head(
        &self,
        shape: &Shape,
        head: Segment,
    ) -> impl Iterator<Item = Segment> {
        let sources = shape.cfg.predecessors(self.block(head));
        sources.map(|source| self.tail(source))
    }
}

//! Limiting the size of blocks (§3.7).
//!
//! Blocks are cut from the bottom up, so the short fragment is at the top. The pieces, *segments*,
//! exist only here: Clean would remove every jump between two of them, so none is ever emitted.

use spillway_ir::analysis::Lists;
use spillway_ir::{BlockId, EntityRef, PrimaryMap, SecondaryMap};

use super::bits::{Dense, Segment};
use super::shape::{Position, Shape};

pub(super) struct Segments {
    /// The block of each segment, and its first operation.
    list: PrimaryMap<Segment, (BlockId, Position)>,
    by_position: Vec<Segment>,
    ends: SecondaryMap<BlockId, (Segment, Segment)>,
    successors: Lists<Segment, Segment>,
    predecessors: Lists<Segment, Segment>,
    /// Successors, then predecessors.
    both: Lists<Segment, Segment>,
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
        let mut edges = Vec::new();
        for &block in shape.cfg.order() {
            let (head, tail) = ends[block];
            heads.insert(head);
            tails.insert(tail);
            edges.extend(
                (head.index()..tail.index())
                    .map(Segment::new)
                    .map(|cut| (cut, cut.next())),
            );
            edges.extend(
                shape.routine.blocks[block]
                    .targets()
                    .map(|target| (tail, ends[target].0)),
            );
        }
        let reversed: Vec<_> = edges.iter().map(|&(from, to)| (to, from)).collect();
        Self {
            both: Lists::group(list.len(), &[&edges[..], &reversed].concat()),
            successors: Lists::group(list.len(), &edges),
            predecessors: Lists::group(list.len(), &reversed),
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

    /// The successors, followed if `upwards` by the predecessors.
    #[inline]
    pub(super) fn adjacent(&self, segment: Segment, upwards: bool) -> &[Segment] {
        &(if upwards {
            &self.both
        } else {
            &self.successors
        })[segment]
    }

    /// For the last segment of a block, in the order of the block's edges.
    #[inline]
    pub(super) fn successors(&self, segment: Segment) -> impl Iterator<Item = Segment> {
        self.successors[segment].iter().copied()
    }

    #[inline]
    pub(super) fn predecessors(&self, segment: Segment) -> impl Iterator<Item = Segment> {
        self.predecessors[segment].iter().copied()
    }
}

//! Limiting the size of blocks (§3.7).
//!
//! Blocks are cut from the bottom up, so the short fragment is at the top. The pieces, *segments*,
//! exist only here: Clean would remove every jump between two of them, so none is ever emitted.

use std::ops::Range;

use spillway_ir::{BlockId, EntityRef, PrimaryMap};

use super::bits::{Dense, Segment, members};
use super::shape::{Position, Shape};

pub(super) struct Segments {
    /// The block of each segment, its first operation, and its loop depth.
    list: PrimaryMap<Segment, (BlockId, Position, u32)>,
    by_position: Vec<Segment>,
    ends: Vec<(Segment, Segment)>,
    /// Each segment's successors, then its predecessors, end to end.
    adjacent: Vec<Segment>,
    /// Where each of those lists starts.
    starts: Vec<u32>,
    /// The first segment of each block.
    pub(super) heads: Dense,
    /// The last segment of each block.
    pub(super) tails: Dense,
    pub(super) links: Vec<Links>,
    /// Each segment's successors in its own word, and its predecessors there.
    near: Vec<[u64; 2]>,
}

/// The edges of one word of segments.
#[derive(Clone, Copy, Default)]
pub(super) struct Links {
    /// The segments with an edge to the next in this word.
    pub(super) falls: u64,
    /// The other edges within the word, by their sources and by their targets.
    pub(super) near: [u64; 2],
    /// Likewise the edges to other words, and from them.
    pub(super) far: [u64; 2],
}

/// Indices of whatever is kept both along the edges and against them.
pub(super) const OUT: usize = 0;
pub(super) const IN: usize = 1;

impl Segments {
    /// `limit` counts the operations besides the terminator; 0 cuts nothing.
    pub(super) fn new(shape: &Shape, limit: u32) -> Self {
        let (blocks, size) = (shape.cfg.block_count(), shape.size());
        let mut list =
            PrimaryMap::with_capacity(blocks + size.checked_div(limit as usize).unwrap_or(0));
        let mut by_position = Vec::with_capacity(size);
        let mut ends = vec![(Segment::new(0), Segment::new(0)); blocks];
        for &block in shape.cfg.order() {
            let Range { start, end } = shape.positions(block);
            let cuts = (end - start)
                .saturating_sub(2)
                .checked_div(limit)
                .unwrap_or(0);
            let depth = shape.loops.depth(block);
            let head = list.push((block, start, depth));
            let mut current = head;
            for at in (1..=cuts).rev().map(|nth| end - 1 - nth * limit) {
                by_position.resize(at as usize, current);
                current = list.push((block, at, depth));
            }
            by_position.resize(end as usize, current);
            ends[block.index()] = (head, current);
        }
        let words = list.len().div_ceil(64);
        let mut segments = Self {
            adjacent: Vec::with_capacity(2 * (list.len() + blocks)),
            starts: Vec::with_capacity(2 * list.len() + 1),
            heads: Dense::new(words),
            tails: Dense::new(words),
            links: vec![Links::default(); words],
            near: vec![[0; 2]; list.len()],
            list,
            by_position,
            ends,
        };
        segments.starts.push(0);
        segments
            .list
            .keys()
            .for_each(|segment| segments.connect(segment, shape));
        segments
    }

    fn connect(&mut self, segment: Segment, shape: &Shape) {
        let (block, ends) = (self.block(segment), &self.ends);
        let (head, tail) = ends[block.index()];
        let first = self.adjacent.len();
        if segment == tail {
            self.tails.insert(tail);
            let targets = shape.routine.blocks[block].targets();
            self.adjacent
                .extend(targets.map(|target| ends[target.index()].0));
        } else {
            self.adjacent.push(segment.next());
        }
        for &next in &self.adjacent[first..] {
            let links = &mut self.links[segment.word()];
            if next.word() != segment.word() {
                links.far[OUT] |= segment.bit();
                self.links[next.word()].far[IN] |= next.bit();
                continue;
            }
            if next == segment.next() {
                links.falls |= segment.bit();
            } else {
                links.near[OUT] |= segment.bit();
                links.near[IN] |= next.bit();
            }
            self.near[segment.index()][OUT] |= next.bit();
            self.near[next.index()][IN] |= segment.bit();
        }
        self.starts.push(self.adjacent.len() as u32);
        if segment == head {
            self.heads.insert(head);
            let sources = shape.cfg.predecessors(block);
            self.adjacent
                .extend(sources.map(|source| ends[source.index()].1));
        } else {
            self.adjacent.push(segment.previous());
        }
        self.starts.push(self.adjacent.len() as u32);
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
    pub(super) fn depth(&self, segment: Segment) -> u32 {
        self.list[segment].2
    }

    #[inline]
    pub(super) fn head(&self, block: BlockId) -> Segment {
        self.ends[block.index()].0
    }

    #[inline]
    pub(super) fn tail(&self, block: BlockId) -> Segment {
        self.ends[block.index()].1
    }

    #[inline]
    fn lists(&self, first: usize, count: usize) -> &[Segment] {
        &self.adjacent[self.starts[first] as usize..self.starts[first + count] as usize]
    }

    /// The successors or the predecessors.
    #[inline]
    pub(super) fn along(&self, segment: Segment, way: usize) -> &[Segment] {
        self.lists(2 * segment.index() + way, 1)
    }

    /// The segments of a word that an edge joins to any of `from` there, one way.
    #[inline]
    pub(super) fn step(&self, index: usize, from: u64, way: usize) -> u64 {
        let links = &self.links[index];
        let fallen = if way == OUT {
            (from & links.falls) << 1
        } else {
            from >> 1 & links.falls
        };
        let jumps = members(index, from & links.near[way]);
        jumps.fold(fallen, |all, segment| all | self.near[segment.index()][way])
    }

    /// The successors, followed if `upwards` by the predecessors.
    #[inline]
    pub(super) fn adjacent(&self, segment: Segment, upwards: bool) -> &[Segment] {
        self.lists(2 * segment.index(), 1 + usize::from(upwards))
    }

    /// For the last segment of a block, in the order of the block's edges.
    #[inline]
    pub(super) fn successors(&self, segment: Segment) -> &[Segment] {
        self.along(segment, OUT)
    }

    #[inline]
    pub(super) fn predecessors(&self, segment: Segment) -> &[Segment] {
        self.along(segment, IN)
    }
}

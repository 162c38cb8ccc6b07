//! One class's values in registers, cut into *segments*. Segments that overlap must differ in
//! colour, and a move between two colours costs a copy.
//!
//! A segment is one value's stay in a register within one block, or a run of blocks with no way in
//! but the first. All of them are split before an operation that fixes or clobbers registers (Hack
//! 2006). So only its start can restrict a segment, and colouring them in the order of their starts
//! cannot fail.

use std::ops::Range;

use cranelift_entity::entity_impl;
use spillway_ir::analysis::EdgeRef;
use spillway_ir::{PrimaryMap, Reg, RegSet, VReg};

use crate::shared::flow::Weight;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SegmentId(u32);
entity_impl!(SegmentId);

/// Only the points where some segment starts are counted, since any overlap shows at one of them.
pub(super) struct Segment {
    /// For a pair, its first register.
    pub(super) allowed: RegSet,
    /// What a copy costs where it starts.
    pub(super) weight: Weight,
    pub(super) start: u32,
    pub(super) end: u32,
    pub(super) variable: VReg,
    pub(super) width: u8,
    /// A result that may find no colour, unless it gets one along with the segments of the point before.
    pub(super) is_early: bool,
}

impl Segment {
    #[inline]
    pub(super) fn points(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    #[inline]
    pub(super) fn span(&self, colour: Reg) -> RegSet {
        RegSet::span(colour, self.width.into())
    }
}

/// Of a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum End {
    Segment(SegmentId),
    Register(Reg),
    /// Its slot, or what recomputes it.
    Home,
    /// The slot that keeps the caller's value of a callee-saved register.
    CallersSlot,
}

#[derive(Clone, Copy)]
pub(super) struct Move {
    pub(super) from: End,
    pub(super) to: End,
    pub(super) variable: VReg,
}

/// Operations go by their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Site {
    Before(u32),
    After(u32),
    Edge(EdgeRef),
}

/// Moves that happen at once.
pub(super) struct ParallelMove {
    /// Any of these that no move names is free.
    pub(super) scratch: RegSet,
    /// What one copy costs there.
    pub(super) weight: Weight,
    pub(super) site: Site,
    pub(super) moves: Range<usize>,
    /// Whether the same registers are available on both sides.
    pub(super) is_level: bool,
}

/// A copy, or a two-address operation, that needs no move if its ends have one colour.
#[derive(Clone, Copy)]
pub(super) struct Tie {
    pub(super) from: SegmentId,
    /// The other use that would do.
    pub(super) alternative: Option<SegmentId>,
    pub(super) to: SegmentId,
}

#[derive(Default)]
pub(super) struct Segments {
    /// Those that end last come first.
    pub(super) all: PrimaryMap<SegmentId, Segment>,
    pub(super) by_start: Vec<SegmentId>,
    pub(super) points: u32,
    pub(super) moves: Vec<Move>,
    /// The last in the flow comes first.
    pub(super) parallel_moves: Vec<ParallelMove>,
    pub(super) ties: Vec<Tie>,
    /// The segments that go on along an edge of a block which also has a critical one.
    pub(super) continuing: Vec<(EdgeRef, SegmentId)>,
}

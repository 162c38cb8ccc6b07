//! A buffer as ship building sees it: a flat bottom, and a top that steps down in its gaps.

use std::ops::Range;

use crate::Buffer;
use crate::buffer::Footprint;

#[derive(PartialEq, Eq)]
pub(super) struct Outline {
    /// The cliques from its first step to its last.
    pub(super) span: Range<usize>,
    pub(super) size: u64,
    alignment: u64,
    pub(super) fixed: Option<u64>,
    /// In order, and at least one.
    pub(super) steps: Vec<Step>,
}

#[derive(PartialEq, Eq)]
pub(super) struct Step {
    pub(super) span: Range<usize>,
    pub(super) height: u64,
    /// The height up to where anything could rest on it.
    pub(super) padded: u64,
}

impl Outline {
    /// Every buffer's offset is a multiple of `slot`.
    pub(super) fn new(buffer: &Buffer, footprints: Vec<Footprint>, slot: u64) -> Self {
        let step = |Footprint { span, window }| Step {
            span,
            height: window.end,
            padded: window.end.next_multiple_of(slot),
        };
        let steps = Vec::from_iter(footprints.into_iter().map(step));
        Self {
            span: steps[0].span.start..steps[steps.len() - 1].span.end,
            size: buffer.size,
            alignment: buffer.constraints().alignment,
            fixed: buffer.constraints().fixed,
            steps,
        }
    }

    /// The number of cliques in which it takes room.
    pub(super) fn length(&self) -> usize {
        self.steps.iter().map(|step| step.span.len()).sum()
    }

    /// The first offset from `least` on that it may have.
    pub(super) fn align(&self, least: u64) -> u64 {
        // The search would spend much of its time dividing by 1.
        match self.alignment {
            1 => least,
            alignment => least.next_multiple_of(alignment),
        }
    }

    /// Its greatest height while `other` takes room, or `None` if they never meet.
    #[inline]
    pub(super) fn height_under(&self, other: &Outline) -> Option<u64> {
        if self.span.end <= other.span.start || other.span.end <= self.span.start {
            return None;
        }
        if let ([only], [_]) = (&self.steps[..], &other.steps[..]) {
            return Some(only.height);
        }
        let mut others = other.steps.iter().map(|step| &step.span).peekable();
        let met = self.steps.iter().filter(|step| {
            while others.next_if(|span| span.end <= step.span.start).is_some() {}
            others.peek().is_some_and(|span| span.start < step.span.end)
        });
        met.map(|step| step.height).max()
    }
}

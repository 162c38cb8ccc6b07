//! What a colouring of the segments costs in copies.

use spillway_ir::analysis::Lists;
use spillway_ir::{EntityRef, Reg};

use super::segments::{End, SegmentId, Segments};
use crate::shared::flow::Weight;

/// It costs `weight` unless both segments have one colour.
#[derive(Clone, Copy)]
pub(super) struct Affinity {
    pub(super) other: SegmentId,
    pub(super) weight: Weight,
}

/// It costs `weight` unless the segment has this colour.
#[derive(Clone, Copy)]
pub(super) struct Preference {
    pub(super) register: Reg,
    pub(super) weight: Weight,
}

pub(super) struct Affinities {
    /// Each is listed at both ends.
    pub(super) between: Lists<SegmentId, Affinity>,
    pub(super) preferences: Lists<SegmentId, Preference>,
}

impl Affinities {
    pub(super) fn new(segments: &Segments) -> Self {
        let (mut pairs, mut preferences) =
            (Vec::with_capacity(2 * segments.moves.len()), Vec::new());
        let mut join = |a: SegmentId, b: SegmentId, weight| {
            if a != b {
                pairs.extend([
                    (a, Affinity { other: b, weight }),
                    (b, Affinity { other: a, weight }),
                ]);
            }
        };
        for parallel in &segments.parallel_moves {
            let weight = parallel.weight;
            for each in &segments.moves[parallel.moves.clone()] {
                match (each.from, each.to) {
                    (End::Segment(from), End::Segment(to)) => join(from, to, weight),
                    (End::Segment(segment), End::Register(register))
                    | (End::Register(register), End::Segment(segment)) => {
                        preferences.push((segment, Preference { register, weight }));
                    }
                    _ => {}
                }
            }
        }
        // Two alternatives overlap, so only one of them can be met.
        for tie in &segments.ties {
            for from in [tie.from].into_iter().chain(tie.alternative) {
                join(from, tie.to, segments.all[tie.to].weight);
            }
        }
        let count = segments.all.next_key().index();
        Self {
            between: Lists::group(count, &pairs),
            preferences: Lists::group(count, &preferences),
        }
    }
}

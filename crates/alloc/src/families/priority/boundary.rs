//! Marking loads and stores (§3.4.4, Algorithm 9).
//!
//! A family's slot is current on every edge between two of its pieces where the value is live. So
//! a coloured piece loads where it is entered, and stores where it is left if one of its own
//! definitions reaches that far. The thesis's *internal* stores are not marked: they exist only for
//! a load that Algorithm 6 always moves out to the piece's edge.

use spillway_ir::BlockId;

use super::ColouringProblem;
use super::bits::{Dense, Segment, Word, members};
use super::families::FamilyId;
use super::segments::{IN, OUT};

/// The marks of the piece that was last examined.
#[derive(Default)]
pub(super) struct Boundary {
    /// The piece's segments.
    pub(super) inside: Dense,
    spread: Vec<Word>,
    pub(super) loads: Vec<Segment>,
    pub(super) stores: Vec<Segment>,
    /// The first defining segment of each block that has one.
    definitions: Vec<Segment>,
}

impl Boundary {
    pub(super) fn reset(&mut self, words: usize) {
        self.inside.reset(words);
        self.spread.clear();
    }

    /// Marks a piece. `also_defined` are segments that it enters with a value newer than the slot.
    pub(super) fn mark(
        &mut self,
        problem: ColouringProblem,
        family: FamilyId,
        words: &[Word],
        also_defined: &[Segment],
    ) {
        self.inside.wipe(&self.spread);
        self.inside.spread(words);
        words.clone_into(&mut self.spread);
        let ColouringProblem {
            shape,
            segments,
            units,
            ..
        } = problem;
        self.loads.clear();
        self.stores.clear();
        self.definitions.clear();
        for &word in words {
            let entries = problem.entries(
                &self.inside,
                word.index(),
                word.mask & units.of(word).live_in,
            );
            self.loads.extend(members(word.index(), entries));
            self.definitions
                .extend(members(word.index(), word.mask & units.of(word).defs));
        }
        self.definitions
            .dedup_by_key(|segment| segments.block(*segment));
        self.definitions.extend(also_defined);
        if self.definitions.is_empty() {
            return;
        }
        let is_reached = |&exit: &Segment| {
            self.definitions.iter().any(|&definition| {
                let (from, to) = (segments.block(definition), segments.block(exit));
                (from == to && definition <= exit) || shape.reaches(from, to)
            })
        };
        for &word in words {
            let (index, unit) = (word.index(), units.of(word));
            let live = word.mask & unit.live_out;
            let near = segments.step(index, unit.live_in & !word.mask, IN) & live;
            let far =
                members(index, live & segments.links[index].far[OUT] & !near).filter(|&exit| {
                    let mut outside = segments
                        .successors(exit)
                        .iter()
                        .filter(|&&s| !self.inside.contains(s));
                    outside.any(|&next| {
                        !segments.heads.contains(next)
                            || problem.is_live_in(family, segments.block(next))
                    })
                });
            let exits = far.fold(near, |exits, exit| exits | exit.bit());
            self.stores.extend(members(index, exits).filter(is_reached));
        }
    }
}

impl ColouringProblem<'_> {
    /// Those of `candidates`, in one of its words, that have a predecessor outside the piece `inside`.
    #[inline]
    pub(super) fn entries(&self, inside: &Dense, index: usize, candidates: u64) -> u64 {
        let segments = self.segments;
        let outside = segments.step(index, candidates, IN) & !inside[index];
        let near = segments.step(index, outside, OUT) & candidates;
        let far =
            members(index, candidates & segments.links[index].far[IN] & !near).filter(|&entry| {
                segments
                    .predecessors(entry)
                    .iter()
                    .any(|&s| !inside.contains(s))
            });
        far.fold(near, |entries, entry| entries | entry.bit())
    }

    /// Whether a family that is live out of a block is live into this successor.
    #[inline]
    pub(super) fn is_live_in(&self, family: FamilyId, successor: BlockId) -> bool {
        self.shape
            .liveness
            .is_live_in(successor, self.families.list[family].vreg)
    }
}

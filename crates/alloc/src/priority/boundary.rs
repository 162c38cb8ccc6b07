//! Marking loads and stores (§3.4.4, Algorithm 9).
//!
//! A family's slot is current on every edge between two of its pieces where the value is live. So
//! a coloured piece loads where it is entered, and stores where it is left if one of its own
//! definitions reaches that far. The thesis's *internal* stores are not marked: they exist only for
//! a load that Algorithm 6 always moves out to the piece's edge.

use spillway_ir::BlockId;

use super::Problem;
use super::bits::{Dense, Segment, Word, members};
use super::families::FamilyId;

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
        problem: Problem,
        family: FamilyId,
        words: &[Word],
        also_defined: &[Segment],
    ) {
        self.inside.wipe(&self.spread);
        self.inside.spread(words);
        words.clone_into(&mut self.spread);
        let Problem {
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
        let is_exit = |&tail: &Segment| {
            let mut heads = segments.successors(tail).iter();
            heads.any(|&head| {
                !self.inside.contains(head) && problem.is_live_in(family, segments.block(head))
            })
        };
        let is_reached = |&exit: &Segment| {
            self.definitions.iter().any(|&definition| {
                let (from, to) = (segments.block(definition), segments.block(exit));
                (from == to && definition <= exit) || shape.reaches(from, to)
            })
        };
        for &word in words {
            let (index, live) = (word.index(), word.mask & units.of(word).live_out);
            // Only an edge that leaves the piece can be an exit.
            let links = &segments.links[index];
            let leaving = live & (links.jumps | links.falls & !(self.inside[index] >> 1));
            let cuts = members(
                index,
                leaving & !segments.tails[index] & !self.inside.leaders(index),
            );
            let tails = members(index, leaving & segments.tails[index]).filter(is_exit);
            self.stores.extend(cuts.chain(tails).filter(is_reached));
        }
    }
}

impl Problem<'_> {
    /// Those of a word's `candidates` that have a predecessor outside `inside`.
    #[inline]
    pub(super) fn entries(&self, inside: &Dense, index: usize, candidates: u64) -> u64 {
        let links = &self.segments.links[index];
        let fallen_into = candidates & (links.falls & !inside[index]) << 1;
        let entered =
            members(index, candidates & links.jumped_to & !fallen_into).filter(|&target| {
                let mut sources = self.segments.predecessors(target).iter();
                sources.any(|&source| !inside.contains(source))
            });
        entered.fold(fallen_into, |entries, target| entries | target.bit())
    }

    /// Whether a family that is live out of a block is live into this successor.
    #[inline]
    pub(super) fn is_live_in(&self, family: FamilyId, successor: BlockId) -> bool {
        self.shape
            .liveness
            .is_live_in(successor, self.families.list[family].vreg)
    }
}

//! Coalescing by recolouring: a colouring stays valid throughout, and
//! each step removes copies.
//!
//! A step exchanges two colours on a set of segments. The set must hold every segment of either
//! colour that overlaps one of its own, and it grows along its heaviest affinity for as long as
//! that might pay.

use std::collections::BinaryHeap;

use spillway_ir::{Class, EntityRef, PerClass, Reg, RegSet};

use super::segments::{LiveSegments, Preference, SegmentId};
use crate::shared::flow::Weight;
use crate::shared::sort::sort_by_rank;

/// The limits of the search.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Effort {
    /// The most that one step recolours.
    pub(crate) segments: u32,
    /// How many sweeps may also go by way of a third colour.
    pub(crate) indirect_sweeps: u32,
}

const FREE: u32 = u32::MAX;

struct Recolourer<'a> {
    segments: &'a LiveSegments,
    colours: &'a mut [Reg],
    /// The segment of each colour at each point, colour by colour.
    holders: Vec<u32>,
    limit: usize,
    /// The set, in the order that it grew, and for each segment the last search that took it.
    set: Vec<SegmentId>,
    taken_by: Vec<u32>,
    search: u32,
    frontier: BinaryHeap<(Weight, SegmentId)>,
}

pub(super) fn recolour(
    segments: &LiveSegments,
    colours: &mut [Reg],
    pool: PerClass<RegSet>,
    effort: Effort,
) {
    for class in Class::ALL.into_iter().filter(|_| effort.segments > 0) {
        let mut goals = unmet(segments, colours, class, pool[class]);
        let Some(highest) = pool[class].highest().filter(|_| !goals.is_empty()) else {
            continue;
        };
        let mut recolourer = Recolourer {
            holders: vec![FREE; (highest.index() + 1) * segments.points],
            limit: effort.segments as usize,
            set: Vec::new(),
            taken_by: vec![0; segments.all.len()],
            search: 0,
            frontier: BinaryHeap::new(),
            segments,
            colours,
        };
        for id in segments.of_class(class) {
            recolourer.mark(id, id.as_u32());
        }
        for sweep in 0..=effort.indirect_sweeps + 1 {
            let thirds = if sweep < 2 {
                RegSet::EMPTY
            } else {
                pool[class]
            };
            let gains = goals.iter().map(|&goal| recolourer.pursue(goal, thirds));
            let gain: Weight = gains.sum();
            if gain == 0 && (sweep >= 2 || effort.indirect_sweeps == 0) {
                break;
            }
            goals = unmet(segments, recolourer.colours, class, pool[class]);
        }
    }
}

/// An affinity or a preference that the colouring does not meet.
#[derive(Clone, Copy)]
enum Goal {
    Affinity(SegmentId, SegmentId),
    Preference(SegmentId, RegSet),
}

/// The heaviest first.
fn unmet(segments: &LiveSegments, colours: &[Reg], class: Class, pool: RegSet) -> Vec<Goal> {
    let mut found = Vec::new();
    for id in segments.of_class(class) {
        for &(other, weight) in &segments.affinities[id] {
            if id < other && colours[id.index()] != colours[other.index()] {
                found.push((weight, Goal::Affinity(id, other)));
            }
        }
        for &Preference { registers, weight } in &segments.preferences[id] {
            if !registers.contains(colours[id.index()]) {
                found.push((weight, Goal::Preference(id, registers & pool)));
            }
        }
    }
    sort_by_rank(&mut found, |&(weight, _)| -i128::from(weight));
    found.into_iter().map(|(_, goal)| goal).collect()
}

impl Recolourer<'_> {
    fn colour(&self, id: SegmentId) -> Reg {
        self.colours[id.index()]
    }

    fn mark(&mut self, id: SegmentId, holder: u32) {
        let row = self.colour(id).index() * self.segments.points;
        self.holders[row..][self.segments.all[id].points()].fill(holder);
    }

    /// Takes one step, or failing that two by way of one of `thirds`. Returns the gain.
    fn pursue(&mut self, goal: Goal, thirds: RegSet) -> Weight {
        let gain = self.step(goal, 0);
        let ends = match goal {
            _ if gain > 0 => return gain,
            Goal::Affinity(a, b) if self.colour(a) != self.colour(b) => [Some(a), Some(b)],
            Goal::Preference(id, registers) if !registers.contains(self.colour(id)) => {
                [Some(id), None]
            }
            _ => return 0,
        };
        for id in ends.into_iter().flatten() {
            for third in (thirds - RegSet::of(self.colour(id))).iter() {
                let pair = [self.colour(id), third];
                let (loss, size) = self.grow(id, third, None);
                let moved = self.set[..size].to_vec();
                self.exchange(&moved, pair);
                let gain = self.step(goal, -loss);
                if gain + loss > 0 {
                    return gain + loss;
                }
                self.exchange(&moved, pair);
            }
        }
        0
    }

    /// Takes a step towards the goal, if one gains more than `least`. Returns the gain, or `least`.
    fn step(&mut self, goal: Goal, least: Weight) -> Weight {
        let mut best = (least, Vec::new(), [Reg(0); 2]);
        let mut consider = |this: &mut Self, id: SegmentId, colour: Reg, stop| {
            if this.colour(id) != colour {
                let (gain, size) = this.grow(id, colour, stop);
                if gain > best.0 && size > 0 {
                    best = (gain, this.set[..size].to_vec(), [this.colour(id), colour]);
                }
            }
        };
        match goal {
            Goal::Affinity(a, b) => {
                consider(self, a, self.colour(b), Some(b));
                consider(self, b, self.colour(a), Some(a));
            }
            Goal::Preference(id, registers) if !registers.contains(self.colour(id)) => {
                for colour in registers.iter() {
                    consider(self, id, colour, None);
                }
            }
            Goal::Preference(..) => {}
        }
        self.exchange(&best.1, best.2);
        best.0
    }

    fn exchange(&mut self, moved: &[SegmentId], [a, b]: [Reg; 2]) {
        moved.iter().for_each(|&id| self.mark(id, FREE));
        for &id in moved {
            self.colours[id.index()] = if self.colour(id) == a { b } else { a };
            self.mark(id, id.as_u32());
        }
    }

    /// Grows a set from `seed`, which is to take `colour`, without reaching `stop`. Gives the best
    /// gain on the way and the size of the set that has it, which is 0 if there is no such set.
    fn grow(&mut self, seed: SegmentId, colour: Reg, stop: Option<SegmentId>) -> (Weight, usize) {
        let pair = [self.colour(seed), colour];
        self.search += 2;
        self.set.clear();
        self.frontier.clear();
        self.frontier.push((0, seed));
        let (mut gain, mut best, mut next) = (0, (0, 0), 0);
        while let Some((_, id)) = self.frontier.pop() {
            self.take(id);
            while let Some(&id) = self.set.get(next) {
                if Some(id) == stop || next == self.limit {
                    return best;
                }
                next += 1;
                gain += self.flip(id, pair);
            }
            if gain > best.0 || best.1 == 0 {
                best = (gain, next);
            }
        }
        best
    }

    #[inline]
    fn take(&mut self, id: SegmentId) {
        if self.taken_by[id.index()] < self.search {
            self.taken_by[id.index()] = self.search;
            self.set.push(id);
        }
    }

    /// Takes what the segment's other colour displaces. Gives the gain of its own change.
    #[inline]
    fn flip(&mut self, id: SegmentId, [a, b]: [Reg; 2]) -> Weight {
        let (segments, old) = (self.segments, self.colour(id));
        let other_of = |colour| if colour == a { b } else { a };
        let (new, segment) = (other_of(old), &segments.all[id]);
        let (row, mut point) = (new.index() * segments.points, segment.start);
        while point < segment.end {
            point = match self.holders[row + point as usize] {
                FREE => point + 1,
                holder => {
                    self.take(SegmentId::from_u32(holder));
                    segments.all[SegmentId::from_u32(holder)].end
                }
            };
        }
        self.taken_by[id.index()] = self.search + 1;
        let mut gain = 0;
        for &(other, weight) in &segments.affinities[id] {
            let has_flipped = self.taken_by[other.index()] > self.search;
            let theirs = if has_flipped {
                other_of(self.colour(other))
            } else {
                self.colour(other)
            };
            gain += weight * (Weight::from(theirs == new) - Weight::from(theirs == old));
            if theirs == old && !has_flipped {
                self.frontier.push((weight, other));
            }
        }
        for preference in &segments.preferences[id] {
            let is_preferred = |colour| Weight::from(preference.registers.contains(colour));
            gain += preference.weight * (is_preferred(new) - is_preferred(old));
        }
        gain
    }
}

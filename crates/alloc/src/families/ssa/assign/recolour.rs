//! Coalescing by recolouring: a colouring stays valid throughout, and each step removes copies.
//!
//! A step exchanges two colours on a set of segments. The set must hold every segment of either
//! colour that overlaps one of its own, and it grows along its heaviest affinity for as long as
//! that might pay.

use std::collections::BinaryHeap;

use spillway_ir::{EntityRef, Reg, RegSet};

use super::affinities::Affinities;
use super::segments::{End, SegmentId, Segments};
use crate::shared::flow::Weight;

/// The limits of the search.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Effort {
    /// The most that one step recolours.
    pub(crate) segments: u32,
    /// The most that all steps look at, for each segment that there is.
    pub(crate) visits: u32,
    /// A set grows along no affinity that weighs more than so many times its gain.
    pub(crate) reach: u32,
    /// The most times that it goes through the copies.
    pub(crate) sweeps: u32,
    /// A copy of at least this frequency may also be removed by way of a third colour.
    pub(crate) indirect_from: Option<Weight>,
}

const FREE: u32 = u32::MAX;
/// Even the smallest routine may look at so many segments.
const FEWEST_VISITS: i64 = 200;
/// The most affinities that the visits may look at on average. A segment at the head of a switch has
/// one for each case, and each case may visit it.
const AFFINITIES_PER_VISIT: i64 = 16;

/// A copy that the colouring leaves.
#[derive(Clone, Copy)]
struct Goal {
    segment: SegmentId,
    wanted: End,
    weight: Weight,
}

/// Two colours, as the bits in which they differ. That also exchanges both halves of two pairs.
#[derive(Clone, Copy)]
struct Exchange(u8);

impl Exchange {
    #[inline]
    fn of(self, colour: Reg) -> Reg {
        Reg(colour.0 ^ self.0)
    }
}

struct Recolourer<'a> {
    segments: &'a Segments,
    affinities: &'a Affinities,
    colours: &'a mut [Reg],
    /// The segment in each register at each point, register by register.
    holders: Vec<u32>,
    limit: usize,
    reach: Weight,
    visits_left: i64,
    affinities_left: i64,
    /// The set, in the order that it grew, and for each segment the last search that took it.
    set: Vec<SegmentId>,
    taken_by: Vec<u32>,
    search: u32,
    frontier: BinaryHeap<(Weight, SegmentId)>,
    /// What the set has gained less what it has lost for good, which growing cannot win back.
    hope: Weight,
    best_set: Vec<SegmentId>,
}

/// `copy` is a copy's price.
pub(super) fn recolour(
    segments: &Segments,
    affinities: &Affinities,
    colours: &mut [Reg],
    all: RegSet,
    effort: Effort,
    copy: Weight,
) {
    let mut goals = unmet(segments, colours);
    let Some(highest) = all
        .highest()
        .filter(|_| !goals.is_empty() && effort.segments > 0)
    else {
        return;
    };
    let visits = FEWEST_VISITS + segments.all.len() as i64 * i64::from(effort.visits);
    let mut recolourer = Recolourer {
        segments,
        affinities,
        holders: vec![FREE; (highest.index() + 1) * segments.points as usize],
        limit: effort.segments as usize,
        reach: effort.reach.into(),
        visits_left: visits,
        affinities_left: visits * AFFINITIES_PER_VISIT,
        set: Vec::new(),
        taken_by: vec![0; segments.all.len()],
        search: 0,
        frontier: BinaryHeap::new(),
        hope: 0,
        best_set: Vec::new(),
        colours,
    };
    segments
        .all
        .keys()
        .for_each(|id| recolourer.mark(id, id.as_u32()));
    let mut least_indirect = Weight::MAX;
    for sweep in 1.. {
        let mut gain = 0;
        for &goal in &goals {
            gain += recolourer.pursue(goal, goal.weight >= least_indirect);
        }
        match effort.indirect_from {
            _ if recolourer.is_spent() || sweep == effort.sweeps => return,
            Some(frequency) if gain == 0 && least_indirect == Weight::MAX => {
                least_indirect = frequency * copy
            }
            _ if gain == 0 => return,
            _ => {}
        }
        goals = unmet(segments, recolourer.colours);
    }
}

/// The heaviest first.
fn unmet(segments: &Segments, colours: &[Reg]) -> Vec<Goal> {
    let (mut found, all) = (Vec::new(), &segments.all);
    let differ = |a: SegmentId, b: SegmentId| colours[a.index()] != colours[b.index()];
    for parallel in &segments.parallel_moves {
        for each in &segments.moves[parallel.moves.clone()] {
            let (segment, wanted) = match (each.from, each.to) {
                (End::Segment(a), End::Segment(b))
                    if differ(a, b) && all[a].allowed.intersects(all[b].allowed) =>
                {
                    (a, each.to)
                }
                (End::Segment(id), End::Register(reg)) | (End::Register(reg), End::Segment(id))
                    if colours[id.index()] != reg && all[id].allowed.contains(reg) =>
                {
                    (id, End::Register(reg))
                }
                _ => continue,
            };
            found.push(Goal {
                segment,
                wanted,
                weight: parallel.weight,
            });
        }
    }
    for tie in &segments.ties {
        let sources = [tie.from].into_iter().chain(tie.alternative);
        if sources.clone().all(|from| differ(from, tie.to)) {
            let weight = all[tie.to].weight;
            found.extend(sources.map(|from| Goal {
                segment: tie.to,
                wanted: End::Segment(from),
                weight,
            }));
        }
    }
    found.sort_by_key(|goal| -goal.weight);
    found
}

impl Recolourer<'_> {
    #[inline]
    fn colour(&self, id: SegmentId) -> Reg {
        self.colours[id.index()]
    }

    #[inline]
    fn mark(&mut self, id: SegmentId, holder: u32) {
        let (segment, first) = (&self.segments.all[id], self.colour(id).index());
        for register in first..first + usize::from(segment.width) {
            self.holders[register * self.segments.points as usize..][segment.points()].fill(holder);
        }
    }

    fn is_spent(&self) -> bool {
        self.visits_left <= 0 || self.affinities_left <= 0
    }

    fn is_met(&self, goal: Goal) -> bool {
        match goal.wanted {
            End::Segment(other) => self.colour(other) == self.colour(goal.segment),
            wanted => wanted == End::Register(self.colour(goal.segment)),
        }
    }

    /// Takes one step, or failing that two by way of a third colour. Returns the gain.
    fn pursue(&mut self, goal: Goal, may_be_indirect: bool) -> Weight {
        if self.is_met(goal) || self.is_spent() {
            return 0;
        }
        let gain = self.step(goal, 0);
        if gain > 0 || !may_be_indirect {
            return gain;
        }
        let other = match goal.wanted {
            End::Segment(other) => Some(other),
            _ => None,
        };
        for id in [goal.segment].into_iter().chain(other) {
            for third in (self.segments.all[id].allowed - RegSet::of(self.colour(id))).iter() {
                let exchange = Exchange(self.colour(id).0 ^ third.0);
                let (change, size) = self.grow(id, exchange, None, goal.weight);
                if size == 0 || change < -goal.weight {
                    continue;
                }
                let moved = self.set[..size].to_vec();
                self.exchange(&moved, exchange);
                let gain = self.step(goal, -change);
                if gain + change > 0 || change > 0 {
                    return change.max(gain + change);
                }
                self.exchange(&moved, exchange);
            }
        }
        0
    }

    /// Takes a step towards the goal, if one gains more than `least`. Returns the gain, or `least`.
    fn step(&mut self, goal: Goal, least: Weight) -> Weight {
        let seeds = match goal.wanted {
            End::Segment(other) => [
                Some((goal.segment, self.colour(other), Some(other))),
                Some((other, self.colour(goal.segment), Some(goal.segment))),
            ],
            End::Register(reg) => [Some((goal.segment, reg, None)), None],
            End::Home | End::CallersSlot => [None; 2],
        };
        if self.is_met(goal) {
            return least;
        }
        let mut best = (least, Exchange(0));
        for (id, colour, stop) in seeds.into_iter().flatten() {
            let exchange = Exchange(self.colour(id).0 ^ colour.0);
            let (gain, size) = self.grow(id, exchange, stop, 0);
            if gain > best.0 && size > 0 {
                best = (gain, exchange);
                self.best_set.clear();
                self.best_set.extend(&self.set[..size]);
                if gain >= goal.weight {
                    break;
                }
            }
        }
        if best.0 > least {
            let moved = std::mem::take(&mut self.best_set);
            self.exchange(&moved, best.1);
            self.best_set = moved;
        }
        best.0
    }

    fn exchange(&mut self, moved: &[SegmentId], exchange: Exchange) {
        moved.iter().for_each(|&id| self.mark(id, FREE));
        for &id in moved {
            self.colours[id.index()] = exchange.of(self.colour(id));
            self.mark(id, id.as_u32());
        }
    }

    #[inline]
    fn can_change(&self, id: SegmentId, exchange: Exchange) -> bool {
        self.segments.all[id]
            .allowed
            .contains(exchange.of(self.colour(id)))
    }

    /// Grows a set from `seed` without reaching `stop`. Gives the best gain on the way and the size
    /// of the set that has it, which is 0 if there is no such set.
    fn grow(
        &mut self,
        seed: SegmentId,
        exchange: Exchange,
        stop: Option<SegmentId>,
        hope: Weight,
    ) -> (Weight, usize) {
        self.search += 2;
        self.set.clear();
        self.frontier.clear();
        self.frontier.push((0, seed));
        self.hope = hope;
        let (mut gain, mut best, mut next) = (0, (0, 0), 0);
        // Code that is far hotter than the gain would have to change as a whole.
        while let Some((_, id)) = self
            .frontier
            .pop()
            .filter(|&(weight, _)| self.hope >= best.0 && weight / self.reach <= self.hope)
        {
            self.take(id);
            while let Some(&id) = self.set.get(next) {
                if Some(id) == stop || next == self.limit || !self.can_change(id, exchange) {
                    return best;
                }
                next += 1;
                self.visits_left -= 1;
                self.affinities_left -= self.affinities.between[id].len() as i64;
                gain += self.flip(id, exchange, stop);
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
    fn flip(&mut self, id: SegmentId, exchange: Exchange, stop: Option<SegmentId>) -> Weight {
        let (segments, affinities, old) = (self.segments, self.affinities, self.colour(id));
        let (new, segment) = (exchange.of(old), &segments.all[id]);
        for register in new.index()..new.index() + usize::from(segment.width) {
            let (row, mut point) = (register * segments.points as usize, segment.start);
            while point < segment.end {
                point = match self.holders[row + point as usize] {
                    FREE => point + 1,
                    holder => {
                        self.take(SegmentId::from_u32(holder));
                        segments.all[SegmentId::from_u32(holder)].end
                    }
                };
            }
        }
        self.taken_by[id.index()] = self.search + 1;
        let mut gain = 0;
        for affinity in &affinities.between[id] {
            let (other, weight) = (affinity.other, affinity.weight);
            let has_flipped = self.taken_by[other.index()] > self.search;
            let theirs = if has_flipped {
                exchange.of(self.colour(other))
            } else {
                self.colour(other)
            };
            gain += weight * (Weight::from(theirs == new) - Weight::from(theirs == old));
            match () {
                _ if has_flipped => {}
                _ if theirs == new => self.hope += weight,
                _ if theirs != old => {}
                _ if Some(other) != stop && self.can_change(other, exchange) => {
                    self.frontier.push((weight, other))
                }
                _ => self.hope -= weight,
            }
        }
        for preference in &affinities.preferences[id] {
            let change = preference.weight
                * (Weight::from(preference.register == new)
                    - Weight::from(preference.register == old));
            (gain, self.hope) = (gain + change, self.hope + change);
        }
        gain
    }
}

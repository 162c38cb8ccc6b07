//! Coalescing by recolouring: a colouring stays valid throughout, and
//! each step removes copies.
//!
//! A step exchanges two colours on a set of strands. The set must hold every strand of either colour
//! that overlaps one of its own, and it grows along its heaviest affinity for as long as that might pay.

use std::collections::BinaryHeap;

use spillway_ir::{Class, EntityRef, PerClass, Reg, RegSet};

use super::strands::{StrandId, Strands};
use crate::shared::flow::Weight;

/// How hard to try.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Effort {
    /// The most that one step recolours.
    pub(crate) strands: u32,
    /// How many sweeps may also go by way of a third colour.
    pub(crate) detours: u32,
}

const NOBODY: u32 = u32::MAX;

struct Recolourer<'a> {
    strands: &'a Strands,
    colours: &'a mut [Reg],
    /// The strand of each colour at each point, colour by colour.
    holders: Vec<u32>,
    limit: usize,
    /// The set, in the order that it grew, and for each strand the last search that took it.
    set: Vec<StrandId>,
    taken_by: Vec<u32>,
    search: u32,
    frontier: BinaryHeap<(Weight, StrandId)>,
}

pub(super) fn recolour(
    strands: &Strands,
    colours: &mut [Reg],
    palette: PerClass<RegSet>,
    effort: Effort,
) {
    for class in Class::ALL.into_iter().filter(|_| effort.strands > 0) {
        let mut wishes = unmet(strands, colours, class, palette[class]);
        let Some(highest) = palette[class].highest().filter(|_| !wishes.is_empty()) else {
            continue;
        };
        let mut recolourer = Recolourer {
            holders: vec![NOBODY; (highest.index() + 1) * strands.points],
            limit: effort.strands as usize,
            set: Vec::new(),
            taken_by: vec![0; strands.all.len()],
            search: 0,
            frontier: BinaryHeap::new(),
            strands,
            colours,
        };
        for (id, _) in strands
            .all
            .iter()
            .filter(|(_, strand)| strand.class == class)
        {
            recolourer.mark(id, id.as_u32());
        }
        for sweep in 0..=effort.detours + 1 {
            let thirds = if sweep < 2 {
                RegSet::EMPTY
            } else {
                palette[class]
            };
            let gain: Weight = wishes
                .iter()
                .map(|&wish| recolourer.grant(wish, thirds))
                .sum();
            if gain == 0 && (sweep >= 2 || effort.detours == 0) {
                break;
            }
            wishes = unmet(strands, recolourer.colours, class, palette[class]);
        }
    }
}

/// What a strand would gain by.
#[derive(Clone, Copy)]
enum Wish {
    Join(StrandId, StrandId),
    Take(StrandId, RegSet),
}

/// The heaviest first.
fn unmet(strands: &Strands, colours: &[Reg], class: Class, palette: RegSet) -> Vec<Wish> {
    let mut found = Vec::new();
    for (id, _) in strands
        .all
        .iter()
        .filter(|(_, strand)| strand.class == class)
    {
        for &(other, weight) in &strands.affinities[id] {
            if id < other && colours[id.index()] != colours[other.index()] {
                found.push((weight, Wish::Join(id, other)));
            }
        }
        for liking in strands.likings[id]
            .iter()
            .filter(|it| !it.registers.contains(colours[id.index()]))
        {
            found.push((liking.weight, Wish::Take(id, liking.registers & palette)));
        }
    }
    found.sort_by_key(|&(weight, _)| -weight);
    found.into_iter().map(|(_, wish)| wish).collect()
}

impl Recolourer<'_> {
    fn colour(&self, id: StrandId) -> Reg {
        self.colours[id.index()]
    }

    fn mark(&mut self, id: StrandId, holder: u32) {
        let row = self.colour(id).index() * self.strands.points;
        self.holders[row..][self.strands.all[id].points()].fill(holder);
    }

    /// Returns the gain.
    fn grant(&mut self, wish: Wish, thirds: RegSet) -> Weight {
        let gain = self.directly(wish);
        let ends = match wish {
            _ if gain > 0 => return gain,
            Wish::Join(a, b) if self.colour(a) != self.colour(b) => [Some(a), Some(b)],
            Wish::Take(id, registers) if !registers.contains(self.colour(id)) => [Some(id), None],
            _ => return 0,
        };
        for id in ends.into_iter().flatten() {
            for third in (thirds - RegSet::of(self.colour(id))).iter() {
                let pair = [self.colour(id), third];
                let (loss, size) = self.grow(id, third, None);
                let moved = self.set[..size].to_vec();
                self.exchange(&moved, pair);
                let gain = self.directly_above(wish, -loss);
                if gain + loss > 0 {
                    return gain + loss;
                }
                self.exchange(&moved, pair);
            }
        }
        0
    }

    fn directly(&mut self, wish: Wish) -> Weight {
        self.directly_above(wish, 0)
    }

    /// Takes a step towards the wish, if one gains more than `least`. Returns the gain, or `least`.
    fn directly_above(&mut self, wish: Wish, least: Weight) -> Weight {
        let mut best = (least, Vec::new(), [Reg(0); 2]);
        let mut consider = |this: &mut Self, id: StrandId, colour: Reg, stop| {
            if this.colour(id) != colour {
                let (gain, size) = this.grow(id, colour, stop);
                if gain > best.0 && size > 0 {
                    best = (gain, this.set[..size].to_vec(), [this.colour(id), colour]);
                }
            }
        };
        match wish {
            Wish::Join(a, b) => {
                consider(self, a, self.colour(b), Some(b));
                consider(self, b, self.colour(a), Some(a));
            }
            Wish::Take(id, registers) if !registers.contains(self.colour(id)) => {
                registers
                    .iter()
                    .for_each(|colour| consider(self, id, colour, None));
            }
            Wish::Take(..) => {}
        }
        self.exchange(&best.1, best.2);
        best.0
    }

    fn exchange(&mut self, moved: &[StrandId], [a, b]: [Reg; 2]) {
        moved.iter().for_each(|&id| self.mark(id, NOBODY));
        for &id in moved {
            self.colours[id.index()] = if self.colour(id) == a { b } else { a };
            self.mark(id, id.as_u32());
        }
    }

    /// Grows a set from `seed`, which is to take `colour`, without reaching `stop`. Gives the best
    /// gain on the way and the size of the set that has it, which is 0 if there is no such set.
    fn grow(&mut self, seed: StrandId, colour: Reg, stop: Option<StrandId>) -> (Weight, usize) {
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
                gain += self.turn(id, pair);
            }
            if gain > best.0 || best.1 == 0 {
                best = (gain, next);
            }
        }
        best
    }

    #[inline]
    fn take(&mut self, id: StrandId) {
        if self.taken_by[id.index()] < self.search {
            self.taken_by[id.index()] = self.search;
            self.set.push(id);
        }
    }

    /// Takes what the strand's other colour displaces. Gives the gain of its own change.
    #[inline]
    fn turn(&mut self, id: StrandId, [a, b]: [Reg; 2]) -> Weight {
        let (strands, old) = (self.strands, self.colour(id));
        let other_of = |colour| if colour == a { b } else { a };
        let (new, strand) = (other_of(old), &strands.all[id]);
        let (row, mut point) = (new.index() * strands.points, strand.start);
        while point < strand.end {
            point = match self.holders[row + point as usize] {
                NOBODY => point + 1,
                holder => {
                    self.take(StrandId::from_u32(holder));
                    strands.all[StrandId::from_u32(holder)].end
                }
            };
        }
        self.taken_by[id.index()] = self.search + 1;
        let mut gain = 0;
        for &(other, weight) in &strands.affinities[id] {
            let has_turned = self.taken_by[other.index()] > self.search;
            let theirs = if has_turned {
                other_of(self.colour(other))
            } else {
                self.colour(other)
            };
            gain += weight * (Weight::from(theirs == new) - Weight::from(theirs == old));
            if theirs == old && !has_turned {
                self.frontier.push((weight, other));
            }
        }
        for liking in &strands.likings[id] {
            let likes = |colour| Weight::from(liking.registers.contains(colour));
            gain += liking.weight * (likes(new) - likes(old));
        }
        gain
    }
}

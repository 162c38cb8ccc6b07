//! A first colour for every segment, in the order of their starts, so that one is always free.
//!
//! The first segment of a web reserves its colour for all the others, and later choices keep out of
//! reservations where they can.

use spillway_ir::analysis::Lists;
use spillway_ir::{Class, EntityRef, PerClass, Reg, RegSet};

use super::segments::{LiveSegments, SegmentId};
use crate::shared::flow::Weight;

/// How far ahead a segment looks for the reservation that it would fit most closely.
const LOOKAHEAD: usize = 24;

struct Colourer<'a> {
    segments: &'a LiveSegments,
    pool: PerClass<RegSet>,
    /// Each segment's web, named by its first segment, and each web's segments.
    webs: Vec<SegmentId>,
    members: Lists<SegmentId, SegmentId>,
    /// A segment's own, or else its web's reservation.
    colours: Vec<Option<Reg>>,
    reserved: Vec<PerClass<RegSet>>,
    /// Where the segment that has each colour ends.
    busy_until: PerClass<[u32; 128]>,
    busy: PerClass<RegSet>,
    costs: [Weight; 128],
}

pub(super) fn colour(segments: &mut LiveSegments, pool: PerClass<RegSet>) -> Vec<Reg> {
    let ids = (0..segments.all.len()).map(SegmentId::new);
    let webs = Vec::from_iter(ids.clone().map(|id| segments.webs.find(id)));
    let mut colourer = Colourer {
        members: Lists::group_all(webs.len(), ids.map(|id| (webs[id.index()], id))),
        colours: vec![None; webs.len()],
        reserved: vec![PerClass::default(); segments.points + LOOKAHEAD],
        busy_until: PerClass::new([0; 128], [0; 128]),
        busy: PerClass::default(),
        costs: [0; 128],
        segments,
        pool,
        webs,
    };
    let (mut first, mut waiting) = (0, Vec::new());
    let in_order = segments.all.values().as_slice();
    for together in in_order.chunk_by(|a, b| a.start == b.start) {
        colourer.expire(together[0].start);
        // Those that can go on as they were choose first.
        for id in (first..first + together.len()).map(SegmentId::new) {
            match colourer.inherited(id) {
                Some(colour) => colourer.give(id, colour),
                None => waiting.push(id),
            }
        }
        for id in waiting.drain(..) {
            let colour = colourer.choose(id);
            colourer.give(id, colour);
        }
        first += together.len();
    }
    colourer.colours.into_iter().flatten().collect()
}

impl Colourer<'_> {
    #[inline]
    fn expire(&mut self, point: u32) {
        for class in Class::ALL {
            let ended = self.busy[class]
                .iter()
                .filter(|reg| self.busy_until[class][reg.index()] <= point);
            self.busy[class] = self.busy[class] - ended.collect();
        }
    }

    #[inline]
    fn free(&self, id: SegmentId) -> RegSet {
        let class = self.segments.all[id].class;
        self.pool[class] - self.busy[class]
    }

    /// The colour that its web had on the heaviest way in, or else the one reserved.
    #[inline]
    fn inherited(&self, id: SegmentId) -> Option<Reg> {
        let reserved = self.colours[id.index()]?;
        let is_earlier =
            |other: SegmentId| other < id && self.webs[other.index()] == self.webs[id.index()];
        let earlier = self.segments.affinities[id]
            .iter()
            .filter(|(other, _)| is_earlier(*other));
        let heaviest = earlier.max_by_key(|(_, weight)| weight);
        let colour = heaviest
            .and_then(|(other, _)| self.colours[other.index()])
            .unwrap_or(reserved);
        self.free(id).contains(colour).then_some(colour)
    }

    #[inline]
    fn reserved_along(&self, id: SegmentId) -> RegSet {
        let segment = &self.segments.all[id];
        self.reserved[segment.points()]
            .iter()
            .fold(RegSet::EMPTY, |all, here| all | here[segment.class])
    }

    fn choose(&mut self, id: SegmentId) -> Reg {
        let (segments, free) = (self.segments, self.free(id));
        let is_alone = segments.affinities[id].is_empty() && segments.preferences[id].is_empty();
        let mut best = if is_alone {
            free - self.reserved_along(id)
        } else {
            self.cheapest(id, free)
        };
        if best.is_empty() {
            best = free;
        }
        let segment = &segments.all[id];
        let mut ahead = self.reserved[segment.end as usize..][..LOOKAHEAD]
            .iter()
            .map(|here| here[segment.class] & best);
        let closest = if best.has_several() {
            ahead.find(|set| !set.is_empty())
        } else {
            None
        };
        closest
            .unwrap_or(best)
            .lowest()
            .expect("the spiller leaves room")
    }

    /// For all of the segment's web, if it is the first.
    fn cheapest(&mut self, id: SegmentId, free: RegSet) -> RegSet {
        let (segments, own) = (self.segments, [id]);
        free.iter().for_each(|reg| self.costs[reg.index()] = 0);
        let members = if self.members[id].is_empty() {
            &own
        } else {
            &self.members[id]
        };
        for &member in members {
            for reg in (self.reserved_along(member) & free).iter() {
                self.costs[reg.index()] += segments.all[member].weight;
            }
            for preference in &segments.preferences[member] {
                (free - preference.registers)
                    .iter()
                    .for_each(|reg| self.costs[reg.index()] += preference.weight);
            }
            for &(other, weight) in &segments.affinities[member] {
                if let Some(reg) = self.colours[other.index()] {
                    self.costs[reg.index()] -= weight;
                }
            }
        }
        let least = free.iter().map(|reg| self.costs[reg.index()]).min();
        free.iter()
            .filter(|reg| Some(self.costs[reg.index()]) == least)
            .collect()
    }

    #[inline]
    fn give(&mut self, id: SegmentId, colour: Reg) {
        let segment = &self.segments.all[id];
        self.busy[segment.class] |= RegSet::of(colour);
        self.busy_until[segment.class][colour.index()] = segment.end;
        self.colours[id.index()] = Some(colour);
        for &member in self.members[id].iter().skip(1) {
            self.colours[member.index()] = Some(colour);
            for here in &mut self.reserved[self.segments.all[member].points()] {
                here[segment.class] |= RegSet::of(colour);
            }
        }
    }
}

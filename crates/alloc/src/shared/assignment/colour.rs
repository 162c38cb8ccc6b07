//! A first colour for every strand, in the order of their starts, so that one is always free.
//!
//! The first strand of a web reserves its colour for all the others, and later choices keep out of
//! reservations where they can.

use spillway_ir::analysis::Lists;
use spillway_ir::{Class, EntityRef, PerClass, Reg, RegSet};

use super::strands::{StrandId, Strands};
use crate::shared::flow::Weight;

/// How far ahead a strand looks for the reservation that it would fit most closely.
const LOOKAHEAD: usize = 24;

struct Colourer<'a> {
    strands: &'a Strands,
    palette: PerClass<RegSet>,
    /// Each strand's web, named by its first strand, and each web's strands.
    webs: Vec<StrandId>,
    members: Lists<StrandId, StrandId>,
    /// A strand's own, or else its web's reservation.
    colours: Vec<Option<Reg>>,
    reserved: Vec<PerClass<RegSet>>,
    /// Where the strand that has each colour ends.
    busy_until: PerClass<[u32; 128]>,
    busy: PerClass<RegSet>,
    costs: [Weight; 128],
}

pub(super) fn colour(strands: &mut Strands, palette: PerClass<RegSet>) -> Vec<Reg> {
    let ids = (0..strands.all.len()).map(StrandId::new);
    let webs = Vec::from_iter(ids.clone().map(|id| strands.webs.find(id)));
    let mut colourer = Colourer {
        members: Lists::group_all(webs.len(), ids.map(|id| (webs[id.index()], id))),
        colours: vec![None; webs.len()],
        reserved: vec![PerClass::default(); strands.points + LOOKAHEAD],
        busy_until: PerClass::new([0; 128], [0; 128]),
        busy: PerClass::default(),
        costs: [0; 128],
        strands,
        palette,
        webs,
    };
    let (mut first, mut waiting) = (0, Vec::new());
    for together in strands
        .all
        .values()
        .as_slice()
        .chunk_by(|a, b| a.start == b.start)
    {
        colourer.expire(together[0].start);
        // Those that can go on as they were choose first.
        for id in (first..first + together.len()).map(StrandId::new) {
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
    fn free(&self, id: StrandId) -> RegSet {
        let class = self.strands.all[id].class;
        self.palette[class] - self.busy[class]
    }

    /// The colour that its web had on the heaviest way in, or else the one reserved.
    #[inline]
    fn inherited(&self, id: StrandId) -> Option<Reg> {
        let reserved = self.colours[id.index()]?;
        let is_earlier =
            |other: StrandId| other < id && self.webs[other.index()] == self.webs[id.index()];
        let earlier = self.strands.affinities[id]
            .iter()
            .filter(|(other, _)| is_earlier(*other));
        let heaviest = earlier.max_by_key(|(_, weight)| weight);
        let colour = heaviest
            .and_then(|(other, _)| self.colours[other.index()])
            .unwrap_or(reserved);
        self.free(id).contains(colour).then_some(colour)
    }

    #[inline]
    fn reserved_along(&self, id: StrandId) -> RegSet {
        let strand = &self.strands.all[id];
        self.reserved[strand.points()]
            .iter()
            .fold(RegSet::EMPTY, |all, here| all | here[strand.class])
    }

    fn choose(&mut self, id: StrandId) -> Reg {
        let (strands, free) = (self.strands, self.free(id));
        let is_alone = strands.affinities[id].is_empty() && strands.likings[id].is_empty();
        let mut best = if is_alone {
            free - self.reserved_along(id)
        } else {
            self.cheapest(id, free)
        };
        if best.is_empty() {
            best = free;
        }
        let strand = &strands.all[id];
        let mut ahead = self.reserved[strand.end as usize..][..LOOKAHEAD]
            .iter()
            .map(|here| here[strand.class] & best);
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

    /// For all of the strand's web, if it is the first.
    fn cheapest(&mut self, id: StrandId, free: RegSet) -> RegSet {
        let (strands, own) = (self.strands, [id]);
        free.iter().for_each(|reg| self.costs[reg.index()] = 0);
        let members = if self.members[id].is_empty() {
            &own
        } else {
            &self.members[id]
        };
        for &member in members {
            for reg in (self.reserved_along(member) & free).iter() {
                self.costs[reg.index()] += strands.all[member].weight;
            }
            for liking in &strands.likings[member] {
                (free - liking.registers)
                    .iter()
                    .for_each(|reg| self.costs[reg.index()] += liking.weight);
            }
            for &(other, weight) in &strands.affinities[member] {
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
    fn give(&mut self, id: StrandId, colour: Reg) {
        let strand = &self.strands.all[id];
        self.busy[strand.class] |= RegSet::of(colour);
        self.busy_until[strand.class][colour.index()] = strand.end;
        self.colours[id.index()] = Some(colour);
        for &member in self.members[id].iter().skip(1) {
            self.colours[member.index()] = Some(colour);
            for here in &mut self.reserved[self.strands.all[member].points()] {
                here[strand.class] |= RegSet::of(colour);
            }
        }
    }
}

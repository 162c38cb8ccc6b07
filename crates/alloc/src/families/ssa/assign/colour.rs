//! A colour for every segment, in the order of their starts, so that one is always free.
//!
//! A segment takes its web's reservation where it can, and others keep out of reservations.

use std::cmp::Reverse;

use spillway_ir::{EntityRef, Reg, RegSet};

use super::affinities::Affinities;
use super::gains::Gains;
use super::segments::{Segment, SegmentId, Segments};
use super::webs::{LOOKAHEAD, Reservations};

struct Colourer<'a> {
    segments: &'a Segments,
    affinities: &'a Affinities,
    /// Its colours become the final ones.
    reservations: Reservations,
    volatile: RegSet,
    point: u32,
    /// The registers in use at the point, and at the next for early results.
    busy: [RegSet; 2],
    gains: Gains,
    /// The colours that the point's segments have been given so far.
    given: Vec<(SegmentId, Reg)>,
    waiting: Vec<SegmentId>,
}

/// `volatile` are the registers that calls clobber.
pub(super) fn colour(segments: &Segments, affinities: &Affinities, volatile: RegSet) -> Vec<Reg> {
    let mut colourer = Colourer {
        segments,
        affinities,
        reservations: Reservations::new(segments, affinities, volatile),
        volatile,
        point: 0,
        busy: [RegSet::EMPTY; 2],
        gains: Gains::default(),
        given: Vec::new(),
        waiting: Vec::new(),
    };
    let (all, mut busy, mut group) = (&segments.all, RegSet::EMPTY, Vec::new());
    let mut ending = all.keys().rev().peekable();
    let mut points = segments
        .by_start
        .chunk_by(|&a, &b| all[a].start == all[b].start)
        .peekable();
    while let Some(starting) = points.next() {
        colourer.point = all[starting[0]].start;
        while let Some(id) = ending.next_if(|&id| all[id].end <= colourer.point) {
            busy = busy - colourer.span(id);
        }
        group.clear();
        for &id in starting {
            match all[id].is_early {
                true => busy |= colourer.span(id),
                false => group.push(id),
            }
        }
        group.extend(
            points
                .peek()
                .into_iter()
                .flat_map(|next| next.iter().filter(|&&id| all[id].is_early)),
        );
        busy = colourer.colour_together(&mut group, busy);
    }
    colourer
        .reservations
        .colours
        .into_iter()
        .flatten()
        .collect()
}

impl Colourer<'_> {
    #[inline]
    fn span(&self, id: SegmentId) -> RegSet {
        let colour = self.reservations.colours[id.index()];
        colour.map_or(RegSet::EMPTY, |colour| self.segments.all[id].span(colour))
    }

    /// Whether it covers the point, and the next.
    #[inline]
    fn covers(&self, segment: &Segment) -> [bool; 2] {
        [segment.start == self.point, segment.end > self.point + 1]
    }

    /// Returns the registers that are then in use at the point.
    fn colour_together(&mut self, group: &mut [SegmentId], busy: RegSet) -> RegSet {
        self.given.clear();
        self.busy = [busy; 2];
        if !self.try_each(group, false) {
            // Everything is split here, and the most constrained go first.
            self.given.clear();
            self.busy = [busy; 2];
            let rank = |this: &Self, id: SegmentId| {
                let segment = &this.segments.all[id];
                (
                    Reverse(segment.width),
                    segment.allowed.len(),
                    Reverse(this.covers(segment)),
                )
            };
            group.sort_by_key(|&id| rank(self, id));
            let ranks = Vec::from_iter(group.iter().map(|&id| rank(self, id)));
            let mut left = &*group;
            for alike in ranks.chunk_by(|a, b| a == b) {
                let members = left.split_off(..alike.len()).unwrap_or_default();
                assert!(self.try_each(members, true), "the spiller leaves room");
            }
        }
        for &(id, colour) in &self.given {
            self.reservations.colours[id.index()] = Some(colour);
        }
        self.busy[0]
    }

    /// Those that can go on as they were choose first. Returns whether each has found a colour.
    #[inline]
    fn try_each(&mut self, group: &[SegmentId], is_packed: bool) -> bool {
        self.waiting.clear();
        for &id in group {
            match self
                .inherited(id)
                .filter(|&colour| self.free(id, is_packed).contains(colour))
            {
                Some(colour) => self.give(id, colour),
                None => self.waiting.push(id),
            }
        }
        for at in 0..self.waiting.len() {
            let id = self.waiting[at];
            match self.choose(id, self.free(id, is_packed)) {
                Some(colour) => self.give(id, colour),
                None => return false,
            }
        }
        true
    }

    /// Where room is short, an early pair follows one that dies.
    #[inline]
    fn free(&self, id: SegmentId, is_packed: bool) -> RegSet {
        let segment = &self.segments.all[id];
        let ([now, next], width) = (self.covers(segment), segment.width.into());
        let mut busy = if now { self.busy[0] } else { RegSet::EMPTY };
        busy |= if next { self.busy[1] } else { RegSet::EMPTY };
        let free = segment.allowed - busy.overlapping(width);
        match free & self.busy[0] {
            vacated if is_packed && width > 1 && !vacated.is_empty() => vacated,
            _ => free,
        }
    }

    #[inline]
    fn give(&mut self, id: SegmentId, colour: Reg) {
        let segment = &self.segments.all[id];
        let covers = self.covers(segment);
        for (busy, _) in self.busy.iter_mut().zip(covers).filter(|it| it.1) {
            *busy |= segment.span(colour);
        }
        self.given.push((id, colour));
    }

    /// Its reservation, or without one the colour on the heaviest way in, if the two agree.
    #[inline]
    fn inherited(&self, id: SegmentId) -> Option<Reg> {
        let colours = &self.reservations.colours;
        let earlier = self.affinities.between[id]
            .iter()
            .filter(|it| self.segments.all[it.other].start < self.point);
        let before = earlier
            .max_by_key(|it| it.weight)
            .and_then(|it| colours[it.other.index()]);
        colours[id.index()].filter(|&reserved| before.is_none_or(|before| before == reserved))
    }

    fn choose(&mut self, id: SegmentId, free: RegSet) -> Option<Reg> {
        let (segment, reservations) = (&self.segments.all[id], &self.reservations);
        let own = reservations.colours[id.index()].map_or(RegSet::EMPTY, RegSet::of);
        let unreserved = free - (reservations.along(self.segments, id) - own);
        self.gains.clear();
        self.gains
            .add_neighbours(id, self.affinities, &reservations.colours);
        for reg in ((self.gains.named() & free) - unreserved).iter() {
            self.gains.add(reg, -segment.weight);
        }
        let wanted = self.gains.best(free);
        if let Some(colour) = wanted.filter(|&it| self.gains.of(it) > 0 || unreserved.is_empty()) {
            return Some(colour);
        }
        if unreserved.is_empty() {
            return free.lowest();
        }
        // The register that is reserved soonest fits most closely, and leaves the others for longer segments.
        let ahead = reservations.taken[segment.end as usize..][..LOOKAHEAD].iter();
        let closest = ahead
            .map(|&here| here & unreserved)
            .find(|set| !set.is_empty());
        let best = closest.unwrap_or(unreserved);
        (own & unreserved)
            .lowest()
            .or((best & self.volatile).lowest())
            .or(best.lowest())
    }
}

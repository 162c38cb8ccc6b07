//! A colour for each *web*: the segments of one variable that moves join.
//!
//! These colours are only reservations. Webs that calls restrict choose first. Where a web finds no
//! colour that is free throughout, its segments that conflict get none.

use spillway_ir::analysis::{Lists, UnionFind};
use spillway_ir::{EntityRef, Reg, RegSet};

use super::affinities::Affinities;
use super::gains::Gains;
use super::segments::{End, SegmentId, Segments};
use crate::shared::flow::Weight;

pub(super) struct Reservations {
    /// By segment.
    pub(super) colours: Vec<Option<Reg>>,
    /// By point. It goes on a little beyond the last.
    pub(super) taken: Vec<RegSet>,
}

/// How far `taken` goes on.
pub(super) const LOOKAHEAD: usize = 16;

impl Reservations {
    /// `volatile` are the registers that calls clobber.
    pub(super) fn new(segments: &Segments, affinities: &Affinities, volatile: RegSet) -> Self {
        let count = segments.all.len();
        let mut all = Self {
            colours: vec![None; count],
            taken: vec![RegSet::EMPTY; segments.points as usize + LOOKAHEAD],
        };
        let (webs, mut gains) = (webs(segments), Gains::default());
        let (mut restricted, mut free, mut singles) = (Vec::new(), Vec::new(), Vec::new());
        for &first in &segments.by_start {
            match webs[first] {
                [] => {}
                [only] => singles.extend(
                    (!affinities.between[only].is_empty()
                        || !affinities.preferences[only].is_empty())
                    .then_some(first),
                ),
                _ if webs[first]
                    .iter()
                    .any(|&it| !segments.all[it].allowed.intersects(volatile)) =>
                {
                    restricted.push(first)
                }
                _ => free.push(first),
            }
        }
        let total = |web: SegmentId| {
            webs[web]
                .iter()
                .map(|&it| segments.all[it].weight)
                .sum::<Weight>()
        };
        restricted.sort_by_cached_key(|&web| -total(web));
        // Backwards, so that a chain of two-address operations learns where its result is wanted.
        let (fixed, local): (Vec<_>, Vec<_>) = singles
            .into_iter()
            .rev()
            .partition(|&it| !affinities.preferences[it].is_empty());
        for web in [restricted, fixed, free, local].into_iter().flatten() {
            all.reserve(&webs[web], segments, affinities, volatile, &mut gains);
        }
        all
    }

    #[inline]
    pub(super) fn along(&self, segments: &Segments, id: SegmentId) -> RegSet {
        let segment = &segments.all[id];
        let taken = self.taken[segment.points()]
            .iter()
            .fold(RegSet::EMPTY, |all, &here| all | here);
        taken.overlapping(segment.width.into())
    }

    fn reserve(
        &mut self,
        web: &[SegmentId],
        segments: &Segments,
        affinities: &Affinities,
        volatile: RegSet,
        gains: &mut Gains,
    ) {
        gains.clear();
        let mut allowed = segments.all[web[0]].allowed;
        for &member in web {
            gains.add_neighbours(member, affinities, &self.colours);
            let common = allowed & segments.all[member].allowed;
            allowed = if common.is_empty() { allowed } else { common };
        }
        if web.len() == 1 && !gains.named().intersects(allowed) {
            return;
        }
        let taken = web.iter().fold(RegSet::EMPTY, |all, &member| {
            all | self.along(segments, member)
        });
        let free = allowed - taken;
        let best_free = gains
            .best(free)
            .or((free & volatile).lowest())
            .or(free.lowest());
        let colour = match best_free {
            _ if web.len() == 1 => gains.best(free),
            Some(reg)
                if gains
                    .best(allowed)
                    .is_none_or(|best| gains.of(best) <= gains.of(reg)) =>
            {
                best_free
            }
            _ => {
                let contested = if free.is_empty() {
                    allowed
                } else {
                    allowed & gains.named()
                };
                for &member in web {
                    for reg in (self.along(segments, member) & contested).iter() {
                        gains.add(reg, -segments.all[member].weight);
                    }
                }
                let candidates = contested.iter().chain(best_free);
                candidates.max_by_key(|&reg| gains.of(reg))
            }
        };
        let Some(colour) = colour else { return };
        for &member in web {
            let segment = &segments.all[member];
            if segment.allowed.contains(colour)
                && !(taken.contains(colour) && self.along(segments, member).contains(colour))
            {
                self.colours[member.index()] = Some(colour);
                let span = segment.span(colour);
                self.taken[segment.points()]
                    .iter_mut()
                    .for_each(|here| *here |= span);
            }
        }
    }
}

/// Each web's segments, listed under the one that starts first. A web ends where callee-saved
/// registers are saved or restored, since its colour may not exist beyond.
fn webs(segments: &Segments) -> Lists<SegmentId, SegmentId> {
    let count = segments.all.len();
    let mut sets = UnionFind::new(count);
    for parallel in segments.parallel_moves.iter().filter(|it| it.is_level) {
        for each in &segments.moves[parallel.moves.clone()] {
            if let (End::Segment(from), End::Segment(to)) = (each.from, each.to) {
                sets.union(from, to);
            }
        }
    }
    for tie in &segments.ties {
        for from in [tie.from].into_iter().chain(tie.alternative) {
            if segments.all[from].variable == segments.all[tie.to].variable {
                sets.union(from, tie.to);
            }
        }
    }
    let mut firsts = vec![None; count];
    let named = segments
        .by_start
        .iter()
        .map(|&id| (*firsts[sets.find(id).index()].get_or_insert(id), id));
    Lists::group(count, &Vec::from_iter(named))
}

//! The part of a problem that needs deciding.
//!
//! A variable *occupies* the points where it is live and not referred to: only there does keeping it
//! take more registers than spilling it. One that occupies no overfull point is kept for nothing.
//! The rest are the *candidates*, and only overfull points and their definitions are left.

use std::ops::Range;

use spillway_ir::EntityRef;
use spillway_ir::analysis::Lists;

use super::problem::{SpillProblem, Spills, Var};
use crate::shared::sums::counts_before;

/// The room at a point that cannot overflow.
const LOOSE: u32 = u32::MAX / 2;

#[derive(Clone)]
pub(super) struct Tight {
    /// In order of definition.
    pub(super) candidates: Vec<Var>,
    /// How many more candidates may occupy each point.
    pub(super) room: Vec<u32>,
    /// Every candidate, until it is kept.
    pub(super) spills: Spills,
    /// The overfull points that the candidates occupied at first, summed over them.
    pub(super) occupancy: u64,
    segments: Lists<Var, (u32, u32)>,
    references: Lists<Var, u32>,
}

impl Tight {
    /// `None` if nothing need be spilled.
    pub(super) fn new(problem: &SpillProblem, registers: u32) -> Option<Self> {
        let pressure = problem.pressure(&problem.no_spills());
        pressure.iter().find(|&&load| load > registers)?;
        let mut is_left = Vec::from_iter(pressure.iter().map(|&load| load > registers));
        let room_at = |&is_overfull: &bool| if is_overfull { registers } else { LOOSE };
        let mut room = Vec::from_iter(is_left.iter().map(room_at));
        let overfull = counts_before(is_left.iter().copied());
        let mut occupied = vec![0; problem.costs.len()];
        for segment in &problem.segments {
            occupied[segment.var.index()] +=
                overfull[segment.end as usize] - overfull[segment.start as usize];
        }
        for &(point, var) in &problem.references {
            occupied[var.index()] -= u32::from(is_left[point as usize]);
            room[point as usize] -= 1;
        }
        for &point in &problem.reserved {
            room[point as usize] -= 1;
        }
        let spills = Spills::from_iter(occupied.iter().map(|&points| points > 0));
        for interval in problem.intervals() {
            is_left[interval.start as usize] |= spills[interval.var];
        }
        let numbers = counts_before(is_left.iter().copied());
        let number = |point: u32| numbers[point as usize];
        let segments = problem.segments.iter().filter(|it| spills[it.var]);
        let segments = segments.map(|it| (it.var, (number(it.start), number(it.end))));
        let segments = segments.filter(|(_, (start, end))| start < end);
        let is_wanted = |&&(point, var): &&(u32, Var)| spills[var] && is_left[point as usize];
        let references = problem.references.iter().filter(is_wanted);
        let references = references.map(|&(point, var)| (var, number(point)));
        let mut left = is_left.iter();
        room.retain(|_| left.next() == Some(&true));
        Some(Self {
            candidates: spills.keys().filter(|&var| spills[var]).collect(),
            room,
            segments: Lists::group_all(spills.len(), segments),
            references: Lists::group_all(spills.len(), references),
            occupancy: occupied.iter().copied().map(u64::from).sum(),
            spills,
        })
    }

    /// Where a candidate is live. The first starts at its definition.
    #[inline]
    pub(super) fn spans(&self, var: Var) -> impl Iterator<Item = Range<usize>> {
        self.segments[var]
            .iter()
            .map(|&(start, end)| start as usize..end as usize)
    }

    #[inline]
    pub(super) fn definition(&self, var: Var) -> usize {
        self.segments[var][0].0 as usize
    }

    /// The points that it occupies and that can overflow.
    pub(super) fn occupied(&self, var: Var) -> impl Iterator<Item = usize> {
        let mut references = self.references[var].iter().peekable();
        let unreferenced = self
            .spans(var)
            .flatten()
            .filter(move |&point| references.next_if(|&&at| at as usize == point).is_none());
        unreferenced.filter(|&point| self.room[point] < LOOSE / 2)
    }

    pub(super) fn keep(&mut self, var: Var) {
        self.spills[var] = false;
        for &point in &self.references[var] {
            self.room[point as usize] += 1;
        }
        for &(start, end) in &self.segments[var] {
            self.room[start as usize..end as usize]
                .iter_mut()
                .for_each(|room| *room -= 1);
        }
    }

    /// Drops the candidates that are kept, and those that occupy a full point.
    pub(super) fn narrow(&mut self) {
        let full = counts_before(self.room.iter().map(|&room| room == 0));
        self.candidates.retain(|&var| {
            let met = self.segments[var]
                .iter()
                .map(|&(start, end)| full[end as usize] - full[start as usize]);
            let own = self.references[var]
                .iter()
                .filter(|&&point| self.room[point as usize] == 0);
            self.spills[var] && met.sum::<u32>() as usize == own.count()
        });
    }
}

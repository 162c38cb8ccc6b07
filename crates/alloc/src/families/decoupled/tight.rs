//! The part of a problem that needs deciding.
//!
//! A variable *occupies* the points where it is live and not referred to: only there does keeping it
//! take more registers than spilling it. One that occupies no overfull point is kept for nothing.
//! The rest are the *candidates*, and only overfull points and their definitions are left.

use std::ops::Range;

use spillway_ir::EntityRef;
use spillway_ir::analysis::Lists;

use super::problem::{SpillProblem, Spills, Var};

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

/// How many of the flags before each position are set.
fn counts(flags: impl Iterator<Item = bool>) -> Vec<u32> {
    let running = flags.scan(0, |count, flag| {
        *count += u32::from(flag);
        Some(*count)
    });
    std::iter::once(0).chain(running).collect()
}

impl Tight {
    /// `None` if nothing need be spilled.
    pub(super) fn new(problem: &SpillProblem, registers: u32) -> Option<Self> {
        let pressure = problem.pressure(&problem.no_spills());
        pressure.iter().find(|&&load| load > registers)?;
        let mut is_left = Vec::from_iter(pressure.iter().map(|&load| load > registers));
        let mut room = Vec::from_iter(
            is_left
                .iter()
                .map(|&is_overfull| if is_overfull { registers } else { LOOSE }),
        );
        let (overfull, mut occupied) = (
            counts(is_left.iter().copied()),
            vec![0; problem.costs.len()],
        );
        for segment in &problem.segments {
            occupied[segment.var.index()] +=
                overfull[segment.end as usize] - overfull[segment.start as usize];
        }
        for &(point, var) in &problem.references {
            occupied[var.index()] -= u32::from(is_left[point as usize]);
            room[point as usize] -= 1;
        }
        problem
            .reserved
            .iter()
            .for_each(|&point| room[point as usize] -= 1);
        let spills = Spills::from_iter(occupied.iter().map(|&points| points > 0));
        for interval in problem
            .intervals()
            .iter()
            .filter(|interval| spills[interval.var])
        {
            is_left[interval.start as usize] = true;
        }
        let numbers = counts(is_left.iter().copied());
        let number = |point: u32| numbers[point as usize];
        let segments = problem
            .segments
            .iter()
            .filter(|segment| spills[segment.var]);
        let segments =
            segments.map(|segment| (segment.var, (number(segment.start), number(segment.end))));
        let references = problem
            .references
            .iter()
            .filter(|&&(point, var)| spills[var] && is_left[point as usize]);
        Some(Self {
            candidates: spills.keys().filter(|&var| spills[var]).collect(),
            room: room
                .into_iter()
                .zip(&is_left)
                .filter_map(|(room, &is_left)| is_left.then_some(room))
                .collect(),
            segments: Lists::group_all(
                spills.len(),
                segments.filter(|(_, (start, end))| start < end),
            ),
            references: Lists::group_all(
                spills.len(),
                references.map(|&(point, var)| (var, number(point))),
            ),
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
        self.references[var]
            .iter()
            .for_each(|&point| self.room[point as usize] += 1);
        for &(start, end) in &self.segments[var] {
            self.room[start as usize..end as usize]
                .iter_mut()
                .for_each(|room| *room -= 1);
        }
    }

    /// Drops the candidates that are kept, and those that occupy a full point.
    pub(super) fn narrow(&mut self) {
        let full = counts(self.room.iter().map(|&room| room == 0));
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

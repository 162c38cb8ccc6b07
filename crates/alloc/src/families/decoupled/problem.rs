//! The spill-everywhere problem for one register class.
//!
//! A variable is kept in a register for all its life, or in memory for all of it. A spilled one
//! still takes a register at each of its references. So at every point, the kept variables that are
//! live, and the spilled ones that are referred to, must fit in the registers.

use cranelift_entity::entity_impl;
use spillway_ir::{EntityRef, PrimaryMap};

use crate::shared::sums::accumulate;

/// An SSA value. They are numbered in order of definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Var(u32);
entity_impl!(Var);

/// Points are numbered so that each comes after those that dominate it.
pub(super) type Point = u32;

/// A run of points at which a variable is live, up to but not including `end`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Segment {
    pub(super) var: Var,
    pub(super) start: Point,
    pub(super) end: Point,
}

#[derive(Clone, Debug, Default)]
pub(super) struct SpillProblem {
    pub(super) points: Point,
    /// Of spilling each variable. None is 0.
    pub(super) costs: PrimaryMap<Var, u64>,
    /// These three are in order of point.
    pub(super) segments: Vec<Segment>,
    pub(super) references: Vec<(Point, Var)>,
    /// A point for each register that an operation needs to itself.
    pub(super) reserved: Vec<Point>,
}

/// Whether each variable is spilled.
pub(super) type Spills = PrimaryMap<Var, bool>;

impl SpillProblem {
    pub(super) fn no_spills(&self) -> Spills {
        vec![false; self.costs.len()].into()
    }

    pub(super) fn cost(&self, spills: &Spills) -> u64 {
        let spilled = self.costs.iter().filter(|&(var, _)| spills[var]);
        spilled.fold(0, |total, (_, &cost)| total.saturating_add(cost))
    }

    /// Each variable's interval: from its first live point to its last.
    pub(super) fn intervals(&self) -> Vec<Segment> {
        let mut intervals: Vec<Segment> = Vec::with_capacity(self.costs.len());
        for &segment in &self.segments {
            match intervals.get_mut(segment.var.index()) {
                Some(interval) => interval.end = segment.end,
                None => intervals.push(segment),
            }
        }
        intervals
    }

    /// The problem as a scan without lifetime holes sees it.
    pub(super) fn without_holes(&self) -> Self {
        Self {
            segments: self.intervals(),
            ..self.clone()
        }
    }

    /// The registers in use at each point.
    pub(super) fn pressure(&self, spills: &Spills) -> Vec<u32> {
        let mut changes = vec![0i32; self.points as usize + 1];
        let mut occupy = |start: Point, end: Point| {
            changes[start as usize] += 1;
            changes[end as usize] -= 1;
        };
        for kept in self.segments.iter().filter(|segment| !spills[segment.var]) {
            occupy(kept.start, kept.end);
        }
        let passing = self.references.iter().filter(|&&(_, var)| spills[var]);
        for &point in passing.map(|(point, _)| point).chain(&self.reserved) {
            occupy(point, point + 1);
        }
        accumulate(&mut changes);
        changes.into_iter().map(|load| load as u32).collect()
    }
}

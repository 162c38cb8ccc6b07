//! The scan's state in one register class: what is active, and what is spilled.

use std::ops::Range;

use spillway_ir::SecondaryMap;
use spillway_ir::analysis::Lists;
use spillway_sched::Node;

use super::Options;
use crate::families::decoupled::problem::{Point, Segment, SpillProblem, Spills, Var};
use crate::families::decoupled::scan::{Scan, highest, split_while};

/// What the block in hand does with a value.
#[derive(Clone, Default)]
pub(super) struct Local {
    pub(super) definer: Option<Node>,
    pub(super) readers: Vec<Node>,
    /// Of those, how many are not placed. A value that outlives the block has one more.
    pub(super) readers_left: usize,
    /// Where in the new order its latest placed reader is.
    pub(super) last_read: usize,
}

pub(super) struct Registers<'a> {
    pub(super) problem: &'a SpillProblem,
    pub(super) scan: &'a Scan<'a>,
    pub(super) count: usize,
    /// The live values that are not spilled.
    pub(super) active: Vec<Segment>,
    pub(super) spills: Spills,
    pub(super) locals: SecondaryMap<Var, Local>,
    /// The share of each value's spill cost that is its store.
    pub(super) store_costs: SecondaryMap<Var, u64>,
    starts: &'a [Segment],
    references: Lists<Var, Point>,
    /// The points of the innermost loop around the block in hand.
    around: Option<Range<Point>>,
    options: Options,
}

impl<'a> Registers<'a> {
    pub(super) fn new(
        problem: &'a SpillProblem,
        scan: &'a Scan<'a>,
        count: u32,
        options: Options,
    ) -> Self {
        let references = problem.references.iter().map(|&(point, var)| (var, point));
        Self {
            count: count as usize,
            active: Vec::new(),
            spills: problem.no_spills(),
            locals: SecondaryMap::with_capacity(problem.costs.len()),
            store_costs: SecondaryMap::new(),
            starts: scan.starts(),
            references: Lists::group_all(problem.costs.len(), references),
            around: None,
            problem,
            scan,
            options,
        }
    }

    /// Begins the block whose first point is `point`.
    pub(super) fn enter(&mut self, point: Point, around: Option<Range<Point>>) {
        self.around = around.filter(|_| self.options.through_first);
        self.active.retain(|segment| segment.end > point);
        split_while(&mut self.starts, |segment| segment.start < point);
        let begun = split_while(&mut self.starts, |segment| segment.start == point);
        self.active
            .extend(begun.iter().filter(|segment| !self.spills[segment.var]));
        self.limit();
    }

    /// Spills until the active values fit.
    pub(super) fn limit(&mut self) {
        if self.active.len() <= self.count {
            return;
        }
        let mut active = Vec::from_iter(self.active.iter().map(|segment| segment.var));
        let excess = active.len() - self.count;
        for &var in highest(&mut active, excess, |var| self.rank(var)) {
            self.spills[var] = true;
        }
        self.active.retain(|segment| !self.spills[segment.var]);
    }

    pub(super) fn victim(&self, is_eligible: impl Fn(Var) -> bool) -> Option<Var> {
        let active = self.active.iter().map(|segment| segment.var);
        (active.filter(|&var| is_eligible(var))).max_by_key(|&var| self.rank(var))
    }

    /// As the scan's, but a value that only lives through the innermost loop comes first.
    fn rank(&self, var: Var) -> impl Ord + use<> {
        let is_through = self.around.as_ref().is_some_and(|points| {
            let references = &self.references[var];
            let next = references.get(references.partition_point(|&at| at < points.start));
            next.is_none_or(|&at| at >= points.end)
        });
        (is_through, self.scan.rank(self.options.victim, var))
    }

    pub(super) fn spill(&mut self, var: Var) {
        self.spills[var] = true;
        self.release(var);
    }

    pub(super) fn release(&mut self, var: Var) {
        self.active.retain(|segment| segment.var != var);
    }

    /// In cycles, weighted by loop depth. A reload comes just before its use, so all of it shows.
    pub(super) fn spill_cost(&self, var: Var, load_latency: u32) -> u128 {
        let (all, store) = (self.problem.costs[var], self.store_costs[var]);
        u128::from(store) + u128::from(all.saturating_sub(store)) * u128::from(load_latency)
    }
}

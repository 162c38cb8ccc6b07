//! One series against the baseline by what each program executes in all.
//!
//! A mean over routines weighs one that ran once like the hot loop. A program's total does not, so
//! it is the result that users act on. Every program then weighs the same.

use std::cmp::Ordering;

use spillway_results::standard::{BASE, BOUND, COST, OPS};
use spillway_results::{Metric, Observation};

use crate::comparison::Comparison;
use crate::frame::Pair;
use crate::statistics::{Interval, geomean, mean};

/// One program's routines that ran, each beside the baseline's.
#[derive(Clone, Copy)]
pub(crate) struct ProgramTotal<'c, 'a>(&'c [Pair<'a>]);

impl<'a> ProgramTotal<'_, 'a> {
    pub(crate) fn name(self) -> &'a str {
        &self.0[0].own.key.program
    }

    /// Of all the `metrics`. `None` if no routine has a value.
    pub(crate) fn own(self, metrics: &[&Metric]) -> Option<i128> {
        sum(self.0.iter().map(|pair| pair.own), metrics)
    }

    pub(crate) fn baseline(self, metrics: &[&Metric]) -> Option<i128> {
        sum(self.0.iter().map(|pair| pair.baseline), metrics)
    }

    /// Of the total to the baseline's, unless either is 0.
    pub(crate) fn ratio(self, metrics: &[&Metric]) -> Option<f64> {
        quotient(self.own(metrics), self.baseline(metrics))
    }

    /// What `metric` adds to the operations executed before allocation, as a share of those.
    pub(crate) fn overhead(self, metric: &Metric) -> Option<f64> {
        Some(self.own(&[metric])? as f64 / self.own(&[&BASE])? as f64 - 1.0)
    }
}

fn sum<'a>(all: impl Iterator<Item = &'a Observation>, metrics: &[&Metric]) -> Option<i128> {
    let values = all.flat_map(|it| metrics.iter().filter_map(|metric| it.get(metric)));
    values.map(i128::from).reduce(|a, b| a + b)
}

fn quotient(dividend: Option<i128>, divisor: Option<i128>) -> Option<f64> {
    let positive = |sum: Option<i128>| sum.filter(|&sum| sum > 0).map(|sum| sum as f64);
    Some(positive(dividend)? / positive(divisor)?)
}

impl<'a> Comparison<'a> {
    /// Those in which some measured routine ran, in input order.
    pub(crate) fn programs(&self) -> impl Iterator<Item = ProgramTotal<'_, 'a>> {
        let programs = (self.pairs).chunk_by(|a, b| a.own.key.program == b.own.key.program);
        programs.map(ProgramTotal)
    }

    fn program_ratios(&self, metrics: &[&Metric]) -> impl Iterator<Item = f64> {
        self.programs().filter_map(move |it| it.ratio(metrics))
    }

    /// Over programs, of each one's total relative to the baseline's.
    pub(crate) fn program_geomean(&self, metrics: &[&Metric]) -> Option<f64> {
        geomean(self.program_ratios(metrics))
    }

    /// Of [`Self::program_geomean`], if there are enough programs.
    pub(crate) fn program_interval(&self, metrics: &[&Metric]) -> Option<Interval> {
        Interval::of_few(self.program_ratios(metrics))
    }

    /// The mean over programs of what allocation adds to each.
    pub(crate) fn program_overhead(&self) -> Option<f64> {
        mean(self.programs().filter_map(|it| it.overhead(&COST)))
    }

    /// The mean over programs of the total for each operation executed before allocation.
    pub(crate) fn program_per_operation(&self, metrics: &[&Metric]) -> Option<f64> {
        let share =
            |it: ProgramTotal| Some(it.own(metrics).unwrap_or(0) as f64 / it.own(&[&BASE])? as f64);
        mean(self.programs().filter_map(share))
    }

    /// How many programs have a total that is less than the baseline's, and how many a greater one.
    pub(crate) fn program_wins_and_losses(&self, metrics: &[&Metric]) -> (usize, usize) {
        let count = |outcome| {
            let has_outcome =
                |it: &ProgramTotal| it.own(metrics).cmp(&it.baseline(metrics)) == outcome;
            self.programs().filter(has_outcome).count()
        };
        (count(Ordering::Less), count(Ordering::Greater))
    }

    /// The mean overhead of the lower bound, if it was found.
    pub(crate) fn program_bound_overhead(&self) -> Option<f64> {
        mean(self.programs().filter_map(|it| it.overhead(&BOUND)))
    }

    /// The geometric mean over programs of the operations over their bound.
    pub(crate) fn program_over_bound(&self) -> Option<f64> {
        let ratio = |it: ProgramTotal| quotient(it.own(&[&OPS]), it.own(&[&BOUND]));
        geomean(self.programs().filter_map(ratio))
    }
}

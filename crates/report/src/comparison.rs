//! One series against a baseline series.

use std::cell::OnceCell;

use spillway_ir::{Machine, Weights};
use spillway_results::standard::{BASE, BOUND, OPS};
use spillway_results::{Metric, Observation, Role};

use crate::Result;
use crate::frame::{Dimension, Pair, pairs, totals};
use crate::statistics::{Estimate, Geometric, geomean, mean};

impl Pair<'_> {
    /// Of the costs.
    pub(crate) fn ratio(&self) -> f64 {
        self.own.cost() as f64 / self.baseline.cost() as f64
    }

    /// Of the sums of `metrics`, unless either is 0 or missing.
    pub(crate) fn ratio_of(&self, metrics: &[&Metric]) -> Option<f64> {
        let positive = |it| sum(it, metrics).filter(|&sum| sum > 0);
        Some(positive(self.own)? as f64 / positive(self.baseline)? as f64)
    }
}

/// On one machine, with one register count and one weighting. Every routine weighs the same.
#[derive(Clone)]
pub(crate) struct Comparison<'a> {
    /// The series' first observation, for what all of them share.
    pub(crate) first: &'a Observation,
    /// The routines that ran, in input order.
    pub(crate) pairs: Vec<Pair<'a>>,
    /// Several columns ask for it, and the bootstrap is slow.
    estimate: OnceCell<Estimate>,
}

impl<'a> Comparison<'a> {
    /// By first appearance, the baseline's with itself included.
    pub(crate) fn all(observations: &'a [Observation], baseline: &str) -> Result<Vec<Self>> {
        // A count of zero has no ratio or no logarithm.
        let ran = |it: &Pair| it.own.ran() && it.own.cost() > 0 && it.baseline.cost() > 0;
        let every = Self::of_every_routine(observations, baseline)?;
        Ok(every.iter().map(|it| it.only(ran)).collect())
    }

    /// The same with the routines that never ran too, for the sums of what does not depend on a run.
    pub(crate) fn of_every_routine(
        observations: &'a [Observation],
        baseline: &str,
    ) -> Result<Vec<Self>> {
        let compare = |pairs: Vec<Pair<'a>>| Self {
            first: pairs[0].own,
            pairs,
            estimate: OnceCell::new(),
        };
        let groups = pairs(observations, baseline)?;
        Ok(groups.into_iter().map(compare).collect())
    }

    /// The same comparison over fewer routines.
    pub(crate) fn only(&self, keep: impl Fn(&Pair) -> bool) -> Self {
        Self {
            first: self.first,
            pairs: self.pairs.iter().copied().filter(keep).collect(),
            estimate: OnceCell::new(),
        }
    }

    pub(crate) fn label(&self) -> &'a str {
        self.first.label()
    }

    pub(crate) fn role(&self) -> Option<Role> {
        self.first.key.series.role
    }

    pub(crate) fn machine(&self) -> String {
        self.first.key.machine.name()
    }

    pub(crate) fn registers(&self) -> u32 {
        self.first.registers()
    }

    pub(crate) fn weights(&self) -> Weights {
        self.first.key.weights
    }

    /// What the series that are ranked against each other have in common.
    pub(crate) fn target(&self) -> (Machine, Weights) {
        (self.first.key.machine, self.weights())
    }

    /// For each of `all`, from 1 for the least `measure` among those with its target. Equals share a rank.
    pub(crate) fn ranks(
        all: &[Self],
        measure: impl Fn(&Self) -> Option<f64>,
    ) -> Vec<Option<usize>> {
        let scores = Vec::from_iter(all.iter().map(|it| (it.target(), measure(it))));
        let rank = |&(target, own): &(_, Option<f64>)| {
            let rivals = scores
                .iter()
                .filter(|it| it.0 == target)
                .flat_map(|it| it.1);
            own.map(|own| 1 + rivals.filter(|&other| other < own).count())
        };
        scores.iter().map(rank).collect()
    }

    pub(crate) fn routines(&self) -> usize {
        self.pairs.len()
    }

    pub(crate) fn observations(&self) -> impl Iterator<Item = &'a Observation> + Clone {
        self.pairs.iter().map(|pair| pair.own)
    }

    /// Of the cost over the baseline's, like [`Self::spread`] and [`Self::geomean`].
    pub(crate) fn estimate(&self) -> Estimate {
        let ratios = self.pairs.iter().map(Pair::ratio);
        *self.estimate.get_or_init(|| Estimate::of(ratios))
    }

    pub(crate) fn spread(&self) -> Option<Geometric> {
        Geometric::of(self.pairs.iter().map(Pair::ratio))
    }

    pub(crate) fn geomean(&self) -> Option<f64> {
        geomean(self.pairs.iter().map(Pair::ratio))
    }

    /// The sum of `metrics` under the series and under the baseline, where both have one.
    fn values(&self, metrics: &[&Metric]) -> impl Iterator<Item = (u64, u64)> {
        let both = |pair: &Pair| sum(pair.own, metrics).zip(sum(pair.baseline, metrics));
        self.pairs.iter().filter_map(both)
    }

    /// Of the sum of `metrics` to the baseline's, where neither is 0.
    pub(crate) fn ratios(&self, metrics: &[&Metric]) -> impl Iterator<Item = f64> {
        self.pairs.iter().filter_map(|pair| pair.ratio_of(metrics))
    }

    /// The routines whose sum of `metrics` is less than the baseline's.
    pub(crate) fn better(&self, metrics: &[&Metric]) -> usize {
        self.values(metrics).filter(|it| it.0 < it.1).count()
    }

    pub(crate) fn worse(&self, metrics: &[&Metric]) -> usize {
        self.values(metrics).filter(|it| it.0 > it.1).count()
    }

    /// Of all the `metrics`, over all the routines. `None` if none has a value.
    pub(crate) fn total(&self, metrics: &[&'static Metric]) -> Option<i128> {
        total(self.observations(), metrics)
    }

    pub(crate) fn baseline_total(&self, metrics: &[&'static Metric]) -> Option<i128> {
        total(self.pairs.iter().map(|pair| pair.baseline), metrics)
    }

    /// The total over the baseline's.
    pub(crate) fn total_ratio(&self, metrics: &[&'static Metric]) -> Option<f64> {
        Some(self.total(metrics)? as f64 / self.baseline_total(metrics)? as f64)
    }

    pub(crate) fn mean(&self, measure: impl Fn(&Observation) -> f64) -> Option<f64> {
        mean(self.observations().map(measure))
    }

    /// Of the sum of `metrics`, over the routines that have one.
    pub(crate) fn mean_of(&self, metrics: &[&Metric]) -> Option<f64> {
        let sums = self.observations().filter_map(|it| sum(it, metrics));
        let scale = metrics.first().map_or(1.0, |metric| metric.unit.scale());
        mean(sums.map(|sum| sum as f64 / scale))
    }

    /// The mean of the sum of `metrics` over the operations executed before allocation.
    pub(crate) fn per_operation(&self, metrics: &[&Metric]) -> Option<f64> {
        self.mean(|it| sum(it, metrics).unwrap_or(0) as f64 / it.count(&BASE) as f64)
    }

    pub(crate) fn mean_overhead(&self) -> Option<f64> {
        self.mean(|it| it.cost() as f64 / it.count(&BASE) as f64 - 1.0)
    }

    /// The geometric mean of the operations over their bound, where they have one.
    pub(crate) fn over_bound(&self) -> Option<f64> {
        let ratio = |it: &Observation| Some(it.count(&OPS) as f64 / it.get(&BOUND)?.max(1) as f64);
        geomean(self.observations().filter_map(ratio))
    }
}

fn sum(observation: &Observation, metrics: &[&Metric]) -> Option<u64> {
    let values = metrics.iter().filter_map(|metric| observation.get(metric));
    values.reduce(u64::saturating_add)
}

fn total<'a>(
    series: impl Iterator<Item = &'a Observation>,
    metrics: &[&'static Metric],
) -> Option<i128> {
    let totals = totals(series, &[Dimension::Series], metrics).pop()?;
    let sums = metrics.iter().filter_map(|metric| totals.get(metric));
    sums.reduce(|a, b| a + b)
}

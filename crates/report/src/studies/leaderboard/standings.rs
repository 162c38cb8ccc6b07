//! The allocators on one machine at one k, ranked by mean overhead.

use std::collections::BTreeMap;

use spillway_ir::Weights;
use spillway_results::Observation;
use spillway_results::standard::{BASE, BOUND};

use crate::comparison::Comparison;
use crate::{Context, ReportError, Result};

pub(super) struct Standings<'a> {
    /// By rank. Never empty.
    pub(super) entries: Vec<Comparison<'a>>,
    /// Those of all the entries.
    overheads: Vec<Option<f64>>,
    baseline_overhead: Option<f64>,
    /// By routine, every allocator's.
    costs: BTreeMap<(&'a str, &'a str), Vec<u64>>,
}

impl<'a> Standings<'a> {
    pub(super) fn all(context: &Context<'a>) -> Result<Vec<Self>> {
        context.observations().first().ok_or(ReportError::NoRows)?;
        let comparisons = Comparison::all(context.observations(), context.baseline)?;
        let targets = comparisons.chunk_by(|a, b| a.target() == b.target());
        Ok(targets.map(|it| Self::new(it, context.baseline)).collect())
    }

    fn new(comparisons: &[Comparison<'a>], baseline: &str) -> Self {
        let mut costs = BTreeMap::<_, Vec<_>>::new();
        for it in comparisons.iter().flat_map(Comparison::observations) {
            costs.entry(it.name()).or_default().push(it.cost());
        }
        let baseline = comparisons.iter().find(|it| it.label() == baseline);
        let mut standings = Self {
            entries: Vec::new(),
            overheads: comparisons.iter().map(Comparison::mean_overhead).collect(),
            baseline_overhead: baseline.and_then(Comparison::mean_overhead),
            costs,
        };
        let mut entries = comparisons.to_vec();
        entries.sort_by_cached_key(|entry| standings.rank(entry));
        standings.entries = entries;
        standings
    }

    pub(super) fn title(&self) -> String {
        let first = &self.entries[0];
        let title = format!("{}, k = {}", first.machine(), first.registers());
        match first.weights() {
            weights if weights == Weights::default() => title,
            weights => format!("{title}, weights {weights}"),
        }
    }

    /// From 1. Equals share one.
    pub(super) fn rank(&self, entry: &Comparison) -> usize {
        let own = entry.mean_overhead();
        1 + self.overheads.iter().filter(|&&other| other < own).count()
    }

    /// Among the allocators, on the observation's routine.
    pub(super) fn rank_on_routine(&self, own: &'a Observation) -> usize {
        let costs = self.costs[&own.name()].iter();
        1 + costs.filter(|&&other| other < own.cost()).count()
    }

    /// The share of the baseline's overhead, if it has any, that this one is below it.
    pub(super) fn saved(&self, overhead: Option<f64>) -> Option<f64> {
        Some(1.0 - overhead? / self.baseline_overhead.filter(|&whole| whole > 0.0)?)
    }

    /// The mean overhead of the lower bound.
    pub(super) fn bound(&self) -> Option<f64> {
        self.leader().first.get(&BOUND)?;
        let overhead = |it: &Observation| it.count(&BOUND) as f64 / it.count(&BASE) as f64 - 1.0;
        self.leader().mean(overhead)
    }

    /// The first of those that the bound holds for.
    pub(super) fn leader(&self) -> &Comparison<'a> {
        let is_bounded = |it: &&Comparison| it.first.get(&BOUND).is_some();
        self.entries
            .iter()
            .find(is_bounded)
            .unwrap_or(&self.entries[0])
    }
}

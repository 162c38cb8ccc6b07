//! The allocators on one machine at one k, ranked by the programs' totals.

use std::collections::BTreeMap;

use spillway_ir::Weights;
use spillway_results::Observation;
use spillway_results::standard::{BASE, BOUND, COST};

use crate::comparison::Comparison;
use crate::{Context, ReportError, Result};

pub(super) struct Standings<'a> {
    /// By rank. Never empty.
    pub(super) entries: Vec<Comparison<'a>>,
    /// Of each entry: by program totals, and by mean overhead over routines.
    ranks: BTreeMap<&'a str, [Option<usize>; 2]>,
    pub(super) baseline: Comparison<'a>,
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
        let by_totals = Comparison::ranks(comparisons, |it| it.program_geomean(&[&COST]));
        let by_routines = Comparison::ranks(comparisons, Comparison::mean_overhead);
        let ranks = by_totals.into_iter().zip(by_routines).map(<[_; 2]>::from);
        let ranks = BTreeMap::from_iter(comparisons.iter().map(Comparison::label).zip(ranks));
        let mut entries = comparisons.to_vec();
        entries.sort_by_key(|entry| ranks[entry.label()]);
        Self {
            entries,
            ranks,
            baseline: baseline.expect("each series was paired with it").clone(),
            costs,
        }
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
    pub(super) fn rank(&self, entry: &Comparison) -> Option<usize> {
        self.ranks[entry.label()][0]
    }

    /// The same by mean overhead over routines.
    pub(super) fn routine_rank(&self, entry: &Comparison) -> Option<usize> {
        self.ranks[entry.label()][1]
    }

    /// Among the allocators, on the observation's routine.
    pub(super) fn rank_on_routine(&self, own: &'a Observation) -> usize {
        let costs = self.costs[&own.name()].iter();
        1 + costs.filter(|&&other| other < own.cost()).count()
    }

    /// The mean overhead of the lower bound, over routines.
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

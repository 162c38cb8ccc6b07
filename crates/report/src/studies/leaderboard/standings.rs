//! The allocators on one machine at one k, ranked by mean overhead.

use std::collections::BTreeMap;

use crate::comparison::Comparison;
use crate::{Context, ReportError, Row, Weights};

pub(super) struct Standing<'a> {
    pub(super) comparison: Comparison<'a>,
    pub(super) overhead: Option<f64>,
    /// From 1. Equals share one.
    pub(super) rank: usize,
}

pub(super) struct Field<'a> {
    /// By rank. Never empty.
    pub(super) standings: Vec<Standing<'a>>,
    baseline_overhead: Option<f64>,
    /// By routine, every allocator's.
    costs: BTreeMap<(&'a str, &'a str), Vec<u64>>,
}

impl<'a> Field<'a> {
    pub(super) fn all(context: &Context<'a>) -> Result<Vec<Self>, ReportError> {
        context.rows.first().ok_or(ReportError::NoRows)?;
        let comparisons = Comparison::all(context.rows, context.baseline)?;
        let key = |it: &Comparison<'a>| (it.machine, it.registers, it.weights);
        let fields = comparisons.chunk_by(|a, b| key(a) == key(b));
        Ok(fields
            .map(|field| Self::new(field, context.baseline))
            .collect())
    }

    fn new(comparisons: &[Comparison<'a>], baseline: &str) -> Self {
        let overheads = Vec::from_iter(comparisons.iter().map(Comparison::mean_overhead));
        let mut standings = Vec::from_iter(comparisons.iter().zip(&overheads).map(
            |(comparison, &overhead)| Standing {
                comparison: comparison.clone(),
                rank: 1 + overheads.iter().filter(|&&other| other < overhead).count(),
                overhead,
            },
        ));
        standings.sort_by_key(|standing| standing.rank);
        let mut costs = BTreeMap::<_, Vec<_>>::new();
        for pair in comparisons.iter().flat_map(|comparison| &comparison.pairs) {
            costs
                .entry(pair.row.name())
                .or_default()
                .push(pair.row.cost());
        }
        let baseline = standings
            .iter()
            .find(|standing| standing.comparison.series == baseline);
        Self {
            baseline_overhead: baseline.and_then(|standing| standing.overhead),
            standings,
            costs,
        }
    }

    pub(super) fn title(&self) -> String {
        let Comparison {
            machine,
            registers,
            weights,
            ..
        } = self.standings[0].comparison;
        let weights = if weights == Weights::default() {
            String::new()
        } else {
            format!(", weights {weights}")
        };
        format!("{machine}, k = {registers}{weights}")
    }

    /// Among the allocators, on the row's routine.
    pub(super) fn rank(&self, row: &'a Row) -> usize {
        1 + self.costs[&row.name()]
            .iter()
            .filter(|&&cost| cost < row.cost())
            .count()
    }

    /// The share of the baseline's overhead, if it has any, that this one is below it.
    pub(super) fn saved(&self, overhead: Option<f64>) -> Option<f64> {
        Some(1.0 - overhead? / self.baseline_overhead.filter(|&whole| whole > 0.0)?)
    }

    /// The mean overhead of the lower bound.
    pub(super) fn bound(&self) -> Option<f64> {
        self.leader().first.bound?;
        self.leader()
            .mean(|row| row.bound.unwrap_or_default().ops as f64 / row.base as f64 - 1.0)
    }

    /// The first of those that the bound holds for.
    pub(super) fn leader(&self) -> &Comparison<'a> {
        let mut all = self.standings.iter().map(|standing| &standing.comparison);
        all.find(|it| it.first.bound.is_some())
            .unwrap_or(&self.standings[0].comparison)
    }
}

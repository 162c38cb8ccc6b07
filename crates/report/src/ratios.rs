//! Each routine's ratio, as a column of the rows behind a table that averages it.

use std::collections::HashMap;
use std::ptr;

use spillway_results::standard::{COST, CYCLES};
use spillway_results::{Metric, Observation, Statistic, TableKind, TableRequest};

use crate::comparison::Comparison;
use crate::frame::Pair;
use crate::table::{DATA_DECIMALS, is_measured};
use crate::{Cell, Context};

/// A routine that the comparisons leave out has no ratio, so the column's mean is the table's.
pub(crate) struct Ratios {
    pub(crate) name: String,
    by_observation: HashMap<*const Observation, f64>,
}

impl Ratios {
    /// Of the sum of `metrics`. It is called `ratio` for the cost, and otherwise as in `cycles_ratio`.
    pub(crate) fn of(comparisons: &[Comparison], metrics: &[&Metric]) -> Self {
        let mut words = Vec::from_iter(metrics.iter().map(|metric| metric.name));
        words.retain(|_| metrics != [&COST]);
        words.push("ratio");
        let ratio = |pair: &Pair| Some((ptr::from_ref(pair.own), pair.ratio_of(metrics)?));
        let pairs = comparisons.iter().flat_map(|it| &it.pairs);
        Self {
            name: words.join("_"),
            by_observation: pairs.filter_map(ratio).collect(),
        }
    }

    pub(crate) fn of_cost(comparisons: &[Comparison]) -> Self {
        Self::of(comparisons, &[&COST])
    }

    pub(crate) fn with_cycles(comparisons: &[Comparison]) -> [Self; 2] {
        [&COST, &CYCLES].map(|metric| Self::of(comparisons, &[metric]))
    }

    /// Of the cost, and of whatever else a `[[table]]` takes a geometric mean of.
    pub(crate) fn declared(context: &Context, request: &TableRequest) -> Vec<Self> {
        use Statistic::*;
        let all = context.observations();
        // A table of counts is made even where the baseline was not measured.
        let comparisons = Comparison::all(all, context.baseline).unwrap_or_default();
        let is_usual_summary = request.kind == TableKind::Summary && request.columns.is_empty();
        let means = [
            Geomean,
            GeoStddev,
            TimesSigma,
            OverSigma,
            IntervalLow,
            IntervalHigh,
        ];
        let chosen = request
            .columns
            .iter()
            .filter(|it| means.contains(&it.value));
        let mut averaged = vec![vec![&COST]];
        averaged.extend((is_usual_summary && is_measured(all, &CYCLES)).then(|| vec![&CYCLES]));
        for column in chosen {
            if !averaged.contains(&column.of) {
                averaged.push(column.of.clone());
            }
        }
        Vec::from_iter(averaged.iter().map(|it| Self::of(&comparisons, it)))
    }

    pub(crate) fn named(self, name: &str) -> Self {
        let name = name.to_owned();
        Self { name, ..self }
    }

    pub(crate) fn cell(&self, observation: &Observation) -> Cell {
        let ratio = self.by_observation.get(&ptr::from_ref(observation));
        Cell::optional_real(ratio.copied(), DATA_DECIMALS)
    }
}

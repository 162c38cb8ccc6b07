//! The trials at every pair of two thresholds.

use std::collections::BTreeMap;

use spillway_results::{Trial, TrialLog};

use super::searches;
use crate::frame::setting;
use crate::table::Sheet;
use crate::{Context, Result};

/// Liu's climber allows this much for the error in his times.
const TIMING_ERROR: f64 = 0.0165;

pub(super) struct Surface<'a> {
    pub(super) log: &'a TrialLog,
    pub(super) program: &'a str,
    /// The allocator's spill metric.
    pub(super) metric: String,
    /// Whose thresholds vary: `integer` or `float`.
    pub(super) class: &'static str,
    /// The values of either threshold. Under a small budget they are further apart than 1.
    pub(super) places: Vec<u32>,
    /// By simplification threshold, and then by coalescing threshold.
    pub(super) trials: Vec<&'a Trial>,
}

/// How a surface changes between adjacent points.
pub(super) struct Roughness {
    /// The percentage of pairs that are equal.
    pub(super) even: f64,
    /// The percentage that differ by more than Liu's timing error.
    pub(super) steep: f64,
    /// Even areas, or single points, with nothing lower beside them.
    pub(super) minima: usize,
}

impl<'a> Surface<'a> {
    pub(super) fn all(context: &Context<'a>) -> Result<Vec<Self>> {
        let needs = "a recorded grid over the two thresholds of a class";
        searches(context, needs, Self::new)
    }

    /// The finest lattice that the search covers.
    fn new(log: &'a TrialLog) -> Option<Self> {
        let class = match log.searched[..] {
            ["coalesce-int", "simplify-int"] => "integer",
            ["coalesce-float", "simplify-float"] => "float",
            _ => return None,
        };
        let point = |trial: &'a Trial| match &trial.settings[..] {
            [x, y] => Some(((y.parse::<u32>().ok()?, x.parse::<u32>().ok()?), trial)),
            _ => None,
        };
        let points = BTreeMap::from_iter(log.runs.first()?.iter().filter_map(point));
        let last = points.keys().map(|&(y, x)| y.max(x)).max()?;
        let strides = (0..u32::BITS)
            .map(|power| 1 << power)
            .take_while(|&stride| stride <= last);
        strides.into_iter().find_map(|stride| {
            let side = (0..=last).step_by(stride as usize);
            let lattice = side.clone().flat_map(|y| side.clone().map(move |x| (y, x)));
            let trials = lattice
                .map(|point| points.get(&point).copied())
                .collect::<Option<_>>()?;
            Some(Self {
                log,
                program: &log.key.program,
                metric: setting(&log.allocator, "metric").unwrap_or_default(),
                class,
                places: side.collect(),
                trials,
            })
        })
    }

    /// What to say under a table of these surfaces, if any has gaps.
    pub(super) fn coarseness(all: &[Self]) -> Option<String> {
        let stride = all.iter().map(|surface| surface.places[1]).max()?;
        (stride > 1).then(|| format!("The budget covered only thresholds that are {stride} apart, so those count as adjacent."))
    }

    /// A parameter's setting in one of the trials.
    pub(super) fn setting(&self, trial: &Trial, parameter: &str) -> Option<String> {
        match self.log.searched.iter().position(|&it| it == parameter) {
            Some(at) => trial.settings.get(at).cloned(),
            None => setting(&self.log.allocator, parameter),
        }
    }

    /// The trial at those indices into `places`.
    pub(super) fn at(&self, coalescing: usize, simplifying: usize) -> &'a Trial {
        self.trials[simplifying * self.places.len() + coalescing]
    }

    pub(super) fn costs(&self) -> Vec<f64> {
        self.trials.iter().map(|trial| trial.cost as f64).collect()
    }

    /// Of equal points, the one with the lowest thresholds.
    pub(super) fn best(&self) -> &'a Trial {
        let best = self.trials.iter().min_by_key(|trial| trial.cost);
        best.expect("a lattice has points")
    }

    /// Of equal points, the one with the lowest thresholds.
    pub(super) fn worst(&self) -> &'a Trial {
        let worst = self.trials.iter().rev().max_by_key(|trial| trial.cost);
        worst.expect("a lattice has points")
    }

    pub(super) fn roughness(&self) -> Roughness {
        Roughness::of(&self.costs())
    }
}

/// The points beside one in a square, all by their indices row by row.
fn adjacent(at: usize, side: usize) -> impl Iterator<Item = usize> {
    let (column, row) = (at % side, at / side);
    let before = [(column > 0).then(|| at - 1), (row > 0).then(|| at - side)];
    let after = [
        (column + 1 < side).then_some(at + 1),
        (row + 1 < side).then_some(at + side),
    ];
    before.into_iter().chain(after).flatten()
}

impl Roughness {
    /// Of a square of costs, row by row.
    pub(super) fn of(costs: &[f64]) -> Self {
        let side = costs.len().isqrt();
        let pairs =
            (0..costs.len()).flat_map(|at| adjacent(at, side).map(move |other| (at, other)));
        let rises = Vec::from_iter(
            pairs.map(|(a, b)| costs[a].max(costs[b]) / costs[a].min(costs[b]) - 1.0),
        );
        let percent = |counts: fn(&&f64) -> bool| {
            100.0 * rises.iter().filter(counts).count() as f64 / rises.len() as f64
        };
        let mut seen = vec![false; costs.len()];
        let is_new_minimum = |&start: &usize| {
            let (mut area, mut is_minimum) = (vec![start], !seen[start]);
            while let Some(at) = area.pop() {
                if !std::mem::replace(&mut seen[at], true) {
                    is_minimum &= adjacent(at, side).all(|other| costs[other] >= costs[at]);
                    area.extend(adjacent(at, side).filter(|&other| costs[other] == costs[at]));
                }
            }
            is_minimum
        };
        Roughness {
            even: percent(|&&rise| rise == 0.0),
            steep: percent(|&&rise| rise > TIMING_ERROR),
            minima: (0..costs.len()).filter(is_new_minimum).count(),
        }
    }
}

/// A line for each surface, which starts with what it is of.
pub(super) fn sheet<'a, 's>(surfaces: &'a [Surface<'s>]) -> Sheet<'a, Surface<'s>> {
    Sheet::of(surfaces)
        .column(("program", "Program"), |it| it.program)
        .column(("class", "Class"), |it| it.class)
        .column(("metric", "Metric"), |it| &it.metric)
}

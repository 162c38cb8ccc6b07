//! A survey of every pair of two thresholds.

use std::collections::BTreeMap;

use super::surveys;
use crate::{Context, ReportError, Survey, Visit};

/// Liu's climber allows this much for the error in his times.
const TIMING_ERROR: f64 = 0.0165;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Threshold {
    Coalescing,
    Simplifying,
}

pub(super) struct Surface<'a> {
    pub(super) survey: &'a Survey,
    /// Whose thresholds vary: `integer` or `float`.
    pub(super) class: &'static str,
    /// The values of either threshold. Under a small budget they are further apart than 1.
    pub(super) places: Vec<u32>,
    /// By simplification threshold, and then by coalescing threshold.
    pub(super) visits: Vec<&'a Visit>,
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
    pub(super) fn all(context: &Context<'a>) -> Result<Vec<Self>, ReportError> {
        surveys(
            context,
            "a recorded grid over the two thresholds of a class",
            Self::new,
        )
    }

    /// The finest lattice that the survey covers.
    pub(super) fn new(survey: &'a Survey) -> Option<Self> {
        let class = match &Vec::from_iter(survey.searched.iter().map(String::as_str))[..] {
            ["coalesce-int", "simplify-int"] => "integer",
            ["coalesce-float", "simplify-float"] => "float",
            _ => return None,
        };
        let point = |visit: &'a Visit| match &visit.settings[..] {
            [x, y] => Some(((y.parse::<u32>().ok()?, x.parse::<u32>().ok()?), visit)),
            _ => None,
        };
        let points = BTreeMap::from_iter(survey.runs.first()?.iter().filter_map(point));
        let last = points.keys().map(|&(y, x)| y.max(x)).max()?;
        let strides = (0..u32::BITS)
            .map(|power| 1 << power)
            .take_while(|&stride| stride <= last);
        strides.into_iter().find_map(|stride| {
            let side = (0..=last).step_by(stride as usize);
            let lattice = side.clone().flat_map(|y| side.clone().map(move |x| (y, x)));
            let visits = lattice
                .map(|point| points.get(&point).copied())
                .collect::<Option<_>>()?;
            Some(Self {
                survey,
                class,
                places: side.collect(),
                visits,
            })
        })
    }

    /// What to say under a table of these surfaces, if any has gaps.
    pub(super) fn coarseness(all: &[Self]) -> Option<String> {
        let stride = all.iter().map(|surface| surface.places[1]).max()?;
        (stride > 1).then(|| format!("The budget covered only thresholds that are {stride} apart, so those count as adjacent."))
    }

    pub(super) fn metric(&self) -> &'a str {
        self.survey
            .setting(self.visits[0], "metric")
            .unwrap_or_default()
    }

    /// The visit at those indices into `places`.
    pub(super) fn at(&self, coalescing: usize, simplifying: usize) -> &'a Visit {
        self.visits[simplifying * self.places.len() + coalescing]
    }

    pub(super) fn costs(&self) -> Vec<f64> {
        self.visits.iter().map(|visit| visit.cost as f64).collect()
    }

    /// Of equal points, the one with the lowest thresholds.
    pub(super) fn best(&self) -> &'a Visit {
        self.first_by(|a, b| b < a)
    }

    pub(super) fn worst(&self) -> &'a Visit {
        self.first_by(|a, b| b > a)
    }

    fn first_by(&self, replaces: fn(u64, u64) -> bool) -> &'a Visit {
        let pick = |held: &'a Visit, &next: &&'a Visit| {
            if replaces(held.cost, next.cost) {
                next
            } else {
                held
            }
        };
        self.visits.iter().fold(self.visits[0], pick)
    }

    /// Indices into `visits`.
    fn adjacent(&self, at: usize) -> impl Iterator<Item = usize> + use<> {
        let side = self.places.len();
        let (column, row) = (at % side, at / side);
        let before = [(column > 0).then(|| at - 1), (row > 0).then(|| at - side)];
        let after = [
            (column + 1 < side).then_some(at + 1),
            (row + 1 < side).then_some(at + side),
        ];
        before.into_iter().chain(after).flatten()
    }

    pub(super) fn roughness(&self) -> Roughness {
        let costs = self.costs();
        let pairs = (0..costs.len()).flat_map(|at| self.adjacent(at).map(move |other| (at, other)));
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
                    is_minimum &= self.adjacent(at).all(|other| costs[other] >= costs[at]);
                    area.extend(self.adjacent(at).filter(|&other| costs[other] == costs[at]));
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

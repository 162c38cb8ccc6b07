//! Lagrangian relaxation of the capacity constraints, solved by a subgradient method.
//!
//! Each tight point has a multiplier, which a node pays for each register that it holds there. The
//! components are then independent minimum cuts. For any multipliers, the cost of those cuts less
//! the multipliers times the capacities is a lower bound. The subgradient is each point's overuse,
//! and the steps are multiplicative, since frequencies span many orders of magnitude. A
//! [`Packing`] under the same multipliers is the primal heuristic that gives feasible locations.

use spillway_ir::EntityRef;

use super::min_cut::IncrementalMinCut;
use super::model::{Locations, Model, NodeId};
use super::packing::Packing;
use crate::shared::flow::Weight;
use crate::shared::sort::sort_by_rank;

/// The step size in the first round and in the last: the logarithm of a multiplier's change for
/// each register of overuse.
const STEPS: [f64; 2] = [0.3, 0.01];
/// A multiplier's first value, the least that changes by a factor, and the most, over its scale.
const INITIAL: f64 = 0.3;
const FLOOR: f64 = 1e-3;
const CEILING: f64 = 64.0;
/// The weight of the last round in a node's moving average.
const SMOOTHING: f64 = 0.1;
const ROUNDS_PER_PACKING: u32 = 8;
/// A huge model gets fewer rounds: as many as visit so many nodes, but enough for one packing.
const WORK: u32 = 12_000_000;

pub(crate) struct Lagrangian<'a> {
    model: &'a Model,
    min_cut: IncrementalMinCut<'a>,
    multipliers: Vec<f64>,
    /// Of the multipliers, rounded down so that the bound is exact.
    prefix_sums: Vec<Weight>,
    /// The optimum of the relaxation, which may exceed the capacities.
    relaxed: Locations,
    /// How often each node has lately been held in that optimum.
    averages: Vec<f64>,
    /// No locations that fit cost less.
    pub(crate) bound: Weight,
    /// The cheapest known that do, and their cost.
    pub(crate) incumbent: Locations,
    pub(crate) cost: Weight,
}

impl<'a> Lagrangian<'a> {
    pub(crate) fn new(model: &'a Model) -> Self {
        let incumbent = model.in_memory();
        Self {
            model,
            min_cut: IncrementalMinCut::new(model),
            multipliers: vec![0.0; model.capacity.len()],
            prefix_sums: vec![0; model.capacity.len() + 1],
            relaxed: incumbent.clone(),
            averages: vec![0.0; model.nodes.len()],
            bound: 0,
            cost: model.cost(&incumbent),
            incumbent,
        }
    }

    /// Stops early once the incumbent is within `tolerance` of the bound.
    pub(crate) fn run(&mut self, rounds: u32, tolerance: Weight) {
        let rounds = rounds.min((WORK / self.model.nodes.len() as u32).max(ROUNDS_PER_PACKING));
        let scales = self.scales();
        for round in 0..rounds {
            let slack = self.solve_relaxation();
            if slack.iter().all(|&slack| slack >= 0) {
                self.update_incumbent(&self.relaxed.clone());
            }
            if (round + 1) % ROUNDS_PER_PACKING == 0 || round + 1 == rounds {
                self.pack();
            }
            if self.cost - self.bound <= tolerance {
                return;
            }
            let step =
                STEPS[0] * libm::pow(STEPS[1] / STEPS[0], f64::from(round) / f64::from(rounds));
            for ((multiplier, slack), scale) in self.multipliers.iter_mut().zip(slack).zip(&scales)
            {
                let base = FLOOR * scale + 1.0;
                let factor = libm::exp((step * f64::from(-slack)).clamp(-1.0, 1.0));
                *multiplier = match round {
                    0 if slack < 0 => INITIAL * scale,
                    _ => ((*multiplier + base) * factor - base).clamp(0.0, CEILING * scale),
                };
            }
        }
    }

    /// The order of magnitude of each multiplier: the mean, over the nodes at its point, of the cost
    /// of a load into the node divided by the node's length.
    fn scales(&self) -> Vec<f64> {
        let model = self.model;
        let mut load_costs = vec![0; model.nodes.len()];
        for link in &model.links {
            load_costs[link.to.index()] += link.load;
        }
        let mut changes = vec![(0.0, 0.0); model.capacity.len() + 1];
        let nodes = model.nodes.iter();
        for (id, node) in nodes.filter(|(_, node)| !node.points.is_empty()) {
            let each = load_costs[id.index()] as f64 / node.points.len() as f64;
            for (at, sign) in [(node.points.start, 1.0), (node.points.end, -1.0)] {
                changes[at as usize].0 += sign * each;
                changes[at as usize].1 += sign;
            }
        }
        let (mut total, mut count) = (0.0, 0.0);
        let scales = changes.iter().take(model.capacity.len()).map(|change| {
            (total, count) = (total + change.0, count + change.1);
            (total / count).max(1.0)
        });
        scales.collect()
    }

    /// Also raises the bound. Gives each point's slack, which is the negated subgradient.
    fn solve_relaxation(&mut self) -> Vec<i32> {
        let model = self.model;
        for (point, &multiplier) in self.multipliers.iter().enumerate() {
            self.prefix_sums[point + 1] = self.prefix_sums[point] + multiplier as Weight;
        }
        self.min_cut.cut(
            |node| penalty(model, &self.prefix_sums, node),
            &mut self.relaxed,
        );
        for (average, at) in self.averages.iter_mut().zip(self.relaxed.values()) {
            *average += SMOOTHING * (f64::from(u8::from(at.is_held())) - *average);
        }
        let slack = model.slack(|node| self.relaxed[node].is_held());
        let unused = slack
            .iter()
            .zip(&self.multipliers)
            .map(|(&slack, &multiplier)| i128::from(slack) * i128::from(multiplier as Weight));
        let bound = i128::from(model.cost(&self.relaxed)) - unused.sum::<i128>();
        self.bound = self.bound.max(bound.max(0) as Weight);
        slack
    }

    /// The components whose relaxed locations have varied least are placed first.
    fn pack(&mut self) {
        let model = self.model;
        let mut order = Vec::from_iter(model.components.iter().map(|component| {
            let (mut variance, mut total) = (0.0, 1.0);
            for node in component.nodes() {
                let average = self.averages[node.index()];
                let weight = penalty(model, &self.prefix_sums, node) as f64;
                variance += weight * average * (1.0 - average);
                total += weight * average;
            }
            (variance / total, component)
        }));
        // The bits of floats that are not negative order as the floats do.
        sort_by_rank(&mut order, |(variance, _)| variance.to_bits().into());
        let mut packing = Packing::new(model, model.in_memory());
        for (_, component) in order {
            packing.place(component, |node| penalty(model, &self.prefix_sums, node));
        }
        packing.improve();
        self.update_incumbent(&packing.locations);
    }

    /// Takes the parts of other feasible locations that are no worse.
    fn update_incumbent(&mut self, locations: &Locations) {
        self.model.crossover(&mut self.incumbent, locations);
        self.cost = self.model.cost(&self.incumbent);
    }
}

/// What the multipliers charge for holding a node.
#[inline]
fn penalty(model: &Model, prefix_sums: &[Weight], node: NodeId) -> Weight {
    let node = &model.nodes[node];
    Weight::from(node.width)
        * (prefix_sums[node.points.end as usize] - prefix_sums[node.points.start as usize])
}

//! Lagrangian relaxation: a register at a tight point has a price, and each family buys what pays.
//!
//! At any prices, what the families spend, less the worth of all the room, is a lower bound. Prices
//! rise where demand exceeds the room and fall elsewhere, by factors, since frequencies span many
//! orders of magnitude. Packing the families at those prices gives solutions that fit.

use spillway_ilp::Limits;
use spillway_ir::EntityRef;

use super::cut::WarmCuts;
use super::model::{Locations, Model, NodeId};
use super::packing::Packing;
use crate::shared::flow::Weight;

/// The logarithm of a price's change for each register that is lacking, in the first round and in the last.
const STEPS: [f64; 2] = [0.3, 0.01];
/// A point's prices, as multiples of its scale: the first, the least that changes by a factor, and the most.
const OPENING: f64 = 0.3;
const FLOOR: f64 = 1e-3;
const CEILING: f64 = 64.0;
/// The weight of the last round in a node's share.
const RECENCY: f64 = 0.1;
const ROUNDS_PER_PACKING: u32 = 8;
/// A larger integer program is not worth writing down.
const MOST_COEFFICIENTS: usize = 2_000_000;

pub(crate) struct Market<'a> {
    model: &'a Model,
    cuts: WarmCuts<'a>,
    prices: Vec<f64>,
    /// The sums of the whole prices before each point.
    sums: Vec<Weight>,
    bids: Locations,
    /// How often each node has lately been bid for.
    shares: Vec<f64>,
    /// No locations that fit cost less.
    pub(crate) bound: Weight,
    /// The cheapest known that do, and their cost.
    pub(crate) best: Locations,
    pub(crate) cost: Weight,
}

impl<'a> Market<'a> {
    pub(crate) fn new(model: &'a Model) -> Self {
        let best = model.in_memory();
        Self {
            model,
            cuts: WarmCuts::new(model),
            prices: vec![0.0; model.room.len()],
            sums: vec![0; model.room.len() + 1],
            bids: best.clone(),
            shares: vec![0.0; model.nodes.len()],
            bound: 0,
            cost: model.cost(&best),
            best,
        }
    }

    /// Stops early once the best is within `tolerance` of the bound.
    pub(crate) fn run(&mut self, rounds: u32, tolerance: Weight) {
        let scales = self.scales();
        for round in 0..rounds {
            let spare = self.bid();
            if spare.iter().all(|&spare| spare >= 0) {
                self.offer(&self.bids.clone());
            }
            if (round + 1) % ROUNDS_PER_PACKING == 0 || round + 1 == rounds {
                self.pack();
            }
            if self.cost - self.bound <= tolerance {
                return;
            }
            let step =
                STEPS[0] * libm::pow(STEPS[1] / STEPS[0], f64::from(round) / f64::from(rounds));
            for ((price, spare), scale) in self.prices.iter_mut().zip(spare).zip(&scales) {
                let (base, factor) = (
                    FLOOR * scale + 1.0,
                    libm::exp((step * f64::from(-spare)).clamp(-1.0, 1.0)),
                );
                *price = match round {
                    0 if spare < 0 => OPENING * scale,
                    _ => ((*price + base) * factor - base).clamp(0.0, CEILING * scale),
                };
            }
        }
    }

    /// Hands what is left of the gap to the solver. Every cost is a whole number of `unit`s.
    pub(crate) fn solve(&mut self, unit: Weight, limits: Limits) {
        let coefficients: usize = self
            .model
            .nodes
            .values()
            .map(|node| node.points.len())
            .sum();
        if self.cost - self.bound >= unit && coefficients <= MOST_COEFFICIENTS {
            let (locations, bound) = self.model.solve(&self.best, unit, limits);
            self.bound = self.bound.max(bound);
            self.offer(&locations);
        }
    }

    /// The order of each point's price: what a load into a node there costs for each of its points, on average.
    fn scales(&self) -> Vec<f64> {
        let model = self.model;
        let mut stakes = vec![0; model.nodes.len()];
        for link in &model.links {
            stakes[link.to.index()] += link.load;
        }
        let mut changes = vec![(0.0, 0.0); model.room.len() + 1];
        for (id, node) in model
            .nodes
            .iter()
            .filter(|(_, node)| !node.points.is_empty())
        {
            let each = stakes[id.index()] as f64 / node.points.len() as f64;
            for (at, sign) in [(node.points.start, 1.0), (node.points.end, -1.0)] {
                changes[at as usize].0 += sign * each;
                changes[at as usize].1 += sign;
            }
        }
        let (mut total, mut count) = (0.0, 0.0);
        let scales = changes.iter().take(model.room.len()).map(|change| {
            (total, count) = (total + change.0, count + change.1);
            (total / count).max(1.0)
        });
        scales.collect()
    }

    /// Lets every family choose at today's prices. Gives the room that is left, or lacking.
    fn bid(&mut self) -> Vec<i32> {
        let model = self.model;
        for (point, &price) in self.prices.iter().enumerate() {
            self.sums[point + 1] = self.sums[point] + price as Weight;
        }
        self.cuts
            .cut(|node| price(model, &self.sums, node), &mut self.bids);
        for (share, at) in self.shares.iter_mut().zip(self.bids.values()) {
            *share += RECENCY * (f64::from(u8::from(at.is_held())) - *share);
        }
        let spare = model.spare(|node| self.bids[node].is_held());
        let unsold = spare
            .iter()
            .zip(&self.prices)
            .map(|(&spare, &price)| i128::from(spare) * i128::from(price as Weight));
        let bound = i128::from(model.cost(&self.bids)) - unsold.sum::<i128>();
        self.bound = self.bound.max(bound.max(0) as Weight);
        spare
    }

    /// The families that are surest of their bids go first.
    fn pack(&mut self) {
        let model = self.model;
        let mut order = Vec::from_iter(model.families.iter().map(|family| {
            let (mut doubt, mut total) = (0.0, 1.0);
            for node in family.nodes() {
                let (share, price) = (
                    self.shares[node.index()],
                    price(model, &self.sums, node) as f64,
                );
                doubt += price * share * (1.0 - share);
                total += price * share;
            }
            (doubt / total, family)
        }));
        order.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut packing = Packing::new(model, model.in_memory());
        for (_, family) in order {
            packing.place(family, |node| price(model, &self.sums, node));
        }
        packing.polish();
        self.offer(&packing.locations);
    }

    /// Takes what is good in other locations that fit.
    fn offer(&mut self, locations: &Locations) {
        self.model.fuse(&mut self.best, locations);
        self.cost = self.model.cost(&self.best);
    }
}

#[inline]
fn price(model: &Model, sums: &[Weight], node: NodeId) -> Weight {
    let node = &model.nodes[node];
    Weight::from(node.width) * (sums[node.points.end as usize] - sums[node.points.start as usize])
}

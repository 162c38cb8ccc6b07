//! Simplify, and the choice among spill metrics.
//!
//! When simplify is stuck it removes the node that the metric likes least. Chaitin spills that
//! node. Briggs pushes it anyway, and only select decides to spill.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use spillway_ir::{Class, PrimaryMap, VReg};

use super::candidates::{Candidates, Ranking};
use super::coalesce::conservative_copies;
use super::colour_costs::ColourCosts;
use super::degrees::Degrees;
use super::options::Options;
use super::select::Select;
use crate::heuristic::Scorer;
use crate::shared::colouring::{Colouring, Cost, Rounds, SpillMetric};

/// Each class gets the colouring, of those by each metric, whose spills cost least.
pub(super) fn colour(
    rounds: &Rounds,
    costs: &PrimaryMap<VReg, Cost>,
    options: &Options,
    scorer: Option<&Scorer>,
) -> Colouring {
    let colourer = Colourer {
        ranking: Ranking::new(rounds, costs, options.metrics, scorer),
        copies: conservative_copies(rounds, options.coalescing),
        rounds,
        costs,
        options,
    };
    let mut best = colourer.colour(options.metrics[0]);
    for &metric in &options.metrics[1..] {
        let rival = colourer.colour(metric);
        for class in Class::ALL {
            colourer.keep_cheaper(&mut best, &rival, class);
        }
    }
    best
}

struct Colourer<'a> {
    rounds: &'a Rounds,
    costs: &'a PrimaryMap<VReg, Cost>,
    options: &'a Options,
    ranking: Ranking<'a>,
    /// Those that coalescing has left for select to remove.
    copies: Vec<(VReg, VReg)>,
}

impl Colourer<'_> {
    fn colour(&self, metric: SpillMetric) -> Colouring {
        let Self { rounds, costs, .. } = *self;
        let mut colour_costs = rounds
            .is_constrained
            .then(|| ColourCosts::new(rounds, costs));
        let mut degrees = Degrees::new(rounds);
        let (stack, mut spilled) = if let Some(colour_costs) = &colour_costs {
            costs
                .keys()
                .for_each(|node| degrees.restrict(node, colour_costs.allowed(node).len()));
            self.simplify(degrees, metric, ByBenefit(colour_costs, BinaryHeap::new()))
        } else {
            self.simplify(degrees, metric, Vec::new())
        };
        let mut select = Select::new(rounds, &self.copies, self.options);
        spilled.extend(
            stack
                .into_iter()
                .rev()
                .filter(|&node| !select.colour(node, colour_costs.as_mut())),
        );
        Colouring {
            colours: select.colours,
            spilled,
        }
    }

    /// The nodes to colour, in order of removal, and those to spill.
    fn simplify(
        &self,
        mut degrees: Degrees,
        metric: SpillMetric,
        mut low: impl Unconstrained,
    ) -> (Vec<VReg>, Vec<VReg>) {
        let costs = self.costs;
        let nodes = costs.keys().filter(|&node| costs[node] != Cost::Absent);
        let (high, sure): (Vec<_>, Vec<_>) = nodes.partition(|&node| degrees.is_significant(node));
        // These are cheaper to recompute than to keep, however many registers there are.
        let mut spilled =
            Vec::from_iter(costs.keys().filter(|&node| costs[node] == Cost::Negative));
        sure.iter().chain(&spilled).for_each(|&node| low.push(node));
        let mut candidates = Candidates::new(&self.ranking, metric, high, &degrees);
        let mut removed: PrimaryMap<VReg, bool> = costs.keys().map(|_| false).collect();
        let mut stack = Vec::with_capacity(costs.len());
        loop {
            let (node, must_spill) = if let Some(node) = low.pop() {
                (node, false)
            } else if let Some(node) = candidates.pop(&degrees, &removed) {
                (node, !self.options.optimistic && costs[node] != Cost::Tiny)
            } else {
                return (stack, spilled);
            };
            if std::mem::replace(&mut removed[node], true) {
                continue;
            }
            if must_spill {
                spilled.push(node);
            } else if costs[node] != Cost::Negative {
                stack.push(node);
            }
            for &neighbour in self.rounds.graph.neighbours(node) {
                if degrees.lose_edge(neighbour, node) && !removed[neighbour] {
                    low.push(neighbour);
                }
            }
            candidates.degrees_fell(self.rounds.graph.neighbours(node));
        }
    }

    fn keep_cheaper(&self, best: &mut Colouring, rival: &Colouring, class: Class) {
        let is_member = |&node: &VReg| self.rounds.code().vregs[node].class() == class;
        let price = |colouring: &Colouring| {
            let costs = colouring
                .spilled
                .iter()
                .filter(|node| is_member(node))
                .map(|&node| self.costs[node]);
            costs.fold((0, 0.0), |(futile, total), cost| match cost {
                Cost::Finite(cost) => (futile, total + cost),
                _ => (futile + u32::from(!cost.is_finite()), total),
            })
        };
        if price(rival) < price(best) {
            best.spilled.retain(|node| !is_member(node));
            best.spilled
                .extend(rival.spilled.iter().copied().filter(is_member));
            for node in self.costs.keys().filter(is_member) {
                best.colours[node] = rival.colours[node];
            }
        }
    }
}

/// The nodes that are sure of a colour.
trait Unconstrained {
    fn push(&mut self, node: VReg);
    fn pop(&mut self) -> Option<VReg>;
}

impl Unconstrained for Vec<VReg> {
    fn push(&mut self, node: VReg) {
        Vec::push(self, node);
    }

    fn pop(&mut self) -> Option<VReg> {
        Vec::pop(self)
    }
}

/// Those to which the choice of colour matters least go first, and so choose last.
struct ByBenefit<'a>(&'a ColourCosts<'a>, BinaryHeap<(Reverse<u64>, VReg)>);

impl Unconstrained for ByBenefit<'_> {
    fn push(&mut self, node: VReg) {
        self.1.push((Reverse(self.0.benefit(node).to_bits()), node));
    }

    fn pop(&mut self) -> Option<VReg> {
        self.1.pop().map(|(_, node)| node)
    }
}

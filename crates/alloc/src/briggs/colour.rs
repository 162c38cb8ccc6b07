//! Simplify and select: optimistic, biased colouring, with register pairs.
//!
//! When simplify is stuck it pushes the node of least cost/degree anyway; only select decides to
//! spill. Aligned pairs make the graph a multigraph, in which an edge counts 2 if either end is a
//! pair (Briggs, Cooper and Torczon, "Coloring Register Pairs").

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use spillway_ir::analysis::Interference;
use spillway_ir::{Machine, PrimaryMap, RegSet, Routine, Type, VReg};

use super::select::Select;
use super::spill_plan::Cost;
use super::stakes::Stakes;

#[derive(Clone, Copy)]
struct Node {
    width: u32,
    degree: u32,
    /// The least degree at which neighbours could take every colour.
    capacity: u32,
}

/// Each node's degree in the multigraph.
pub(super) struct Degrees(PrimaryMap<VReg, Node>);

impl Degrees {
    pub(super) fn new(code: &Routine, graph: &Interference, machine: &Machine) -> Self {
        let capacities = Type::ALL.map(|ty| {
            let width = machine.width(ty);
            machine.allocatable(ty.class()).starts(width).len() * width
        });
        let nodes = code.vregs.iter().map(|(node, &ty)| Node {
            width: machine.width(ty),
            degree: machine.width(ty) * graph.neighbours(node).len() as u32,
            capacity: capacities[ty as usize],
        });
        let mut degrees = Self(nodes.collect());
        // Only a single among pairs has edges of different weights.
        for (node, &ty) in &code.vregs {
            if machine.width(ty) < machine.widest(ty.class()) {
                degrees.recount(node, graph.neighbours(node));
            }
        }
        degrees
    }

    /// The edges from `node` to `neighbours`.
    pub(super) fn weight<'a>(
        &self,
        node: VReg,
        neighbours: impl IntoIterator<Item = &'a VReg>,
    ) -> u32 {
        let edge = |&other: &VReg| self.0[node].width.max(self.0[other].width);
        neighbours.into_iter().map(edge).sum()
    }

    pub(super) fn recount(&mut self, node: VReg, neighbours: &[VReg]) {
        self.0[node].degree = self.weight(node, neighbours);
    }

    pub(super) fn capacity(&self, node: VReg) -> u32 {
        self.0[node].capacity
    }

    pub(super) fn is_significant(&self, node: VReg) -> bool {
        self.0[node].degree >= self.0[node].capacity
    }
}

/// The registers of each range, and the ranges that get none and are to be spilled.
pub(super) fn colour(
    code: &Routine,
    graph: &Interference,
    costs: &PrimaryMap<VReg, Cost>,
    splits: &[(VReg, VReg)],
    mut stakes: Option<Stakes>,
    machine: &Machine,
) -> (PrimaryMap<VReg, RegSet>, Vec<VReg>) {
    let (mut select, mut degrees) = (
        Select::new(code, graph, splits, machine),
        Degrees::new(code, graph, machine),
    );
    // These are cheaper to recompute than to keep, however many registers there are.
    let mut spilled: Vec<_> = costs
        .keys()
        .filter(|&n| costs[n] == Cost::Negative)
        .collect();
    let stack = if let Some(stakes) = &stakes {
        for (node, facts) in &mut degrees.0 {
            facts.capacity = stakes.allowed(node).len();
        }
        simplify(
            graph,
            degrees,
            costs,
            &spilled,
            ByStake(stakes, BinaryHeap::new()),
        )
    } else {
        simplify(graph, degrees, costs, &spilled, Vec::new())
    };
    spilled.extend(
        stack
            .into_iter()
            .rev()
            .filter(|&node| !select.colour(node, stakes.as_mut())),
    );
    (select.colours, spilled)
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
struct ByStake<'a>(&'a Stakes<'a>, BinaryHeap<(Reverse<u64>, VReg)>);

impl Unconstrained for ByStake<'_> {
    fn push(&mut self, node: VReg) {
        self.1.push((Reverse(self.0.stake(node).to_bits()), node));
    }

    fn pop(&mut self) -> Option<VReg> {
        self.1.pop().map(|(_, node)| node)
    }
}

/// The nodes in order of removal, less those already `spilled`.
fn simplify(
    graph: &Interference,
    mut degrees: Degrees,
    costs: &PrimaryMap<VReg, Cost>,
    spilled: &[VReg],
    mut low: impl Unconstrained,
) -> Vec<VReg> {
    let nodes = costs.keys().filter(|&node| costs[node] != Cost::Absent);
    let (high, sure): (Vec<_>, Vec<_>) = nodes.partition(|&node| degrees.is_significant(node));
    sure.iter().chain(spilled).for_each(|&node| low.push(node));
    let candidate = |node: VReg, degrees: &Degrees| {
        Reverse((costs[node].per_degree(degrees.0[node].degree), node))
    };
    let mut candidates: BinaryHeap<_> = high.iter().map(|&n| candidate(n, &degrees)).collect();
    let mut removed: PrimaryMap<VReg, bool> = costs.keys().map(|_| false).collect();
    let mut stack = Vec::with_capacity(costs.len());
    loop {
        let node = if let Some(node) = low.pop() {
            node
        } else if let Some(least @ Reverse((_, node))) = candidates.pop() {
            // Degrees only fall, so a stale key is too small, never too large.
            let current = candidate(node, &degrees);
            if !removed[node] && current != least {
                candidates.push(current);
                continue;
            }
            node
        } else {
            return stack;
        };
        if std::mem::replace(&mut removed[node], true) {
            continue;
        }
        if costs[node] != Cost::Negative {
            stack.push(node);
        }
        let width = degrees.0[node].width;
        for &id in graph.neighbours(node) {
            let neighbour = &mut degrees.0[id];
            let (margin, weight) = (
                neighbour.degree.wrapping_sub(neighbour.capacity),
                width.max(neighbour.width),
            );
            neighbour.degree -= weight;
            // It was significant and no longer is, in one test that seldom passes.
            if margin < weight && !removed[id] {
                low.push(id);
            }
        }
    }
}

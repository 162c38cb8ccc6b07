//! Simplify and select: optimistic, biased colouring, with register pairs.
//!
//! When simplify is stuck it pushes the node of least cost/degree anyway; only select decides to
//! spill. Aligned pairs make the graph a multigraph, in which an edge counts 2 if either end is a
//! pair (Briggs, Cooper and Torczon, "Coloring Register Pairs").

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use spillway_ir::analysis::{Interference, Lists};
use spillway_ir::{Machine, PrimaryMap, Reg, RegSet, Routine, Type, VReg};

use super::spill_plan::Cost;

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
    machine: &Machine,
) -> (PrimaryMap<VReg, RegSet>, Vec<VReg>) {
    let both_ways: Vec<_> = splits.iter().flat_map(|&(a, b)| [(a, b), (b, a)]).collect();
    let mut select = Select {
        code,
        graph,
        machine,
        partners: Lists::group(code.vregs.len(), &both_ways),
        colours: code.vregs.keys().map(|_| RegSet::EMPTY).collect(),
    };
    // These are cheaper to recompute than to keep, however many registers there are.
    let mut spilled: Vec<_> = costs
        .keys()
        .filter(|&n| costs[n] == Cost::Negative)
        .collect();
    let stack = simplify(graph, Degrees::new(code, graph, machine), costs, &spilled);
    for &node in stack.iter().rev() {
        match select.choose(node) {
            Some(colour) => select.colours[node] = RegSet::span(colour, select.width(node)),
            None => spilled.push(node),
        }
    }
    (select.colours, spilled)
}

/// The nodes in order of removal, less those already `spilled`.
fn simplify(
    graph: &Interference,
    mut degrees: Degrees,
    costs: &PrimaryMap<VReg, Cost>,
    spilled: &[VReg],
) -> Vec<VReg> {
    let nodes = costs.keys().filter(|&node| costs[node] != Cost::Absent);
    let (high, mut low): (Vec<_>, Vec<_>) = nodes.partition(|&node| degrees.is_significant(node));
    low.extend(spilled);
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

struct Select<'a> {
    code: &'a Routine,
    graph: &'a Interference,
    machine: &'a Machine,
    /// The other end of each of a range's splits.
    partners: Lists<VReg, VReg>,
    colours: PrimaryMap<VReg, RegSet>,
}

impl Select<'_> {
    fn width(&self, node: VReg) -> u32 {
        self.machine.width(self.code.vregs[node])
    }

    /// The registers that no coloured neighbour holds.
    fn free(&self, node: VReg) -> RegSet {
        let neighbours = self.graph.neighbours(node).iter();
        let taken = neighbours.fold(RegSet::EMPTY, |taken, &other| taken | self.colours[other]);
        self.machine.allocatable(self.code.vregs[node].class()) - taken
    }

    fn choose(&self, node: VReg) -> Option<Reg> {
        let (width, free) = (self.width(node), self.free(node));
        let mut choices = free.starts(width);
        let partners = &self.partners[node];
        let mut partners_colours = partners
            .iter()
            .filter_map(|&partner| self.colours[partner].lowest());
        if let Some(biased) = partners_colours.find(|&colour| choices.contains(colour)) {
            return Some(biased);
        }
        let mut prefer = |wanted: RegSet| {
            if choices.intersects(wanted) {
                choices = choices & wanted;
            }
        };
        // Limited lookahead: avoid colours that an uncoloured partner cannot follow us to.
        for &partner in partners.iter().filter(|&&p| self.colours[p].is_empty()) {
            prefer(self.free(partner).starts(width));
        }
        if width < self.machine.widest(self.code.vregs[node].class()) {
            // A single takes half of a pair that is already broken, if there is one.
            let pairs = free.starts(2).iter().map(|first| RegSet::span(first, 2));
            prefer(pairs.fold(free, |rest, pair| rest - pair));
        }
        choices.lowest()
    }
}

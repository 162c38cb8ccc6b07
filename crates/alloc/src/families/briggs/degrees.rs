//! Degrees, with register pairs.
//!
//! Aligned pairs make the graph a multigraph, in which an edge counts 2 if either end is a pair
//! (Briggs, Cooper and Torczon, "Coloring Register Pairs").

use spillway_ir::{PrimaryMap, Type, VReg};

use crate::shared::colouring::Rounds;

#[derive(Clone, Copy)]
struct Node {
    width: u32,
    degree: u32,
    /// The least degree at which neighbours could take every colour.
    capacity: u32,
}

/// Each node's degree in the multigraph.
#[derive(Clone)]
pub(super) struct Degrees(PrimaryMap<VReg, Node>);

impl Degrees {
    pub(super) fn new(rounds: &Rounds) -> Self {
        let (code, graph, machine) = (rounds.code(), &rounds.graph, &rounds.machine);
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
    fn weight<'a>(&self, node: VReg, neighbours: impl IntoIterator<Item = &'a VReg>) -> u32 {
        let edge = |&other: &VReg| self.0[node].width.max(self.0[other].width);
        neighbours.into_iter().map(edge).sum()
    }

    pub(super) fn recount(&mut self, node: VReg, neighbours: &[VReg]) {
        self.0[node].degree = self.weight(node, neighbours);
    }

    #[inline]
    pub(super) fn of(&self, node: VReg) -> u32 {
        self.0[node].degree
    }

    /// For a node that may have only so many registers.
    pub(super) fn restrict(&mut self, node: VReg, registers: u32) {
        self.0[node].capacity = registers;
    }

    /// Returns whether the node was significant and no longer is.
    #[inline]
    pub(super) fn lose_edge(&mut self, node: VReg, other: VReg) -> bool {
        let width = self.0[other].width;
        let own = &mut self.0[node];
        let (margin, weight) = (own.degree.wrapping_sub(own.capacity), width.max(own.width));
        own.degree -= weight;
        margin < weight
    }

    /// Briggs's conservative test: with these neighbours, too few would be significant for the node
    /// to lose its colour.
    pub(super) fn would_simplify(&self, node: VReg, neighbours: &[VReg]) -> bool {
        let significant = neighbours
            .iter()
            .filter(|&&other| self.is_significant(other));
        self.weight(node, significant) < self.0[node].capacity
    }

    pub(super) fn is_significant(&self, node: VReg) -> bool {
        self.0[node].degree >= self.0[node].capacity
    }
}

//! Iterated coalescing (George and Appel 1996), for one class.
//!
//! Simplifying the nodes that no copy needs lowers degrees, which lets more copies pass Briggs's
//! conservative test, which frees more nodes to simplify. When neither can go on, a node of low
//! degree gives up its copies, and failing that a spill candidate does. This runs on a copy of the
//! graph and only lists the merges: simplify and select then colour the merged graph.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use spillway_ir::analysis::Interference;
use spillway_ir::{Class, PrimaryMap, SecondaryMap, VReg};

use super::coalesce::conservative_copies;
use super::degrees::Degrees;
use super::options::Coalescing;
use crate::shared::colouring::{Cost, Rounds};
use crate::shared::sort::sort_by_rank;

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    /// On the worklist.
    Ready,
    /// It failed the test, and waits for a degree to fall.
    Active,
    /// Coalesced, constrained or frozen.
    Settled,
}

#[derive(Clone, Default)]
struct Node {
    /// Indices into [`Iterated::moves`].
    moves: Vec<usize>,
    /// Simplified, or merged into another.
    is_gone: bool,
}

pub(super) struct Iterated {
    graph: Interference,
    degrees: Degrees,
    members: Vec<VReg>,
    nodes: SecondaryMap<VReg, Node>,
    /// Innermost loops first.
    moves: Vec<((VReg, VReg), State)>,
    unsettled: usize,
    ready: BinaryHeap<Reverse<usize>>,
    /// These two may hold nodes that no longer belong there.
    to_simplify: Vec<VReg>,
    to_freeze: Vec<VReg>,
    merges: Vec<(VReg, VReg)>,
}

impl Iterated {
    pub(super) fn new(rounds: &Rounds, class: Class) -> Self {
        let is_member = |&node: &VReg| rounds.code().vregs[node].class() == class;
        let members = Vec::from_iter(rounds.code().vregs.keys().filter(is_member));
        let mut copies = conservative_copies(rounds, Coalescing::Iterated);
        copies.retain(|(from, _)| is_member(from));
        let mut nodes = SecondaryMap::<VReg, Node>::new();
        for (index, &(from, to)) in copies.iter().enumerate() {
            [from, to]
                .into_iter()
                .for_each(|end| nodes[end].moves.push(index));
        }
        Self {
            graph: rounds.graph.clone(),
            degrees: Degrees::new(rounds),
            to_simplify: members.clone(),
            members,
            nodes,
            unsettled: copies.len(),
            ready: (0..copies.len()).map(Reverse).collect(),
            moves: copies
                .into_iter()
                .map(|copy| (copy, State::Ready))
                .collect(),
            to_freeze: Vec::new(),
            merges: Vec::new(),
        }
    }

    pub(super) fn is_finished(&self) -> bool {
        self.unsettled == 0
    }

    /// The merges made before a spill candidate is needed.
    pub(super) fn until_stuck(&mut self) -> Vec<(VReg, VReg)> {
        while !self.is_finished() {
            if let Some(node) = self.to_simplify.pop() {
                self.simplify(node);
            } else if let Some(Reverse(index)) = self.ready.pop() {
                self.coalesce(index);
            } else if let Some(node) = self.to_freeze.pop() {
                if self.is_low(node) {
                    self.freeze(node);
                }
            } else {
                break;
            }
        }
        std::mem::take(&mut self.merges)
    }

    /// The further merges that removing spill candidates allows.
    pub(super) fn past_spills(mut self, costs: &PrimaryMap<VReg, Cost>) -> Vec<(VReg, VReg)> {
        let mut totals = costs.clone();
        for &part in &self.members {
            let node = self.graph.find(part);
            if node != part {
                totals[node] = totals[node].plus(costs[part]);
            }
        }
        let mut candidates = std::mem::take(&mut self.members);
        sort_by_rank(&mut candidates, |&node| {
            let (tier, cost) = totals[node].per(self.degrees.of(node).max(1).into());
            i128::from(tier) << 64 | i128::from(cost)
        });
        let mut merges = Vec::new();
        for node in candidates {
            if !self.nodes[node].is_gone && !self.is_finished() {
                self.freeze(node);
                self.remove(node);
                merges.extend(self.until_stuck());
            }
        }
        merges
    }

    fn is_low(&self, node: VReg) -> bool {
        !self.nodes[node].is_gone && !self.degrees.is_significant(node)
    }

    /// In order, and each once.
    fn adjacent(&mut self, node: VReg) -> Vec<VReg> {
        let neighbours = self.graph.current_neighbours(node);
        let mut left = Vec::from_iter(neighbours.filter(|&other| !self.nodes[other].is_gone));
        left.sort_unstable();
        left.dedup();
        left
    }

    fn simplify(&mut self, node: VReg) {
        if !self.is_low(node) {
            return;
        }
        let own = &mut self.nodes[node].moves;
        own.retain(|&index| self.moves[index].1 != State::Settled);
        if own.is_empty() {
            self.remove(node);
        } else {
            self.to_freeze.push(node);
        }
    }

    fn remove(&mut self, node: VReg) {
        self.nodes[node].is_gone = true;
        for neighbour in self.adjacent(node) {
            self.lose_edge(neighbour, node);
        }
    }

    /// DecrementDegree.
    fn lose_edge(&mut self, node: VReg, other: VReg) {
        if self.degrees.lose_edge(node, other) {
            self.to_simplify.push(node);
            for near in self.adjacent(node).into_iter().chain([node]) {
                self.enable_moves(near);
            }
        }
    }

    fn enable_moves(&mut self, node: VReg) {
        for &index in &self.nodes[node].moves {
            if let state @ State::Active = &mut self.moves[index].1 {
                *state = State::Ready;
                self.ready.push(Reverse(index));
            }
        }
    }

    fn settle(&mut self, index: usize) {
        let ((from, to), state) = &mut self.moves[index];
        if std::mem::replace(state, State::Settled) != State::Settled {
            self.unsettled -= 1;
            self.to_simplify
                .extend([*from, *to].map(|end| self.graph.find(end)));
        }
    }

    fn freeze(&mut self, node: VReg) {
        for index in std::mem::take(&mut self.nodes[node].moves) {
            self.settle(index);
        }
    }

    fn coalesce(&mut self, index: usize) {
        let ((from, to), State::Ready) = self.moves[index] else {
            return;
        };
        let (from, to) = (self.graph.find(from), self.graph.find(to));
        if from == to || self.graph.interfere(from, to) {
            return self.settle(index);
        }
        let (mut neighbours, others) = (self.adjacent(from), self.adjacent(to));
        let (shared, further): (Vec<VReg>, Vec<VReg>) = others
            .iter()
            .partition(|other| neighbours.binary_search(other).is_ok());
        neighbours.extend(further);
        if !self.degrees.would_simplify(to, &neighbours) {
            self.moves[index].1 = State::Active;
            return;
        }
        let node = self.graph.merge(from, to);
        let absorbed = if node == from { to } else { from };
        let gone = Node {
            is_gone: true,
            ..Node::default()
        };
        let moves = std::mem::replace(&mut self.nodes[absorbed], gone).moves;
        self.nodes[node].moves.extend(moves);
        self.degrees.recount(node, &neighbours);
        self.merges.push((from, to));
        self.settle(index);
        self.enable_moves(node);
        for both in shared {
            self.lose_edge(both, node);
        }
    }
}

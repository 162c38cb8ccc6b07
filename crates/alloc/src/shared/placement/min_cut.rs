//! The cheapest locations for one component, given a penalty for holding each node: a minimum cut.
//!
//! A node has two vertices, *held* and *dirty*, which are true on the sink's side. A link's load is
//! an arc forwards between held vertices, its store one backwards between dirty ones, and an arc
//! that cannot be cut keeps a dirty node held. Penalties are supplies, and uses and definitions
//! demands.

use std::ops::Range;

use spillway_ir::{EntityRef, SecondaryMap};

use super::model::{Component, Link, Location, Locations, Model, NodeId};
use crate::shared::flow::Weight;

/// More than any node can save.
const INFINITE_COST: Weight = 1 << 54;

const UNREACHED: u32 = u32::MAX;

#[derive(Clone, Copy, Default)]
struct Arc {
    to: u32,
    /// The arc that goes the other way.
    twin: u32,
    residual: Weight,
}

#[derive(Clone, Copy, Default)]
struct Vertex {
    first: u32,
    end: u32,
    /// From the nearest demand.
    distance: u32,
    /// Supply less demand.
    excess: Weight,
}

#[derive(Default)]
struct Network {
    vertices: Vec<Vertex>,
    arcs: Vec<Arc>,
    queue: Vec<u32>,
    pending: Vec<(usize, usize, Weight)>,
}

/// Cuts each component afresh, in a network of only the nodes that it may hold. Like
/// [`IncrementalMinCut`], it gives the cheapest locations, and among those the ones that hold least.
#[derive(Default)]
pub(crate) struct MinCut {
    network: Network,
    /// For each of the component's nodes, its number in the network.
    names: Vec<NodeId>,
}

/// Keeps every component's flow, so that a small change in penalties takes little work.
pub(super) struct IncrementalMinCut<'a> {
    model: &'a Model,
    network: Network,
    /// What each node's excess includes.
    penalties: SecondaryMap<NodeId, Weight>,
    is_solved: Vec<bool>,
}

fn held(node: NodeId) -> usize {
    2 * node.index()
}

fn dirty(node: NodeId) -> usize {
    2 * node.index() + 1
}

impl MinCut {
    /// Of a model that is one component, with no penalties.
    pub(crate) fn cut_whole(&mut self, model: &Model, at: &mut Locations) {
        let (network, nodes) = (&mut self.network, 2..model.nodes.len());
        at.clear();
        at.push(Location::Memory);
        at.push(Location::Register);
        if nodes.is_empty() {
            return;
        }
        network.vertices.clear();
        network.arcs.clear();
        for node in model.nodes.values() {
            network.vertices.extend([
                Vertex {
                    excess: node.hold_cost,
                    ..Vertex::default()
                },
                Vertex::default(),
            ]);
        }
        network.build(nodes.clone(), model.links.iter().copied());
        network.solve(nodes.clone());
        nodes.for_each(|node| _ = at.push(network.location(NodeId::new(node))));
    }

    /// A node without a penalty stays in memory.
    pub(super) fn cut(
        &mut self,
        model: &Model,
        component: &Component,
        mut penalty: impl FnMut(NodeId) -> Option<Weight>,
        at: &mut Locations,
    ) {
        let Self { network, names } = self;
        network.vertices.clear();
        network.vertices.resize(4, Vertex::default());
        network.arcs.clear();
        names.clear();
        names.extend(component.nodes().map(|node| {
            let Some(penalty) = penalty(node) else {
                return NodeId::OUT;
            };
            let excess = penalty + model.nodes[node].hold_cost;
            network.vertices.extend([
                Vertex {
                    excess,
                    ..Vertex::default()
                },
                Vertex::default(),
            ]);
            NodeId::new(network.vertices.len() / 2 - 1)
        }));
        let nodes = 2..network.vertices.len() / 2;
        if !nodes.is_empty() {
            let name = |node: NodeId| {
                if node.is_fixed() {
                    node
                } else {
                    names[node.index() - component.nodes.start]
                }
            };
            network.build(
                nodes.clone(),
                model.links(component).iter().map(|link| link.renamed(name)),
            );
            network.solve(nodes);
        }
        for (node, &name) in component.nodes().zip(&*names) {
            at[node] = if name == NodeId::OUT {
                Location::Memory
            } else {
                network.location(name)
            };
        }
    }
}

impl<'a> IncrementalMinCut<'a> {
    pub(super) fn new(model: &'a Model) -> Self {
        let mut network = Network {
            vertices: vec![Vertex::default(); 2 * model.nodes.len()],
            ..Network::default()
        };
        for (id, node) in &model.nodes {
            network.vertices[held(id)].excess = node.hold_cost;
        }
        for component in &model.components {
            network.build(
                component.nodes.clone(),
                model.links(component).iter().copied(),
            );
        }
        Self {
            model,
            network,
            penalties: SecondaryMap::new(),
            is_solved: vec![false; model.components.len()],
        }
    }

    /// Of every component.
    pub(super) fn cut(&mut self, penalty: impl Fn(NodeId) -> Weight, at: &mut Locations) {
        for (component, is_solved) in self.model.components.iter().zip(&mut self.is_solved) {
            for node in component.nodes() {
                let penalty = penalty(node);
                let rise = penalty - std::mem::replace(&mut self.penalties[node], penalty);
                let vertex = &mut self.network.vertices[held(node)];
                // Neither more supply out of reach, nor more demand within it, moves the cut.
                *is_solved &= rise == 0 || (vertex.distance == UNREACHED) == (rise > 0);
                vertex.excess += rise;
            }
            if !std::mem::replace(is_solved, true) {
                self.network.solve(component.nodes.clone());
                component
                    .nodes()
                    .for_each(|node| at[node] = self.network.location(node));
            }
        }
    }
}

impl Network {
    #[inline]
    fn build(&mut self, nodes: Range<usize>, links: impl Iterator<Item = Link>) {
        let (vertices, pending) = (&mut self.vertices, &mut self.pending);
        let mut can_be_dirty = false;
        for link in links.filter(|link| link.load > 0 || link.store > 0) {
            match (link.held, link.to) {
                (NodeId::IN, _) | (_, NodeId::OUT) | (NodeId::OUT, NodeId::IN) => {}
                (NodeId::OUT, to) => vertices[held(to)].excess += link.load,
                (from, NodeId::IN) => vertices[held(from)].excess -= link.load,
                (from, to) => pending.push((held(from), held(to), link.load)),
            }
            can_be_dirty |= link.dirty != NodeId::OUT;
            match (link.dirty, link.to) {
                (NodeId::OUT, _) | (_, NodeId::IN) | (NodeId::IN, NodeId::OUT) => {}
                (NodeId::IN, to) => vertices[dirty(to)].excess -= link.store,
                (from, NodeId::OUT) => vertices[dirty(from)].excess += link.store,
                (from, to) => pending.push((dirty(to), dirty(from), link.store)),
            }
        }
        if can_be_dirty {
            let own = nodes.clone().map(NodeId::new);
            pending.extend(own.map(|node| (held(node), dirty(node), 4 * INFINITE_COST)));
        }
        for &(from, to, _) in pending.iter() {
            vertices[from].end += 1;
            vertices[to].end += 1;
        }
        let mut next = self.arcs.len() as u32;
        for vertex in &mut vertices[2 * nodes.start..2 * nodes.end] {
            vertex.first = next;
            next += std::mem::replace(&mut vertex.end, next);
        }
        self.arcs.resize(next as usize, Arc::default());
        for (from, to, residual) in pending.drain(..) {
            let [there, back] = [from, to].map(|vertex| {
                vertices[vertex].end += 1;
                vertices[vertex].end - 1
            });
            self.arcs[there as usize] = Arc {
                to: to as u32,
                twin: back,
                residual,
            };
            self.arcs[back as usize] = Arc {
                to: from as u32,
                twin: there,
                residual: 0,
            };
        }
    }

    fn solve(&mut self, nodes: Range<usize>) {
        while self.label_distances(nodes.clone()) {
            self.push();
        }
    }

    #[inline]
    fn location(&self, node: NodeId) -> Location {
        let is_true = |vertex: usize| self.vertices[vertex].distance != UNREACHED;
        match (is_true(held(node)), is_true(dirty(node))) {
            (false, _) => Location::Memory,
            (true, false) => Location::Both,
            (true, true) => Location::Register,
        }
    }

    /// Searches back from the demands. Returns whether that reaches any supply.
    #[inline]
    fn label_distances(&mut self, nodes: Range<usize>) -> bool {
        self.queue.clear();
        for at in 2 * nodes.start..2 * nodes.end {
            let vertex = &mut self.vertices[at];
            vertex.distance = if vertex.excess < 0 { 0 } else { UNREACHED };
            if vertex.excess < 0 {
                self.queue.push(at as u32);
            }
        }
        let (mut next, mut is_supplied) = (0, false);
        while let Some(&at) = self.queue.get(next) {
            next += 1;
            let Vertex {
                first,
                end,
                distance,
                excess,
            } = self.vertices[at as usize];
            is_supplied |= excess > 0;
            for arc in &self.arcs[first as usize..end as usize] {
                let other = &mut self.vertices[arc.to as usize];
                if other.distance == UNREACHED && self.arcs[arc.twin as usize].residual > 0 {
                    other.distance = distance + 1;
                    self.queue.push(arc.to);
                }
            }
        }
        is_supplied
    }

    /// Moves each supply towards the demands as far as it goes, the furthest first.
    #[inline]
    fn push(&mut self) {
        for &at in self.queue.iter().rev() {
            let Vertex {
                first,
                end,
                distance,
                mut excess,
            } = self.vertices[at as usize];
            for index in first as usize..end as usize {
                if excess <= 0 {
                    break;
                }
                let Arc { to, twin, residual } = self.arcs[index];
                let other = &mut self.vertices[to as usize];
                if other.distance < distance {
                    let moved = excess.min(residual);
                    (excess, other.excess) = (excess - moved, other.excess + moved);
                    self.arcs[index].residual -= moved;
                    self.arcs[twin as usize].residual += moved;
                }
            }
            self.vertices[at as usize].excess = excess;
        }
    }
}

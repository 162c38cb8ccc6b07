//! Chaitin's interference graph, with the merging that coalescing needs.
//!
//! A definition interferes with everything of its class that is live after it, except that a copy's
//! destination does not interfere with its source. There is no bit matrix: it would be quadratic in
//! the size of the routine, and only coalescing asks about single edges.
//!
//! A variable's neighbours are what is live at its definitions, and what is defined while it lives.
//! Both are stretches of lists that one backward walk writes, so no edge is inserted singly.

use std::ops::Range;

use super::walk::{Variables, Walk};
use super::{Cfg, Lists, Liveness, UnionFind};
use crate::limits::{MAX_INTERFERENCES, TooManyInterferences};
use crate::{Class, EntityRef, Operand, PerClass, Routine, VReg};

/// A class with more edges than this is walked twice: once to count them, and once to keep them.
const UNCOUNTED_EDGES: u64 = 1 << 22;

#[derive(Clone, Debug)]
pub struct Interference {
    /// Each class's lists of neighbours, end to end.
    lists: PerClass<Vec<VReg>>,
    nodes: Vec<Node>,
    merged: UnionFind<VReg>,
    limit: u64,
}

#[derive(Clone, Debug)]
struct Node {
    class: Class,
    list: Range<usize>,
    /// The next of the variables that have been merged with it, in a ring.
    next: VReg,
    /// The total length of the ring's lists.
    edges: usize,
}

impl Interference {
    pub fn new(
        routine: &Routine,
        cfg: &Cfg,
        liveness: &Liveness,
    ) -> Result<Self, TooManyInterferences> {
        Self::within(MAX_INTERFERENCES, routine, cfg, liveness)
    }

    /// With a lower limit on its edges.
    pub fn within(
        limit: u64,
        routine: &Routine,
        cfg: &Cfg,
        liveness: &Liveness,
    ) -> Result<Self, TooManyInterferences> {
        let mut graph = Self {
            lists: PerClass::default(),
            nodes: Vec::new(),
            merged: UnionFind::new(0),
            limit,
        };
        graph.rebuild(routine, cfg, liveness, PerClass::new(true, true))?;
        Ok(graph)
    }

    /// Forgets all merges, and finds the edges again in the classes whose code has changed.
    pub fn rebuild(
        &mut self,
        routine: &Routine,
        cfg: &Cfg,
        liveness: &Liveness,
        changed: PerClass<bool>,
    ) -> Result<(), TooManyInterferences> {
        let added = routine.vregs.iter().skip(self.nodes.len());
        self.nodes.extend(added.map(|(vreg, ty)| Node {
            class: ty.class(),
            list: 0..0,
            next: vreg,
            edges: 0,
        }));
        let count = self.nodes.len();
        let variables = Variables {
            liveness,
            counts: PerClass::from_fn(|class| if changed[class] { count } else { 0 }),
            of_operand: Operand::vreg,
            class: |v: VReg| Some(self.nodes[v.index()].class).filter(|&class| changed[class]),
        };
        let mut walks = variables.walk(routine, cfg, UNCOUNTED_EDGES);
        let edges = Class::ALL.map(|class| walks[class].edges);
        TooManyInterferences::check(edges.iter().sum(), self.limit)?;
        if edges.iter().any(|&edges| edges > UNCOUNTED_EDGES) {
            walks = variables.walk(routine, cfg, self.limit);
        }
        for class in Class::ALL.into_iter().filter(|&class| changed[class]) {
            list_neighbours(
                &walks[class],
                class,
                &mut self.nodes,
                &mut self.lists[class],
            );
        }
        for (v, node) in self.nodes.iter_mut().enumerate() {
            (node.next, node.edges) = (VReg::new(v), node.list.len());
        }
        self.merged = UnionFind::new(count);
        Ok(())
    }

    /// A variable's neighbours before any merge, in the order that the walk met them.
    #[inline]
    pub fn neighbours(&self, variable: VReg) -> &[VReg] {
        let node = &self.nodes[variable.index()];
        &self.lists[node.class][node.list.clone()]
    }

    /// The node that `variable` has been merged into.
    #[inline]
    pub fn find(&mut self, variable: VReg) -> VReg {
        self.merged.find(variable)
    }

    /// The neighbours of a node that [`Self::find`] returned, with merges taken into account. Some
    /// may come more than once.
    pub fn current_neighbours(&mut self, node: VReg) -> impl Iterator<Item = VReg> {
        self.neighbours_of_all([node])
    }

    /// Those that two such nodes would have if they were merged.
    pub fn joint_neighbours(&mut self, a: VReg, b: VReg) -> impl Iterator<Item = VReg> {
        self.neighbours_of_all([a, b])
    }

    fn neighbours_of_all<const N: usize>(&mut self, all: [VReg; N]) -> impl Iterator<Item = VReg> {
        let Self {
            lists,
            nodes,
            merged,
            ..
        } = self;
        let (nodes, list) = (&*nodes, &lists[nodes[all[0].index()].class]);
        let ring = move |node: VReg| {
            let next = move |v: &VReg| Some(nodes[v.index()].next).filter(|&next| next != node);
            std::iter::successors(Some(node), next)
        };
        let members = all.into_iter().flat_map(ring);
        let neighbours = members.flat_map(move |v| &list[nodes[v.index()].list.clone()]);
        neighbours.map(|&neighbour| merged.find(neighbour))
    }

    /// Whether two nodes that [`Self::find`] returned interfere.
    pub fn interfere(&mut self, a: VReg, b: VReg) -> bool {
        let a_is_smaller = self.nodes[a.index()].edges < self.nodes[b.index()].edges;
        let (smaller, other) = if a_is_smaller { (a, b) } else { (b, a) };
        self.current_neighbours(smaller)
            .any(|neighbour| neighbour == other)
    }

    /// Merges two distinct nodes of one class that do not interfere, and returns the result.
    pub fn merge(&mut self, a: VReg, b: VReg) -> VReg {
        let [first, second] = [a, b].map(|v| self.nodes[v.index()].clone());
        (self.nodes[a.index()].next, self.nodes[b.index()].next) = (second.next, first.next);
        let node = self.merged.union(a, b);
        self.nodes[node.index()].edges = first.edges + second.edges;
        node
    }
}

/// Writes out the stretches of each node of a class, without repeats.
fn list_neighbours(walk: &Walk<VReg>, class: Class, nodes: &mut [Node], list: &mut Vec<VReg>) {
    let stretches = Lists::group(nodes.len(), &walk.stretches);
    // Each edge is in one snapshot, and has two ends.
    list.resize(2 * walk.snapshots.len(), VReg::new(0));
    let (mut listed_for, mut end) = (vec![u32::MAX; nodes.len()], 0);
    for (node, v) in nodes
        .iter_mut()
        .zip(0..)
        .filter(|(node, _)| node.class == class)
    {
        let start = end;
        for stretch in &stretches[VReg::new(v as usize)] {
            let source = if stretch.is_snapshot {
                &walk.snapshots
            } else {
                &walk.defined
            };
            let range = stretch.range();
            for &other in &source[range.start as usize..range.end as usize] {
                list[end] = other;
                end += usize::from(std::mem::replace(&mut listed_for[other.index()], v) != v);
            }
        }
        node.list = start..end;
    }
}

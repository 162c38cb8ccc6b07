//! Chaitin's interference graph, with the merging that coalescing needs.
//!
//! A definition interferes with everything of its class that is live after it, except that a copy's
//! destination does not interfere with its source. There is no bit matrix: it would be quadratic in
//! the size of the routine, and only coalescing asks about single edges.
//!
//! A variable's neighbours are what is live at its definitions, and what is defined while it lives.
//! Both are stretches of lists that one backward walk writes, so no edge is inserted singly.

use std::ops::Range;

use super::{Cfg, Lists, Liveness, SparseSet, UnionFind};
use crate::{Class, EntityRef, Op, Operand, PerClass, Routine, VReg};

#[derive(Clone, Debug)]
pub struct Interference<V = VReg> {
    /// Each class's lists of neighbours, end to end.
    lists: PerClass<Vec<V>>,
    nodes: Vec<Node<V>>,
    merged: UnionFind<V>,
}

#[derive(Clone, Debug)]
struct Node<V> {
    class: Class,
    list: Range<usize>,
    /// The next of the variables that have been merged with it, in a ring.
    next: V,
    /// The total length of the ring's lists.
    edges: usize,
}

impl Interference {
    pub fn new(routine: &Routine, cfg: &Cfg, liveness: &Liveness) -> Self {
        let class = |vreg: VReg| routine.vregs[vreg].class();
        Self::of(
            routine,
            cfg,
            liveness,
            routine.vregs.len(),
            Operand::vreg,
            class,
        )
    }

    /// Forgets all merges, and finds the edges again in the classes whose code has changed.
    pub fn rebuild(
        &mut self,
        routine: &Routine,
        cfg: &Cfg,
        liveness: &Liveness,
        changed: PerClass<bool>,
    ) {
        let classes = routine.vregs.iter().skip(self.nodes.len());
        self.nodes
            .extend(classes.map(|(v, ty)| Node::new(v, ty.class())));
        self.build(routine, cfg, liveness, Operand::vreg, changed);
    }
}

impl<V> Node<V> {
    fn new(itself: V, class: Class) -> Self {
        Self {
            class,
            list: 0..0,
            next: itself,
            edges: 0,
        }
    }
}

impl<V: EntityRef> Interference<V> {
    /// Interference among the variables that `liveness` was computed for.
    pub fn of(
        routine: &Routine,
        cfg: &Cfg,
        liveness: &Liveness<V>,
        variables: usize,
        variable: impl Fn(Operand) -> Option<V>,
        class: impl Fn(V) -> Class,
    ) -> Self {
        let nodes = (0..variables).map(V::new).map(|v| Node::new(v, class(v)));
        let mut graph = Self {
            lists: PerClass::default(),
            nodes: nodes.collect(),
            merged: UnionFind::new(0),
        };
        graph.build(routine, cfg, liveness, variable, PerClass::new(true, true));
        graph
    }

    fn build(
        &mut self,
        routine: &Routine,
        cfg: &Cfg,
        liveness: &Liveness<V>,
        variable: impl Fn(Operand) -> Option<V>,
        wanted: PerClass<bool>,
    ) {
        let variables = self.nodes.len();
        let classed = |v: V| Some((v, self.nodes[v.index()].class)).filter(|&(_, c)| wanted[c]);
        let mut walks =
            PerClass::from_fn(|class| Walk::new(if wanted[class] { variables } else { 0 }));
        let classed_operand = |&operand: &Operand| classed(variable(operand)?);
        for &block in cfg.order() {
            for (v, class) in liveness.live_out(block).filter_map(classed) {
                walks[class].revive(v);
            }
            for op in routine.blocks[block].ops.iter().rev() {
                let source = Op::as_copy(op).and_then(|(from, _)| variable(from));
                // Even a dead result must not overwrite its sibling.
                for (def, class) in op.defs.iter().filter_map(classed_operand) {
                    walks[class].revive(def);
                }
                for (def, class) in op.defs.iter().filter_map(classed_operand) {
                    walks[class].define(def, source);
                }
                for (used, class) in op.uses.iter().filter_map(classed_operand) {
                    walks[class].revive(used);
                }
            }
            Class::ALL
                .into_iter()
                .for_each(|class| walks[class].leave_block());
        }
        for class in Class::ALL.into_iter().filter(|&class| wanted[class]) {
            walks[class].list(class, &mut self.nodes, &mut self.lists[class]);
        }
        for (v, node) in self.nodes.iter_mut().enumerate() {
            (node.next, node.edges) = (V::new(v), node.list.len());
        }
        self.merged = UnionFind::new(variables);
    }

    /// A variable's neighbours before any merge, in the order that the walk met them.
    #[inline]
    pub fn neighbours(&self, variable: V) -> &[V] {
        let node = &self.nodes[variable.index()];
        &self.lists[node.class][node.list.clone()]
    }

    /// The node that `variable` has been merged into.
    #[inline]
    pub fn find(&mut self, variable: V) -> V {
        self.merged.find(variable)
    }

    /// The neighbours of a node that [`Self::find`] returned, with merges taken into account. Some
    /// may come more than once.
    pub fn current_neighbours(&mut self, node: V) -> impl Iterator<Item = V> {
        self.neighbours_of_all([node])
    }

    /// Those that two such nodes would have if they were merged.
    pub fn joint_neighbours(&mut self, a: V, b: V) -> impl Iterator<Item = V> {
        self.neighbours_of_all([a, b])
    }

    fn neighbours_of_all<const N: usize>(&mut self, all: [V; N]) -> impl Iterator<Item = V> {
        let Self {
            lists,
            nodes,
            merged,
        } = self;
        let (nodes, list) = (&*nodes, &lists[nodes[all[0].index()].class]);
        let ring = move |node: V| {
            let next = move |v: &V| Some(nodes[v.index()].next).filter(|&next| next != node);
            std::iter::successors(Some(node), next)
        };
        let members = all.into_iter().flat_map(ring);
        let neighbours = members.flat_map(move |v| &list[nodes[v.index()].list.clone()]);
        neighbours.map(|&neighbour| merged.find(neighbour))
    }

    /// Whether two nodes that [`Self::find`] returned interfere.
    pub fn interfere(&mut self, a: V, b: V) -> bool {
        let a_is_smaller = self.nodes[a.index()].edges < self.nodes[b.index()].edges;
        let (smaller, other) = if a_is_smaller { (a, b) } else { (b, a) };
        self.current_neighbours(smaller)
            .any(|neighbour| neighbour == other)
    }

    /// Merges two distinct nodes of one class that do not interfere, and returns the result.
    pub fn merge(&mut self, a: V, b: V) -> V {
        let [first, second] = [a, b].map(|v| self.nodes[v.index()].clone());
        (self.nodes[a.index()].next, self.nodes[b.index()].next) = (second.next, first.next);
        let node = self.merged.union(a, b);
        self.nodes[node.index()].edges = first.edges + second.edges;
        node
    }
}

/// Some of a variable's neighbours.
#[derive(Clone, Copy)]
struct Stretch {
    /// Of [`Walk::snapshots`], or else of [`Walk::defined`].
    is_snapshot: bool,
    start: usize,
    end: usize,
}

/// The backward walk over one class.
struct Walk<V> {
    live: SparseSet<V>,
    /// The definitions so far, and how many there were when each variable became live.
    defined: Vec<V>,
    since: Vec<u32>,
    /// What was live at each definition.
    snapshots: Vec<V>,
    stretches: Vec<(V, Stretch)>,
}

impl<V: EntityRef> Walk<V> {
    fn new(variables: usize) -> Self {
        Self {
            live: SparseSet::new(variables),
            defined: Vec::with_capacity(variables),
            since: vec![0; variables],
            snapshots: Vec::with_capacity(8 * variables),
            stretches: Vec::with_capacity(2 * variables),
        }
    }

    #[inline]
    fn revive(&mut self, v: V) {
        if self.live.insert(v) {
            self.since[v.index()] = self.defined.len() as u32;
        }
    }

    /// Records the definitions that `v` has lived through.
    #[inline]
    fn settle(&mut self, v: V) {
        let (start, end) = (self.since[v.index()] as usize, self.defined.len());
        if start < end {
            self.stretches.push((
                v,
                Stretch {
                    is_snapshot: false,
                    start,
                    end,
                },
            ));
        }
    }

    #[inline]
    fn define(&mut self, def: V, source: Option<V>) {
        self.live.remove(def);
        self.settle(def);
        let (start, live) = (self.snapshots.len(), self.live.members());
        if let Some(source) = source.filter(|&source| self.live.contains(source)) {
            self.snapshots
                .extend(live.iter().filter(|&&other| other != source));
            self.settle(source);
            self.since[source.index()] = self.defined.len() as u32 + 1;
        } else {
            self.snapshots.extend_from_slice(live);
        }
        let end = self.snapshots.len();
        self.stretches.push((
            def,
            Stretch {
                is_snapshot: true,
                start,
                end,
            },
        ));
        self.defined.push(def);
    }

    fn leave_block(&mut self) {
        for at in 0..self.live.members().len() {
            self.settle(self.live.members()[at]);
        }
        self.live.reset([]);
    }

    /// Writes out each node's stretches, without repeats.
    fn list(&self, class: Class, nodes: &mut [Node<V>], list: &mut Vec<V>) {
        let stretches = Lists::group(nodes.len(), &self.stretches);
        // Each edge is in one snapshot, and has two ends.
        list.resize(2 * self.snapshots.len(), V::new(0));
        let (mut listed_for, mut end) = (vec![u32::MAX; nodes.len()], 0);
        for (node, v) in nodes
            .iter_mut()
            .zip(0..)
            .filter(|(node, _)| node.class == class)
        {
            let start = end;
            for stretch in &stretches[V::new(v as usize)] {
                let source = if stretch.is_snapshot {
                    &self.snapshots
                } else {
                    &self.defined
                };
                for &other in &source[stretch.start..stretch.end] {
                    list[end] = other;
                    end += usize::from(std::mem::replace(&mut listed_for[other.index()], v) != v);
                }
            }
            node.list = start..end;
        }
    }
}

//! Chaitin's interference graph, with the merging that coalescing needs.
//!
//! A definition interferes with everything of its class that is live after it, except that a copy's
//! destination does not interfere with its source. There is no bit matrix: it would be quadratic in
//! the size of the routine, and only coalescing asks about single edges.

use super::{Cfg, Liveness, SparseSet, UnionFind};
use crate::{Class, EntityRef, Op, Operand, PerClass, Routine, VReg};

#[derive(Clone, Debug)]
pub struct Interference<V = VReg> {
    /// After a merge, these may name merged nodes and so repeat a neighbour.
    neighbours: Vec<Vec<V>>,
    merged: UnionFind<V>,
    seen: SparseSet<V>,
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
        let mut neighbours = vec![Vec::new(); variables];
        let mut live = PerClass::from_fn(|_| SparseSet::new(variables));
        for &block in cfg.order() {
            for each in Class::ALL {
                live[each].reset(&[]);
            }
            for &v in liveness.live_out(block) {
                live[class(v)].insert(v);
            }
            for op in routine.blocks[block].ops.iter().rev() {
                let defs = || op.defs.iter().filter_map(|&operand| variable(operand));
                let source = Op::as_copy(op).and_then(|(from, _)| variable(from));
                // Even a dead result must not overwrite its sibling.
                for def in defs() {
                    live[class(def)].insert(def);
                }
                for def in defs() {
                    live[class(def)].remove(def);
                    let others = live[class(def)].members().iter();
                    for &other in others.filter(|&&other| Some(other) != source) {
                        neighbours[def.index()].push(other);
                        neighbours[other.index()].push(def);
                    }
                }
                for used in op.uses.iter().filter_map(|&operand| variable(operand)) {
                    live[class(used)].insert(used);
                }
            }
        }
        let mut graph = Self {
            neighbours,
            merged: UnionFind::new(variables),
            seen: SparseSet::new(variables),
        };
        for v in (0..variables).map(V::new) {
            graph.current_neighbours(v);
        }
        graph
    }

    /// A node's neighbours. Exact only while nothing has been merged.
    #[inline]
    pub fn neighbours(&self, node: V) -> &[V] {
        &self.neighbours[node.index()]
    }

    /// The node that `variable` has been merged into.
    #[inline]
    pub fn find(&mut self, variable: V) -> V {
        self.merged.find(variable)
    }

    /// The neighbours of a node that [`Self::find`] returned, with merges taken into account.
    pub fn current_neighbours(&mut self, node: V) -> &[V] {
        self.seen.reset(&[]);
        self.neighbours[node.index()].retain_mut(|other| {
            *other = self.merged.find(*other);
            self.seen.insert(*other)
        });
        &self.neighbours[node.index()]
    }

    /// Whether two nodes that [`Self::find`] returned interfere.
    pub fn interfere(&mut self, a: V, b: V) -> bool {
        let a_is_smaller = self.neighbours(a).len() < self.neighbours(b).len();
        let (smaller, other) = if a_is_smaller { (a, b) } else { (b, a) };
        let mut neighbours = self.neighbours[smaller.index()].iter();
        neighbours.any(|&neighbour| self.merged.find(neighbour) == other)
    }

    /// Merges two distinct nodes that do not interfere, and returns the result.
    pub fn merge(&mut self, a: V, b: V) -> V {
        let mut longer = std::mem::take(&mut self.neighbours[a.index()]);
        let mut shorter = std::mem::take(&mut self.neighbours[b.index()]);
        if longer.len() < shorter.len() {
            std::mem::swap(&mut longer, &mut shorter);
        }
        longer.append(&mut shorter);
        let node = self.merged.union(a, b);
        self.neighbours[node.index()] = longer;
        node
    }
}

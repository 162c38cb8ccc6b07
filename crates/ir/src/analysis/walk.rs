//! The backward walk that finds what is live at each definition.
//!
//! It numbers each class's definitions as it meets them. Those that a variable lives through are
//! then a few runs of numbers, however many other variables are live with it.

use std::ops::Range;

use super::{Cfg, Liveness, SparseSet};
use crate::{Class, EntityRef, Op, Operand, PerClass, Routine};

/// Some of a variable's neighbours.
#[derive(Clone, Copy)]
pub(super) struct Stretch {
    /// Of [`Walk::snapshots`], or else of [`Walk::defined`].
    pub(super) is_snapshot: bool,
    start: u32,
    end: u32,
}

impl Stretch {
    #[inline]
    pub(super) fn range(self) -> Range<u32> {
        self.start..self.end
    }
}

/// The walk over one class.
pub(super) struct Walk<V> {
    /// The variable of each definition.
    pub(super) defined: Vec<V>,
    /// What was live at each definition, as long as [`Self::edges`] was within `snapshot_limit`.
    pub(super) snapshots: Vec<V>,
    pub(super) stretches: Vec<(V, Stretch)>,
    /// One for each variable that is live at each definition, other than a copy's source.
    pub(super) edges: u64,
    snapshot_limit: u64,
    live: SparseSet<V>,
    progress: Vec<Progress>,
}

#[derive(Clone, Copy, Default)]
struct Progress {
    /// How many definitions there were when the variable became live.
    since: u32,
    /// Its latest run in [`Walk::stretches`], and where that ends. No run ends at 0.
    latest: u32,
    latest_end: u32,
}

/// What a walk follows.
pub(super) struct Variables<'a, V, F, C> {
    pub(super) liveness: &'a Liveness<V>,
    /// How many numbers each class's variables range over.
    pub(super) counts: PerClass<usize>,
    pub(super) of_operand: F,
    /// `None` for a variable to leave out.
    pub(super) class: C,
}

impl<V, F, C> Variables<'_, V, F, C>
where
    V: EntityRef,
    F: Fn(Operand) -> Option<V>,
    C: Fn(V) -> Option<Class>,
{
    pub(super) fn walk(
        &self,
        routine: &Routine,
        cfg: &Cfg,
        snapshot_limit: u64,
    ) -> PerClass<Walk<V>> {
        let mut walks = PerClass::from_fn(|class| Walk::new(self.counts[class], snapshot_limit));
        let classed = |v: V| Some((v, (self.class)(v)?));
        let classed_operand = |&operand: &Operand| classed((self.of_operand)(operand)?);
        for &block in cfg.order() {
            for (v, class) in self.liveness.live_out(block).filter_map(classed) {
                walks[class].revive(v);
            }
            for op in routine.blocks[block].ops.iter().rev() {
                let source = Op::as_copy(op).and_then(|(from, _)| (self.of_operand)(from));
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
        walks
    }
}

impl<V: EntityRef> Walk<V> {
    fn new(variables: usize, snapshot_limit: u64) -> Self {
        Self {
            defined: Vec::with_capacity(variables),
            snapshots: Vec::with_capacity((8 * variables).min(snapshot_limit as usize)),
            stretches: Vec::with_capacity(2 * variables),
            edges: 0,
            snapshot_limit,
            live: SparseSet::new(variables),
            progress: vec![Progress::default(); variables],
        }
    }

    #[inline]
    fn revive(&mut self, v: V) {
        if self.live.insert(v) {
            self.progress[v.index()].since = self.defined.len() as u32;
        }
    }

    /// Records the definitions that `v` has lived through.
    #[inline]
    fn settle(&mut self, v: V) {
        let progress = &mut self.progress[v.index()];
        let (start, end) = (progress.since, self.defined.len() as u32);
        if start >= end {
            return;
        }
        if start > 0 && start == progress.latest_end {
            self.stretches[progress.latest as usize].1.end = end;
        } else {
            progress.latest = self.stretches.len() as u32;
            let run = Stretch {
                is_snapshot: false,
                start,
                end,
            };
            self.stretches.push((v, run));
        }
        progress.latest_end = end;
    }

    #[inline]
    fn define(&mut self, def: V, source: Option<V>) {
        self.live.remove(def);
        self.settle(def);
        let source = source.filter(|&source| self.live.contains(source));
        if let Some(source) = source {
            self.settle(source);
            self.progress[source.index()].since = self.defined.len() as u32 + 1;
        }
        let (start, live) = (self.snapshots.len() as u32, self.live.members());
        self.edges += live.len() as u64 - u64::from(source.is_some());
        if self.edges <= self.snapshot_limit {
            match source {
                Some(source) => (self.snapshots).extend(live.iter().filter(|&&it| it != source)),
                None => self.snapshots.extend_from_slice(live),
            }
            let snapshot = Stretch {
                is_snapshot: true,
                start,
                end: self.snapshots.len() as u32,
            };
            self.stretches.push((def, snapshot));
        }
        self.defined.push(def);
    }

    fn leave_block(&mut self) {
        for at in 0..self.live.members().len() {
            self.settle(self.live.members()[at]);
        }
        self.live.reset([]);
    }
}

//! Interference without the graph, in space that does not grow with the values live at once.
//!
//! Two variables interfere, as in [`super::Interference`], if one lives through a definition of the
//! other. So it is enough to keep each one's definitions, and those that it lives through.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::walk::Variables;
use super::{Cfg, Intervals, Lists, Liveness, UnionFind};
use crate::{Class, EntityRef, Operand, PerClass, Routine, VReg};

/// Where each variable is live or defined, as intervals of the routine's definitions.
#[derive(Debug)]
pub struct Lifetimes<V> {
    definitions: Lists<V, u32>,
    /// A copy's source does not count as living through the copy.
    lived_through: Lists<V, (u32, u32)>,
}

impl<V: EntityRef> Lifetimes<V> {
    /// Of the variables that `liveness` was computed for, whatever their classes.
    pub fn of(
        routine: &Routine,
        cfg: &Cfg,
        liveness: &Liveness<V>,
        variables: usize,
        variable: impl Fn(Operand) -> Option<V>,
    ) -> Self {
        let as_one_class = Variables {
            liveness,
            counts: PerClass::new(variables, 0),
            of_operand: variable,
            class: |_| Some(Class::Int),
        };
        let walk = &as_one_class.walk(routine, cfg, 0)[Class::Int];
        let numbered = walk
            .defined
            .iter()
            .copied()
            .zip(0..walk.defined.len() as u32);
        let runs = walk.stretches.iter().filter(|(_, it)| !it.is_snapshot);
        let runs = runs.map(|&(v, run)| (v, (run.range().start, run.range().end)));
        Self {
            definitions: Lists::group_all(variables, numbered),
            lived_through: Lists::group_all(variables, runs),
        }
    }

    pub fn definitions(&self, variable: V) -> impl Iterator<Item = Range<u32>> {
        self.definitions[variable].iter().map(|&at| at..at + 1)
    }

    pub fn lived_through(&self, variable: V) -> impl Iterator<Item = Range<u32>> {
        let runs = self.lived_through[variable].iter();
        runs.map(|&(start, end)| start..end)
    }
}

/// Virtual registers, merged into sets in which no two interfere.
#[derive(Debug)]
pub struct Coalescer {
    lifetimes: Lifetimes<VReg>,
    sets: UnionFind<VReg>,
    /// By the name of each set that has been asked about.
    joint: Vec<Option<Box<Lifetime>>>,
    /// Sets that are known to interfere. Many copies may join the same two.
    interfering: FxHashSet<(VReg, VReg)>,
}

#[derive(Debug, Default)]
struct Lifetime {
    definitions: Intervals,
    lived_through: Intervals,
}

impl Coalescer {
    /// Only the registers that are `wanted` may be merged.
    pub fn new(routine: &Routine, cfg: &Cfg, wanted: impl Fn(VReg) -> bool) -> Self {
        let count = routine.vregs.len();
        let variable = |operand: Operand| operand.vreg().filter(|&vreg| wanted(vreg));
        let liveness = Liveness::of(routine, cfg, count, variable);
        Self {
            lifetimes: Lifetimes::of(routine, cfg, &liveness, count, variable),
            sets: UnionFind::new(count),
            joint: (0..count).map(|_| None).collect(),
            interfering: FxHashSet::default(),
        }
    }

    /// The name of a register's set.
    #[inline]
    pub fn find(&mut self, vreg: VReg) -> VReg {
        self.sets.find(vreg)
    }

    /// Merges two registers' sets unless they interfere. Returns whether they are now one.
    pub fn try_merge(&mut self, a: VReg, b: VReg) -> bool {
        let (a, b) = (self.find(a), self.find(b));
        if a == b || self.interfering.contains(&(a, b)) {
            return a == b;
        }
        let (mut first, second) = (self.take(a), self.take(b));
        if first.definitions.meets(&second.lived_through)
            || second.definitions.meets(&first.lived_through)
        {
            (self.joint[a.index()], self.joint[b.index()]) = (Some(first), Some(second));
            self.interfering.insert((a, b));
            return false;
        }
        first.definitions.absorb(second.definitions);
        first.lived_through.absorb(second.lived_through);
        self.joint[self.sets.union(a, b).index()] = Some(first);
        true
    }

    fn take(&mut self, set: VReg) -> Box<Lifetime> {
        self.joint[set.index()].take().unwrap_or_else(|| {
            let mut own = Box::<Lifetime>::default();
            (self.lifetimes.definitions(set)).for_each(|it| own.definitions.insert(it));
            (self.lifetimes.lived_through(set)).for_each(|it| own.lived_through.insert(it));
            own
        })
    }
}

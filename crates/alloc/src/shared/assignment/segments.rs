//! A routine whose live values fit, cut into *segments*: one value's stay in a register within one
//! block. Segments that overlap must differ in colour, and every *affinity* that joins two colours
//! costs a copy.
//!
//! A block has a point for its head and one for each operation's results. A segment covers those at
//! which it is live, and that of its definition.

use std::ops::Range;

use cranelift_entity::entity_impl;
use spillway_ir::analysis::{Lists, UnionFind};
use spillway_ir::{Class, Constraint, EntityRef, Machine, Op, PrimaryMap, RegSet, VReg};

use crate::shared::convention::clobbers;
use crate::shared::flow::{Weight, WeightedRoutine};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SegmentId(u32);
entity_impl!(SegmentId);

pub(super) struct LiveSegment {
    pub(super) variable: VReg,
    pub(super) class: Class,
    pub(super) start: u32,
    pub(super) end: u32,
    /// Whether it ends at a use, and not at a result that nothing reads.
    pub(super) is_read_last: bool,
    /// Its block's frequency.
    pub(super) weight: Weight,
}

impl LiveSegment {
    #[inline]
    pub(super) fn points(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A segment costs `weight` unless it has one of `registers`.
#[derive(Clone, Copy)]
pub(super) struct Preference {
    pub(super) registers: RegSet,
    pub(super) weight: Weight,
}

pub(super) struct LiveSegments {
    /// In the order of their starts.
    pub(super) all: PrimaryMap<SegmentId, LiveSegment>,
    pub(super) points: usize,
    /// Those that start at each block's head, by the block's id.
    pub(super) heads: Vec<Range<usize>>,
    /// That of each virtual operand, in the order of the flow.
    pub(super) operands: Vec<SegmentId>,
    pub(super) affinities: Lists<SegmentId, (SegmentId, Weight)>,
    pub(super) preferences: Lists<SegmentId, Preference>,
    /// The segments that edges join.
    pub(super) webs: UnionFind<SegmentId>,
}

struct Walk<'a> {
    machine: &'a Machine,
    all: PrimaryMap<SegmentId, LiveSegment>,
    current: Vec<SegmentId>,
    operands: Vec<SegmentId>,
    pairs: Vec<(SegmentId, SegmentId, Weight)>,
    preferences: Vec<(SegmentId, Preference)>,
    /// In the block so far, the point of each operation that clobbers, with what it leaves.
    clobbering: Vec<(u32, [RegSet; 2])>,
    point: u32,
    weight: Weight,
}

impl LiveSegments {
    pub(super) fn of_class(&self, class: Class) -> impl Iterator<Item = SegmentId> {
        self.all
            .keys()
            .filter(move |&id| self.all[id].class == class)
    }

    pub(super) fn new(code: WeightedRoutine, machine: &Machine) -> Self {
        let (routine, flow, frequencies) = (code.routine, code.flow, code.frequencies);
        let variables = routine.vregs.len();
        let mut walk = Walk {
            machine,
            all: PrimaryMap::with_capacity(2 * variables + 4 * routine.blocks.len()),
            current: vec![SegmentId(0); variables],
            operands: Vec::with_capacity(4 * variables),
            pairs: Vec::new(),
            preferences: Vec::new(),
            clobbering: Vec::new(),
            point: 0,
            weight: 0,
        };
        // Each edge's segments wait in `leaving` until its target has heads.
        let (mut heads, mut leaving, mut edges) =
            (vec![0..0; routine.blocks.len()], Vec::new(), Vec::new());
        for &id in &flow.order {
            let (block, first) = (&routine.blocks[id], walk.all.len());
            walk.weight = frequencies.block(block);
            for variable in flow.liveness.live_in(id) {
                walk.start(variable, routine.vregs[variable].class());
            }
            heads[id.index()] = first..walk.all.len();
            walk.point += 1;
            block.ops.iter().for_each(|op| walk.op(op));
            for edge in &block.successors {
                let jumps = Weight::from(flow.is_critical(block, edge));
                edges.push((edge.target, frequencies.edge(edge) * (1 + jumps)));
                for variable in flow.liveness.live_in(edge.target) {
                    leaving.push(walk.current[variable.index()]);
                    walk.all[walk.current[variable.index()]].end = walk.point;
                }
            }
            walk.avoid_clobbers(first);
        }
        let Walk { all, mut pairs, .. } = walk;
        pairs.retain(|&(from, to, _)| all[from].end <= all[to].start);
        let (mut webs, mut leaving) = (UnionFind::new(all.len()), leaving.into_iter());
        for (target, weight) in edges {
            let entering = heads[target.index()].clone().map(SegmentId::new);
            for (head, tail) in entering.zip(&mut leaving) {
                webs.union(tail, head);
                pairs.extend((tail != head).then_some((tail, head, weight)));
            }
        }
        let both_ways = pairs
            .iter()
            .flat_map(|&(a, b, weight)| [(a, (b, weight)), (b, (a, weight))]);
        Self {
            affinities: Lists::group_all(all.len(), both_ways),
            preferences: Lists::group(all.len(), &walk.preferences),
            points: walk.point as usize,
            all,
            heads,
            operands: walk.operands,
            webs,
        }
    }
}

impl Walk<'_> {
    #[inline]
    fn start(&mut self, variable: VReg, class: Class) -> SegmentId {
        let (start, weight) = (self.point, self.weight);
        let segment = self.all.push(LiveSegment {
            variable,
            class,
            start,
            end: start + 1,
            is_read_last: false,
            weight,
        });
        self.current[variable.index()] = segment;
        segment
    }

    #[inline]
    fn op(&mut self, op: &Op) {
        let first = self.operands.len();
        for variable in op.used_vregs() {
            let segment = self.current[variable.index()];
            (self.all[segment].end, self.all[segment].is_read_last) = (self.point, true);
            self.operands.push(segment);
        }
        for def in &op.defs {
            if let Some(variable) = def.vreg() {
                let segment = match op.tied_use() {
                    Some(_) => self.current[variable.index()],
                    None => self.start(variable, def.ty.class()),
                };
                (self.all[segment].end, self.all[segment].is_read_last) = (self.point + 1, false);
                self.operands.push(segment);
            }
        }
        if let (Some(_), &[from, to]) = (op.as_copy(), &self.operands[first..]) {
            self.pairs.push((from, to, self.weight));
        }
        if op.constraints.is_some() {
            self.note_constraints(op, first);
        }
        self.point += 1;
    }

    fn note_constraints(&mut self, op: &Op, first: usize) {
        let constraints = op.constraints.iter().flat_map(|all| all.iter());
        let named = op
            .operands()
            .zip(constraints)
            .filter(|(operand, _)| operand.vreg().is_some());
        for ((_, constraint), &segment) in named.zip(&self.operands[first..]) {
            let registers = match constraint {
                Constraint::Fixed(reg) => RegSet::of(reg),
                Constraint::Subset(set) => set,
                _ => continue,
            };
            let weight = self.weight;
            self.preferences
                .push((segment, Preference { registers, weight }));
        }
        let lost = Class::ALL.map(|class| clobbers(op, class, self.machine));
        if lost != [RegSet::EMPTY; 2] {
            let left =
                Class::ALL.map(|class| self.machine.allocatable(class) - lost[class as usize]);
            self.clobbering.push((self.point, left));
        }
    }

    /// A clobbered register costs a store and a load, or two copies. The block's segments start at
    /// `first`.
    fn avoid_clobbers(&mut self, first: usize) {
        if self.clobbering.is_empty() {
            return;
        }
        for id in (first..self.all.len()).map(SegmentId::new) {
            let (segment, mine) = (&self.all[id], self.preferences.len());
            let earlier = self.clobbering.partition_point(|it| it.0 <= segment.start);
            let later = &self.clobbering[earlier..];
            for (_, left) in later.iter().take_while(|&&(point, _)| point < segment.end) {
                let (registers, weight) = (left[segment.class as usize], 2 * self.weight);
                let mut own = self.preferences[mine..].iter_mut();
                match own.find(|(_, it)| it.registers == registers) {
                    Some((_, preference)) => preference.weight += weight,
                    None => self
                        .preferences
                        .push((id, Preference { registers, weight })),
                }
            }
        }
        self.clobbering.clear();
    }
}

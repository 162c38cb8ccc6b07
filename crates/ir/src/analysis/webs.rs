//! Values, their rematerialisation tags, and the webs that they form (Briggs, Cooper and Torczon,
//! "Rematerialization"; Peixotto 2008, Algorithms 7 and 15).
//!
//! This is pruned SSA kept beside the routine, with a φ at each join for every live register that
//! has several definitions. The φs that minimal SSA would omit have equal arguments, so they change
//! neither webs nor tags, and placing them needs no dominators.

use std::ops::Range;

use cranelift_entity::entity_impl;

use super::{Cfg, EdgeRef, Lists, Liveness, UnionFind};
use crate::{BlockId, EntityRef, Op, Opcode, PrimaryMap, Routine, VReg};

/// An SSA name: a definition or a φ.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ValueId(u32);
entity_impl!(ValueId, "value");

/// The lattice of Briggs's rematerialisation tags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tag {
    Top,
    /// Always these bits, so a load-immediate recomputes it.
    Const(u64),
    Bottom,
}

impl Tag {
    #[inline]
    pub fn meet(self, other: Tag) -> Tag {
        match (self, other) {
            (Tag::Top, tag) | (tag, Tag::Top) => tag,
            _ if self == other => self,
            _ => Tag::Bottom,
        }
    }

    pub fn constant(self) -> Option<u64> {
        match self {
            Tag::Const(bits) => Some(bits),
            _ => None,
        }
    }
}

/// One argument of a φ.
#[derive(Clone, Copy, Debug)]
pub struct PhiArgument {
    pub edge: EdgeRef,
    pub argument: ValueId,
    pub phi: ValueId,
}

/// The values of an unallocated routine whose blocks are all reachable, and which writes every
/// register before reading it.
#[derive(Clone, Debug)]
pub struct Values {
    /// The register that each value lives in. Values are numbered in reverse postorder.
    pub registers: PrimaryMap<ValueId, VReg>,
    pub tags: PrimaryMap<ValueId, Tag>,
    pub phi_arguments: Vec<PhiArgument>,
    operands: Vec<ValueId>,
    entering: Vec<ValueId>,
    /// Where each block's part of those two lies.
    parts: Vec<(Range<usize>, Range<usize>)>,
}

impl Values {
    pub fn new(routine: &Routine, cfg: &Cfg, liveness: &Liveness) -> Self {
        let (vregs, mut entering) = (routine.vregs.len(), 0);
        let mut parts = vec![(0..0, 0..0); routine.blocks.len()];
        for &block in cfg.order() {
            let first = entering;
            entering += liveness.redefined_in(block).count();
            parts[block.index()].1 = first..entering;
        }
        let mut values = Self {
            registers: PrimaryMap::with_capacity(2 * vregs),
            tags: PrimaryMap::with_capacity(2 * vregs),
            phi_arguments: Vec::with_capacity(entering),
            operands: Vec::with_capacity(4 * vregs),
            entering: vec![ValueId::new(0); entering],
            parts,
        };
        let (mut current, mut flows) = (vec![ValueId::new(0); vregs], Vec::new());
        for &block in cfg.order() {
            values.enter(block, cfg, liveness, &mut current);
            let first = values.operands.len();
            for op in &routine.blocks[block].ops {
                values.name_operands(op, &mut current, &mut flows);
            }
            values.parts[block.index()].0 = first..values.operands.len();
            for (target, index) in routine.blocks[block].targets().zip(0..) {
                let leaving = liveness.redefined_in(target).map(|v| current[v.index()]);
                let edge = EdgeRef { from: block, index };
                values.pass(leaving, edge, target, cfg.incoming(target).len() > 1);
            }
        }
        for flow in &mut values.phi_arguments {
            flow.phi = values.entering[flow.phi.index()];
        }
        flows.extend(
            values
                .phi_arguments
                .iter()
                .map(|flow| (flow.argument, flow.phi)),
        );
        propagate(&mut values.tags, flows);
        values
    }

    fn add(&mut self, register: VReg, tag: Tag) -> ValueId {
        self.tags.push(tag);
        self.registers.push(register)
    }

    fn enter(&mut self, block: BlockId, cfg: &Cfg, liveness: &Liveness, current: &mut [ValueId]) {
        let is_join = cfg.incoming(block).len() > 1;
        for (vreg, at) in liveness
            .redefined_in(block)
            .zip(self.parts[block.index()].1.clone())
        {
            if is_join {
                self.entering[at] = self.add(vreg, Tag::Top);
            }
            current[vreg.index()] = self.entering[at];
        }
    }

    #[inline]
    fn name_operands(&mut self, op: &Op, current: &mut [ValueId], flows: &mut Vec<Flow>) {
        for vreg in op.used_vregs() {
            self.operands.push(current[vreg.index()]);
        }
        let source = op.as_copy().and_then(|(source, _)| source.vreg());
        let source = source.map(|vreg| current[vreg.index()]);
        for vreg in op.defined_vregs() {
            let value = self.add(
                vreg,
                match (op.opcode, source) {
                    (Opcode::Const(bits), _) => Tag::Const(bits),
                    (_, Some(_)) => Tag::Top,
                    _ => Tag::Bottom,
                },
            );
            flows.extend(source.map(|source| (source, value)));
            current[vreg.index()] = value;
            self.operands.push(value);
        }
    }

    /// A join's φs may have no names yet, so for now its arguments say where the names will be.
    fn pass(
        &mut self,
        leaving: impl Iterator<Item = ValueId>,
        edge: EdgeRef,
        to: BlockId,
        is_join: bool,
    ) {
        for (argument, at) in leaving.zip(self.parts[to.index()].1.clone()) {
            if is_join {
                let phi = ValueId::new(at);
                self.phi_arguments.push(PhiArgument {
                    edge,
                    argument,
                    phi,
                });
            } else {
                self.entering[at] = argument;
            }
        }
    }

    /// The value of each of a block's operands, in the order of [`crate::Op::operands`].
    pub fn operands(&self, block: BlockId) -> &[ValueId] {
        &self.operands[self.parts[block.index()].0.clone()]
    }

    /// The value at the block's head of each of [`Liveness::redefined_in`].
    pub fn entering(&self, block: BlockId) -> &[ValueId] {
        &self.entering[self.parts[block.index()].1.clone()]
    }

    /// Joins each φ with all of its arguments. The sets are the live ranges.
    pub fn webs(&self) -> UnionFind<ValueId> {
        self.join(|_| true)
    }

    /// Joins each φ only with the arguments that have its tag, which sets the constants apart.
    pub fn remat_sets(&self) -> UnionFind<ValueId> {
        self.join(|flow| self.tags[flow.argument] == self.tags[flow.phi])
    }

    fn join(&self, wanted: impl Fn(&PhiArgument) -> bool) -> UnionFind<ValueId> {
        let mut sets = UnionFind::new(self.registers.len());
        for flow in self.phi_arguments.iter().filter(|flow| wanted(flow)) {
            sets.union(flow.argument, flow.phi);
        }
        sets
    }
}

/// A value, and a copy or φ that reads it.
type Flow = (ValueId, ValueId);

/// Wegman and Zadeck's sparse simple constant propagation, over copies and φs.
fn propagate(tags: &mut PrimaryMap<ValueId, Tag>, mut flows: Vec<Flow>) {
    // One pass in order settles most readers.
    flows.retain(|&(value, reader)| {
        tags[reader] = tags[reader].meet(tags[value]);
        tags[reader] != Tag::Bottom
    });
    flows.retain(|&(_, reader)| tags[reader] != Tag::Bottom);
    if flows.is_empty() {
        return;
    }
    let readers = Lists::group(tags.len(), &flows);
    while let Some((value, reader)) = flows.pop() {
        let lowered = tags[reader].meet(tags[value]);
        if std::mem::replace(&mut tags[reader], lowered) != lowered {
            flows.extend(readers[reader].iter().map(|&next| (reader, next)));
        }
    }
}

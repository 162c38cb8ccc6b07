//! Values, their rematerialisation tags, and the webs that they form (Briggs, Cooper and Torczon,
//! "Rematerialization"; Peixotto 2008, Algorithms 7 and 15).
//!
//! This is pruned SSA kept beside the routine, with a φ for every register that is live into a
//! block. The φs that minimal SSA would omit have equal arguments, so they change neither webs nor
//! tags, and they name the value of each register at each block's head.

use cranelift_entity::entity_impl;

use super::{Cfg, EdgeRef, Lists, Liveness, UnionFind};
use crate::{BlockId, EntityRef, Opcode, PrimaryMap, Routine, VReg};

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
    operands: Lists<BlockId, ValueId>,
    first_phi: Vec<usize>,
}

impl Values {
    pub fn new(routine: &Routine, cfg: &Cfg, liveness: &Liveness) -> Self {
        let mut registers = PrimaryMap::new();
        let mut tags = PrimaryMap::new();
        let mut first_phi = vec![0; routine.blocks.len()];
        let mut current = vec![ValueId::new(0); routine.vregs.len()];
        let (mut operands, mut flows, mut outgoing) = (Vec::new(), Vec::new(), Vec::new());
        for &from in cfg.order() {
            first_phi[from.index()] = registers.len();
            for &vreg in liveness.live_in(from) {
                current[vreg.index()] = registers.push(vreg);
                tags.push(Tag::Top);
            }
            for op in &routine.blocks[from].ops {
                operands.extend(op.used_vregs().map(|vreg| (from, current[vreg.index()])));
                let source = op.as_copy().and_then(|(source, _)| source.vreg());
                let source = source.map(|vreg| current[vreg.index()]);
                for vreg in op.defined_vregs() {
                    let value = registers.push(vreg);
                    tags.push(match (op.opcode, source) {
                        (Opcode::Const(bits), _) => Tag::Const(bits),
                        (_, Some(_)) => Tag::Top,
                        _ => Tag::Bottom,
                    });
                    flows.extend(source.map(|source| (source, value)));
                    current[vreg.index()] = value;
                    operands.push((from, value));
                }
            }
            for (target, index) in routine.blocks[from].targets().zip(0..) {
                for (nth, vreg) in liveness.live_in(target).iter().enumerate() {
                    outgoing.push((EdgeRef { from, index }, current[vreg.index()], target, nth));
                }
            }
        }
        let phi_arguments: Vec<_> = (outgoing.into_iter())
            .map(|(edge, argument, target, nth)| PhiArgument {
                edge,
                argument,
                phi: ValueId::new(first_phi[target.index()] + nth),
            })
            .collect();
        flows.extend(phi_arguments.iter().map(|flow| (flow.argument, flow.phi)));
        propagate(&mut tags, &flows);
        Self {
            registers,
            tags,
            phi_arguments,
            operands: Lists::group(routine.blocks.len(), &operands),
            first_phi,
        }
    }

    /// The value of each of a block's operands, in the order of [`crate::Op::operands`].
    pub fn operands(&self, block: BlockId) -> &[ValueId] {
        &self.operands[block]
    }

    /// The φ for the `nth` register that is live into a block.
    pub fn phi(&self, block: BlockId, nth: usize) -> ValueId {
        ValueId::new(self.first_phi[block.index()] + nth)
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

/// Wegman and Zadeck's sparse simple constant propagation, over copies and φs.
fn propagate(tags: &mut PrimaryMap<ValueId, Tag>, flows: &[(ValueId, ValueId)]) {
    let readers = Lists::group(tags.len(), flows);
    let mut work: Vec<_> = tags.keys().filter(|&v| tags[v] != Tag::Top).collect();
    while let Some(value) = work.pop() {
        for &reader in &readers[value] {
            let lowered = tags[reader].meet(tags[value]);
            if std::mem::replace(&mut tags[reader], lowered) != lowered {
                work.push(reader);
            }
        }
    }
}

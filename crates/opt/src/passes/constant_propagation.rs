//! Sparse conditional constant propagation (Wegman and Zadeck, "Constant Propagation with
//! Conditional Branches").
//!
//! Values start at ⊤ and edges as never taken, and both are lowered only as execution could reach
//! them. Then constant expressions become load-immediates, constant operands become immediates and
//! decided branches become jumps. No operation is added, so code motion is not undone.

use spillway_ir::analysis::ssa::Ssa;
use spillway_ir::analysis::{EdgeRef, Lists, Tag};
use spillway_ir::{BlockId, EntityRef, Immediates, Op, Opcode, Routine, SecondaryMap, VReg};

use super::jump;
use super::simplify::{fold, simplified};

pub(super) fn propagate(ssa: &mut Ssa, immediates: Immediates) {
    let facts = Propagation::new(ssa).solve();
    for id in ssa.routine.blocks.keys() {
        let block = &mut ssa.routine.blocks[id];
        for op in &mut block.ops {
            if let Some(simpler) = simplified(op, immediates, |v| facts.tags[v].constant(), |v| v) {
                super::replace(op, simpler);
            }
        }
        let taken = block.targets().zip(&facts.taken[id]);
        let targets: Vec<_> = taken
            .filter_map(|(to, taken)| taken.then_some(to))
            .collect();
        if let [only] = targets[..] {
            jump(ssa.routine, id, only);
        }
    }
}

/// Turns the copies of constants into load-immediates, which cost the same and keep no register
/// busy. It must wait until coalescing has removed the copies that cost nothing.
pub(super) fn load_copied_constants(ssa: &mut Ssa) {
    let facts = Propagation::new(ssa).solve();
    for op in ssa.routine.ops_mut().filter(|op| op.opcode == Opcode::Copy) {
        if let Some(bits) = fold(op, |value| facts.tags[value].constant()) {
            super::replace(op, Op::constant(bits, op.defs[0]));
        }
    }
}

struct Facts {
    tags: SecondaryMap<VReg, Tag>,
    /// By successor index.
    taken: SecondaryMap<BlockId, Vec<bool>>,
}

/// Something to evaluate again when what it reads is lowered.
#[derive(Clone, Copy)]
enum Reader {
    Op(BlockId, usize),
    PhiArgument {
        edge: EdgeRef,
        argument: VReg,
        result: VReg,
    },
}

struct Propagation<'a> {
    routine: &'a Routine,
    readers: Lists<VReg, Reader>,
    /// The φ arguments on each block's outgoing edges, by successor index.
    outgoing: SecondaryMap<BlockId, Vec<Vec<Reader>>>,
    reached: SecondaryMap<BlockId, bool>,
    facts: Facts,
    work: Vec<Reader>,
}

impl<'a> Propagation<'a> {
    fn new(ssa: &'a Ssa) -> Self {
        let routine = &*ssa.routine;
        let (mut taken, mut outgoing) = (SecondaryMap::new(), SecondaryMap::new());
        let mut readers = Vec::new();
        for (id, block) in routine.blocks.iter() {
            taken[id] = vec![false; block.successors.len()];
            outgoing[id] = vec![Vec::new(); block.successors.len()];
            for (index, op) in block.ops.iter().enumerate() {
                readers.extend(op.used_vregs().map(|value| (value, Reader::Op(id, index))));
            }
        }
        for phi in ssa.phis.values().flatten() {
            for &(edge, argument) in &phi.arguments {
                let reader = Reader::PhiArgument {
                    edge,
                    argument,
                    result: phi.result,
                };
                readers.push((argument, reader));
                outgoing[edge.from][edge.index as usize].push(reader);
            }
        }
        let tags = SecondaryMap::with_default(Tag::Top);
        Self {
            routine,
            readers: Lists::group(routine.vregs.len(), &readers),
            outgoing,
            reached: SecondaryMap::new(),
            facts: Facts { tags, taken },
            work: Vec::new(),
        }
    }

    fn solve(mut self) -> Facts {
        self.reach(BlockId::new(0));
        while let Some(reader) = self.work.pop() {
            match reader {
                Reader::Op(block, index) if self.reached[block] => self.evaluate(block, index),
                Reader::PhiArgument {
                    edge,
                    argument,
                    result,
                } if self.facts.taken[edge.from][edge.index as usize] => {
                    self.lower(result, self.facts.tags[argument]);
                }
                _ => {}
            }
        }
        self.facts
    }

    fn reach(&mut self, block: BlockId) {
        if !std::mem::replace(&mut self.reached[block], true) {
            let indices = (0..self.routine.blocks[block].ops.len()).rev();
            self.work.extend(indices.map(|i| Reader::Op(block, i)));
        }
    }

    fn take(&mut self, from: BlockId, index: usize) {
        if !std::mem::replace(&mut self.facts.taken[from][index], true) {
            self.reach(self.routine.blocks[from].successors[index].target);
            self.work.extend(&self.outgoing[from][index]);
        }
    }

    fn lower(&mut self, value: VReg, tag: Tag) {
        let lowered = self.facts.tags[value].meet(tag);
        if std::mem::replace(&mut self.facts.tags[value], lowered) != lowered {
            self.work.extend(&self.readers[value]);
        }
    }

    fn evaluate(&mut self, id: BlockId, index: usize) {
        let block = &self.routine.blocks[id];
        let (op, tags) = (&block.ops[index], &self.facts.tags);
        // No operand may still be ⊤, but a call with many arguments should not be scanned for each.
        if op.uses.len() <= 2 && op.used_vregs().any(|value| tags[value] == Tag::Top) {
            return;
        }
        if !op.opcode.is_terminator() {
            let tag = fold(op, |value| tags[value].constant()).map_or(Tag::Bottom, Tag::Const);
            op.defined_vregs().for_each(|value| self.lower(value, tag));
            return;
        }
        let selector = op.used_vregs().next().filter(|_| op.constraints.is_none());
        let edges = block.successors.len();
        match (op.opcode, selector.and_then(|value| tags[value].constant())) {
            (Opcode::Branch, Some(bits)) => self.take(id, usize::from(bits == 0)),
            (Opcode::Table, Some(bits)) => self.take(id, bits.min(edges as u64 - 1) as usize),
            _ => (0..edges).for_each(|edge| self.take(id, edge)),
        }
    }
}

//! An allocated routine as the answer that Cranelift expects of regalloc2.

use std::cmp::Reverse;

use regalloc2::checker::Checker;
use regalloc2::{Allocation, Edit, Function as _, Inst, Output, ProgPoint, SpillSlot};
use spillway_ir::{
    BlockId, BlockOrigin, Insertion, Machine, Op, Operand, Origin, Place, Reason, Routine,
    SecondaryMap, Slot,
};

use crate::registers::{capped, physical};
use crate::routine::{Function, positions};

impl Function {
    /// `allocated` has been cleaned up. Cranelift saves the callee-saved registers by itself.
    pub(crate) fn answer(&self, allocated: &Routine, machine: &Machine) -> Output {
        let frame = Frame::new(allocated, machine);
        let mut output = Output {
            num_spillslots: frame.size,
            ..Output::default()
        };
        for inst in (0..self.vcode.num_insts()).map(Inst::new) {
            output.inst_alloc_offsets.push(output.allocs.len() as u32);
            let operands = self.vcode.inst_operands(inst).len();
            output
                .allocs
                .extend(std::iter::repeat_n(Allocation::none(), operands));
        }
        let edge_blocks = self.edge_blocks(allocated);
        for (id, block) in &allocated.blocks {
            let mut moves = Vec::new();
            for op in block.ops.iter().filter(is_emitted) {
                if let Some((from, to)) = op.as_copy() {
                    moves.push(Edit::Move {
                        from: frame.place(from),
                        to: frame.place(to),
                    });
                }
                let is_added_jump = matches!(op.origin, Origin::Inserted(Insertion::Jump, _));
                if let Some(inst) = self
                    .instruction(op)
                    .or(edge_blocks[id].filter(|_| is_added_jump))
                {
                    output
                        .edits
                        .extend(moves.drain(..).map(|edit| (ProgPoint::before(inst), edit)));
                }
                self.place_operands(op, &frame, &mut output);
            }
        }
        output.edits.sort_by_key(|&(point, _)| point);
        output
    }

    fn place_operands(&self, op: &Op, frame: &Frame, output: &mut Output) {
        let Some(inst) = self.instruction(op) else {
            return;
        };
        let places = Vec::from_iter(op.operands().map(|&operand| frame.place(operand)));
        let first = output.inst_alloc_offsets[inst.index()] as usize;
        for (allocation, nth) in output.allocs[first..]
            .iter_mut()
            .zip(positions(self.vcode.inst_operands(inst)))
        {
            *allocation = places[nth];
        }
    }

    /// For each block that the allocator has added on an edge, the start of Cranelift's block there.
    fn edge_blocks(&self, allocated: &Routine) -> SecondaryMap<BlockId, Option<Inst>> {
        let successors = self
            .blocks
            .values()
            .flat_map(|&block| self.vcode.block_succs(block));
        let by_edge = Vec::from_iter(successors.map(|&to| self.vcode.first_instruction(to)));
        let mut starts = SecondaryMap::new();
        for (id, block) in &allocated.blocks {
            if let BlockOrigin::Edge(edge) = block.origin {
                starts[id] = Some(by_edge[edge.as_u32() as usize]);
            }
        }
        starts
    }

    /// regalloc2's checker, which sees Cranelift's own function and none of our conversions.
    pub(crate) fn verify(&self, answer: &Output, machine: &Machine) -> Result<(), String> {
        let environment = capped(&self.environment, machine);
        let mut checker = Checker::new(&self.vcode, &environment);
        checker.prepare(answer);
        checker
            .run()
            .map_err(|errors| format!("{errors:?}").chars().take(500).collect())
    }
}

fn is_emitted(op: &&Op) -> bool {
    !matches!(op.origin, Origin::Inserted(_, Reason::CalleeSaved))
}

/// Where each slot lies, in words of eight bytes.
struct Frame {
    offsets: SecondaryMap<Slot, usize>,
    size: usize,
}

impl Frame {
    /// The largest come first, so that each is aligned.
    fn new(allocated: &Routine, machine: &Machine) -> Self {
        let sizes = allocated.slot_sizes(machine);
        let operands = allocated.ops().filter(is_emitted).flat_map(Op::operands);
        let mut slots = Vec::from_iter(operands.filter_map(|operand| match operand.place {
            Place::Slot(slot) => Some(slot),
            _ => None,
        }));
        slots.sort_by_key(|&slot| (Reverse(sizes[slot]), slot));
        slots.dedup();
        let (mut offsets, mut size) = (SecondaryMap::new(), 0);
        for slot in slots {
            offsets[slot] = size;
            size += sizes[slot] as usize;
        }
        Self { offsets, size }
    }

    fn place(&self, operand: Operand) -> Allocation {
        match operand.place {
            Place::Register(reg) => Allocation::reg(physical(operand.ty.class(), reg)),
            Place::Slot(slot) => Allocation::stack(SpillSlot::new(self.offsets[slot])),
            Place::Virtual(_) => Allocation::none(),
        }
    }
}

/// The answer with more moves, each before those that it has at the same point.
pub(crate) fn with_moves(answer: &Output, moves: impl IntoIterator<Item = (Inst, Edit)>) -> Output {
    let added = moves
        .into_iter()
        .map(|(inst, edit)| (ProgPoint::before(inst), edit));
    let mut edits = Vec::from_iter(added.chain(answer.edits.iter().cloned()));
    edits.sort_by_key(|&(point, _)| point);
    Output {
        edits,
        ..answer.clone()
    }
}

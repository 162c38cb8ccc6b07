//! A listing as a program of one routine.
//!
//! Each operation becomes one of the IR's, except that `nop` becomes none and `storeAO` an add and
//! a store. Falling into a label and running off the end become operations that count nothing.

use spillway_ir::{
    BinaryOp, Block, BlockId, Edge, EntityRef, Immediates, Memory, Op, Opcode, Program, Routine,
    Type,
};

use crate::listing::{Listing, Operation};

pub fn translate(listing: &Listing, memory: Memory) -> Program {
    let mut routine = Routine::new("main", Vec::new());
    routine.vregs = listing.registers.keys().map(|_| Type::I32).collect();
    let starts = block_starts(listing);
    // The entry block comes before them all, since it cannot be a target.
    let edge = |target: usize| {
        Edge::to(BlockId::new(
            1 + starts.partition_point(|&start| start < target),
        ))
    };
    routine.blocks.push(Block {
        ops: [Opcode::Enter, Opcode::Fall]
            .map(|opcode| Op::new(opcode, &[], &[]))
            .into(),
        successors: [edge(0)].into_iter().collect(),
        ..Block::default()
    });
    for (nth, &start) in starts.iter().enumerate() {
        let next = starts.get(nth + 1).copied();
        let instructions = &listing.instructions[start..next.unwrap_or(listing.instructions.len())];
        let mut block = Block::default();
        for instruction in instructions {
            sequence(instruction, &mut routine, &mut block.ops);
            let targets = instruction.iter().flat_map(|operation| &operation.targets);
            block.successors.extend(targets.map(|&target| edge(target)));
        }
        if !block.ops.last().is_some_and(|op| op.opcode.is_terminator()) {
            block.ops.push(Op::new(
                next.map_or(Opcode::End, |_| Opcode::Fall),
                &[],
                &[],
            ));
            block.successors.extend(next.map(edge));
        }
        routine.blocks.push(block);
    }
    routine.stamp();
    let mut program = Program {
        memory,
        strings: listing.strings.clone(),
        immediates: Immediates::Course,
        ..Program::default()
    };
    program.start = Some(program.routines.push(routine));
    program
}

/// Sorted indices of instructions. The end of the program is one only if a branch leads there.
fn block_starts(listing: &Listing) -> Vec<usize> {
    let mut starts = vec![0];
    for (next, instruction) in (1..).zip(&listing.instructions) {
        for branch in instruction
            .iter()
            .filter(|operation| operation.is_terminator())
        {
            starts.extend(&branch.targets);
            starts.extend((next < listing.instructions.len()).then_some(next));
        }
    }
    starts.sort_unstable();
    starts.dedup();
    starts
}

/// Adds operations that do in turn what the instruction's do at once: stores follow all that reads
/// memory, and a register is saved if it would be overwritten too early.
fn sequence(instruction: &[Operation], routine: &mut Routine, ops: &mut Vec<Op>) {
    let convert = |operation: &Operation| {
        let mut op = Op::new(operation.opcode?, &[], &[]);
        op.uses
            .extend(operation.uses.iter().map(|&vreg| routine.operand(vreg)));
        op.defs
            .extend(operation.result.map(|vreg| routine.operand(vreg)));
        Some(op)
    };
    let mut waiting: Vec<Op> = instruction.iter().filter_map(convert).collect();
    waiting.sort_by_key(|op| {
        (
            op.opcode.is_terminator(),
            matches!(op.opcode, Opcode::Store(..)),
        )
    });
    waiting.reverse();
    while let Some(mut op) = waiting.pop() {
        if let Some(&result) = op
            .defs
            .first()
            .filter(|result| waiting.iter().any(|later| later.uses.contains(result)))
        {
            let saved = routine.fresh(Type::I32);
            ops.push(Op::copy(result, saved));
            let uses = waiting.iter_mut().flat_map(|later| &mut later.uses);
            uses.filter(|used| **used == result)
                .for_each(|used| *used = saved);
        }
        if let [value, base, offset] = op.uses[..] {
            let address = routine.fresh(Type::I32);
            ops.push(Op::new(
                Opcode::Binary(BinaryOp::Add),
                &[base, offset],
                &[address],
            ));
            op = Op::new(op.opcode, &[value, address], &[]);
        }
        ops.push(op);
    }
}

//! Seeded routines with arbitrary control flow: irreducible loops, repeated edges, dead blocks.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use spillway_ir::verify::verify_alone;
use spillway_ir::{BinaryOp, Block, BlockId, Edge, EntityRef, Op, Opcode, Operand, Routine, Type};

pub(crate) fn rng(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

/// A stamped routine that writes every register in its entry block.
pub(crate) fn routine(seed: u64) -> Routine {
    of_size(seed, 8, 14, 4)
}

/// With more registers and blocks than a word has bits.
pub(crate) fn large_routine(seed: u64) -> Routine {
    of_size(seed, 160, 100, 8)
}

fn of_size(seed: u64, registers: usize, blocks: usize, ops: usize) -> Routine {
    let rng = &mut rng(seed);
    let mut routine = Routine::new("random", Vec::new());
    // Even registers are integers, and `n` has the type of `n + 4`.
    let types = [Type::I32, Type::F64, Type::I64, Type::F32].repeat(registers / 4);
    let registers: Vec<_> = types.into_iter().map(|ty| routine.fresh(ty)).collect();
    let blocks = rng.random_range(2..blocks);
    for index in 0..blocks {
        let mut block = Block::default();
        if index == 0 {
            let (parameters, locals) = registers.split_at(3);
            block.ops.push(Op::new(Opcode::Enter, &[], parameters));
            block
                .ops
                .extend(locals.iter().map(|&to| Op::constant(0, to)));
        }
        for _ in 0..rng.random_range(0..ops as i32) {
            block.ops.push(op(rng, &registers));
        }
        let (opcode, uses, targets) = match rng.random_range(0..10) {
            0 => (Opcode::Return, 0, 0),
            1..=3 => (Opcode::Jump, 0, 1),
            4..=8 => (Opcode::Branch, 1, 2),
            _ => (Opcode::Table, 1, 4),
        };
        block.ops.push(Op::new(opcode, &registers[..uses], &[]));
        let edge = |_| Edge::to(BlockId::new(rng.random_range(1..blocks)));
        block.successors = (0..targets).map(edge).collect();
        routine.blocks.push(block);
    }
    routine.stamp();
    verify_alone(&routine, None).unwrap();
    routine
}

fn op(rng: &mut impl Rng, registers: &[Operand]) -> Op {
    let n = rng.random_range(0..registers.len());
    let [a, next, b] = [n, n + 2, n + 4].map(|n| registers[n % registers.len()]);
    match rng.random_range(0..6) {
        0 | 1 => Op::constant(rng.random_range(0..2), a),
        2 | 3 => Op::copy(a, b),
        4 => Op::new(Opcode::Binary(BinaryOp::Add), &[a, b], &[a]),
        _ => Op::new(Opcode::CallIndirect, &[registers[0], b], &[a, next]),
    }
}

/// The blocks that `starts` reach through allowed blocks alone, in depth-first preorder.
pub(crate) fn reach(
    routine: &Routine,
    starts: impl DoubleEndedIterator<Item = BlockId>,
    allowed: impl Fn(BlockId) -> bool,
) -> Vec<BlockId> {
    let (mut seen, mut stack) = (Vec::new(), Vec::from_iter(starts.rev()));
    while let Some(block) = stack.pop() {
        if allowed(block) && !seen.contains(&block) {
            seen.push(block);
            stack.extend(routine.blocks[block].targets().rev());
        }
    }
    seen
}

pub(crate) fn reachable(routine: &Routine) -> Vec<BlockId> {
    reach(routine, [routine.entry()].into_iter(), |_| true)
}

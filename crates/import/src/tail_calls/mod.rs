//! Makes tail calls run in bounded stack, although the IR has only plain calls.
//!
//! The translator leaves each as a call and a return. A routine's call of itself then becomes a
//! jump. Any other that may lie on a cycle of tail calls (`cycles`) goes through a `trampoline`.
//! The rest stay as they are, since no chain of them comes to a routine twice.

mod cycles;
mod trampoline;

use rustc_hash::FxHashMap;
use spillway_ir::analysis::{Cfg, Liveness};
use spillway_ir::{Block, BlockId, Edge, Op, Opcode, Operand, Program, Routine, RoutineId, Type};

use crate::types::Signature;

/// What a tail call calls.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Callee {
    Routine(RoutineId),
    /// Any entry of the table that has this signature.
    Indirect(Signature),
}

/// A block that ends in a call and the return of its results.
struct TailCall {
    caller: RoutineId,
    block: BlockId,
    callee: Callee,
}

/// The routines that an indirect call of each signature may reach.
type Candidates = FxHashMap<Signature, Vec<RoutineId>>;

/// `blocks` are those of each routine that end in a tail call.
pub(crate) fn bound_stack(program: &mut Program, blocks: &[(RoutineId, Vec<BlockId>)]) {
    let mut calls = Vec::new();
    for &(caller, ref blocks) in blocks {
        let (routine, mut recursive) = (&mut program.routines[caller], Vec::new());
        for &block in blocks {
            match callee(&routine.blocks[block]) {
                Some(Callee::Routine(callee)) if callee == caller => recursive.push(block),
                Some(callee) => calls.push(TailCall {
                    caller,
                    block,
                    callee,
                }),
                None => {}
            }
        }
        if !recursive.is_empty() {
            make_loop(routine, &recursive);
        }
    }
    if !calls.is_empty() {
        let candidates = candidates(program);
        cycles::retain_cyclic(&mut calls, &candidates);
        trampoline::reroute(program, &calls, &candidates);
    }
}

/// `None` for an import, which takes no stack.
fn callee(block: &Block) -> Option<Callee> {
    let call = &block.ops[block.ops.len() - 2];
    match call.opcode {
        Opcode::Call(routine) => Some(Callee::Routine(routine)),
        Opcode::CallIndirect => Some(Callee::Indirect(Signature {
            parameters: types(&call.uses[1..]),
            results: types(&call.defs),
        })),
        _ => None,
    }
}

fn candidates(program: &Program) -> Candidates {
    let mut entries = Vec::from_iter(program.table.iter().flatten().copied());
    entries.sort_unstable();
    entries.dedup();
    let mut candidates = Candidates::default();
    for id in entries {
        let routine = &program.routines[id];
        let signature = Signature {
            parameters: types(routine.parameters()),
            results: routine.results.clone(),
        };
        candidates.entry(signature).or_default().push(id);
    }
    candidates
}

fn types(operands: &[Operand]) -> Vec<Type> {
    operands.iter().map(|operand| operand.ty).collect()
}

/// Removes a tail call and its return from their block, and gives the call.
fn take_call(block: &mut Block) -> Op {
    block.ops.pop();
    block.ops.pop().expect("a call precedes the return")
}

fn end_with(block: &mut Block, terminator: Op, targets: &[BlockId]) {
    block.ops.push(terminator);
    block.successors = targets.iter().copied().map(Edge::to).collect();
}

/// Turns the calls that end these blocks into jumps to the start of the routine's body.
fn make_loop(routine: &mut Routine, blocks: &[BlockId]) {
    let (entry, parameters) = (routine.entry(), routine.parameters().to_vec());
    // WebAssembly's locals are zero at each call.
    let liveness = Liveness::new(routine, &Cfg::new(routine));
    let unwritten = liveness.live_in(entry);
    let zeroing = Vec::from_iter(unwritten.map(|local| Op::constant(0, routine.operand(local))));
    let body = routine.blocks.push(Block::default());
    for &block in blocks {
        let arguments = take_call(&mut routine.blocks[block]).uses;
        // An argument may be a parameter that an earlier copy would overwrite.
        let staged = Vec::from_iter(arguments.iter().map(|argument| routine.fresh(argument.ty)));
        let moves = arguments
            .iter()
            .zip(&staged)
            .chain(staged.iter().zip(&parameters));
        let block = &mut routine.blocks[block];
        block
            .ops
            .extend(moves.map(|(&from, &to)| Op::copy(from, to)));
        end_with(block, Op::jump(), &[body]);
    }
    let entry = &mut routine.blocks[entry];
    let ops = zeroing.into_iter().chain(entry.ops.drain(1..)).collect();
    let successors = std::mem::take(&mut entry.successors);
    end_with(entry, Op::jump(), &[body]);
    routine.blocks[body] = Block {
        ops,
        successors,
        ..Block::default()
    };
}

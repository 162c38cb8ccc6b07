//! Greedy reduction of a failing program, in the manner of delta debugging.
//!
//! A virtual register that nothing writes holds zero, so deleting operations keeps a program
//! valid. Every accepted edit removes a routine, an edge, an operation or data, so reduction ends.

use spillway_ir::{BlockId, EntityRef, Op, Opcode, Program, Routine, RoutineId};

use crate::checker::reachable;

/// A smaller program on which `still_fails` holds, given an unallocated one on which it does.
///
/// Every candidate is valid and stamped, but may loop for ever: `still_fails` should run it under
/// a limit, and answer no if the unallocated program exceeds it.
pub fn shrink(program: Program, still_fails: impl FnMut(&Program) -> bool) -> Program {
    let mut shrinker = Shrinker {
        program,
        still_fails,
        progressed: true,
    };
    while std::mem::take(&mut shrinker.progressed) {
        for id in shrinker.program.routines.keys().rev() {
            if !shrinker.attempt(|program| remove_routine(program, id)) {
                shrinker.fold_branches(id);
                shrinker.delete_operations(id);
                shrinker.absorb_blocks(id);
            }
        }
        shrinker.attempt(|program| program.memory.data.pop().is_some());
    }
    shrinker.program
}

struct Shrinker<F> {
    program: Program,
    still_fails: F,
    progressed: bool,
}

impl<F: FnMut(&Program) -> bool> Shrinker<F> {
    /// Keeps the edit if it applies and the program still fails.
    fn attempt(&mut self, edit: impl FnOnce(&mut Program) -> bool) -> bool {
        let mut candidate = self.program.clone();
        if !edit(&mut candidate) {
            return false;
        }
        for routine in candidate.routines.values_mut() {
            let reached = reachable(routine);
            let order: Vec<_> = routine.blocks.keys().filter(|&id| reached[id]).collect();
            routine.reorder_blocks(&order);
            routine.stamp();
        }
        let is_kept = (self.still_fails)(&candidate);
        if is_kept {
            (self.program, self.progressed) = (candidate, true);
        }
        is_kept
    }

    /// Calls `visit` on each block, though it may remove some.
    fn each_block(&mut self, id: RoutineId, mut visit: impl FnMut(&mut Self, BlockId)) {
        for block in self.program.routines[id].blocks.keys() {
            if self.program.routines[id].blocks.is_valid(block) {
                visit(self, block);
            }
        }
    }

    fn fold_branches(&mut self, id: RoutineId) {
        self.each_block(id, |shrinker, block| {
            let choices = shrinker.program.routines[id].blocks[block].successors.len();
            let _ = (0..choices).rev().any(|choice| {
                shrinker.attempt(|program| fold(&mut program.routines[id], block, choice))
            });
        });
    }

    fn absorb_blocks(&mut self, id: RoutineId) {
        self.each_block(id, |shrinker, block| {
            shrinker.attempt(|program| absorb(&mut program.routines[id], block));
        });
    }

    /// Tries runs of operations, halving their length down to one.
    fn delete_operations(&mut self, id: RoutineId) {
        let count =
            |program: &Program| program.routines[id].ops().filter(|op| is_inner(op)).count();
        let mut length = count(&self.program);
        while length > 0 {
            for start in (0..count(&self.program)).step_by(length).rev() {
                self.attempt(|program| {
                    let mut positions = 0..;
                    let mut is_in_run = || {
                        positions
                            .next()
                            .is_some_and(|at| (start..start + length).contains(&at))
                    };
                    for block in program.routines[id].blocks.values_mut() {
                        block.ops.retain(|op| !(is_inner(op) && is_in_run()));
                    }
                    true
                });
            }
            length /= 2;
        }
    }
}

fn is_inner(op: &Op) -> bool {
    op.opcode != Opcode::Enter && !op.opcode.is_terminator()
}

/// Removes a routine other than the start, and the direct calls to it.
fn remove_routine(program: &mut Program, gone: RoutineId) -> bool {
    if program.start == Some(gone) {
        return false;
    }
    let renamed = |id: RoutineId| RoutineId::new(id.index() - usize::from(id > gone));
    let routines = std::mem::take(&mut program.routines).into_iter();
    program.routines = routines
        .filter(|(id, _)| *id != gone)
        .map(|(_, routine)| routine)
        .collect();
    for block in program
        .routines
        .values_mut()
        .flat_map(|routine| routine.blocks.values_mut())
    {
        block.ops.retain(|op| op.opcode != Opcode::Call(gone));
        for op in &mut block.ops {
            if let Opcode::Call(callee) = &mut op.opcode {
                *callee = renamed(*callee);
            }
        }
    }
    for entry in program.table.iter_mut().chain([&mut program.start]) {
        *entry = entry.filter(|&id| id != gone).map(renamed);
    }
    true
}

/// Turns a branch or table into a jump to one of its successors.
fn fold(routine: &mut Routine, block: BlockId, choice: usize) -> bool {
    let block = &mut routine.blocks[block];
    if block.ends_in_jump() {
        return false;
    }
    block.successors = [block.successors[choice]].into_iter().collect();
    block.ops.pop();
    block.ops.push(Op::jump());
    true
}

/// Bypasses a block that only jumps, or else appends its successor if nothing else leads there.
fn absorb(routine: &mut Routine, id: BlockId) -> bool {
    let block = &routine.blocks[id];
    let Some(next) = block
        .targets()
        .find(|&next| block.ends_in_jump() && next != id)
    else {
        return false;
    };
    let is_empty = block.ops.len() == 1;
    let edges = routine
        .blocks
        .values_mut()
        .flat_map(|block| &mut block.successors);
    if is_empty {
        edges
            .filter(|edge| edge.target == id)
            .for_each(|edge| edge.target = next);
        return true;
    }
    if edges.filter(|edge| edge.target == next).count() > 1 {
        return false;
    }
    let next = std::mem::take(&mut routine.blocks[next]);
    let block = &mut routine.blocks[id];
    block.ops.pop();
    block.ops.extend(next.ops);
    block.successors = next.successors;
    true
}

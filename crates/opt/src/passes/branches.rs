//! The two rules of Clean (Cooper and Torczon, *Engineering a Compiler*) that change branches, and
//! so apply only before the profile is taken: a branch whose targets are equal becomes a jump, and
//! a jump to a block that holds only a branch becomes that branch.

use spillway_ir::{BlockId, Op, Opcode, Routine};

use super::jump;
use crate::clean::clean;

/// Applies all of Clean until nothing changes.
pub(super) fn fold_and_hoist(routine: &mut Routine) {
    let mut changed = true;
    while std::mem::take(&mut changed) {
        clean(routine);
        for block in routine.blocks.keys() {
            changed |= fold(routine, block) || hoist(routine, block);
        }
    }
}

fn fold(routine: &mut Routine, id: BlockId) -> bool {
    let block = &routine.blocks[id];
    let Some(first) = block.targets().next() else {
        return false;
    };
    let branches = |op: &Op| op.opcode != Opcode::Jump && op.constraints.is_none();
    let redundant = block.ops.last().is_some_and(branches) && block.targets().all(|to| to == first);
    if redundant {
        jump(routine, id, first);
    }
    redundant
}

fn hoist(routine: &mut Routine, id: BlockId) -> bool {
    if !routine.blocks[id].ends_in_jump() {
        return false;
    }
    let next = &routine.blocks[routine.blocks[id].successors[0].target];
    if next.ops[0].opcode != Opcode::Branch {
        return false;
    }
    let (branch, successors) = (next.ops[0].clone(), next.successors.clone());
    let block = &mut routine.blocks[id];
    block.ops.pop();
    block.ops.push(branch);
    block.successors = successors;
    true
}

//! The two rules of Clean (Cooper and Torczon, *Engineering a Compiler*) that change branches, and
//! so apply only before the profile is taken: a branch whose targets are equal becomes a jump, and
//! a jump to a block that holds only a branch becomes that branch.
//!
//! A loop's header keeps its branch. Hoisting it could give the loop a second entry, and so distort
//! the loop depths from which allocators estimate frequency.

use spillway_ir::analysis::Cfg;
use spillway_ir::{BinaryOp, BlockId, Op, Opcode, Routine, Type};

use super::{is_header, jump};
use crate::clean::clean;

/// Branches on `x` where the code branches on `x == 0` or `x != 0`.
///
/// WebAssembly's branch has one target, so compilers negate conditions that ILOC would not. Left
/// in, the negations would pad every count, and so shrink every ratio.
pub(super) fn fold_negations(routine: &mut Routine) {
    for block in routine.blocks.values_mut() {
        let [.., test, branch] = &mut block.ops[..] else {
            continue;
        };
        let Opcode::BinaryImm(relation @ (BinaryOp::Eq | BinaryOp::Ne), 0) = test.opcode else {
            continue;
        };
        let feeds = branch.opcode == Opcode::Branch && branch.uses == test.defs;
        let survives = test.uses[0].ty == Type::I32 && test.uses != test.defs;
        if feeds && survives && branch.constraints.is_none() {
            branch.uses[0] = test.uses[0];
            if relation == BinaryOp::Eq {
                block.successors.swap(0, 1);
            }
        }
    }
}

/// Applies all of Clean until nothing changes.
pub(super) fn fold_and_hoist(routine: &mut Routine) {
    let mut changed = true;
    while std::mem::take(&mut changed) {
        clean(routine);
        let cfg = Cfg::new(routine);
        for &block in cfg.order() {
            changed |= fold(routine, block);
        }
        for &block in cfg.order().iter().filter(|&&b| !is_header(&cfg, b)) {
            changed |= hoist(routine, &cfg, block);
        }
    }
}

fn fold(routine: &mut Routine, id: BlockId) -> bool {
    let block = &routine.blocks[id];
    let Some(first) = block.targets().next() else {
        return false;
    };
    let branches = |op: &Op| !op.opcode.is_jump() && op.constraints.is_none();
    let redundant = block.ops.last().is_some_and(branches) && block.targets().all(|to| to == first);
    if redundant {
        jump(routine, id, first);
    }
    redundant
}

fn hoist(routine: &mut Routine, cfg: &Cfg, id: BlockId) -> bool {
    let block = &routine.blocks[id];
    if block.ops[0].opcode != Opcode::Branch {
        return false;
    }
    let (branch, successors) = (block.ops[0].clone(), block.successors.clone());
    let mut hoisted = false;
    for source in cfg.predecessors(id) {
        let source = &mut routine.blocks[source];
        if source.ends_in_jump() {
            source.ops.pop();
            source.ops.push(branch.clone());
            source.successors = successors.clone();
            hoisted = true;
        }
    }
    hoisted
}

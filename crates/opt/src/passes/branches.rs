//! The two rules of Clean (Cooper and Torczon, *Engineering a Compiler*) that change branches, and
//! so apply only before the profile is taken: a branch whose targets are equal becomes a jump, and
//! a jump to a block that holds only a branch becomes that branch.
//!
//! A loop's header keeps its branch. Hoisting it could give the loop a second entry, and so distort
//! the loop depths from which allocators estimate frequency.

use spillway_ir::analysis::Cfg;
use spillway_ir::{BlockId, Op, Opcode, Routine};

use super::{is_header, jump};
use crate::clean::clean;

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
    let branches = |op: &Op| op.opcode != Opcode::Jump && op.constraints.is_none();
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

//! The passes before allocation (Peixotto 2008, chapter 6): dead code, value numbering, lazy code
//! motion, constant propagation, copy coalescing, and dead code again.
//!
//! Each takes and gives an ordinary routine, and keeps the order of the operations within a block.
//! Operations with constraints are never changed, moved or merged.

mod branches;
mod constant_propagation;
mod dead_code;
mod expression;
mod lazy_code_motion;
mod simplify;
#[cfg(test)]
mod tests;
mod value_numbering;

use spillway_ir::analysis::ssa::Ssa;
use spillway_ir::analysis::{Cfg, Loops};
use spillway_ir::limits::TooManyLiveValues;
use spillway_ir::{BlockId, Immediates, Op, Routine};

use crate::clean::clean;
use crate::coalesce::coalesce_copies;
use crate::dead_code::sweep;

/// Optimises an unallocated routine that writes every register before reading it. The result needs
/// stamping.
///
/// A pass may lengthen lives. If one takes the routine over the limit on live values, the routine is
/// left as it then is, for the caller to refuse.
pub fn optimise(routine: &mut Routine, immediates: Immediates) {
    _ = run_passes(routine, immediates);
}

fn run_passes(routine: &mut Routine, immediates: Immediates) -> Result<(), TooManyLiveValues> {
    branches::fold_negations(routine);
    eliminate_dead_code(routine)?;
    // Copies hide equal operands, and fill blocks that code motion should see as the bare edges
    // they will become. So the passes that lead up to it coalesce too.
    coalesce_copies(routine);
    number_values(routine, immediates)?;
    coalesce_copies(routine);
    move_code(routine)?;
    propagate_constants(routine, immediates)?;
    coalesce_copies(routine);
    load_copied_constants(routine)?;
    eliminate_dead_code(routine)?;
    branches::fold_and_hoist(routine);
    sweep(routine, None);
    clean(routine);
    Ok(())
}

fn eliminate_dead_code(routine: &mut Routine) -> Result<(), TooManyLiveValues> {
    in_ssa(routine, dead_code::mark_and_sweep)
}

fn number_values(routine: &mut Routine, immediates: Immediates) -> Result<(), TooManyLiveValues> {
    in_ssa(routine, |ssa| {
        value_numbering::remove_redundancies(ssa, immediates)
    })
}

fn move_code(routine: &mut Routine) -> Result<(), TooManyLiveValues> {
    clean(routine);
    lazy_code_motion::add_landing_pads(routine);
    in_ssa(routine, lazy_code_motion::move_expressions)
}

fn propagate_constants(
    routine: &mut Routine,
    immediates: Immediates,
) -> Result<(), TooManyLiveValues> {
    in_ssa(routine, |ssa| {
        constant_propagation::propagate(ssa, immediates)
    })
}

fn load_copied_constants(routine: &mut Routine) -> Result<(), TooManyLiveValues> {
    in_ssa(routine, constant_propagation::load_copied_constants)
}

/// Runs a pass, and clears away the blocks and operations that it leaves unused.
fn in_ssa(routine: &mut Routine, pass: impl FnOnce(&mut Ssa)) -> Result<(), TooManyLiveValues> {
    let mut ssa = Ssa::new(routine);
    pass(&mut ssa);
    ssa.leave();
    clean(routine);
    TooManyLiveValues::check(routine)?;
    sweep(routine, None);
    Ok(())
}

fn loops(ssa: &Ssa) -> Loops {
    Loops::new(ssa.routine, &ssa.cfg)
}

/// Whether an edge goes back in reverse postorder. Every cycle has such an edge.
fn retreats(cfg: &Cfg, from: BlockId, to: BlockId) -> bool {
    cfg.rank(to) <= cfg.rank(from)
}

fn is_header(cfg: &Cfg, block: BlockId) -> bool {
    cfg.predecessors(block).any(|b| retreats(cfg, b, block))
}

/// The new operation keeps the origin, and so the source line, of the old.
fn replace(op: &mut Op, new: Op) {
    *op = Op {
        origin: op.origin,
        ..new
    };
}

/// Replaces a block's terminator by a jump.
fn jump(routine: &mut Routine, from: BlockId, to: BlockId) {
    let block = &mut routine.blocks[from];
    block.ops.pop();
    block.ops.push(Op::jump());
    block.successors = smallvec::smallvec![spillway_ir::Edge::to(to)];
}

//! Bounds on what Spillway takes in. They are far above real use, and there so that a freak input
//! is refused at once, not after an hour or with all memory gone.

use spillway_ir::analysis::{Cfg, Loops};
use spillway_ir::{Program, Routine};

pub(crate) const MAX_FILE_BYTES: u64 = 256 << 20;
const MAX_OPERATIONS: usize = 1_000_000;
const MAX_BLOCKS: usize = 250_000;
const MAX_LOOP_DEPTH: usize = 1000;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "`{routine}` has {found} {what}, over the limit of {limit}; split it into smaller routines"
)]
pub struct TooLarge {
    routine: String,
    what: &'static str,
    found: usize,
    limit: usize,
}

pub(crate) fn check(program: &Program) -> Result<(), TooLarge> {
    program.routines.values().try_for_each(check_routine)
}

fn check_routine(routine: &Routine) -> Result<(), TooLarge> {
    let within = |what, found, limit| {
        let routine = routine.name.clone();
        (found <= limit).then_some(()).ok_or(TooLarge {
            routine,
            what,
            found,
            limit,
        })
    };
    within("operations", routine.size(), MAX_OPERATIONS)?;
    within("basic blocks", routine.blocks.len(), MAX_BLOCKS)?;
    let depth = Loops::new(routine, &Cfg::new(routine)).max_depth();
    within("nested loops", depth as usize, MAX_LOOP_DEPTH)
}

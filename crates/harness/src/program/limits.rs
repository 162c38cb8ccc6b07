//! Bounds on what Spillway takes in. They are far above real use, and there so that a freak input
//! is refused at once, not after an hour or with all memory gone.

use spillway_ir::analysis::{Cfg, Loops};
use spillway_ir::limits::TooManyLiveValues;
use spillway_ir::{Program, Routine};

pub(crate) const MAX_FILE_BYTES: u64 = 256 << 20;
const MAX_OPERATIONS: usize = 1_000_000;
const MAX_BLOCKS: usize = 250_000;
const MAX_LOOP_DEPTH: usize = 1000;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TooLarge {
    #[error(
        "`{routine}` has {found} {what}, over the limit of {limit}; split it into smaller routines"
    )]
    Size {
        routine: String,
        what: &'static str,
        found: usize,
        limit: usize,
    },
    #[error("`{0}` is too large: {TooManyLiveValues}; split it into smaller routines")]
    LiveValues(String),
    #[error(
        "`{0}` is too large once it is optimised: {TooManyLiveValues}; split it into smaller \
         routines, or use --no-opt"
    )]
    LiveValuesOnceOptimised(String),
}

/// Of a program as it was read.
pub(crate) fn check(program: &Program) -> Result<(), TooLarge> {
    program.routines.values().try_for_each(check_routine)
}

/// Optimisation can keep more values live than the source did.
pub(crate) fn check_prepared(program: &Program) -> Result<(), TooLarge> {
    program.routines.values().try_for_each(|routine| {
        TooManyLiveValues::check(routine)
            .map_err(|_| TooLarge::LiveValuesOnceOptimised(routine.name.clone()))
    })
}

fn check_routine(routine: &Routine) -> Result<(), TooLarge> {
    let within = |what, found, limit| {
        let routine = routine.name.clone();
        (found <= limit).then_some(()).ok_or(TooLarge::Size {
            routine,
            what,
            found,
            limit,
        })
    };
    within("operations", routine.size(), MAX_OPERATIONS)?;
    within("basic blocks", routine.blocks.len(), MAX_BLOCKS)?;
    let depth = Loops::new(routine, &Cfg::new(routine)).max_depth();
    within("nested loops", depth as usize, MAX_LOOP_DEPTH)?;
    TooManyLiveValues::check(routine).map_err(|_| TooLarge::LiveValues(routine.name.clone()))
}

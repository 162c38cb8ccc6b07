//! The passes before and after register allocation, and the rewriting that they share with the
//! allocators.

mod callee_saved;
mod clean;
pub mod coalesce;
mod dead_code;
pub mod edges;
pub mod parallel_copy;
mod passes;
mod phi_copies;
mod slots;
mod trace;
mod unwritten;

pub use clean::clean;
pub use passes::optimise;
pub use phi_copies::restore_phi_copies;
pub use slots::share_slots;
pub use trace::prepare_traced;
pub use unwritten::define_unwritten;

use spillway_ir::limits::TooManyLiveValues;
use spillway_ir::{Immediates, Machine, Program, Routine};

/// Turns a program into what allocators receive: every register written before it is read,
/// optimised if asked, put through the same clean-up as an allocation, and stamped.
///
/// Routines that are already allocated stay as they are. One that optimisation gives
/// [`TooManyLiveValues`] is left unfinished, for the caller to refuse.
pub fn prepare(program: &mut Program, optimised: bool) {
    for routine in program.routines.values_mut() {
        prepare_routine(routine, optimised, program.immediates);
    }
}

/// As [`prepare`], for one routine.
pub fn prepare_routine(routine: &mut Routine, optimised: bool, immediates: Immediates) {
    if prepare_unstamped(routine, optimised, immediates) {
        routine.stamp();
    }
}

/// Whether it finished.
fn prepare_unstamped(routine: &mut Routine, optimised: bool, immediates: Immediates) -> bool {
    if routine.is_allocated() {
        return false;
    }
    clean(routine);
    define_unwritten(routine);
    // Such a routine comes from another compiler's back end, and is to be allocated as it is.
    let is_final = routine.moves_only || routine.ops().any(|op| op.opcode.is_opaque());
    if optimised && !is_final {
        optimise(routine, immediates);
        if TooManyLiveValues::check(routine).is_err() {
            return false;
        }
    }
    remove_dead_values(routine);
    clean(routine);
    true
}

/// The thesis's clean-up after allocation: dead code, then Clean. Every branch stays, so the
/// input's profile still gives each block's frequency. Only then is it known which callee-saved
/// registers need saving.
pub fn clean_up(routine: &mut Routine, machine: &Machine) {
    remove_dead_code(routine, machine);
    finish(routine, machine);
}

/// The clean-up without its first step, for code whose dead moves will be emitted too.
pub fn finish(routine: &mut Routine, machine: &Machine) {
    clean(routine);
    callee_saved::preserve(routine, machine);
}

/// Of an unallocated routine.
pub fn remove_dead_values(routine: &mut Routine) {
    dead_code::sweep(routine, None);
}

/// Of an allocated routine.
pub fn remove_dead_code(routine: &mut Routine, machine: &Machine) {
    dead_code::sweep(routine, Some(machine));
}

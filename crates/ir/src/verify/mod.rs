//! The verifier. Every pass may assume these invariants, and must keep them.
//!
//! Blocks
//! - A routine has a block. Each block ends in a terminator and holds no other.
//! - A jump has one successor, a branch two, a table at least one, a return or trap none.
//! - The entry block has no predecessors and opens with `Enter`, which appears nowhere else.
//!
//! Operations
//! - Operands have the number and types that the opcode takes, and constants fit their type.
//! - Calls and returns match the routines' signatures.
//! - Every block, routine, global, string and virtual register that is named exists.
//! - A virtual register has the type that `Routine::vregs` gives it.
//! - No operation writes a register or slot twice.
//! - Constraints, if any, come one for each operand, and each leaves a register to choose.
//!
//! Allocation
//! - A routine is wholly virtual or wholly allocated, and only an allocated one rereads.
//! - Slots appear only where the opcode takes them, or on one side of a copy.
//! - Machine registers are allocatable, and pairs are aligned.
//!
//! Programs
//! - Routines have distinct names, and the start routine has no parameters.
//! - The memory is within its maximum and 4 GiB, and the data lie within the memory.
//!
//! Unreachable blocks and reads of virtual registers that are never written are legal. Whether an
//! allocation follows its input, origins and constraints included, is for the checker to say.

mod error;
mod places;
mod routine;
mod signatures;

use rustc_hash::FxHashSet;

pub use error::{Defect, Location, VerifyError};
pub(crate) use routine::errors as routine_errors;

use crate::{Machine, Program, Routine};

/// All that a 32-bit address reaches.
pub const MAX_PAGES: u32 = 1 << 16;
/// Keeps the tables that are indexed by slot small.
pub const MAX_SLOTS: u32 = 1 << 20;

/// Verifies a whole program, and gives its first error.
pub fn verify(program: &Program) -> Result<(), VerifyError> {
    first(declaration_errors(program))?;
    let mut routines = program.routines.values();
    routines.try_for_each(|routine| verify_routine(program, routine))
}

/// Verifies a routine against the program's other routines, globals and machine.
pub fn verify_routine(program: &Program, routine: &Routine) -> Result<(), VerifyError> {
    let machine = program.machine.as_ref();
    first(routine_errors(routine, Some(program), machine))
}

/// Verifies all that needs no program: everything but callees and globals. A routine that names
/// machine registers needs a machine.
pub fn verify_alone(routine: &Routine, machine: Option<&Machine>) -> Result<(), VerifyError> {
    first(routine_errors(routine, None, machine))
}

fn first(errors: Vec<VerifyError>) -> Result<(), VerifyError> {
    errors.into_iter().next().map_or(Ok(()), Err)
}

/// The errors outside the routines' bodies.
pub(crate) fn declaration_errors(program: &Program) -> Vec<VerifyError> {
    let mut errors = Vec::new();
    let mut report = |location, problem| errors.push(VerifyError::new(location, problem));

    let memory = &program.memory;
    let max_pages = memory.max_pages.unwrap_or(MAX_PAGES);
    if memory.pages.max(max_pages) > MAX_PAGES {
        report(Location::Memory, Defect::MemoryTooLarge);
    } else if memory.pages > max_pages {
        report(Location::Memory, Defect::MemoryAboveMaximum);
    }
    let size = memory.bytes();
    for (index, segment) in memory.data.iter().enumerate() {
        let end = u64::from(segment.address) + segment.bytes.len() as u64;
        if end > size {
            report(Location::Data(index), Defect::DataOutside { end, size });
        }
    }
    for (id, global) in program.globals.iter() {
        if let Err(problem) = signatures::check_fits(global.initial, global.ty) {
            report(Location::Global(id), problem);
        }
    }
    for (index, &entry) in program.table.iter().enumerate() {
        if let Some(id) = entry.filter(|&id| !program.routines.is_valid(id)) {
            report(Location::Table(index), Defect::UnknownRoutine(id));
        }
    }
    if let Some(id) = program.start {
        match program.routines.get(id).map(Routine::parameters) {
            None => report(Location::Start, Defect::UnknownRoutine(id)),
            Some([]) => {}
            Some(_) => report(Location::Start, Defect::StartHasParameters),
        }
    }
    let mut names = FxHashSet::default();
    for routine in program.routines.values() {
        if !names.insert(&routine.name) {
            let location = Location::Routine(routine.name.clone());
            report(location, Defect::DuplicateName);
        }
    }
    errors
}

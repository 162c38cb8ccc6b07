//! An allocation in full: built, cleaned up and checked.

use std::time::{Duration, Instant};

use rayon::prelude::*;
use spillway_alloc::{AllocError, Spec, lower};
use spillway_ir::{Machine, Program, Routine};

use crate::Error;

#[derive(Debug)]
pub struct Allocation {
    pub routine: Routine,
    /// The allocator's own time, its analyses included.
    pub time: Duration,
}

pub(crate) fn refusal(spec: &Spec, place: String, source: AllocError) -> Error {
    Error::Alloc {
        allocator: spec.to_string(),
        place,
        source,
    }
}

/// The allocator's own result, before clean-up. `place` names the routine in an error.
pub fn run_allocator(
    input: &Routine,
    spec: &Spec,
    machine: Machine,
    place: impl Fn() -> String,
) -> Result<Allocation, Error> {
    let lowered = lower(input, machine).map_err(|source| refusal(spec, place(), source))?;
    let started = Instant::now();
    let allocator = spec.entry().start(&lowered);
    let allocated = allocator
        .and_then(|mut allocator| Ok((allocator.allocate(spec.settings())?, allocator.own_time())));
    let elapsed = started.elapsed();
    let (routine, own_time) = allocated.map_err(|source| refusal(spec, place(), source))?;
    let time = own_time.unwrap_or(elapsed);
    Ok(Allocation { routine, time })
}

pub(crate) fn allocate(
    input: &Routine,
    spec: &Spec,
    machine: Machine,
    place: impl Fn() -> String,
) -> Result<Allocation, Error> {
    let Allocation { mut routine, time } = run_allocator(input, spec, machine, &place)?;
    complete(input, &mut routine, spec, machine, place)?;
    Ok(Allocation { routine, time })
}

/// Cleans up and checks an allocator's own result.
pub(crate) fn complete(
    input: &Routine,
    routine: &mut Routine,
    spec: &Spec,
    machine: Machine,
    place: impl Fn() -> String,
) -> Result<(), Error> {
    spillway_opt::clean_up(routine, &machine);
    spillway_opt::share_slots(routine);
    spillway_check::check(input, routine, &machine).map_err(|source| Error::Check {
        allocator: spec.to_string(),
        place: place(),
        k: machine.k(),
        source: Box::new(source),
    })
}

/// Refuses a k that is too small with the minimum for the whole program, not for whichever
/// routine comes first.
pub(crate) fn require_registers<'a>(
    routines: impl Iterator<Item = &'a Routine>,
    program: &str,
    spec: &Spec,
    machine: Machine,
) -> Result<(), Error> {
    let neediest = routines.min_by_key(|&r| std::cmp::Reverse(spec.entry().minimum_k(r, &machine)));
    let Some(routine) = neediest else {
        return Ok(());
    };
    let refused = spec.entry().accepts(routine, &machine);
    refused.map_err(|source| refusal(spec, format!("`{}` of {program}", routine.name), source))
}

/// Allocates and checks every routine of a prepared program.
pub fn allocate_program(
    program: &mut Program,
    name: &str,
    spec: &Spec,
    machine: Machine,
) -> Result<(), Error> {
    require_registers(program.routines.values(), name, spec, machine)?;
    let inputs: Vec<&Routine> = program.routines.values().collect();
    let allocations: Vec<_> = (inputs.into_par_iter())
        .map(|input| {
            allocate(input, spec, machine, || {
                format!("`{}` of {name}", input.name)
            })
        })
        .collect();
    for (routine, allocation) in program.routines.values_mut().zip(allocations) {
        *routine = allocation?.routine;
    }
    program.machine = Some(machine);
    Ok(())
}

//! An allocation in full: built, cleaned up and checked.

use std::time::{Duration, Instant};

use rayon::prelude::*;
use spillway_alloc::{AllocError, Lowered, Scheduling, Spec, SpillModel, Spilling, lower};
use spillway_check::{CheckError, check, check_order};
use spillway_ir::{Machine, Profile, Program, Routine, RoutineProfile, Weights};

use crate::Error;

#[derive(Debug)]
pub struct Allocation {
    pub routine: Routine,
    /// The allocator's own time, its analyses included.
    pub time: Duration,
    pub spilling: Option<Spilling>,
    /// The input in the order that was allocated, if that is another.
    pub reordered: Option<Routine>,
}

pub(crate) fn refusal(spec: &Spec, place: String, source: AllocError) -> Error {
    Error::Alloc {
        allocator: spec.to_string(),
        place,
        source,
    }
}

/// A prepared routine, with what a profile-guided allocator may read.
#[derive(Clone, Copy, Debug)]
pub struct Guided<'a> {
    pub routine: &'a Routine,
    pub profile: Option<&'a RoutineProfile>,
    pub weights: Weights,
}

/// `place` names the routine in an error.
pub(crate) fn lower_for<'a>(
    input: Guided<'a>,
    spec: &Spec,
    machine: Machine,
    place: impl Fn() -> String,
) -> Result<Lowered<'a>, Error> {
    let lowered = spec
        .lower(input.routine, machine)
        .map_err(|source| refusal(spec, place(), source))?;
    Ok(lowered.guided_by(input.profile).weighted(input.weights))
}

/// The allocator's own result, before clean-up.
pub fn run_allocator(
    input: Guided,
    spec: &Spec,
    machine: Machine,
    place: impl Fn() -> String,
) -> Result<Allocation, Error> {
    let lowered = lower_for(input, spec, machine, &place)?;
    let started = Instant::now();
    let refused = |source| refusal(spec, place(), source);
    let mut allocator = spec.entry().start(&lowered).map_err(refused)?;
    let routine = allocator.allocate(spec.settings()).map_err(refused)?;
    let (own_time, spilling) = (allocator.own_time(), allocator.spilling());
    let reordered = allocator.reordered().cloned();
    drop(allocator);
    Ok(Allocation {
        time: own_time.unwrap_or(started.elapsed()),
        reordered: reordered.or_else(|| spec.scheduling().before.map(|_| lowered.input().clone())),
        routine,
        spilling,
    })
}

pub(crate) fn allocate(
    input: Guided,
    spec: &Spec,
    machine: Machine,
    place: impl Fn() -> String,
) -> Result<Allocation, Error> {
    let mut allocation = run_allocator(input, spec, machine, &place)?;
    let inputs = (input.routine, allocation.reordered.as_ref());
    complete(inputs, &mut allocation.routine, spec, machine, place)?;
    Ok(allocation)
}

/// Cleans up an allocator's own result, schedules it if that is asked, and checks each step from
/// `input` on.
pub(crate) fn complete(
    (input, reordered): (&Routine, Option<&Routine>),
    routine: &mut Routine,
    spec: &Spec,
    machine: Machine,
    place: impl Fn() -> String,
) -> Result<(), Error> {
    spillway_opt::clean_up(routine, &machine);
    spillway_opt::share_slots(routine);
    let mut prove = || {
        reordered.map_or(Ok(()), |reordered| check_order(input, reordered, &machine))?;
        check(reordered.unwrap_or(input), routine, &machine)?;
        reorder(
            routine,
            Scheduling {
                before: None,
                ..spec.scheduling()
            },
            &machine,
        )
    };
    prove().map_err(|source| Error::Check {
        allocator: spec.to_string(),
        place: place(),
        k: machine.k(),
        source: Box::new(source),
    })
}

/// Schedules a routine as it stands, and checks that.
fn reorder(
    routine: &mut Routine,
    scheduling: Scheduling,
    machine: &Machine,
) -> Result<(), CheckError> {
    if scheduling == Scheduling::default() {
        return Ok(());
    }
    let original = routine.clone();
    if let Some(scheduler) = scheduling.before.filter(|_| !routine.is_allocated()) {
        spillway_sched::schedule(routine, scheduler, machine);
    }
    if scheduling.after {
        spillway_sched::post_schedule(routine, machine);
    }
    check_order(&original, routine, machine)
}

/// Schedules and checks every routine of a program that no allocator is to see.
pub fn schedule_program(
    program: &mut Program,
    scheduling: Scheduling,
    machine: Machine,
) -> Result<(), Error> {
    let mut routines = program.routines.values_mut();
    routines.try_for_each(|routine| {
        reorder(routine, scheduling, &machine).map_err(|it| Error::Order(Box::new(it)))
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
    guide: Option<&Profile>,
    weights: Weights,
    name: &str,
    spec: &Spec,
    machine: Machine,
) -> Result<(), Error> {
    require_registers(program.routines.values(), name, spec, machine)?;
    let guided = |(id, routine)| Guided {
        routine,
        profile: guide.map(|guide| &guide[id]),
        weights,
    };
    let inputs: Vec<Guided> = program.routines.iter().map(guided).collect();
    let allocations: Vec<_> = (inputs.into_par_iter())
        .map(|input| {
            allocate(input, spec, machine, || {
                format!("`{}` of {name}", input.routine.name)
            })
        })
        .collect();
    for (routine, allocation) in program.routines.values_mut().zip(allocations) {
        *routine = allocation?.routine;
    }
    program.machine = Some(machine);
    Ok(())
}

/// The integer program that `spec`, an `optimal-spill`, would solve for these routines, as an LP file.
pub fn spill_model<'a>(
    routines: impl Iterator<Item = &'a Routine>,
    name: &str,
    spec: &Spec,
    machine: Machine,
) -> Result<String, Error> {
    let mut model = SpillModel::default();
    for routine in routines {
        let added = lower(routine, machine).and_then(|lowered| model.add(&lowered));
        added.map_err(|source| refusal(spec, format!("`{}` of {name}", routine.name), source))?;
    }
    Ok(model.finish())
}

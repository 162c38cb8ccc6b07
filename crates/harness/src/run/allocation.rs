//! An allocation in full: built, cleaned up and checked.

use std::time::{Duration, Instant};

use rayon::prelude::*;
use spillway_alloc::{
    AllocError, Allocation, Lowered, NativePeer, Scheduling, Spec, SpillModel, lower,
};
use spillway_check::{CheckError, check, check_order};
use spillway_ir::{
    Machine, Profile, Program, Routine, RoutineId, RoutineProfile, ValueName, Weights, count,
};

use crate::{Error, all_or_first_error};

/// A prepared routine, with what some allocators read besides.
#[derive(Clone, Copy, Debug)]
pub struct AllocatorInput<'a> {
    /// The program's name, for errors.
    pub program: &'a str,
    pub routine: &'a Routine,
    pub profile: Option<&'a RoutineProfile>,
    /// What the whole program executes in the same run.
    pub program_ops: u64,
    pub weights: Weights,
    pub annotation: Option<&'a [ValueName]>,
    pub native_peer: Option<&'a dyn NativePeer>,
}

impl<'a> AllocatorInput<'a> {
    pub fn new(program: &'a str, routine: &'a Routine) -> Self {
        Self {
            program,
            routine,
            profile: None,
            program_ops: 0,
            weights: Weights::default(),
            annotation: None,
            native_peer: None,
        }
    }

    /// Names the routine in an error.
    pub(crate) fn describe(self) -> String {
        format!("`{}` of {}", self.routine.name, self.program)
    }

    pub(crate) fn refusal(self, spec: &Spec, source: AllocError) -> Error {
        Error::Alloc {
            allocator: spec.to_string(),
            place: self.describe(),
            source,
        }
    }

    pub(crate) fn lower(self, spec: &Spec, machine: Machine) -> Result<Lowered<'a>, Error> {
        let lowered = spec
            .lower(self.routine, machine)
            .map_err(|source| self.refusal(spec, source))?;
        Ok(lowered
            .guided_by(self.profile)
            .within(self.program_ops)
            .weighted(self.weights)
            .annotated(self.annotation)
            .with_native_peer(self.native_peer))
    }
}

/// What a prepared program executes in all.
pub(crate) fn program_ops(program: &Program, profile: &Profile) -> u64 {
    let routines = program.routines.values().zip(profile.values());
    routines
        .map(|(routine, profile)| count(routine, profile).ops)
        .sum()
}

#[derive(Debug)]
pub struct TimedAllocation {
    pub allocation: Allocation,
    /// The allocator's own time, its analyses included.
    pub time: Duration,
}

/// The allocator's own result, before clean-up.
pub fn run_allocator(
    input: AllocatorInput,
    spec: &Spec,
    machine: Machine,
) -> Result<TimedAllocation, Error> {
    time_allocator(input, &input.lower(spec, machine)?, spec)
}

fn time_allocator(
    input: AllocatorInput,
    lowered: &Lowered,
    spec: &Spec,
) -> Result<TimedAllocation, Error> {
    let started = Instant::now();
    let allocation = (spec.entry().start(lowered))
        .and_then(|mut allocator| allocator.allocate(spec.settings()))
        .map_err(|source| input.refusal(spec, source))?;
    Ok(TimedAllocation {
        time: allocation.time.unwrap_or(started.elapsed()),
        allocation,
    })
}

pub(crate) fn allocate(
    input: AllocatorInput,
    spec: &Spec,
    machine: Machine,
) -> Result<TimedAllocation, Error> {
    let started = Instant::now();
    let (lowered, lowering) = (input.lower(spec, machine)?, started.elapsed());
    let mut timed = time_allocator(input, &lowered, spec)?;
    complete(input, &lowered, spec, &mut timed.allocation)?;
    if let Some(peer) = input.native_peer.filter(|_| !timed.allocation.is_verbatim) {
        timed.time += lowering + peer.conversion_time(&timed.allocation.routine, machine);
    }
    Ok(timed)
}

/// Cleans up an allocator's own result, schedules it if that is asked, and checks each step from
/// `input` on.
pub(crate) fn complete(
    input: AllocatorInput,
    lowered: &Lowered,
    spec: &Spec,
    allocation: &mut Allocation,
) -> Result<(), Error> {
    let (machine, scheduling) = (lowered.machine(), spec.scheduling());
    let scheduled = scheduling.before.map(|_| lowered.input());
    allocation.clean_up(&machine);
    let (routine, reordered) = (
        &mut allocation.routine,
        allocation.reordered.as_ref().or(scheduled),
    );
    if !allocation.is_verbatim {
        spillway_opt::share_slots(routine);
    }
    let mut prove = || {
        reordered.map_or(Ok(()), |reordered| {
            check_order(input.routine, reordered, &machine)
        })?;
        check(reordered.unwrap_or(input.routine), routine, &machine)?;
        reorder(
            routine,
            Scheduling {
                before: None,
                ..scheduling
            },
            &machine,
        )
    };
    prove().map_err(|source| Error::Check {
        allocator: spec.to_string(),
        place: input.describe(),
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
    inputs: impl Iterator<Item = AllocatorInput<'a>>,
    spec: &Spec,
    machine: Machine,
) -> Result<(), Error> {
    let neediest = inputs
        .min_by_key(|input| std::cmp::Reverse(spec.entry().minimum_k(input.routine, &machine)));
    neediest.map_or(Ok(()), |input| {
        let accepted = spec.entry().accepts(input.routine, &machine);
        accepted.map_err(|source| input.refusal(spec, source))
    })
}

/// A prepared program with every routine allocated and checked.
pub fn allocate_program<'a>(
    program: &'a Program,
    input: impl Fn(RoutineId, &'a Routine) -> AllocatorInput<'a>,
    spec: &Spec,
    machine: Machine,
) -> Result<Program, Error> {
    let inputs = Vec::from_iter(
        program
            .routines
            .iter()
            .map(|(id, routine)| input(id, routine)),
    );
    require_registers(inputs.iter().copied(), spec, machine)?;
    let allocations: Vec<_> = inputs
        .into_par_iter()
        .map(|input| allocate(input, spec, machine))
        .collect();
    let routines = all_or_first_error(allocations)?.into_iter();
    Ok(Program {
        routines: routines.map(|timed| timed.allocation.routine).collect(),
        machine: Some(machine),
        ..program.clone()
    })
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
        added.map_err(|source| AllocatorInput::new(name, routine).refusal(spec, source))?;
    }
    Ok(model.finish())
}

//! What makes an allocation right: the checker passes, the run is the same, and the count is exact.

use std::ops::Deref;

use rand::Rng;
use spillway_alloc::{Bound, Spec, Tuning, bound, lower};
use spillway_check::{check, check_order};
use spillway_interp::{End, Execution, capture};
use spillway_ir::{
    Counts, Machine, MachineKind, PrimaryMap, Program, Routine, RoutineId, count, text, verify,
};
use spillway_results::Trace;
use spillway_search::Point;

/// A program, with its run.
pub(crate) struct Reference {
    pub(crate) program: Program,
    pub(crate) input: Vec<u8>,
    pub(crate) execution: Execution,
    pub(crate) output: Vec<u8>,
    is_prepared: bool,
}

impl Reference {
    pub(crate) fn new(mut program: Program, optimise: bool, input: &[u8]) -> Self {
        let (raw, raw_output) = capture(&program, input).unwrap();
        spillway_opt::prepare(&mut program, optimise);
        let prepared = Self::as_written(program, input);
        assert_eq!(
            (&prepared.execution.end, &prepared.output),
            (&raw.end, &raw_output)
        );
        Self {
            is_prepared: true,
            ..prepared
        }
    }

    /// Without preparation, which would merge blocks.
    pub(crate) fn as_written(program: Program, input: &[u8]) -> Self {
        let (execution, output) = capture(&program, input).unwrap();
        Self {
            program,
            input: input.to_vec(),
            execution,
            output,
            is_prepared: false,
        }
    }

    /// The same program with the copies of φ elimination.
    pub(crate) fn with_phi_copies(mut self) -> Self {
        self.program
            .routines
            .values_mut()
            .for_each(spillway_opt::restore_phi_copies);
        verify::verify(&self.program).unwrap();
        let (execution, output) = capture(&self.program, &self.input).unwrap();
        assert_eq!(
            (&execution.end, &output),
            (&self.execution.end, &self.output)
        );
        Self { execution, ..self }
    }

    pub(crate) fn minimum_k(&self, spec: &Spec, machine: &Machine) -> u32 {
        let routines = self.program.routines.values();
        let minima = routines.map(|routine| spec.entry().minimum_k(routine, machine));
        minima.max().unwrap()
    }

    pub(crate) fn allocate(&self, spec: &Spec, machine: Machine) -> Allocated {
        let (mut program, mut stages) = (self.program.clone(), PrimaryMap::new());
        let mut traces = PrimaryMap::new();
        program.machine = Some(machine);
        for (id, routine) in &self.program.routines {
            let profile = &self.execution.profile[id];
            let lowered = spec
                .lower(routine, machine)
                .unwrap()
                .guided_by(Some(profile));
            let start = || spec.entry().start(&lowered).unwrap();
            let allocation = start().allocate(spec.settings()).unwrap();
            let allocated = cleaned_up(allocation.routine, &machine);
            // A trial takes it that no blocks are left to merge.
            if self.is_prepared
                && let Some(trial) = start().count(spec.settings(), profile)
            {
                assert_eq!(
                    trial,
                    Ok(count(&allocated, profile)),
                    "a trial of {spec} on {machine:?}"
                );
            }
            program.routines[id] = allocated.clone();
            if spec.scheduling().after {
                spillway_sched::post_schedule(&mut program.routines[id], &machine);
            }
            let reordered = allocation
                .reordered
                .unwrap_or_else(|| lowered.input().clone());
            stages.push([reordered, allocated]);
            traces.push(allocation.trace);
        }
        Allocated {
            program,
            stages,
            traces,
            is_reordered: spec.reorders(),
        }
    }

    pub(crate) fn bound(&self, id: RoutineId, machine: Machine) -> Bound {
        bound(
            &lower(&self.program.routines[id], machine).unwrap(),
            &self.execution.profile[id],
        )
    }

    /// Whether the allocator can take every routine on this machine.
    pub(crate) fn suits(&self, spec: &Spec, machine: &Machine) -> bool {
        let mut routines = self.program.routines.values();
        routines.all(|routine| spec.entry().accepts(routine, machine).is_ok())
    }

    /// Each routine's counts. The allocation must be right.
    pub(crate) fn counts(&self, spec: &Spec, machine: Machine) -> Vec<Counts> {
        let verdict = self.judge(&self.allocate(spec, machine));
        verdict.unwrap_or_else(|why| panic!("{spec} on {machine:?}: {why}"))
    }

    /// Each routine's counts, or what is wrong with the allocation.
    pub(crate) fn judge(&self, allocated: &Allocated) -> Result<Vec<Counts>, String> {
        verify::verify(allocated).map_err(|error| error.to_string())?;
        let machine = &allocated.machine.unwrap();
        let mut counts = Vec::new();
        for (id, routine) in allocated.routines.iter() {
            let [reordered, unscheduled] = &allocated.stages[id];
            let mut verdict = check(reordered, unscheduled, machine);
            if allocated.is_reordered {
                verdict = verdict
                    .and(check_order(&self.program.routines[id], reordered, machine))
                    .and(check_order(unscheduled, routine, machine));
            }
            verdict.map_err(|error| error.to_string())?;
            counts.push(count(routine, &self.execution.profile[id]));
        }
        let (execution, output) = capture(allocated, &self.input).map_err(|e| e.to_string())?;
        if (&execution.end, &output) != (&self.execution.end, &self.output) {
            return Err("the run differs".to_owned());
        }
        // A reordered block may reach another of its traps first.
        let is_unsure = allocated.is_reordered && matches!(execution.end, End::Trap(_));
        if !execution.counts.values().eq(&counts) && !is_unsure {
            return Err(format!("counted {counts:?}, ran {:?}", execution.counts));
        }
        Ok(counts)
    }
}

pub(crate) struct Allocated {
    pub(crate) program: Program,
    /// Each routine in the order that was allocated, and its allocation before any more scheduling.
    pub(crate) stages: PrimaryMap<RoutineId, [Routine; 2]>,
    pub(crate) traces: PrimaryMap<RoutineId, Option<Trace>>,
    is_reordered: bool,
}

impl Deref for Allocated {
    type Target = Program;

    fn deref(&self) -> &Program {
        &self.program
    }
}

pub(crate) fn allocate(routine: &Routine, spec: &Spec, machine: Machine) -> Routine {
    let lowered = lower(routine, machine).unwrap();
    let allocation = spec
        .entry()
        .start(&lowered)
        .unwrap()
        .allocate(spec.settings());
    cleaned_up(allocation.unwrap().routine, &machine)
}

fn cleaned_up(mut allocated: Routine, machine: &Machine) -> Routine {
    spillway_opt::clean_up(&mut allocated, machine);
    spillway_opt::share_slots(&mut allocated);
    allocated
}

pub(crate) fn random_settings(family: &Spec, machine: &Machine, rng: &mut impl Rng) -> Spec {
    let tuning = Tuning::new(family, machine);
    let sizes = tuning.space().sizes().to_vec();
    let indices = sizes.into_iter().map(|size| rng.random_range(0..size));
    tuning.spec(&Point::new(indices.collect()))
}

/// `body` as the whole of a program, unoptimised.
pub(crate) fn main_routine(body: &str, input: &str) -> Reference {
    let source = format!(".iloc 1\n.memory 1\n.start main\n.routine main\nL0: enter\n{body}");
    Reference::new(text::parse(&source).unwrap(), false, input.as_bytes())
}

pub(crate) fn machine(name: &str, k: u32) -> Machine {
    Machine::new(MachineKind::from_name(name).unwrap(), k).unwrap()
}

pub(crate) fn spill_code(counts: Counts) -> [u64; 4] {
    [counts.loads, counts.stores, counts.copies, counts.remats]
}

/// Every allocator that serves the machine. A small budget takes `best` through all its steps.
pub(crate) fn quick_specs(kind: MachineKind) -> impl Iterator<Item = Spec> {
    Spec::serving(kind).map(|mut spec| {
        spec.offer_budget(10).unwrap();
        spec
    })
}

//! Random programs through one allocator, until it goes wrong.

use std::panic::{AssertUnwindSafe, catch_unwind};

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use spillway_alloc::{CommandError, Spec, Tuning, describe_panic};
use spillway_check::generate;
use spillway_interp::{Environment, Limits};
use spillway_ir::{Machine, MachineKind, Program, Routine, Timing, count};
use spillway_search::Point;

use crate::program::recording::Recording;
use crate::{AllocatorInput, Error, Progress, Reader, allocate_program};

/// A half-shrunk program may not end.
const SHORT: Limits = Limits {
    max_ops: 1_000_000,
    max_depth: 1000,
    max_pages: 16,
    timed_on: None,
};

#[derive(Clone, Debug)]
pub struct Fuzz<'a> {
    /// Two cases in three draw the settings that this does not write out.
    pub spec: &'a Spec,
    /// Without one, each built-in machine that the allocator serves.
    pub machine: Option<MachineKind>,
    /// Without any, mostly the fewest that will do.
    pub registers: &'a [u32],
    pub timing: Option<&'a Timing>,
    pub seed: u64,
    pub cases: u32,
}

#[derive(Debug)]
pub enum Fuzzed {
    /// So many cases were allocated. The allocator refused the others.
    Passed(u32),
    Failed(Box<Finding>),
}

/// The first case that fails, made as small as it can be unless the allocator hangs on it.
#[derive(Debug)]
pub struct Finding {
    /// From 1.
    pub case: u32,
    pub spec: Spec,
    pub machine: Machine,
    /// It fails without the optimiser.
    pub program: Program,
    pub problem: String,
}

enum Verdict {
    Right,
    Refused(Error),
    Wrong(String),
    Hung(String),
}

impl Fuzz<'_> {
    /// It is an error if the allocator refuses every case.
    pub fn run(&self, progress: &dyn Progress) -> Result<Fuzzed, Error> {
        const BATCH: u32 = 64;
        progress.start(self.cases.into(), 0);
        let (mut passed, mut refusal) = (0, None);
        for first in (0..self.cases).step_by(BATCH as usize) {
            let batch = (first..first.saturating_add(BATCH).min(self.cases)).into_par_iter();
            let verdicts: Vec<_> = batch
                .map(|nth| {
                    let (program, spec, machine) = self.case(nth)?;
                    Ok::<_, Error>(judge(&program, &spec, machine)).inspect(|_| progress.advance(1))
                })
                .collect();
            for (nth, verdict) in (first..).zip(verdicts) {
                match verdict? {
                    Some(Verdict::Right) => passed += 1,
                    Some(Verdict::Refused(error)) => match error.of_command() {
                        Some(
                            CommandError::Start { .. }
                            | CommandError::Folder(_)
                            | CommandError::Version(_),
                        ) => {
                            return Err(error);
                        }
                        _ => refusal = refusal.or(Some(error)),
                    },
                    Some(Verdict::Wrong(problem)) => return self.shrink(nth, problem),
                    // Each step of shrinking would wait for the timeout.
                    Some(Verdict::Hung(problem)) => return self.finding(nth, problem).map(failed),
                    None => {}
                }
            }
        }
        refusal
            .filter(|_| passed == 0)
            .map_or(Ok(Fuzzed::Passed(passed)), Err)
    }

    fn finding(&self, nth: u32, problem: String) -> Result<Finding, Error> {
        let (program, spec, machine) = self.case(nth)?;
        Ok(Finding {
            case: nth + 1,
            spec,
            machine,
            program,
            problem,
        })
    }

    fn shrink(&self, nth: u32, problem: String) -> Result<Fuzzed, Error> {
        let mut found = self.finding(nth, problem)?;
        let mut has_hung = false;
        found.spec.silence();
        found.program = generate::shrink(found.program, |smaller| {
            found.spec.recover();
            let verdict = (!has_hung).then(|| judge(smaller, &found.spec, found.machine));
            match verdict.flatten() {
                Some(Verdict::Wrong(why)) => found.problem = why,
                Some(Verdict::Hung(why)) => (found.problem, has_hung) = (why, true),
                _ => return false,
            }
            true
        });
        Ok(failed(found))
    }

    fn case(&self, nth: u32) -> Result<(Program, Spec, Machine), Error> {
        let rng = &mut ChaCha8Rng::seed_from_u64(self.seed);
        rng.set_stream(nth.into());
        let mut program = generate::program(rng.random());
        spillway_opt::prepare(&mut program, rng.random());
        let machine = self.draw_machine(&program, rng)?;
        let is_taken = |routine: &Routine| self.spec.entry().accepts(routine, &machine).is_ok();
        if nth % 4 == 3 && !self.spec.reorders() {
            let mut constrained = program.clone();
            generate::constrain(&mut constrained, &machine, nth.into());
            if constrained.routines.values().all(is_taken) {
                program = constrained;
            }
        }
        if nth.is_multiple_of(3) {
            return Ok((program, self.spec.settled(), machine));
        }
        let tuning = Tuning::new(self.spec, &machine);
        let space = tuning.space();
        let point = space.sizes().iter().map(|&size| rng.random_range(0..size));
        Ok((program, tuning.spec(&Point::new(point.collect())), machine))
    }

    fn draw_machine(&self, program: &Program, rng: &mut ChaCha8Rng) -> Result<Machine, Error> {
        let entry = self.spec.entry();
        let served = Vec::from_iter(
            MachineKind::all()
                .into_iter()
                .filter(|&kind| entry.serves(kind)),
        );
        let kind = self
            .machine
            .or(served.choose(rng).copied())
            .unwrap_or_default();
        let largest = Machine::new(kind, Machine::MAX_REGISTERS)?;
        let minima = program
            .routines
            .values()
            .map(|routine| entry.minimum_k(routine, &largest));
        let spare = [2, 6, 30][rng.random_range(0..3u32) as usize];
        let drawn = minima.max().unwrap_or(0) + rng.random_range(0..spare);
        let k = self
            .registers
            .choose(rng)
            .copied()
            .unwrap_or(drawn.min(entry.maximum_k(kind)));
        let machine = Machine::new(kind, k)?;
        Ok(self
            .timing
            .map_or(machine, |timing| machine.with_timing(timing)))
    }
}

fn failed(finding: Finding) -> Fuzzed {
    Fuzzed::Failed(Box::new(finding))
}

/// As `compare --no-opt` would. `None` if the program itself does not end.
fn judge(program: &Program, spec: &Spec, machine: Machine) -> Option<Verdict> {
    let mut program = program.clone();
    spillway_opt::prepare(&mut program, false);
    let recording =
        Recording::new(&program, Environment::default(), Reader::empty(), &SHORT).ok()?;
    let profile = &recording.execution.profile;
    let input = |id, routine| AllocatorInput {
        profile: Some(&profile[id]),
        ..AllocatorInput::new("the program", routine)
    };
    let allocate = || allocate_program(&program, input, spec, machine);
    let program = match catch_unwind(AssertUnwindSafe(allocate)) {
        Err(payload) => return Some(Verdict::Wrong(describe_panic(&*payload))),
        Ok(Err(error)) if matches!(error.of_command(), Some(CommandError::TimedOut(_))) => {
            return Some(Verdict::Hung(error.to_string()));
        }
        Ok(Err(error)) if error.is_failed_check() => {
            return Some(Verdict::Wrong(error.to_string()));
        }
        Ok(Err(error)) => return Some(Verdict::Refused(error)),
        Ok(Ok(allocated)) => allocated,
    };
    let repeated = recording
        .repeat(&program, spec.reorders(), None)
        .and_then(|execution| {
            program.routines.iter().try_for_each(|(id, routine)| {
                let counts = count(routine, &profile[id]);
                crate::run::measure::confirm(
                    &execution,
                    (id, &routine.name),
                    counts,
                    spec.reorders(),
                )
            })
        });
    Some(repeated.map_or_else(Verdict::Wrong, |()| Verdict::Right))
}

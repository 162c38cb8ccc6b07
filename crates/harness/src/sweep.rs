//! The sweep: searches first, spread over threads, then every winning allocation in full.
//!
//! Each job's result depends on its inputs alone, and results are put back in order, so the number
//! of threads changes nothing.

use std::cmp::Reverse;
use std::time::Duration;

use rayon::prelude::*;
use spillway_ir::{Counts, Machine, RoutineId, count};

use crate::allocation::{allocate, refusal, require_registers};
use crate::subset::thesis_keeps;
use crate::tuning::{Tuned, derive_seed, tune};
use crate::{Error, Experiment, Search, Series, Subject};

/// One routine under one series on one machine.
#[derive(Clone, Debug)]
pub struct Measurement {
    pub program: String,
    pub routine: String,
    pub series: String,
    /// Text that replays the allocation.
    pub allocator: String,
    pub machine: Machine,
    pub size: u64,
    pub base: u64,
    pub counts: Counts,
    pub time: Duration,
    /// Evaluations over all runs, if the series is tuned.
    pub trials: Option<u32>,
    /// Whether the thesis would have kept the routine at this k.
    pub in_subset: bool,
}

/// Each allocation was checked. Those of routines that run were also executed.
#[derive(Clone, Debug, Default)]
pub struct Results {
    /// By k, series, program and routine.
    pub measurements: Vec<Measurement>,
}

/// Hears how far a sweep has come, in units of roughly equal time.
pub trait Progress: Sync {
    fn start(&self, work: u64, trials: u64);
    fn advance(&self, work: u64);
}

/// Building, checking and running an allocation takes about as long as this many trials.
const TRIALS_PER_ALLOCATION: u64 = 20;

/// One program under one series on one machine.
struct Cell<'a> {
    subject: &'a Subject,
    series: &'a Series,
    machine: Machine,
}

/// One run of one routine's search.
struct Job {
    cell: usize,
    /// An index into the subject's measured routines.
    nth: usize,
    run: u32,
    search: Search,
    size: u64,
}

pub fn sweep(
    experiment: &Experiment,
    subjects: &[Subject],
    progress: &dyn Progress,
) -> Result<Results, Error> {
    let cells = cells(experiment, subjects)?;
    let mut jobs: Vec<Job> = cells
        .iter()
        .enumerate()
        .flat_map(|(at, cell)| cell.jobs(at))
        .collect();
    let searching = jobs
        .iter()
        .map(|job| job.size * u64::from(job.search.budget));
    let trials = jobs.iter().map(|job| u64::from(job.search.budget)).sum();
    progress.start(searching.chain(cells.iter().map(Cell::work)).sum(), trials);

    // The largest go first, so that no core is left alone with one at the end.
    jobs.sort_by_key(|job| Reverse(job.size));
    let search = |job: &Job| cells[job.cell].search(job, experiment.seed, progress);
    let mut found: Vec<_> = jobs
        .iter()
        .par_bridge()
        .map(|job| (job, search(job)))
        .collect();
    found.sort_by_key(|(job, _)| (job.cell, job.nth, job.run));
    let mut winners: Vec<Vec<Option<Tuned>>> = cells
        .iter()
        .map(|cell| vec![None; cell.subject.measured.len()])
        .collect();
    for (job, tuned) in found {
        let winner = &mut winners[job.cell][job.nth];
        *winner = winner
            .take()
            .into_iter()
            .chain(tuned?)
            .reduce(|first, second| {
                let trials = first.trials.saturating_add(second.trials);
                Tuned {
                    trials,
                    ..if second.ops < first.ops {
                        second
                    } else {
                        first
                    }
                }
            });
    }

    let measured: Vec<_> = (cells.par_iter().zip(winners))
        .map(|(cell, winners)| {
            cell.measure(&winners)
                .inspect(|_| progress.advance(cell.work()))
        })
        .collect();
    let mut results = Results::default();
    for measurements in measured {
        results.measurements.extend(measurements?);
    }
    Ok(results)
}

/// Every cell, once it is known that each has enough registers.
fn cells<'a>(experiment: &'a Experiment, subjects: &'a [Subject]) -> Result<Vec<Cell<'a>>, Error> {
    let mut cells = Vec::new();
    for &k in &experiment.registers {
        let machine = Machine::new(experiment.machine, k)?;
        for series in &experiment.series {
            for subject in subjects {
                let routines = subject
                    .measured
                    .iter()
                    .map(|&id| &subject.program.routines[id]);
                require_registers(routines, &subject.name, &series.spec, machine)?;
                cells.push(Cell {
                    subject,
                    series,
                    machine,
                });
            }
        }
    }
    Ok(cells)
}

impl Cell<'_> {
    fn size(&self, routine: RoutineId) -> u64 {
        self.subject.program.routines[routine].size() as u64
    }

    fn work(&self) -> u64 {
        TRIALS_PER_ALLOCATION
            * self
                .subject
                .measured
                .iter()
                .map(|&id| self.size(id))
                .sum::<u64>()
    }

    /// The searches that the cell needs. A routine that never ran has nothing to gain from one.
    fn jobs(&self, cell: usize) -> Vec<Job> {
        let Some(search) = self.series.search else {
            return Vec::new();
        };
        let routines = self.subject.measured.iter().enumerate();
        let ran = routines.filter(|&(_, &id)| self.subject.execution.profile[id].entries > 0);
        let runs = |(nth, &id)| {
            let size = self.size(id);
            (0..search.runs).map(move |run| Job {
                cell,
                nth,
                run,
                search,
                size,
            })
        };
        ran.flat_map(runs).collect()
    }

    fn search(
        &self,
        job: &Job,
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Option<Tuned>, Error> {
        let (subject, spec) = (self.subject, &self.series.spec);
        let id = subject.measured[job.nth];
        let (routine, profile) = (
            &subject.program.routines[id],
            &subject.execution.profile[id],
        );
        let seed = derive_seed(seed, routine, &self.machine, job.run);
        let on_trial = || progress.advance(job.size);
        let tuned = tune(
            (routine, profile),
            self.machine,
            spec,
            &job.search,
            seed,
            on_trial,
        );
        tuned.map_err(|source| refusal(spec, subject.describe(id), source))
    }

    /// Builds, checks and counts each routine's allocation, and runs them all together.
    fn measure(&self, winners: &[Option<Tuned>]) -> Result<Vec<Measurement>, Error> {
        let subject = self.subject;
        let mut program = subject.program.clone();
        program.machine = Some(self.machine);
        let mut measurements = Vec::new();
        for (&id, winner) in subject.measured.iter().zip(winners) {
            let input = &subject.program.routines[id];
            let spec = winner
                .as_ref()
                .map_or(&self.series.spec, |winner| &winner.spec);
            let allocation = allocate(input, spec, self.machine, || subject.describe(id))?;
            measurements.push(Measurement {
                program: subject.name.clone(),
                routine: input.name.clone(),
                series: self.series.label.clone(),
                allocator: spec.to_string(),
                machine: self.machine,
                size: self.size(id),
                base: subject.execution.counts[id].ops,
                counts: count(&allocation.routine, &subject.execution.profile[id]),
                time: allocation.time,
                trials: self
                    .series
                    .search
                    .map(|_| winner.as_ref().map_or(0, |winner| winner.trials)),
                in_subset: thesis_keeps(input, &self.machine),
            });
            program.routines[id] = allocation.routine;
        }
        let execution = subject.repeat(&program).map_err(|why| self.diverged(why))?;
        for (
            &id,
            Measurement {
                routine, counts, ..
            },
        ) in subject.measured.iter().zip(&measurements)
        {
            if execution.counts[id] != *counts {
                let ran = execution.counts[id];
                return Err(self.diverged(format!(
                    "`{routine}` ran {ran:?}, but the profile gives {counts:?}"
                )));
            }
        }
        Ok(measurements)
    }

    fn diverged(&self, difference: String) -> Error {
        Error::Diverged {
            program: self.subject.name.clone(),
            series: self.series.label.clone(),
            k: self.machine.k(),
            difference,
        }
    }
}

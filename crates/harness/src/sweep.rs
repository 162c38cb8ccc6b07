//! The sweep, in five phases: searches, the winning allocations in full, their effects, their
//! bounds, and their times. Each of the first four is spread over threads, and does only what the store lacks.

use std::num::NonZeroU32;

use spillway_alloc::{Bound, Spec, Tuning, bound};
use spillway_interp::End;
use spillway_ir::{PrimaryMap, Weights};

use crate::effects::Changes;
use crate::jobs::{JobId, Jobs};
use crate::measure::{Build, Measured};
use crate::plan::Cell;
use crate::site::Site;
use crate::store::Kind;
use crate::subset::thesis_keeps;
use crate::survey::Course;
use crate::timing::Timings;
use crate::tuning::Tuned;
use crate::{Effect, Error, Measurement, Plan, Results, Store, Surveyed};

/// Hears how far a sweep has come, in units of roughly equal time.
pub trait Progress: Sync {
    fn start(&self, work: u64, trials: u64);
    fn advance(&self, work: u64);
}

/// Building, checking and running an allocation takes about as long as this many trials.
pub(crate) const TRIALS_PER_ALLOCATION: u64 = 20;

/// One routine of a cell, once its search is over.
struct Winner<'a> {
    cell: &'a Cell,
    site: Site,
    runs: Vec<&'a Tuned>,
    spec: &'a Spec,
}

pub(crate) fn sweep(
    plan: &Plan,
    store: &Store,
    timings: &mut Timings,
    progress: &dyn Progress,
) -> Result<Results, Error> {
    let after_searching = plan.cells.iter().flat_map(|cell| {
        let work = move |site| {
            effects_work(cell, &site) + bound_work(plan, &site) + timing_work(plan, &site)
        };
        cell.sites().map(work).chain([build_work(cell)])
    });
    let work = after_searching
        .chain([plan.surveys.work(), plan.rounds.work()])
        .fold(plan.runs.work(), u64::saturating_add);
    progress.start(work, plan.trials());

    let tuned = search(plan, store, progress)?;
    let courses = survey(plan, store, progress)?;
    let rounds = plan.rounds.run(|job, work| {
        by_trials(progress, work, job.size(), |on_round| {
            job.run(store, on_round)
        })
    })?;
    let by_cell: Vec<_> = plan
        .cells
        .iter()
        .map(|cell| winners(cell, &tuned, &courses, &rounds))
        .collect();
    let mut measured = measure(plan, &by_cell, store, progress)?;
    let winners: Vec<Winner> = by_cell.into_iter().flatten().collect();
    let effects = effects(&winners, store, progress)?;
    let bounds = bounds(plan, &winners, store, progress)?;
    // The store's writer is work too.
    store.commit()?;

    if let Some(runs) = NonZeroU32::new(plan.timing_runs) {
        // The series take turns on each routine, so that a change in the computer's speed falls on all.
        let mut turns = Vec::from_iter(winners.iter().zip(&mut measured));
        turns.sort_by_key(|(winner, _)| (&winner.site.subject.name, winner.site.id));
        for (winner, measured) in turns {
            measured.time = timings.mean(&winner.site, winner.spec, runs)?;
            progress.advance(timing_work(plan, &winner.site));
        }
    }
    let reports = winners.iter().zip(measured).zip(effects).zip(bounds);
    let measurements = reports
        .map(|(((winner, measured), effects), bound)| winner.report(measured, effects, bound))
        .collect::<Result<_, _>>()?;
    let surveys = plan
        .cells
        .iter()
        .filter_map(|cell| surveyed(cell, &courses))
        .collect();
    Ok(Results {
        measurements,
        surveys,
    })
}

fn build_work(cell: &Cell) -> u64 {
    TRIALS_PER_ALLOCATION * cell.sites().map(|site| site.size()).sum::<u64>()
}

fn effects_work(cell: &Cell, site: &Site) -> u64 {
    if !has_effects(cell, site) {
        return 0;
    }
    let spec = &cell.series.spec;
    let changes = Tuning::new(spec, &cell.machine).single_changes(spec);
    TRIALS_PER_ALLOCATION * site.size() * changes.len() as u64
}

fn bound_work(plan: &Plan, site: &Site) -> u64 {
    TRIALS_PER_ALLOCATION * site.size() * u64::from(plan.bound)
}

fn timing_work(plan: &Plan, site: &Site) -> u64 {
    site.size() * u64::from(plan.timing_runs)
}

fn has_effects(cell: &Cell, site: &Site) -> bool {
    cell.series.effects && site.frequencies().is_reached()
}

fn search(
    plan: &Plan,
    store: &Store,
    progress: &dyn Progress,
) -> Result<PrimaryMap<JobId, Tuned>, Error> {
    plan.runs.run(|run, work| {
        by_trials(progress, work, run.site.size(), |on_trial| {
            store.answer(run.question(), || run.tune(store, on_trial))
        })
    })
}

fn survey(
    plan: &Plan,
    store: &Store,
    progress: &dyn Progress,
) -> Result<PrimaryMap<JobId, Vec<Course>>, Error> {
    plan.surveys.run(|survey, work| {
        by_trials(progress, work, survey.size(), |on_trial| {
            survey.run(store, on_trial)
        })
    })
}

/// Advances by `size` at each of the job's trials, and at its end by what is left of `work`.
fn by_trials<T>(
    progress: &dyn Progress,
    mut work: u64,
    size: u64,
    job: impl FnOnce(&mut dyn FnMut()) -> T,
) -> T {
    let result = job(&mut || {
        work = work.saturating_sub(size);
        progress.advance(size);
    });
    progress.advance(work);
    result
}

fn surveyed(cell: &Cell, courses: &PrimaryMap<JobId, Vec<Course>>) -> Option<Surveyed> {
    let runs = Vec::from_iter(courses[cell.survey?].iter().map(|run| run.visits.clone()));
    let tuning = Tuning::new(&cell.series.spec, &cell.machine);
    runs.iter()
        .any(|visits| !visits.is_empty())
        .then(|| Surveyed {
            program: cell.subject.name.clone(),
            series: cell.series.clone(),
            machine: cell.machine,
            weights: cell.weights,
            parameters: tuning
                .parameters()
                .map(|parameter| parameter.name)
                .collect(),
            runs,
        })
}

/// The first run at the least cost wins. A routine that was not searched keeps the series' settings.
fn winners<'a>(
    cell: &'a Cell,
    tuned: &'a PrimaryMap<JobId, Tuned>,
    courses: &'a PrimaryMap<JobId, Vec<Course>>,
    rounds: &'a PrimaryMap<JobId, Vec<Tuned>>,
) -> Vec<Winner<'a>> {
    let winner = |(nth, (site, runs)): (usize, (Site, &Vec<JobId>))| {
        let shared = cell.survey.iter().flat_map(|&survey| &courses[survey]);
        let own = runs.iter().map(|&run| &tuned[run]);
        let own = own.chain(cell.rounds.iter().map(|&run| &rounds[run][nth]));
        let runs: Vec<&Tuned> = own.chain(shared.map(|run| &run.tuned)).collect();
        let found = runs
            .iter()
            .filter_map(|run| run.best.as_ref().zip(run.cost()));
        let best = found.min_by_key(|&(_, cost)| cost);
        let spec = best.map_or(&cell.series.spec, |(spec, _)| spec);
        Winner {
            cell,
            site,
            runs,
            spec,
        }
    };
    cell.sites()
        .zip(&cell.runs)
        .enumerate()
        .map(winner)
        .collect()
}

/// One result for each winner, in order.
fn measure(
    plan: &Plan,
    winners: &[Vec<Winner>],
    store: &Store,
    progress: &dyn Progress,
) -> Result<Vec<Measured>, Error> {
    let mut jobs = Jobs::new();
    let mut ids = Vec::new();
    for (cell, winners) in plan.cells.iter().zip(winners) {
        let parts = winners
            .iter()
            .map(|winner| (winner.site.clone(), winner.spec))
            .collect();
        let build = Build {
            parts,
            series: &cell.series.label,
            counts_cycles: plan.counts_cycles,
        };
        ids.push(jobs.add(build.key(), build, build_work(cell)));
    }
    progress.advance(jobs.repeated_work());
    let measured =
        jobs.run(|build, work| build.measure(store).inspect(|_| progress.advance(work)))?;
    Ok(ids.iter().flat_map(|&id| &measured[id]).copied().collect())
}

/// One list for each winner, in order.
fn effects(
    winners: &[Winner],
    store: &Store,
    progress: &dyn Progress,
) -> Result<Vec<Vec<Effect>>, Error> {
    let mut jobs = Jobs::new();
    let mut ids = Vec::new();
    for winner @ Winner { cell, site, .. } in winners {
        ids.push(has_effects(cell, site).then(|| {
            let changes = winner.changes();
            jobs.add(changes.question().key(), changes, effects_work(cell, site))
        }));
    }
    progress.advance(jobs.repeated_work());
    let scores =
        jobs.run(|changes, work| changes.scores(store).inspect(|_| progress.advance(work)))?;
    let effects = winners.iter().zip(ids).map(|(winner, id)| {
        id.map_or_else(Vec::new, |id| {
            winner.changes().effects(&scores[id], winner.cell.weights)
        })
    });
    Ok(effects.collect())
}

/// One for each winner, in order.
fn bounds(
    plan: &Plan,
    winners: &[Winner],
    store: &Store,
    progress: &dyn Progress,
) -> Result<Vec<Option<Bound>>, Error> {
    // A bound holds for one order of the operations, and it counts them whatever they weigh.
    let question = |site: &Site, spec: &Spec| {
        let order = spec
            .scheduling()
            .before
            .map(|scheduler| format!("{scheduler:?}"));
        let mut site = site.clone();
        site.weights = Weights::default();
        site.question(Kind::Bound, String::new(), order.unwrap_or_default())
    };
    let (mut jobs, mut ids) = (Jobs::new(), Vec::new());
    for Winner { site, spec, .. } in winners {
        ids.push((plan.bound && !spec.entry().reorders()).then(|| {
            jobs.add(
                question(site, spec).key(),
                (site, *spec),
                bound_work(plan, site),
            )
        }));
    }
    progress.advance(jobs.repeated_work());
    let bounds = jobs.run(|&(site, spec), work| {
        let profile = site
            .subject
            .profile()
            .expect("the plan refuses bounds on estimates");
        let found = store.answer(question(site, spec), || {
            Ok(bound(&site.lower(spec)?, &profile[site.id]))
        });
        found.inspect(|_| progress.advance(work))
    })?;
    Ok(ids.into_iter().map(|id| Some(bounds[id?])).collect())
}

impl Winner<'_> {
    fn changes(&self) -> Changes<'_> {
        Changes {
            site: self.site.clone(),
            fixed: &self.cell.series.spec,
            winner: self.spec,
        }
    }

    fn report(
        &self,
        measured: Measured,
        effects: Vec<Effect>,
        bound: Option<Bound>,
    ) -> Result<Measurement, Error> {
        let Self {
            cell,
            site,
            runs,
            spec,
        } = self;
        // Scheduling afterwards may bring a trap forward.
        let is_cut_short = spec.reorders() && matches!(site.subject.end(), Some(End::Trap(_)));
        if let Some(bound) = bound.filter(|bound| measured.counts.ops < bound.ops && !is_cut_short)
        {
            return Err(Error::BelowBound {
                allocator: spec.to_string(),
                place: site.describe(),
                k: cell.machine.k(),
                ops: measured.counts.ops,
                bound: bound.ops,
            });
        }
        let series = &cell.series;
        let trials = runs
            .iter()
            .map(|run| run.trials)
            .fold(0, u32::saturating_add);
        Ok(Measurement {
            program: cell.subject.name.clone(),
            routine: site.routine().name.clone(),
            series: series.label.clone(),
            group: series.group.clone(),
            varied: series.varied.clone(),
            seed: series.search.map(|search| search.seed),
            weights: cell.weights,
            allocator: spec.to_string(),
            spec: Spec::clone(spec),
            machine: cell.machine,
            size: site.size(),
            base: cell.subject.base(site.id),
            estimated: cell.subject.end().is_none(),
            ending: cell.subject.unusual_ending(),
            counts: measured.counts,
            cycles: measured.cycles,
            bound,
            frame: measured.frame,
            spilling: measured.spilling,
            time: measured.time,
            trials: series.search.map(|_| trials),
            descents: runs
                .iter()
                .filter(|_| cell.survey.is_none())
                .map(|run| run.descent())
                .collect(),
            effects,
            in_subset: thesis_keeps(site.routine(), &cell.machine),
        })
    }
}

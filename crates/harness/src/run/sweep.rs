//! The sweep, in phases: searches, the winning allocations in full, their effects, their bounds,
//! and their times. All but the last are spread over threads, and do only what the store lacks.

use std::num::NonZeroU32;

use spillway_alloc::{Spec, Tuning};
use spillway_ir::PrimaryMap;
use spillway_results::standard::{COST, MICROS, TRIALS};
use spillway_results::{Effect, Key, Metrics, Observation, Results, RunTime, TrialLog};

use super::bounds::Bounding;
use super::effects::Changes;
use super::jobs::{JobId, Jobs, Progress, TRIALS_PER_ALLOCATION};
use super::measure::{Build, micros};
use super::plan::Combination;
use super::running_time::{Builds, Effort, compare, simultaneously};
use super::search::{Findings, Found};
use super::site::Site;
use super::timing::Timings;
use crate::native::backend;
use crate::scratchpad::Placing;
use crate::{Error, Plan, Record, Scope, Store};

/// One routine of a combination, once its search is over, with what has been measured of it so far.
struct Winner<'a> {
    combination: &'a Combination,
    site: &'a Site,
    runs: Vec<&'a Found>,
    spec: &'a Spec,
    metrics: Metrics,
    effects: Vec<Effect>,
}

pub(crate) struct Sweep<'a> {
    pub(crate) plan: &'a Plan,
    pub(crate) store: &'a Store,
    pub(crate) progress: &'a dyn Progress,
}

impl Sweep<'_> {
    pub(crate) fn run(&self, timings: &mut Timings) -> Result<Results, Error> {
        let Self {
            plan,
            store,
            progress,
        } = *self;
        progress.start(self.work(), plan.trials());
        let placements = self.place()?;
        let findings = plan
            .searches
            .run(progress, |job, advance| job.run(store, advance))?;
        let mut by_combination = Vec::from_iter(
            plan.combinations
                .iter()
                .map(|combination| winners(combination, &findings)),
        );
        let trial_logs = by_combination
            .iter()
            .filter_map(|winners| trial_log(winners.first()?))
            .collect();
        self.measure(&mut by_combination)?;
        let run_times = self.run_times(&by_combination)?;
        let mut winners = Vec::from_iter(by_combination.into_iter().flatten());
        self.add_effects(&mut winners)?;
        self.add_bounds(&mut winners)?;
        // The store's writer is work too.
        store.commit()?;
        self.time(&mut winners, timings)?;
        Ok(Results {
            programs: plan
                .subjects()
                .iter()
                .map(|subject| subject.summary())
                .collect(),
            observations: winners.into_iter().map(Winner::observation).collect(),
            placements,
            trial_logs,
            processor: run_times.first().and_then(|_| backend().ok()?.processor()),
            run_times,
        })
    }

    fn work(&self) -> u64 {
        let plan = self.plan;
        let sites = plan.combinations.iter().flat_map(|combination| {
            combination.sites.iter().map(|site| {
                let allocations = 1
                    + u64::from(plan.bound)
                    + effect_count(combination, site)
                    + self.timing_work(combination);
                site.size() * (TRIALS_PER_ALLOCATION * allocations + u64::from(plan.timing_runs))
            })
        });
        let placements = plan.placements.iter().map(|placing| placing.work());
        sites
            .chain(placements)
            .fold(plan.searches.work(), u64::saturating_add)
    }

    fn place(&self) -> Result<Vec<Observation>, Error> {
        let (placements, mut jobs) = (&self.plan.placements, Jobs::new());
        let ids = Vec::from_iter(
            placements
                .iter()
                .map(|it| jobs.add(it.question.key(), it, it.work())),
        );
        let metrics = jobs.run(self.progress, |placing, _| placing.measure(self.store))?;
        let observe = |(placing, id): (&Placing, JobId)| placing.observation(metrics[id].clone());
        Ok(placements.iter().zip(ids).map(observe).collect())
    }

    fn measure(&self, by_combination: &mut [Vec<Winner>]) -> Result<(), Error> {
        let (mut jobs, mut ids) = (Jobs::new(), Vec::new());
        for (combination, winners) in self.plan.combinations.iter().zip(&*by_combination) {
            let build = Build {
                parts: winners
                    .iter()
                    .map(|winner| (winner.site.clone(), winner.spec))
                    .collect(),
                series: &combination.series.label,
                counts_cycles: self.plan.counts_cycles,
            };
            let size: u64 = combination.sites.iter().map(Site::size).sum();
            ids.push(jobs.add(build.key(), build, TRIALS_PER_ALLOCATION * size));
        }
        let measured = jobs.run(self.progress, |build, advance| {
            build.measure(self.store, advance)
        })?;
        for (winner, measured) in by_combination
            .iter_mut()
            .flatten()
            .zip(ids.iter().flat_map(|&id| &measured[id]))
        {
            let cost = measured.score.cost(winner.combination.key.weights);
            winner.metrics = measured.metrics.clone().with(&COST, cost);
        }
        Ok(())
    }

    /// In allocations of each routine.
    fn timing_work(&self, combination: &Combination) -> u64 {
        let is_timed =
            self.plan.timed_against.is_some() && combination.key.machine.kind().is_native();
        u64::from(is_timed) * Effort::REPORTED.layouts as u64
    }

    /// Of each series against the baseline, on the same program, machine and weights.
    fn run_times(&self, by_combination: &[Vec<Winner>]) -> Result<Vec<RunTime>, Error> {
        let timed = by_combination
            .iter()
            .filter_map(|winners| Some((winners.first()?.combination, winners)));
        let timed =
            Vec::from_iter(timed.filter(|(combination, _)| self.timing_work(combination) > 0));
        let is_baseline =
            |it: &Combination| Some(&it.series.label) == self.plan.timed_against.as_ref();
        let mut run_times = Vec::new();
        for baseline in timed
            .iter()
            .filter(|(combination, _)| is_baseline(combination))
        {
            self.store.commit()?;
            let case = |key: &Key| (key.program.clone(), key.machine, key.weights);
            let rivals = timed
                .iter()
                .filter(|(it, _)| case(&it.key) == case(&baseline.0.key));
            let others = (1..)
                .zip(rivals.clone())
                .map(|(seed, rival)| builds(rival.1, seed));
            let others: Vec<_> = others.collect::<Result<_, _>>()?;
            let samples = compare(&builds(baseline.1, 0)?, &others, Effort::REPORTED)?;
            for (((combination, _), samples), builds) in rivals.zip(samples).zip(&others) {
                let at_once = |&copies: &u32| Ok((copies, simultaneously(builds, copies)?));
                let simultaneous = self
                    .plan
                    .simultaneous
                    .iter()
                    .map(at_once)
                    .collect::<Result<_, Error>>()?;
                let size: u64 = combination.sites.iter().map(Site::size).sum();
                self.progress
                    .advance(size * TRIALS_PER_ALLOCATION * self.timing_work(combination));
                let key = combination.key.clone();
                run_times.push(RunTime {
                    key,
                    samples,
                    simultaneous,
                });
            }
        }
        Ok(run_times)
    }

    fn add_effects(&self, winners: &mut [Winner]) -> Result<(), Error> {
        let (mut jobs, mut asked) = (Jobs::new(), Vec::new());
        for winner in winners {
            if let count @ 1.. = effect_count(winner.combination, winner.site) {
                let (changes, work) = (
                    winner.changes(),
                    TRIALS_PER_ALLOCATION * winner.site.size() * count,
                );
                asked.push((winner, jobs.add(changes.question().key(), changes, work)));
            }
        }
        let scores = jobs.run(self.progress, |changes, _| changes.scores(self.store))?;
        for (winner, id) in asked {
            winner.effects = winner
                .changes()
                .effects(&scores[id], winner.combination.key.weights);
        }
        Ok(())
    }

    fn add_bounds(&self, winners: &mut [Winner]) -> Result<(), Error> {
        let (mut jobs, mut asked) = (Jobs::new(), Vec::new());
        for winner in winners.iter_mut().filter(|_| self.plan.bound) {
            let (site, spec) = (winner.site, winner.spec);
            let (bounding, work) = (Bounding { site, spec }, TRIALS_PER_ALLOCATION * site.size());
            // A bound holds for one order of the operations.
            if spec.entry().reorders() {
                self.progress.advance(work);
            } else {
                asked.push((
                    winner,
                    bounding,
                    jobs.add(bounding.question().key(), bounding, work),
                ));
            }
        }
        let bounds = jobs.run(self.progress, |bounding, _| bounding.find(self.store))?;
        asked
            .into_iter()
            .try_for_each(|(winner, bounding, id)| bounding.add(bounds[id], &mut winner.metrics))
    }

    fn time(&self, winners: &mut [Winner], timings: &mut Timings) -> Result<(), Error> {
        let Some(runs) = NonZeroU32::new(self.plan.timing_runs) else {
            return Ok(());
        };
        // The series take turns on each routine, so that a change in the computer's speed falls on all.
        let mut turns = Vec::from_iter(winners);
        turns.sort_by_key(|winner| (&winner.combination.key.program, winner.site.id));
        for winner in turns {
            let mean = timings.mean(winner.site, winner.spec, runs)?;
            winner.metrics.set(&MICROS, micros(mean));
            self.progress
                .advance(winner.site.size() * u64::from(runs.get()));
        }
        Ok(())
    }
}

fn builds<'a>(winners: &[Winner<'a>], seed: u64) -> Result<Builds<'a>, Error> {
    let parts = Vec::from_iter(winners.iter().map(|winner| (winner.site, winner.spec)));
    Builds::new(
        &winners[0].combination.series.label,
        &parts,
        seed,
        Effort::REPORTED,
    )
}

/// How many single changes of a parameter are to be tried.
fn effect_count(combination: &Combination, site: &Site) -> u64 {
    if !combination.series.effects || !site.is_reached() {
        return 0;
    }
    let spec = &combination.series.spec;
    Tuning::new(spec, &site.machine).single_changes(spec).len() as u64
}

/// The first run at the least cost wins. A routine that was not searched keeps the series' settings.
fn winners<'a>(
    combination: &'a Combination,
    findings: &'a PrimaryMap<JobId, Findings>,
) -> Vec<Winner<'a>> {
    let winner = |(site, searchers): (&'a Site, &Vec<(JobId, usize)>)| {
        let of_searcher =
            |&(job, nth): &(JobId, usize)| findings[job].iter().map(move |run| &run[nth]);
        let runs = Vec::from_iter(searchers.iter().flat_map(of_searcher));
        let found = runs
            .iter()
            .filter_map(|run| run.best.as_ref().zip(run.cost()));
        let best = found.min_by_key(|&(_, cost)| cost);
        Winner {
            combination,
            site,
            spec: best.map_or(&combination.unsearched, |(spec, _)| spec),
            runs,
            metrics: Metrics::default(),
            effects: Vec::new(),
        }
    };
    combination
        .sites
        .iter()
        .zip(&combination.searchers)
        .map(winner)
        .collect()
}

/// Of a search over a whole program, whose routines all have the same runs.
fn trial_log(
    Winner {
        combination, runs, ..
    }: &Winner,
) -> Option<TrialLog> {
    let search = combination
        .series
        .search
        .filter(|search| search.record() != Record::Best)?;
    let tuning = Tuning::new(&combination.series.spec, &combination.key.machine);
    Some(TrialLog {
        key: combination.key.clone(),
        allocator: combination.series.spec.to_string(),
        patience: search.strategy.has_patience().then_some(search.patience),
        searched: tuning.names(),
        runs: runs.iter().map(|run| run.log.clone()).collect(),
    })
}

impl<'a> Winner<'a> {
    fn changes(&self) -> Changes<'a> {
        Changes {
            site: self.site,
            fixed: &self.combination.series.spec,
            winner: self.spec,
        }
    }

    fn observation(self) -> Observation {
        let search = self.combination.series.search;
        let trials = search.map(|_| self.runs.iter().map(|run| u64::from(run.trials)).sum());
        let own_runs = self
            .runs
            .iter()
            .filter(|_| search.is_some_and(|it| it.scope == Scope::Routine));
        Observation {
            key: Key {
                routine: self.site.routine().name.clone(),
                ..self.combination.key.clone()
            },
            allocator: self.spec.to_string(),
            basis: self.site.subject.basis(),
            metrics: self.metrics.with(&TRIALS, trials),
            descents: own_runs.map(|run| run.descent.clone()).collect(),
            effects: self.effects,
        }
    }
}

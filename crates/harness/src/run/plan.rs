//! An experiment crossed out: machines × registers × weights × series × programs.

use std::sync::Arc;

use spillway_alloc::Spec;
use spillway_ir::{Machine, MachineKind, RoutineId, SecondaryMap, Timing, Weights};
use spillway_results::{Key, SeriesKey};

use super::allocation::require_registers;
use super::jobs::{JobId, Jobs, TRIALS_PER_ALLOCATION};
use super::search::SearchJob;
use super::site::Site;
use crate::digest::Digest;
use crate::scratchpad::{self, Placing};
use crate::{Error, Experiment, Input, Objective, Scope, Search, Series, Subject};

/// One program under one series, on one machine and with one pair of weights.
#[derive(Debug)]
pub(crate) struct Combination {
    /// Of the whole program.
    pub(crate) key: Key,
    pub(crate) series: Series,
    /// The settings of a routine for which no search finds any.
    pub(crate) unsearched: Spec,
    /// The measured routines, or a shard's part of them.
    pub(crate) sites: Vec<Site>,
    /// For each site, the searchers that seek its settings, each by its job and its place in that.
    pub(crate) searchers: Vec<Vec<(JobId, usize)>>,
}

/// The work of one experiment, whose programs all have enough registers.
#[derive(Debug)]
pub struct Plan {
    subjects: Vec<Arc<Subject>>,
    pub(crate) combinations: Vec<Combination>,
    pub(crate) searches: Jobs<SearchJob>,
    /// Of arrays in a local memory.
    pub(crate) placements: Vec<Placing>,
    pub(crate) counts_cycles: bool,
    pub(crate) timing_runs: u32,
    pub(crate) bound: bool,
    /// The label of the baseline, if running times are measured.
    pub(crate) timed_against: Option<String>,
    pub(crate) simultaneous: Vec<u32>,
}

/// Hears of each unit that a shard could do alone, with its work, and says whether to include it.
pub(crate) type Takes<'a> = &'a mut dyn FnMut(Digest, u64) -> bool;

impl Plan {
    /// `load` gives the experiment's programs for a machine, profiled on their own input or on another.
    pub(crate) fn new(
        experiment: &Experiment,
        mut load: impl FnMut(MachineKind, Option<&Input>) -> Result<Vec<Arc<Subject>>, Error>,
        takes: Takes,
    ) -> Result<Self, Error> {
        experiment.require_plotted_metrics()?;
        require_measurable(experiment)?;
        let subjects = load(experiment.first_machine(), None)?;
        match subjects.iter().find(|subject| subject.end().is_none()) {
            Some(unrun) if experiment.finds_bounds() => {
                return Err(Error::BoundWithoutRun(unrun.name.clone()));
            }
            Some(unrun) if experiment.counts_cycles() => {
                return Err(Error::CyclesWithoutRun(unrun.name.clone()));
            }
            Some(unrun) if experiment.measures_time() => {
                return Err(Error::TimeWithoutRun(unrun.name.clone()));
            }
            _ => {}
        }
        let mut placements = scratchpad::plan(experiment, &subjects)?;
        placements.retain(|placing| takes(placing.question.key(), placing.work()));
        let mut plan = Self {
            subjects,
            timed_against: (experiment.baseline_label().map(str::to_owned))
                .filter(|_| experiment.measures_time()),
            simultaneous: experiment.simultaneous.clone(),
            combinations: Vec::new(),
            searches: Jobs::new(),
            placements,
            counts_cycles: experiment.counts_cycles(),
            timing_runs: experiment.timing_runs,
            bound: experiment.finds_bounds(),
        };
        for machine in experiment.targets()? {
            let subjects = load(machine.kind(), None)?;
            let is_wanted = |series: &&Series| {
                (series.machines.as_ref()).is_none_or(|only| only.contains(&machine.kind()))
                    && (!series.is_optional || series.spec.entry().suits(&machine))
            };
            for weights in experiment.weights_on(machine.kind()) {
                for series in experiment.series.iter().filter(is_wanted) {
                    let series_key = Arc::new(series.key());
                    let tuned_on = load(machine.kind(), series.tuned_on.as_ref())?;
                    for (subject, tuned_on) in subjects.iter().zip(tuned_on) {
                        let key = whole_program(subject, &series_key, machine, weights);
                        plan.add_combination(key, series, subject, &tuned_on, takes)?;
                    }
                }
            }
        }
        Ok(plan)
    }

    /// `tuned_on` is the same program as `subject`, on the input that the search and the allocator see.
    fn add_combination(
        &mut self,
        key: Key,
        series: &Series,
        subject: &Arc<Subject>,
        tuned_on: &Arc<Subject>,
        takes: Takes,
    ) -> Result<(), Error> {
        let Key {
            machine, weights, ..
        } = key;
        let seen =
            Site::all(tuned_on, machine).map(|site| site.weighted_for(&series.spec, weights));
        let seen = Vec::from_iter(seen);
        require_registers(seen.iter().map(Site::input), &series.spec, machine)?;
        let seen = self.share(seen, series, weights, takes);
        if seen.is_empty() && !subject.measured.is_empty() {
            return Ok(());
        }
        let measured = |site: &Site| Site {
            subject: Arc::clone(subject),
            ..site.clone()
        };
        let sites = Vec::from_iter(seen.iter().map(measured));
        let mut searchers = SecondaryMap::<RoutineId, Vec<_>>::new();
        if let Some(search) = series.search {
            for job in SearchJob::all(&key, &seen, &series.spec, search) {
                let (served, digest, work) = (job.served(&seen), job.key(), job.work());
                let id = self.searches.add(digest, job, work);
                served
                    .into_iter()
                    .for_each(|(routine, nth)| searchers[routine].push((id, nth)));
            }
        }
        self.combinations.push(Combination {
            key,
            series: series.clone(),
            unsearched: series
                .search
                .map_or_else(|| series.spec.clone(), |_| series.spec.settled()),
            searchers: sites
                .iter()
                .map(|site| searchers[site.id].clone())
                .collect(),
            sites,
        });
        Ok(())
    }

    /// A routine with a search of its own is a unit. Otherwise the program is, since one execution
    /// serves all of its routines, and its series go together if they share bounds.
    fn share(
        &self,
        mut sites: Vec<Site>,
        series: &Series,
        weights: Weights,
        takes: Takes,
    ) -> Vec<Site> {
        let trials = series
            .search
            .map_or(0, |it| u64::from(it.budget) * u64::from(it.runs));
        let work = |site: &Site| {
            let trials = if site.is_reached() { trials } else { 0 };
            site.size().saturating_mul(trials + TRIALS_PER_ALLOCATION)
        };
        let what = (
            series.spec.to_string(),
            series.search.map(|it| it.conditions(0, weights)),
        );
        if series.search.is_some_and(Search::is_by_routine) {
            sites.retain(|site| takes(Digest::of((site.context(), &what)), work(site)));
            return sites;
        }
        let contexts = Vec::from_iter(sites.iter().map(Site::context));
        let key = Digest::of((contexts, (!self.bound || trials > 0).then_some(what)));
        if !takes(key, sites.iter().map(work).fold(0, u64::saturating_add)) {
            sites.clear();
        }
        sites
    }

    /// The programs, profiled on the experiment's input.
    pub fn subjects(&self) -> &[Arc<Subject>] {
        &self.subjects
    }

    /// The most trials that the searches can make. Equal searches count once.
    pub fn trials(&self) -> u64 {
        self.searches.iter().map(SearchJob::trials).sum()
    }

    /// How many allocations are reported.
    pub fn allocations(&self) -> u64 {
        self.combinations
            .iter()
            .map(|combination| combination.sites.len() as u64)
            .sum()
    }
}

/// Only a model has cycles, and only a real machine has time.
fn require_measurable(experiment: &Experiment) -> Result<(), Error> {
    let is_native = |kind: &MachineKind| kind.is_native();
    let has_native = experiment.is_native();
    if has_native && experiment.counts_cycles() {
        return Err(Error::OnlyOnModels("--cycles"));
    }
    if has_native && experiment.timings != [Timing::default()] {
        return Err(Error::OnlyOnModels("--timing"));
    }
    for series in &experiment.series {
        let Some(search) = series.search.filter(|it| it.objective == Objective::Time) else {
            continue;
        };
        if !(series.machines.as_ref().unwrap_or(&experiment.machines))
            .iter()
            .all(is_native)
        {
            return Err(Error::TimeOnModel);
        }
        if search.scope == Scope::Routine {
            return Err(Error::TimeByRoutine);
        }
    }
    if experiment.measures_time() && !has_native {
        return Err(Error::TimeOnModel);
    }
    Ok(())
}

fn whole_program(
    subject: &Subject,
    series: &Arc<SeriesKey>,
    machine: Machine,
    weights: Weights,
) -> Key {
    Key {
        program: subject.name.clone(),
        routine: Key::WHOLE_PROGRAM.to_owned(),
        series: Arc::clone(series),
        machine,
        weights,
    }
}

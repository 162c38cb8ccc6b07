//! An experiment crossed out: machines × registers × weights × series × programs.

use std::sync::Arc;

use spillway_ir::{Machine, RoutineId, Weights};

use crate::allocation::require_registers;
use crate::digest::Digest;
use crate::jobs::{JobId, Jobs};
use crate::rounds::Rounds;
use crate::site::Site;
use crate::survey::Survey;
use crate::sweep::TRIALS_PER_ALLOCATION;
use crate::tuning::Run;
use crate::{Error, Experiment, Input, Objective, Scope, Search, Series, Subject};

/// One program under one series, on one machine and with one pair of weights.
#[derive(Debug)]
pub(crate) struct Cell {
    pub(crate) subject: Arc<Subject>,
    /// The same program, on the input that the series is tuned on.
    guide: Arc<Subject>,
    pub(crate) series: Series,
    pub(crate) machine: Machine,
    pub(crate) weights: Weights,
    /// The measured routines, or a shard's part of them.
    routines: Vec<RoutineId>,
    /// The runs of each one's search.
    pub(crate) runs: Vec<Vec<JobId>>,
    /// In their place, if one setting is to serve the whole program.
    pub(crate) survey: Option<JobId>,
    /// In the place of both, the runs of a search for the fewest cycles.
    pub(crate) rounds: Vec<JobId>,
}

impl Cell {
    pub(crate) fn sites(&self) -> impl Iterator<Item = Site> {
        self.routines.iter().map(|&id| {
            let site = Site {
                subject: Arc::clone(&self.subject),
                guide: Arc::clone(&self.guide),
                id,
                machine: self.machine,
                weights: Weights::default(),
            };
            site.weighted_for(&self.series.spec, self.weights)
        })
    }
}

/// The work of one experiment, whose programs all have enough registers.
#[derive(Debug)]
pub struct Plan {
    subjects: Vec<Arc<Subject>>,
    pub(crate) cells: Vec<Cell>,
    pub(crate) runs: Jobs<Run>,
    pub(crate) surveys: Jobs<Survey>,
    pub(crate) rounds: Jobs<Rounds>,
    pub(crate) counts_cycles: bool,
    pub(crate) timing_runs: u32,
    pub(crate) bound: bool,
}

/// Hears of each unit that a shard could do alone, with its work, and says whether to include it.
pub(crate) type Takes<'a> = &'a mut dyn FnMut(Digest, u64) -> bool;

impl Plan {
    /// `load` gives the experiment's programs, profiled on their own input or on another.
    pub(crate) fn new(
        experiment: &Experiment,
        mut load: impl FnMut(Option<&Input>) -> Result<Vec<Arc<Subject>>, Error>,
        takes: Takes,
    ) -> Result<Self, Error> {
        let mut plan = Self {
            subjects: load(None)?,
            cells: Vec::new(),
            runs: Jobs::new(),
            surveys: Jobs::new(),
            rounds: Jobs::new(),
            counts_cycles: experiment.counts_cycles(),
            timing_runs: experiment.timing_runs,
            bound: experiment.bound,
        };
        if let Some(unrun) = plan
            .subjects
            .iter()
            .find(|subject| (plan.bound || plan.counts_cycles) && subject.end().is_none())
        {
            let error = if plan.bound {
                Error::BoundWithoutRun
            } else {
                Error::CyclesWithoutRun
            };
            return Err(error(unrun.name.clone()));
        }
        for machine in experiment.targets()? {
            let is_wanted = |series: &&Series| {
                (series.machines.as_ref()).is_none_or(|only| only.contains(&machine.kind()))
                    && (!series.is_optional || series.spec.entry().suits(&machine))
            };
            for &weights in &experiment.weights {
                for series in experiment.series.iter().filter(is_wanted) {
                    let tuned_on = load(series.tuned_on.as_ref())?;
                    plan.add_series(series, &tuned_on, machine, weights, takes)?;
                }
            }
        }
        Ok(plan)
    }

    fn add_series(
        &mut self,
        series: &Series,
        tuned_on: &[Arc<Subject>],
        machine: Machine,
        weights: Weights,
        takes: Takes,
    ) -> Result<(), Error> {
        for (subject, tuned_on) in self.subjects.iter().zip(tuned_on) {
            let routines = (subject.measured.iter()).map(|&id| &subject.program.routines[id]);
            require_registers(routines, &subject.name, &series.spec, machine)?;
            let sites = Site::all(tuned_on, machine);
            let sites = sites.map(|site| site.weighted_for(&series.spec, weights));
            let sites = self.share(sites.collect(), series, weights, takes);
            if sites.is_empty() && !subject.measured.is_empty() {
                continue;
            }
            let routines = sites.iter().map(|site| site.id).collect();
            let runs = sites
                .into_iter()
                .map(|site| add_runs(&mut self.runs, &site, series, weights));
            let survey = series.search.and_then(|search| {
                let (Scope::Program(record), Objective::Ops) = (search.scope, search.objective)
                else {
                    return None;
                };
                let survey =
                    Survey::new(tuned_on, machine, (&series.spec, search, record), weights);
                let work = survey.trials().saturating_mul(survey.size());
                Some(self.surveys.add(survey.key(), survey, work))
            });
            let mut rounds = Vec::new();
            for search in series
                .search
                .into_iter()
                .filter(|it| it.objective == Objective::Cycles)
            {
                rounds.extend((0..search.runs).map(|nth| {
                    let job = Rounds {
                        subject: Arc::clone(tuned_on),
                        machine,
                        spec: series.spec.clone(),
                        search,
                        nth,
                    };
                    let work = job.size() * u64::from(search.budget);
                    self.rounds.add(job.key(), job, work)
                }));
            }
            self.cells.push(Cell {
                routines,
                rounds,
                survey,
                subject: Arc::clone(subject),
                guide: Arc::clone(tuned_on),
                series: series.clone(),
                machine,
                weights,
                runs: runs.collect(),
            });
        }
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
            let trials = if site.frequencies().is_reached() {
                trials
            } else {
                0
            };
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
        let runs = self.runs.iter().map(|run| u64::from(run.search.budget));
        let rounds = self.rounds.iter().map(Rounds::trials);
        runs.chain(rounds)
            .chain(self.surveys.iter().map(Survey::trials))
            .sum()
    }

    /// How many allocations are reported.
    pub fn allocations(&self) -> u64 {
        self.cells.iter().map(|cell| cell.runs.len() as u64).sum()
    }
}

/// A routine that never ran has nothing to gain from a search.
fn add_runs(runs: &mut Jobs<Run>, site: &Site, series: &Series, weights: Weights) -> Vec<JobId> {
    let search = series.search.filter(|search| search.is_by_routine());
    let Some(search) = search.filter(|_| site.frequencies().is_reached()) else {
        return Vec::new();
    };
    let work = site.size() * u64::from(search.budget);
    let add = |nth| {
        let run = Run {
            site: site.clone(),
            spec: series.spec.clone(),
            search,
            weights,
            nth,
        };
        runs.add(run.question().key(), run, work)
    };
    (0..search.runs).map(add).collect()
}

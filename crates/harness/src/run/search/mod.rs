//! Searches for an allocator's best settings: one [`driver`] over an evaluator.
//!
//! A trial that the store holds spends budget like any other, so a run takes the same path
//! whatever is stored, and a rerun catches up with one that was cut short.

mod clock;
mod counting;
mod cycles;
mod driver;

use std::ops::Range;

use sha2::{Digest as _, Sha256};
use spillway_alloc::{Spec, Tuning};
use spillway_ir::{RoutineId, Weights};
use spillway_results::Key;

use self::clock::Clock;
use self::counting::{Counting, RoutineCounter};
use self::cycles::Cycles;
pub(crate) use self::driver::Found;
use self::driver::{Evaluator, Searcher, drive};
use super::site::Site;
use crate::digest::{Digest, hash_code};
use crate::store::{Context, Kind, Question};
use crate::{Error, Objective, Record, Scope, Search, Store};

/// Runs of a search that share an evaluator.
#[derive(Clone, Debug)]
pub(crate) struct SearchJob {
    /// The routines that can tell settings apart.
    sites: Vec<Site>,
    context: Context,
    spec: Spec,
    search: Search,
    weights: Weights,
    /// Which of the search's runs, from 0.
    runs: Range<u32>,
}

/// For each run of a job, what each of its searchers found.
pub(crate) type Findings = Vec<Vec<Found>>;

impl SearchJob {
    /// The independent jobs of a search over these routines of one program. A routine that never ran
    /// has nothing to gain, but its live ranges are part of a trace.
    pub(crate) fn all(key: &Key, sites: &[Site], spec: &Spec, search: Search) -> Vec<Self> {
        let tells = |site: &&Site| site.is_reached() || search.record() == Record::Traces;
        let (sites, weights) = (
            Vec::from_iter(sites.iter().filter(tells).cloned()),
            key.weights,
        );
        let job = |sites, context, runs| Self {
            sites,
            context,
            spec: spec.clone(),
            search,
            weights,
            runs,
        };
        let single_runs = || (0..search.runs).map(|nth| nth..nth + 1);
        if search.is_by_routine() {
            let own = |site: &Site, runs| job(vec![site.clone()], site.context(), runs);
            return sites
                .iter()
                .flat_map(|site| single_runs().map(|runs| own(site, runs)))
                .collect();
        }
        // Cycles also depend on the rest of the program, and on the order of events in its run.
        let run = |site: &Site| {
            (search.objective != Objective::Ops).then_some((site.subject.digest, site.id))
        };
        let context = Context {
            content: Digest::of(Vec::from_iter(
                sites.iter().map(|site| (site.context(), run(site))),
            )),
            machine: key.machine,
            program: key.program.clone(),
            routine: key.routine.clone(),
        };
        match search.objective {
            // The runs share what they learn of each routine.
            Objective::Ops => vec![job(sites, context, 0..search.runs)],
            Objective::Time if sites.is_empty() => Vec::new(),
            Objective::Cycles | Objective::Time => single_runs()
                .map(|runs| job(sites.clone(), context.clone(), runs))
                .collect(),
        }
    }

    pub(crate) fn key(&self) -> Digest {
        Digest::of((self.question(self.runs.start), self.runs.end))
    }

    fn question(&self, nth: u32) -> Question {
        Question {
            context: self.context.clone(),
            kind: Kind::Search,
            // The text as written, because a parameter that is written out is not searched.
            settings: self.spec.to_string(),
            conditions: self.search.conditions(nth, self.weights),
        }
    }

    fn tuning(&self) -> Tuning {
        Tuning::new(&self.spec, &self.context.machine)
    }

    /// The routines among `all` whose settings it seeks, each with the place of its searcher.
    pub(crate) fn served(&self, all: &[Site]) -> Vec<(RoutineId, usize)> {
        match self.search.scope {
            Scope::Routine => self.sites.iter().map(|site| site.id).zip(0..).collect(),
            Scope::Program(_) => all.iter().map(|site| (site.id, 0)).collect(),
        }
    }

    fn searchers(&self, nth: u32) -> Vec<Searcher> {
        let searcher = |routines: Range<usize>| Searcher {
            seed: self.seed(&self.sites[routines.clone()], nth),
            routines,
        };
        match self.search.scope {
            Scope::Routine => (0..self.sites.len())
                .map(|at| searcher(at..at + 1))
                .collect(),
            Scope::Program(_) => vec![searcher(0..self.sites.len())],
        }
    }

    /// Each searcher has a seed of its own in each run, so that no two share their luck. It depends on
    /// the code, not on names or on what else is being measured.
    fn seed(&self, sites: &[Site], nth: u32) -> u64 {
        let is_one_job =
            self.search.objective == Objective::Ops && self.search.scope != Scope::Routine;
        let (hashed, added) = if is_one_job { (0, nth) } else { (nth, 0) };
        let mix = |seed: u64, site: &Site| {
            let mut hash = Sha256::new_with_prefix(format!("{seed} {} {hashed}", site.machine.k()));
            hash_code(site.routine(), &mut hash);
            hash.finalize()
                .iter()
                .take(8)
                .fold(0, |seed, &byte| seed << 8 | u64::from(byte))
        };
        // Not those that only a trace needs, or recording would change the search.
        let reached = sites.iter().filter(|site| site.is_reached());
        reached
            .fold(self.search.seed, mix)
            .wrapping_add(added.into())
    }

    /// The most rounds that it can take, over all its runs.
    fn rounds(&self) -> u64 {
        let mut each = u128::from(self.search.budget);
        if self.search.scope != Scope::Routine && !self.search.strategy.has_patience() {
            let space = self.tuning().space().size();
            each = each.min(space.saturating_add(self.spec.names_a_preset().into()));
        }
        self.runs.len() as u64 * each as u64
    }

    /// The most that it can make, counting a trial of a whole program as one.
    pub(crate) fn trials(&self) -> u64 {
        match self.search.scope {
            Scope::Routine => self.rounds() * self.sites.len() as u64,
            Scope::Program(_) => self.rounds(),
        }
    }

    fn work_of_round(&self) -> u64 {
        self.sites.iter().map(Site::size).sum()
    }

    pub(crate) fn work(&self) -> u64 {
        self.rounds().saturating_mul(self.work_of_round())
    }

    pub(crate) fn run(
        &self,
        store: &Store,
        advance: &mut dyn FnMut(u64),
    ) -> Result<Findings, Error> {
        let store = store.serving(&self.spec);
        let stored = self
            .runs
            .clone()
            .map(|nth| store.recall(&self.question(nth)));
        if let Some(findings) = stored.collect::<Result<_, _>>()? {
            return Ok(findings);
        }
        let sites = &self.sites;
        match self.search.objective {
            Objective::Time => {
                let series = self.spec.to_string();
                // Times are never stored.
                let clock = &mut Clock::new(sites, &series, &self.spec.settled())?;
                self.run_on(clock, &Store::in_memory(), advance)
            }
            Objective::Cycles => {
                let series = self.spec.to_string();
                self.run_on(
                    &mut Cycles {
                        sites,
                        series,
                        store,
                    },
                    store,
                    advance,
                )
            }
            Objective::Ops => {
                let lowered = sites.iter().map(|site| site.lower(&self.spec));
                let lowered: Vec<_> = lowered.collect::<Result<_, _>>()?;
                let mut routines = Vec::new();
                for (site, lowered) in sites.iter().zip(&lowered) {
                    let cache = (self.search.is_by_routine() && self.weights.prices_only_memory())
                        .then(|| store.trials(site.context()));
                    routines.push(RoutineCounter::new(
                        site,
                        lowered,
                        self.search.record(),
                        cache.transpose()?,
                    ));
                }
                self.run_on(
                    &mut Counting {
                        routines,
                        weights: self.weights,
                        store,
                    },
                    store,
                    advance,
                )
            }
        }
    }

    fn run_on(
        &self,
        evaluator: &mut dyn Evaluator,
        store: &Store,
        advance: &mut dyn FnMut(u64),
    ) -> Result<Findings, Error> {
        let (tuning, work) = (self.tuning(), self.work_of_round());
        let run = |nth| {
            store.answer(self.question(nth), || {
                drive(
                    self.search,
                    &self.spec,
                    &tuning,
                    &self.searchers(nth),
                    evaluator,
                    &mut || advance(work),
                )
            })
        };
        self.runs.clone().map(run).collect()
    }
}

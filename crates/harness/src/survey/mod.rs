//! A survey: the runs of a search for one setting to serve a whole program, as in Liu (2009).
//!
//! The runs share what they learn of each routine, so they are one job. The store keeps each
//! finished run, but not its trials one by one.

mod memo;

use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use spillway_alloc::{Spec, Trace, Tuning};
use spillway_ir::{Machine, VReg, Weights};
use spillway_search::Stage;

use self::memo::{Memo, Outcome};
use crate::digest::Digest;
use crate::site::Site;
use crate::store::{Context, Kind, Question};
use crate::tuning::{Tuned, derive_seed};
use crate::{Error, ProgramTrace, Record, Search, Store, Subject, Visit};

#[derive(Debug)]
pub(crate) struct Survey {
    /// The routines that can tell settings apart.
    sites: Vec<Site>,
    context: Context,
    spec: Spec,
    search: Search,
    record: Record,
    weights: Weights,
}

/// What one run found.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Course {
    pub(crate) tuned: Tuned,
    pub(crate) visits: Vec<Visit>,
}

impl Survey {
    pub(crate) fn new(
        subject: &Arc<Subject>,
        machine: Machine,
        (spec, search, record): (&Spec, Search, Record),
        weights: Weights,
    ) -> Self {
        let tells = |site: &Site| record == Record::Traces || site.frequencies().is_reached();
        let sites = Site::all(subject, machine).filter(tells);
        let sites = Vec::from_iter(sites.map(|site| site.weighted_for(spec, weights)));
        let context = Context {
            content: Digest::of(Vec::from_iter(sites.iter().map(Site::context))),
            machine,
            program: subject.name.clone(),
            routine: "*".to_owned(),
        };
        Self {
            sites,
            context,
            spec: spec.clone(),
            search,
            record,
            weights,
        }
    }

    pub(crate) fn key(&self) -> Digest {
        Digest::of((self.question(0), self.search.runs))
    }

    fn question(&self, nth: u32) -> Question {
        Question {
            context: self.context.clone(),
            kind: Kind::Search,
            settings: self.spec.to_string(),
            conditions: self.search.conditions(nth, self.weights),
        }
    }

    fn tuning(&self) -> Tuning {
        Tuning::new(&self.spec, &self.context.machine)
    }

    /// The most that it can make, counting a trial of all its routines as one.
    pub(crate) fn trials(&self) -> u64 {
        let space = self
            .tuning()
            .space()
            .size()
            .saturating_add(self.spec.names_a_preset().into());
        let budget = u64::from(self.search.budget);
        let is_bounded = !self.search.strategy.has_patience() && space < budget.into();
        u64::from(self.search.runs) * if is_bounded { space as u64 } else { budget }
    }

    /// The work of one trial.
    pub(crate) fn size(&self) -> u64 {
        self.sites.iter().map(Site::size).sum()
    }

    /// `on_trial` is called after each evaluation.
    pub(crate) fn run(
        &self,
        store: &Store,
        mut on_trial: impl FnMut(),
    ) -> Result<Vec<Course>, Error> {
        let lowered = self.sites.iter().map(|site| site.lower(&self.spec));
        let lowered: Vec<_> = lowered.collect::<Result<_, _>>()?;
        let memos = (self.sites.iter().zip(&lowered))
            .map(|(site, lowered)| Memo::new(site, lowered, &self.spec, self.record));
        let mut memos: Vec<_> = memos.collect::<Result<_, _>>()?;
        let mix = |seed, site: &Site| derive_seed(seed, site.routine(), &site.machine, 0);
        // Not those that only a trace needs, or recording would change the search.
        let reached = self
            .sites
            .iter()
            .filter(|site| site.frequencies().is_reached());
        let seed = reached.fold(self.search.seed, mix);
        let courses = (0..self.search.runs).map(|nth| {
            store.answer(self.question(nth), || {
                self.search_once(seed.wrapping_add(nth.into()), |spec| {
                    store.status()?;
                    evaluate(&mut memos, spec).inspect(|_| on_trial())
                })
            })
        });
        courses.collect()
    }

    /// A preset is itself the first trial, as it is for one routine.
    fn search_once(
        &self,
        seed: u64,
        mut evaluate: impl FnMut(&Spec) -> Result<Vec<Arc<Outcome>>, Error>,
    ) -> Result<Course, Error> {
        let (tuning, mut course) = (self.tuning(), Course::default());
        let mut visit = |spec: &Spec, Stage { path, step }| {
            let outcomes = evaluate(spec)?;
            let costs = outcomes
                .iter()
                .map(|outcome| outcome.score.cost(self.weights));
            let cost = costs.fold(0, u64::saturating_add);
            course.tuned.note(spec, cost);
            if self.record != Record::Best {
                let mut traces = outcomes.iter().map(|outcome| outcome.trace.as_ref());
                let trace =
                    traces.try_fold(ProgramTrace::default(), |all, own| Some(all.with(own?)));
                course.visits.push(Visit {
                    settings: tuning.show(spec),
                    cost,
                    path,
                    step,
                    trace,
                });
            }
            Ok::<_, Error>(cost)
        };
        if self.spec.names_a_preset() {
            visit(&self.spec, Stage::default())?;
        }
        let mut strategy = self
            .search
            .strategy
            .start(&tuning.space(), self.search.patience, seed);
        for _ in u32::from(self.spec.names_a_preset())..self.search.budget {
            let Some(point) = strategy.ask() else { break };
            let cost = visit(&tuning.spec(&point), strategy.stage())?;
            strategy.tell(cost);
        }
        Ok(course)
    }
}

fn evaluate(memos: &mut [Memo], spec: &Spec) -> Result<Vec<Arc<Outcome>>, Error> {
    let known = Vec::from_iter(memos.iter().map(|memo| memo.recall(spec)));
    let outcome =
        |(memo, known): (&mut Memo, Option<_>)| known.map_or_else(|| memo.compute(spec), Ok);
    if known.iter().filter(|known| known.is_none()).count() < 2 {
        return memos.iter_mut().zip(known).map(outcome).collect();
    }
    // Collected first, so that the error does not depend on the threads.
    let outcomes: Vec<_> = memos.par_iter_mut().zip(known).map(outcome).collect();
    outcomes.into_iter().collect()
}

impl ProgramTrace {
    fn with(mut self, routine: &Trace) -> Self {
        let first: u32 = self.degrees.iter().sum();
        let number = |range: &VReg| first + range.as_u32();
        self.spilled.extend(routine.spilled.iter().map(number));
        self.coalesced.extend(routine.coalesced.iter().map(number));
        for degree in routine.degrees.iter().map(|&degree| degree as usize) {
            self.degrees.resize(self.degrees.len().max(degree + 1), 0);
            self.degrees[degree] += 1;
        }
        self.floats += routine.floats;
        self.loads += routine.loads;
        self.stores += routine.stores;
        self.spill_cost = self.spill_cost.saturating_add(routine.spill_cost);
        self
    }
}

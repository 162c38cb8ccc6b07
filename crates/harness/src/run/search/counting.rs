//! The evaluator that counts operations from the profile, with as few allocations as will do.

use std::collections::hash_map::{Entry, HashMap};
use std::sync::Arc;

use rayon::prelude::*;
use spillway_alloc::{Allocator, Lowered, Region, Spec};
use spillway_ir::{Frequencies, Weights};
use spillway_results::Trace;

use super::driver::{Candidate, Evaluation, Evaluator};
use crate::digest::Digest;
use crate::run::allocation::complete;
use crate::run::site::Site;
use crate::store::{Score, TrialCache};
use crate::{Error, Record, Store, all_or_first_error};

pub(super) struct Counting<'a> {
    pub(super) routines: Vec<RoutineCounter<'a>>,
    pub(super) weights: Weights,
    pub(super) store: &'a Store,
}

impl Evaluator for Counting<'_> {
    fn evaluate(&mut self, candidates: &[Candidate]) -> Result<Vec<Evaluation>, Error> {
        self.store.status()?;
        let evaluate = |Candidate { routines, spec }: &Candidate| {
            let outcomes = outcomes(&mut self.routines[routines.clone()], spec)?;
            let costs = outcomes
                .iter()
                .map(|outcome| outcome.score.cost(self.weights));
            let trace = outcomes
                .iter()
                .try_fold(Trace::default(), |mut all, outcome| {
                    all.append(outcome.trace.as_ref()?);
                    Some(all)
                });
            Ok(Evaluation {
                cost: costs.fold(0, u64::saturating_add),
                trace,
            })
        };
        candidates.iter().map(evaluate).collect()
    }
}

fn outcomes(routines: &mut [RoutineCounter], spec: &Spec) -> Result<Vec<Arc<Outcome>>, Error> {
    let known = Vec::from_iter(routines.iter().map(|routine| routine.recall(spec)));
    let outcome = |(routine, known): (&mut RoutineCounter, Option<_>)| {
        known.map_or_else(|| routine.compute(spec), Ok)
    };
    if known.iter().filter(|known| known.is_none()).count() < 2 {
        return routines.iter_mut().zip(known).map(outcome).collect();
    }
    all_or_first_error(routines.par_iter_mut().zip(known).map(outcome).collect())
}

struct Outcome {
    score: Score,
    trace: Option<Trace>,
}

/// One allocator at work on one routine, with what its earlier trials gave.
pub(super) struct RoutineCounter<'a> {
    site: &'a Site,
    lowered: &'a Lowered<'a>,
    record: Record,
    /// The store's trials. A search over a whole program keeps only its finished runs there.
    cache: Option<TrialCache<'a>>,
    /// It is started by the first trial that the store lacks.
    allocator: Option<Box<dyn Allocator + 'a>>,
    regions: Vec<(Region, Arc<Outcome>)>,
    /// By the allocator's own result, which many regions share.
    checked: HashMap<Digest, Score>,
}

impl<'a> RoutineCounter<'a> {
    pub(super) fn new(
        site: &'a Site,
        lowered: &'a Lowered,
        record: Record,
        cache: Option<TrialCache<'a>>,
    ) -> Self {
        Self {
            site,
            lowered,
            record,
            cache,
            allocator: None,
            regions: Vec::new(),
            checked: HashMap::new(),
        }
    }

    fn recall(&self, spec: &Spec) -> Option<Arc<Outcome>> {
        let found = self
            .regions
            .iter()
            .rfind(|(region, _)| region.contains(spec.settings()));
        found.map(|(_, outcome)| Arc::clone(outcome))
    }

    fn compute(&mut self, spec: &Spec) -> Result<Arc<Outcome>, Error> {
        let Some(mut cache) = self.cache.take() else {
            return self.allocate(spec);
        };
        let score = cache.score(|| spec.compact(), || Ok(self.allocate(spec)?.score));
        self.cache = Some(cache);
        Ok(Arc::new(Outcome {
            score: score?,
            trace: None,
        }))
    }

    fn allocate(&mut self, spec: &Spec) -> Result<Arc<Outcome>, Error> {
        let (site, frequencies) = (self.site, self.site.frequencies());
        let refused = |source| site.input().refusal(spec, source);
        let allocator = match &mut self.allocator {
            Some(allocator) => allocator,
            None => self
                .allocator
                .insert(spec.entry().start(self.lowered).map_err(refused)?),
        };
        if let (Record::Best, Frequencies::Profile(profile)) = (self.record, frequencies)
            && let Some(counts) = allocator.count(spec.settings(), profile)
        {
            let score = counts.map_err(refused)?.into();
            return Ok(Arc::new(Outcome { score, trace: None }));
        }
        let mut allocation = allocator.allocate(spec.settings()).map_err(refused)?;
        let score = if self.record == Record::Best {
            allocation.clean_up(&site.machine);
            frequencies.count(&allocation.routine).into()
        } else {
            // A trial that is reported is also checked.
            match self.checked.entry(Digest::of(&allocation.routine)) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => {
                    complete(site.input(), self.lowered, spec, &mut allocation)?;
                    *new.insert(frequencies.count(&allocation.routine).into())
                }
            }
        };
        let trace = allocation.trace.filter(|_| self.record == Record::Traces);
        let outcome = Arc::new(Outcome { score, trace });
        self.regions.extend(
            allocation
                .region
                .map(|region| (region, Arc::clone(&outcome))),
        );
        Ok(outcome)
    }
}

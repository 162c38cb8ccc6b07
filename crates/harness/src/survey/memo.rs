//! One routine's part in a survey: what each setting gives, found with as few allocations as will do.

use std::collections::HashMap;
use std::sync::Arc;

use spillway_alloc::{Lowered, Region, Spec, Trace};

use crate::allocation::{complete, refusal};
use crate::digest::Digest;
use crate::site::Site;
use crate::store::Score;
use crate::trial::Trials;
use crate::{Error, Record};

pub(super) struct Outcome {
    pub(super) score: Score,
    pub(super) trace: Option<Trace>,
}

pub(super) struct Memo<'a> {
    site: &'a Site,
    lowered: &'a Lowered<'a>,
    record: Record,
    trials: Trials<'a>,
    regions: Vec<(Region, Arc<Outcome>)>,
    /// By the allocator's own result, which many regions share.
    checked: HashMap<Digest, Score>,
}

impl<'a> Memo<'a> {
    pub(super) fn new(
        site: &'a Site,
        lowered: &'a Lowered,
        spec: &Spec,
        record: Record,
    ) -> Result<Self, Error> {
        let trials = Trials::new(lowered, site.frequencies(), spec.entry());
        Ok(Self {
            trials: trials.map_err(|source| refusal(spec, site.describe(), source))?,
            site,
            lowered,
            record,
            regions: Vec::new(),
            checked: HashMap::new(),
        })
    }

    pub(super) fn recall(&self, spec: &Spec) -> Option<Arc<Outcome>> {
        let found = self
            .regions
            .iter()
            .rfind(|(region, _)| region.contains(spec.settings()));
        found.map(|(_, outcome)| Arc::clone(outcome))
    }

    pub(super) fn compute(&mut self, spec: &Spec) -> Result<Arc<Outcome>, Error> {
        let score = self.score(spec)?;
        let allocator = &self.trials.allocator;
        let trace = allocator
            .trace()
            .filter(|_| self.record == Record::Traces)
            .cloned();
        let outcome = Arc::new(Outcome { score, trace });
        let region = allocator.region().cloned();
        self.regions
            .extend(region.map(|region| (region, Arc::clone(&outcome))));
        Ok(outcome)
    }

    fn score(&mut self, spec: &Spec) -> Result<Score, Error> {
        let site = self.site;
        let refused = |source| refusal(spec, site.describe(), source);
        if self.record == Record::Best {
            return Ok(self.trials.count(spec).map_err(refused)?.into());
        }
        let mut routine = self
            .trials
            .allocator
            .allocate(spec.settings())
            .map_err(refused)?;
        let digest = Digest::of(&routine);
        if let Some(&score) = self.checked.get(&digest) {
            return Ok(score);
        }
        let scheduled = spec.scheduling().before.map(|_| self.lowered.input());
        let reordered = self.trials.allocator.reordered().or(scheduled);
        complete(
            (site.routine(), reordered),
            &mut routine,
            spec,
            site.machine,
            || site.describe(),
        )?;
        Ok(*self
            .checked
            .entry(digest)
            .or_insert(site.frequencies().count(&routine).into()))
    }
}

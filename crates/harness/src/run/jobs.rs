//! Independent jobs, spread over threads.
//!
//! Each job's result depends on its inputs alone, and results are put back in order, so the number
//! of threads changes nothing.

use std::cmp::Reverse;
use std::collections::HashMap;

use rayon::prelude::*;
use spillway_alloc::CommandError;
use spillway_ir::{EntityRef, PrimaryMap};

use crate::Error;
use crate::digest::Digest;

/// Hears how far a sweep has come, in units of roughly equal time: one trial of one operation.
pub trait Progress: Sync {
    fn start(&self, work: u64, trials: u64);
    fn advance(&self, work: u64);
}

/// Hears nothing.
impl Progress for () {
    fn start(&self, _: u64, _: u64) {}
    fn advance(&self, _: u64) {}
}

/// Building, checking and running an allocation takes about as long as this many trials.
pub(crate) const TRIALS_PER_ALLOCATION: u64 = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct JobId(usize);

impl EntityRef for JobId {
    fn new(index: usize) -> Self {
        Self(index)
    }

    fn index(self) -> usize {
        self.0
    }
}

/// Jobs of one kind. Those with equal keys run once.
#[derive(Debug)]
pub(crate) struct Jobs<J> {
    /// Each with its work, in the units of [`Progress`].
    list: PrimaryMap<JobId, (J, u64)>,
    by_key: HashMap<Digest, JobId>,
    repeated_work: u64,
}

impl<J: Sync> Jobs<J> {
    pub(crate) fn new() -> Self {
        Self {
            list: PrimaryMap::new(),
            by_key: HashMap::new(),
            repeated_work: 0,
        }
    }

    pub(crate) fn add(&mut self, key: Digest, job: J, work: u64) -> JobId {
        if let Some(&id) = self.by_key.get(&key) {
            self.repeated_work = self.repeated_work.saturating_add(work);
            return id;
        }
        let id = self.list.push((job, work));
        self.by_key.insert(key, id);
        id
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &J> {
        self.list.values().map(|(job, _)| job)
    }

    /// With that of the jobs that were equal to an earlier one.
    pub(crate) fn work(&self) -> u64 {
        (self.list.values()).fold(self.repeated_work, |sum, &(_, work)| {
            sum.saturating_add(work)
        })
    }

    /// A job may report parts of its work as it goes, through its second argument. The error is that
    /// of the first job added that fails.
    pub(crate) fn run<T: Send>(
        &self,
        progress: &dyn Progress,
        run: impl Fn(&J, &mut dyn FnMut(u64)) -> Result<T, Error> + Sync,
    ) -> Result<PrimaryMap<JobId, T>, Error> {
        progress.advance(self.repeated_work);
        // The largest go first, so that no core is left alone with one at the end.
        let mut order: Vec<_> = self.list.iter().collect();
        order.sort_by_key(|(_, (_, work))| Reverse(*work));
        let run_one = |(id, (job, work)): (JobId, &(J, u64))| {
            let mut left = *work;
            let result = run(job, &mut |done| {
                progress.advance(done.min(left));
                left = left.saturating_sub(done);
            });
            progress.advance(left);
            (id, result)
        };
        let mut results: Vec<_> = order.into_iter().par_bridge().map(run_one).collect();
        results.sort_by_key(|(id, _)| id.index());
        all_or_first_error(results.into_iter().map(|it| it.1).collect()).map(PrimaryMap::from)
    }
}

/// Of work done in parallel. The error is the first that does not merely follow from another.
pub fn all_or_first_error<T>(mut results: Vec<Result<T, Error>>) -> Result<Vec<T>, Error> {
    let is_cause = |result: &Result<T, Error>| {
        let error = result.as_ref().err();
        error.is_some_and(|it| it.of_command() != Some(&CommandError::FailedElsewhere))
    };
    if let Some(cause) = results.iter().position(is_cause) {
        results.swap(0, cause);
    }
    results.into_iter().collect()
}

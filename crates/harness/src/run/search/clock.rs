//! The evaluator that measures running time, against the settings that the search began with.

use spillway_alloc::Spec;

use super::driver::{Candidate, Evaluation, Evaluator};
use crate::Error;
use crate::run::running_time::{Builds, Effort, compare};
use crate::run::site::Site;

/// A cost is in millionths of the first settings' time.
const PARTS: f64 = 1e6;

pub(super) struct Clock<'a> {
    sites: &'a [Site],
    series: &'a str,
    reference: Builds<'a>,
}

impl<'a> Clock<'a> {
    /// There is at least one site.
    pub(super) fn new(sites: &'a [Site], series: &'a str, start: &Spec) -> Result<Self, Error> {
        let reference = builds(sites, series, start, 0)?;
        Ok(Self {
            sites,
            series,
            reference,
        })
    }
}

fn builds<'a>(
    sites: &'a [Site],
    series: &'a str,
    spec: &Spec,
    seed: u64,
) -> Result<Builds<'a>, Error> {
    let parts = Vec::from_iter(sites.iter().map(|site| (site, spec)));
    Builds::new(series, &parts, seed, Effort::TRIAL)
}

impl Evaluator for Clock<'_> {
    fn evaluate(&mut self, candidates: &[Candidate]) -> Result<Vec<Evaluation>, Error> {
        let build = |candidate: &Candidate| builds(self.sites, self.series, &candidate.spec, 1);
        let all: Vec<_> = candidates.iter().map(build).collect::<Result<_, _>>()?;
        let evaluations = compare(&self.reference, &all, Effort::TRIAL)?
            .into_iter()
            .map(|samples| {
                let mean = samples.iter().map(|it| it.ratio).sum::<f64>() / samples.len() as f64;
                Evaluation {
                    cost: (mean * PARTS) as u64,
                    trace: None,
                }
            });
        Ok(evaluations.collect())
    }
}

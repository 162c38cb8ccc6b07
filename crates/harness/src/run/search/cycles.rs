//! The evaluator that measures cycles, by building and executing the program.
//!
//! The store is the thesis's database: a setting that it knows is not compiled again.

use spillway_results::standard::CYCLES;

use super::driver::{Candidate, Evaluation, Evaluator};
use crate::run::measure::Build;
use crate::run::site::Site;
use crate::{Error, Store};

pub(super) struct Cycles<'a> {
    pub(super) sites: &'a [Site],
    /// Names the search in an error.
    pub(super) series: String,
    pub(super) store: &'a Store,
}

impl Evaluator for Cycles<'_> {
    fn evaluate(&mut self, candidates: &[Candidate]) -> Result<Vec<Evaluation>, Error> {
        let parts = candidates.iter().flat_map(|Candidate { routines, spec }| {
            self.sites[routines.clone()]
                .iter()
                .map(move |site| (site.clone(), spec))
        });
        let build = Build {
            parts: parts.collect(),
            series: &self.series,
            counts_cycles: true,
        };
        let measured = build.measure(self.store, &mut |_| {})?;
        let mut cycles = measured.iter().filter_map(|it| it.metrics.get(&CYCLES));
        let evaluations = candidates.iter().map(|candidate| Evaluation {
            cost: cycles.by_ref().take(candidate.routines.len()).sum(),
            trace: None,
        });
        Ok(evaluations.collect())
    }
}

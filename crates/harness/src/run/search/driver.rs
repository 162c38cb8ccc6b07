//! The one search loop (Peixotto 2008, Algorithms 18 and 20).
//!
//! Several searchers can advance together. In each round, each asks its strategy for settings, the
//! evaluator costs them all at once, and each hears the cost of its own routines. So one execution
//! of a program serves a search for each of its routines.
//!
//! The best settings are updated on every evaluation. The thesis updates them only on a move
//! (Algorithm 23), which loses a starting point that no neighbour beats.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use spillway_alloc::{Spec, Tuning};
use spillway_results::{Improvement, Trace, Trial};
use spillway_search::{Stage, Strategy};

use crate::{Error, Record, Search};

/// Settings for some of an evaluator's routines.
pub(super) struct Candidate {
    pub(super) routines: Range<usize>,
    pub(super) spec: Spec,
}

pub(super) struct Evaluation {
    /// Summed over the candidate's routines.
    pub(super) cost: u64,
    pub(super) trace: Option<Trace>,
}

/// Turns allocations into costs.
pub(super) trait Evaluator {
    /// One for each candidate. No two candidates share a routine.
    fn evaluate(&mut self, candidates: &[Candidate]) -> Result<Vec<Evaluation>, Error>;
}

/// What one searcher found in one run.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Found {
    /// `None` if there was nothing to try.
    #[serde(with = "as_text")]
    pub(crate) best: Option<Spec>,
    pub(crate) trials: u32,
    pub(crate) descent: Vec<Improvement>,
    /// Every trial, if the search records them.
    pub(crate) log: Vec<Trial>,
}

impl Found {
    pub(crate) fn cost(&self) -> Option<u64> {
        self.descent.last().map(|improvement| improvement.cost)
    }

    fn note(&mut self, spec: &Spec, cost: u64) {
        self.trials += 1;
        if self.cost().is_none_or(|least| cost < least) {
            self.best = Some(spec.clone());
            self.descent.push(Improvement {
                trial: self.trials,
                cost,
            });
        }
    }
}

/// The routines that one setting serves, and the seed of the search for it.
pub(super) struct Searcher {
    pub(super) routines: Range<usize>,
    pub(super) seed: u64,
}

/// One run of each searcher, around `spec`. A preset is itself the first trial, so that tuning it
/// never makes it worse.
pub(super) fn drive(
    search: Search,
    spec: &Spec,
    tuning: &Tuning,
    searchers: &[Searcher],
    evaluator: &mut dyn Evaluator,
    on_round: &mut dyn FnMut(),
) -> Result<Vec<Found>, Error> {
    let space = tuning.space();
    let start = |searcher: &Searcher| {
        search
            .strategy
            .start(&space, search.patience, searcher.seed)
    };
    let mut strategies: Vec<Box<dyn Strategy>> = searchers.iter().map(start).collect();
    let mut found = vec![Found::default(); searchers.len()];
    for round in 0..search.budget {
        let is_preset = round == 0 && spec.names_a_preset();
        let ask = |(nth, strategy): (usize, &mut Box<dyn Strategy>)| {
            let spec = if is_preset {
                spec.settled()
            } else {
                tuning.spec(&strategy.ask()?)
            };
            let routines = searchers[nth].routines.clone();
            Some((nth, Candidate { routines, spec }))
        };
        let (asking, candidates): (Vec<_>, Vec<_>) =
            strategies.iter_mut().enumerate().filter_map(ask).unzip();
        if candidates.is_empty() {
            break;
        }
        let evaluated = candidates.iter().zip(evaluator.evaluate(&candidates)?);
        for (nth, (candidate, Evaluation { cost, trace })) in asking.into_iter().zip(evaluated) {
            let mut stage = Stage::default();
            if !is_preset {
                stage = strategies[nth].stage();
                strategies[nth].tell(cost);
            }
            found[nth].note(&candidate.spec, cost);
            if search.record() != Record::Best {
                found[nth].log.push(Trial {
                    settings: tuning.show(&candidate.spec),
                    cost,
                    path: stage.path,
                    step: stage.step,
                    trace,
                });
            }
        }
        on_round();
    }
    Ok(found)
}

mod as_text {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
    use spillway_alloc::Spec;

    pub(super) fn serialize<S: Serializer>(spec: &Option<Spec>, to: S) -> Result<S::Ok, S::Error> {
        spec.as_ref().map(Spec::to_string).serialize(to)
    }

    pub(super) fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Option<Spec>, D::Error> {
        let text = Option::<String>::deserialize(from)?;
        text.map(|text| text.parse().map_err(de::Error::custom))
            .transpose()
    }
}

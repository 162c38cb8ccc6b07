//! What each parameter is worth: its other settings, tried alone from a routine's winner.
//!
//! These allocations are built in full and checked, but not executed.

use spillway_alloc::{Parameter, Spec, Tuning, Value};
use spillway_ir::Weights;
use spillway_results::Effect;

use super::site::Site;
use crate::store::{Kind, Question, Score};
use crate::{Error, Store};

pub(crate) struct Changes<'a> {
    pub(crate) site: &'a Site,
    /// The series' allocator, which says what is searched.
    pub(crate) fixed: &'a Spec,
    pub(crate) winner: &'a Spec,
}

impl Changes<'_> {
    pub(crate) fn list(&self) -> Vec<(&'static Parameter, Value, Spec)> {
        Tuning::new(self.fixed, &self.site.machine).single_changes(self.winner)
    }

    pub(crate) fn question(&self) -> Question {
        let conditions = format!("searched={}", self.fixed);
        (self.site).question(Kind::Effects, self.winner.compact(), conditions)
    }

    /// In the order of [`Self::list`].
    pub(crate) fn scores(&self, store: &Store) -> Result<Vec<Score>, Error> {
        let score = |(_, _, spec): (_, _, Spec)| {
            store.status()?;
            let allocated = self.site.allocate(&spec)?.allocation.routine;
            Ok(self.site.frequencies().count(&allocated).into())
        };
        store.serving(self.fixed).answer(self.question(), || {
            self.list().into_iter().map(score).collect()
        })
    }

    pub(crate) fn effects(&self, scores: &[Score], weights: Weights) -> Vec<Effect> {
        let changes = self.list().into_iter().zip(scores);
        let effects = changes.map(|((parameter, value, _), score)| Effect {
            parameter: parameter.name,
            setting: parameter.show(value),
            cost: score.cost(weights),
        });
        effects.collect()
    }
}

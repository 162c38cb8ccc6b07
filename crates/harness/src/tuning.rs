//! One run of a search for one routine's settings. A trial is counted from the profile.
//!
//! A trial that the store holds spends budget like any other, so a run takes the same path
//! whatever is stored, and a rerun catches up with one that was cut short.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use spillway_alloc::{Spec, Tuning};
use spillway_ir::{Machine, Routine, Weights};
use spillway_search::{Improvement, minimise};

use crate::allocation::refusal;
use crate::digest::hash_code;
use crate::site::Site;
use crate::store::{Kind, Question};
use crate::trial::Trials;
use crate::{Error, Search, Store};

#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) site: Site,
    pub(crate) spec: Spec,
    pub(crate) search: Search,
    pub(crate) weights: Weights,
    /// Which of the search's runs this is, from 0.
    pub(crate) nth: u32,
}

/// What a run found.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Tuned {
    /// `None` if there was nothing to try.
    #[serde(with = "as_text")]
    pub(crate) best: Option<Spec>,
    pub(crate) trials: u32,
    /// Each trial that beat those before it, and its cost.
    descent: Vec<(u32, u64)>,
}

impl Tuned {
    pub(crate) fn cost(&self) -> Option<u64> {
        self.descent.last().map(|&(_, cost)| cost)
    }

    pub(crate) fn descent(&self) -> Vec<Improvement> {
        let steps = self.descent.iter();
        steps
            .map(|&(trial, cost)| Improvement { trial, cost })
            .collect()
    }

    pub(crate) fn note(&mut self, spec: &Spec, cost: u64) {
        self.trials += 1;
        if self.cost().is_none_or(|least| cost < least) {
            self.best = Some(spec.clone());
            self.descent.push((self.trials, cost));
        }
    }
}

/// A seed of its own for each routine, k and run, so that no two climbers share their luck. It
/// depends on the routine's code, not on its name or on what else is being measured.
pub(crate) fn derive_seed(seed: u64, routine: &Routine, machine: &Machine, run: u32) -> u64 {
    let mut hash = Sha256::new_with_prefix(format!("{seed} {} {run}", machine.k()));
    hash_code(routine, &mut hash);
    hash.finalize()
        .iter()
        .take(8)
        .fold(0, |seed, &byte| seed << 8 | u64::from(byte))
}

impl Run {
    pub(crate) fn question(&self) -> Question {
        let conditions = self.search.conditions(self.nth, self.weights);
        // The text as written, because a parameter that is written out is not searched.
        (self.site).question(Kind::Search, self.spec.to_string(), conditions)
    }

    /// `on_trial` is called after each evaluation. A preset is itself the first trial, so that
    /// tuning it never makes it worse.
    pub(crate) fn tune(&self, store: &Store, mut on_trial: impl FnMut()) -> Result<Tuned, Error> {
        let Self {
            site, spec, search, ..
        } = self;
        let mut log = store.trials(site.context())?;
        let lowered = site.lower(spec)?;
        let mut started = None;
        let mut count = |candidate: &Spec| {
            let trials = match &mut started {
                Some(trials) => trials,
                None => started.insert(Trials::new(&lowered, site.frequencies(), spec.entry())?),
            };
            trials.count(candidate)
        };
        let mut tuned = Tuned::default();
        let mut trial = |candidate: &Spec| {
            let compute = || match count(candidate) {
                Ok(counts) => Ok(counts.into()),
                Err(source) => Err(refusal(spec, site.describe(), source)),
            };
            let cost = log
                .score(|| candidate.compact(), compute)?
                .cost(self.weights);
            tuned.note(candidate, cost);
            on_trial();
            Ok::<_, Error>(cost)
        };
        let mut budget = search.budget;
        if spec.names_a_preset() {
            trial(spec)?;
            budget = budget.saturating_sub(1);
        }
        let tuning = Tuning::new(spec, &site.machine);
        let seed = derive_seed(search.seed, site.routine(), &site.machine, self.nth);
        let mut strategy = (search.strategy).start(&tuning.space(), search.patience, seed);
        minimise(strategy.as_mut(), budget, |point| {
            trial(&tuning.spec(point))
        })?;
        Ok(tuned)
    }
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

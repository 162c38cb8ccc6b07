//! What the experiments of one process share: the store, profiled programs, stdin and timings.

use std::sync::Arc;

use crate::sweep::sweep;
use crate::timing::Timings;
use crate::{Error, Experiment, Input, Inputs, Plan, Progress, Results, Source, Store, Subject};

#[derive(Debug, PartialEq)]
struct SubjectKey {
    location: String,
    /// One file can go by different names in different experiments.
    name: String,
    input: Input,
    optimise: bool,
}

#[derive(Debug)]
pub struct Lab {
    store: Store,
    inputs: Inputs,
    subjects: Vec<(SubjectKey, Arc<Subject>)>,
    timings: Timings,
}

impl Lab {
    pub fn new(store: Store) -> Self {
        Self {
            store,
            inputs: Inputs::default(),
            subjects: Vec::new(),
            timings: Timings::default(),
        }
    }

    /// Reads and profiles the experiment's programs, and lists the work. Nothing is allocated yet.
    pub fn plan(&mut self, experiment: &Experiment) -> Result<Plan, Error> {
        let sources = Source::resolve(&experiment.programs)?;
        Plan::new(experiment, |input| {
            let load = |source| self.subject(source, input, experiment.optimise);
            sources.iter().map(load).collect()
        })
    }

    /// Does the plan's work. Whatever was finished is in the store afterwards, also on an error.
    pub fn run(&mut self, plan: &Plan, progress: &dyn Progress) -> Result<Results, Error> {
        let results = sweep(plan, &self.store, &mut self.timings, progress);
        let committed = self.store.commit();
        results.and_then(|results| Ok(committed.map(|()| results)?))
    }

    fn subject(
        &mut self,
        source: &Source,
        input: &Input,
        optimise: bool,
    ) -> Result<Arc<Subject>, Error> {
        let key = SubjectKey {
            location: source.to_string(),
            name: source.name().to_owned(),
            input: input.clone(),
            optimise,
        };
        if let Some((_, subject)) = self.subjects.iter().find(|(known, _)| *known == key) {
            return Ok(Arc::clone(subject));
        }
        let subject = Arc::new(Subject::new(source, optimise, input, &mut self.inputs)?);
        self.subjects.push((key, Arc::clone(&subject)));
        Ok(subject)
    }
}

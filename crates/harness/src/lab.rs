//! What the experiments of one process share: the store, profiled programs, stdin and timings.

use std::sync::Arc;

use crate::sweep::sweep;
use crate::timing::Timings;
use crate::{
    Error, Experiment, Input, Inputs, Loaded, Plan, ProgramOptions, Progress, Results, Selection,
    Source, Store, Subject,
};

#[derive(Debug, PartialEq)]
struct SubjectKey {
    location: String,
    /// One file can go by different names in different experiments.
    name: String,
    input: Input,
    options: ProgramOptions,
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
        let plan = Plan::new(experiment, |input| {
            let load = |source| self.subject(source, experiment, input);
            sources.iter().map(load).collect()
        })?;
        require_routines(&sources, plan.subjects(), experiment)?;
        Ok(plan)
    }

    /// Does the plan's work. Whatever was finished is in the store afterwards, also on an error.
    pub fn run(&mut self, plan: &Plan, progress: &dyn Progress) -> Result<Results, Error> {
        let results = sweep(plan, &self.store, &mut self.timings, progress);
        let committed = self.store.commit();
        results.and_then(|results| Ok(committed.map(|()| results)?))
    }

    /// Without an `input`, the program gets the one that the experiment measures it on.
    fn subject(
        &mut self,
        source: &Source,
        experiment: &Experiment,
        input: Option<&Input>,
    ) -> Result<Arc<Subject>, Error> {
        let special = experiment.special.get(&source.to_string());
        let input = input.or(special.and_then(|special| special.input.as_ref()));
        let input = input.unwrap_or(&experiment.input);
        let options = special.map_or(&experiment.options, |special| &special.options);
        let key = SubjectKey {
            location: source.to_string(),
            name: source.name().to_owned(),
            input: input.clone(),
            options: options.clone(),
            optimise: experiment.optimise,
        };
        if let Some((_, subject)) = self.subjects.iter().find(|(known, _)| *known == key) {
            return Ok(Arc::clone(subject));
        }
        let mut loaded = Loaded::new(source, options)?;
        loaded.prepare(experiment.optimise)?;
        let subject = Arc::new(Subject::new(loaded, options, input, &mut self.inputs)?);
        self.subjects.push((key, Arc::clone(&subject)));
        Ok(subject)
    }
}

/// The experiment's own patterns must match in some program, and a program's own in that one.
fn require_routines(
    sources: &[Source],
    subjects: &[Arc<Subject>],
    experiment: &Experiment,
) -> Result<(), Error> {
    fn names(subject: &Arc<Subject>) -> impl Iterator<Item = &str> + Clone {
        subject
            .program
            .routines
            .values()
            .as_slice()
            .iter()
            .map(|routine| routine.name.as_str())
    }
    Selection::new(&experiment.options).require_matches(subjects.iter().flat_map(names))?;
    for (source, subject) in sources.iter().zip(subjects) {
        let special = experiment.special.get(&source.to_string());
        if let Some(own) = special.filter(|own| own.options.routines != experiment.options.routines)
        {
            Selection::new(&own.options).require_matches(names(subject))?;
        }
    }
    if !subjects.is_empty() && subjects.iter().all(|subject| subject.measured.is_empty()) {
        return Err(Error::NoRoutines);
    }
    Ok(())
}

//! What the experiments of one process share: the store, profiled programs, stdin and timings.

use std::sync::Arc;

use spillway_alloc::suggestion;

use crate::selection::Patterns;
use crate::sweep::sweep;
use crate::timing::Timings;
use crate::{
    Error, Experiment, Input, Inputs, Loaded, Plan, ProgramOptions, Progress, Results, Source,
    Store, Subject,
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
        require_routines(plan.subjects(), &experiment.options)?;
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
        loaded.prepare(experiment.optimise);
        let subject = Arc::new(Subject::new(loaded, options, input, &mut self.inputs)?);
        self.subjects.push((key, Arc::clone(&subject)));
        Ok(subject)
    }
}

/// A pattern of `--routines` that matches nothing in any program is a slip.
fn require_routines(subjects: &[Arc<Subject>], options: &ProgramOptions) -> Result<(), Error> {
    let routines = subjects
        .iter()
        .flat_map(|subject| subject.program.routines.values());
    let names = routines.map(|routine| routine.name.as_str());
    let matches = |pattern: &str| {
        let pattern = Patterns::new(&[pattern.to_owned()]);
        names.clone().any(|name| pattern.matches(name))
    };
    // A comma list is looked at piece by piece, unless its commas are those of a C++ name.
    let pieces = options
        .routines
        .iter()
        .flat_map(|whole| whole.split(|c| c == ',' && !whole.contains(['(', '<'])));
    if let Some(pattern) = pieces
        .map(str::trim)
        .find(|piece| !piece.is_empty() && !matches(piece))
    {
        let remedy = suggestion(pattern, names.clone());
        return Err(Error::NoMatch {
            pattern: pattern.to_owned(),
            remedy,
        });
    }
    if !subjects.is_empty() && subjects.iter().all(|subject| subject.measured.is_empty()) {
        return Err(Error::NoRoutines);
    }
    Ok(())
}

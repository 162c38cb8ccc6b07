//! What the experiments of one process share: the store, profiled programs, stdin and timings.

use std::sync::Arc;

use spillway_results::Results;

use super::plan::Takes;
use super::shard::Partition;
use super::sweep::Sweep;
use super::timing::Timings;
use crate::digest::Digest;
use crate::{
    BegunShard, Error, Experiment, Input, Inputs, Loaded, OptionUse, Plan, ProgramOptions,
    Progress, Selection, Shard, Source, Store, Subject,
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
    /// Only in a shard.
    partition: Option<Partition>,
}

impl Lab {
    pub fn new(store: Store) -> Self {
        Self {
            store,
            inputs: Inputs::default(),
            subjects: Vec::new(),
            timings: Timings::default(),
            partition: None,
        }
    }

    /// For planning what will run as a job. A program that reads stdin is an error.
    pub fn without_stdin() -> Self {
        Self {
            inputs: Inputs::without_stdin(),
            ..Self::new(Store::in_memory())
        }
    }

    /// Makes it do only this shard's part of each experiment. All shards must be given the same
    /// experiments in the same order.
    pub fn keep_to(&mut self, shard: Shard) {
        self.partition = Some(Partition::new(shard));
    }

    /// Records in the store that a shard of `command` has begun on the work planned so far.
    pub fn begin_shard(&self, shard: Shard, command: &str) -> Result<BegunShard, Error> {
        let work = Digest::of((command, self.partition.as_ref().map(Partition::fingerprint)));
        Ok(self.store.begin_shard(shard, command, work)?)
    }

    pub fn finish_shard(&self, begun: BegunShard) -> Result<(), Error> {
        Ok(self.store.finish_shard(begun)?)
    }

    /// Reads and profiles the experiment's programs.
    pub fn load(&mut self, experiment: &Experiment) -> Result<Vec<Arc<Subject>>, Error> {
        let sources = Source::resolve(&experiment.programs)?;
        sources
            .iter()
            .map(|source| self.subject(source, experiment, None))
            .collect()
    }

    /// Fails if an option has done nothing for any of the programs read so far.
    pub fn require_options_used(&self) -> Result<(), Error> {
        Ok(OptionUse::require(
            self.subjects.iter().map(|(_, subject)| &subject.option_use),
        )?)
    }

    /// Reads and profiles the experiment's programs, and lists the work. Nothing is allocated yet.
    pub fn plan(&mut self, experiment: &Experiment) -> Result<Plan, Error> {
        let sources = Source::resolve(&experiment.programs)?;
        let whole = |lab: &mut Self, takes: Takes| {
            let load = |input: Option<&Input>| {
                sources
                    .iter()
                    .map(|source| lab.subject(source, experiment, input))
                    .collect()
            };
            Plan::new(experiment, load, takes)
        };
        let mut units = Vec::new();
        let mut plan = whole(self, &mut |key, work| {
            units.push((key, work));
            true
        })?;
        require_routines(&sources, plan.subjects(), experiment)?;
        if let Some(mut partition) = self.partition.take() {
            partition.assign(units);
            let part = whole(self, &mut |key, _| partition.owns(key));
            self.partition = Some(partition);
            plan = part?;
            // Times are never stored.
            plan.timing_runs = 0;
        }
        Ok(plan)
    }

    /// Does the plan's work. Whatever was finished is in the store afterwards, also on an error.
    pub fn run(&mut self, plan: &Plan, progress: &dyn Progress) -> Result<Results, Error> {
        let results = Sweep {
            plan,
            store: &self.store,
            progress,
        }
        .run(&mut self.timings);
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
        let subject = Arc::new(Subject::new(loaded, input, &mut self.inputs)?);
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
    // Of a bundled program, only the study's routines are ever measured, and not its driver.
    fn names(subject: &Arc<Subject>) -> impl Iterator<Item = &str> {
        subject
            .measurable
            .iter()
            .flat_map(|&id| subject.program.names(id))
    }
    Selection::new(&experiment.options.choice).require_matches(subjects.iter().flat_map(names))?;
    for (source, subject) in sources.iter().zip(subjects) {
        let special = experiment.special.get(&source.to_string());
        if let Some(own) =
            special.filter(|own| own.options.choice.routines != experiment.options.choice.routines)
        {
            Selection::new(&own.options.choice).require_matches(names(subject))?;
        }
    }
    if !subjects.is_empty() && subjects.iter().all(|subject| subject.measured.is_empty()) {
        return Err(Error::NoRoutines);
    }
    Ok(())
}

//! What the experiments of one process share: the store, profiled programs, stdin and timings.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use spillway_ir::MachineKind;
use spillway_results::Results;

use super::plan::Takes;
use super::shard::Partition;
use super::sweep::Sweep;
use super::timing::Timings;
use crate::digest::Digest;
use crate::{
    BegunShard, Benchmark, Error, Experiment, Input, Inputs, Loaded, OptionUse, Plan,
    ProgramOptions, Progress, Selection, Shard, Source, Store, Subject,
};

#[derive(Debug, PartialEq)]
struct SubjectKey {
    source: Source,
    input: Input,
    options: ProgramOptions,
    optimise: bool,
    /// The models share a subject, so `thesis` stands for them all.
    machine: MachineKind,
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

    /// For planning what will run as a job, and for `serve`. A program that reads stdin is an error.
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
        self.subjects(
            &experiment.programs.resolve()?,
            experiment,
            experiment.first_machine(),
            None,
        )
    }

    /// Fails if an option has done nothing for any of the programs read so far.
    pub fn require_options_used(&self) -> Result<(), Error> {
        Ok(OptionUse::require(
            self.subjects.iter().map(|(_, subject)| &subject.option_use),
        )?)
    }

    /// Reads and profiles the experiment's programs, and lists the work. Nothing is allocated yet.
    pub fn plan(&mut self, experiment: &Experiment) -> Result<Plan, Error> {
        let benchmarks = experiment.programs.resolve()?;
        // A shard hands on its work in its store, which keeps nothing of a command's.
        let mut shared = experiment.clone();
        (shared.series).retain(|series| self.partition.is_none() || !series.spec.is_external());
        let experiment = &shared;
        let whole = |lab: &mut Self, takes: Takes| {
            let load =
                |kind, input: Option<&Input>| lab.subjects(&benchmarks, experiment, kind, input);
            Plan::new(experiment, load, takes)
        };
        let mut units = Vec::new();
        let mut plan = whole(self, &mut |key, work| {
            units.push((key, work));
            true
        })?;
        require_routines(&benchmarks, plan.subjects(), experiment)?;
        if let Some(mut partition) = self.partition.take() {
            partition.assign(units);
            let part = whole(self, &mut |key, _| partition.owns(key));
            self.partition = Some(partition);
            plan = part?;
            // Times are never stored.
            (plan.timing_runs, plan.timed_against) = (0, None);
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

    /// Without an `input`, each program gets the one that the experiment measures it on.
    fn subjects(
        &mut self,
        benchmarks: &[Benchmark],
        experiment: &Experiment,
        kind: MachineKind,
        input: Option<&Input>,
    ) -> Result<Vec<Arc<Subject>>, Error> {
        let keys = benchmarks.iter().map(|benchmark| SubjectKey {
            source: benchmark.source.clone(),
            input: input.map_or_else(|| benchmark.input(), |input| benchmark.own_input(input)),
            options: benchmark.options().clone(),
            optimise: experiment.optimise,
            machine: if kind.is_native() {
                kind
            } else {
                MachineKind::thesis()
            },
        });
        let keys = Vec::from_iter(keys);
        let known = |key: &SubjectKey| self.subjects.iter().position(|(known, _)| known == key);
        let known = Vec::from_iter(keys.iter().map(known));
        let prepared = keys
            .par_iter()
            .zip(&known)
            .filter(|(_, known)| known.is_none());
        let prepared = prepared.map(|(key, _)| -> Result<_, Error> {
            let mut loaded = Loaded::for_machine(&key.source, &key.options, key.machine)?;
            loaded.prepare(key.optimise)?;
            Ok(loaded)
        });
        // No program runs before all have compiled. They run in turn, since they share stdin.
        let prepared: Result<Vec<_>, _> = prepared.collect::<Vec<_>>().into_iter().collect();
        let mut prepared = prepared?.into_iter();
        let mut subjects = Vec::new();
        for (key, known) in keys.into_iter().zip(known) {
            if known.is_none() {
                let loaded = prepared.next().expect("each new program was prepared");
                let subject = Subject::new(loaded, &key.input, &mut self.inputs)?;
                self.subjects.push((key, Arc::new(subject)));
            }
            let at = known.unwrap_or(self.subjects.len() - 1);
            subjects.push(Arc::clone(&self.subjects[at].1));
        }
        Ok(subjects)
    }
}

/// The experiment's own patterns must match in some program, and others in one that is given them.
fn require_routines(
    benchmarks: &[Benchmark],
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
    let common = &experiment.programs.settings.options.choice;
    let mut by_patterns = BTreeMap::from([(&common.routines, (common, Vec::from_iter(subjects)))]);
    for (benchmark, subject) in benchmarks.iter().zip(subjects) {
        let choice = &benchmark.options().choice;
        if choice.routines != common.routines {
            let given = by_patterns.entry(&choice.routines);
            given.or_insert((choice, Vec::new())).1.push(subject);
        }
    }
    for (choice, subjects) in by_patterns.into_values() {
        Selection::new(choice).require_matches(subjects.into_iter().flat_map(names))?;
    }
    if !subjects.is_empty() && subjects.iter().all(|subject| subject.measured.is_empty()) {
        return Err(Error::NoRoutines);
    }
    Ok(())
}

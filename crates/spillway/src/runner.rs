//! From an experiment to the results that reports are made of.

use std::collections::BTreeSet;
use std::path::PathBuf;

use indicatif::HumanCount;
use spillway_harness::{Error, Experiment, Lab, Plan, Store, Subject};
use spillway_interp::End;
use spillway_results::Results;

use crate::console::{Console, wrapped};
use crate::failure::Failure;

/// The process's one laboratory, and what the user is told about its work.
pub(crate) struct Runner {
    pub(crate) lab: Lab,
    console: Console,
    warned: BTreeSet<String>,
}

/// When to state the amount of work before starting on it.
#[derive(Clone, Copy)]
pub(crate) enum Announce<'a> {
    /// Always, under the experiment's name.
    As(&'a str),
    IfSearching,
    Never,
}

impl Runner {
    pub(crate) fn open(store: Option<PathBuf>, console: Console) -> Result<Self, Failure> {
        let store = store.map_or_else(|| Ok(Store::in_memory()), Store::open)?;
        Ok(Self::new(Lab::new(store), console))
    }

    pub(crate) fn new(lab: Lab, console: Console) -> Self {
        Self {
            lab,
            console,
            warned: BTreeSet::new(),
        }
    }

    /// Reads and runs the programs, so that a slip is found before any other work.
    pub(crate) fn load<'a>(
        &mut self,
        experiments: impl IntoIterator<Item = &'a Experiment>,
    ) -> Result<(), Failure> {
        for experiment in experiments {
            match self.lab.load(experiment) {
                // Measuring it will say so.
                Err(error) if error.rules_out_one_study() => {}
                loaded => drop(loaded?),
            }
        }
        Ok(self.lab.require_options_used()?)
    }

    pub(crate) fn plan(&mut self, experiment: &Experiment) -> Result<Plan, Error> {
        self.lab.plan(experiment).inspect(|plan| self.warn(plan))
    }

    pub(crate) fn measure(
        &mut self,
        experiment: &Experiment,
        announce: Announce,
    ) -> Result<Results, Error> {
        let plan = self.plan(experiment)?;
        let (trials, allocations) = (HumanCount(plan.trials()), HumanCount(plan.allocations()));
        match (announce, plan.trials()) {
            (Announce::As(name), _) if experiment.series.is_empty() => {
                self.console.note(format!("{name}: placing."))
            }
            (Announce::As(name), 0) => self.console.note(format!(
                "{name}: {allocations} allocations, and 0 trials of search."
            )),
            (Announce::As(name), _) => self.console.note(format!(
                "{name}: up to {trials} trials, then {allocations} allocations."
            )),
            (Announce::IfSearching, 1..) => self
                .console
                .note(format!("Searching: up to {trials} trials.")),
            (Announce::IfSearching | Announce::Never, _) => {}
        }
        self.lab.run(&plan, &self.console.bar())
    }

    fn warn(&mut self, plan: &Plan) {
        for subject in plan.subjects() {
            let unopened = Some(subject.unopened()).filter(|paths| !paths.is_empty());
            let unopened = unopened.map(|paths| unopened_note(&subject.name, paths));
            for warning in [ending(subject), unopened, unreached(subject)]
                .into_iter()
                .flatten()
            {
                if self.warned.insert(warning.clone()) {
                    self.console.note(warning);
                }
            }
        }
    }
}

pub(crate) fn ending(subject: &Subject) -> Option<String> {
    let name = &subject.name;
    Some(match subject.end() {
        Some(End::Exit(0)) => return None,
        Some(End::Exit(status)) => {
            format!("note: {name} is counted up to its exit with status {status}, as expected")
        }
        Some(End::Trap(trap)) => format!("note: {name} is counted up to an expected {trap}"),
        None => format!("note: {name} is not run, so its counts are an estimate from loop depth"),
    })
}

/// It may have taken its error path, or only have looked for a file that it can do without.
pub(crate) fn unopened_note(program: &str, paths: &[String]) -> String {
    format!(
        "note: {program} failed to open `{}`; it sees only the folders that --dir names",
        paths.join("`, `")
    )
}

fn unreached(subject: &Subject) -> Option<String> {
    const MOST_NAMED: usize = 20;
    let names = subject.unreached();
    let (named, more) = names.split_at(names.len().min(MOST_NAMED));
    let mut note = format!(
        "note: in {}, these never ran, and are left out of the averages: {}",
        subject.name,
        named.join(", ")
    );
    if !more.is_empty() {
        note += &format!(", and the {} others whose base is 0", more.len());
    }
    (!names.is_empty()).then(|| wrapped(note.split(' '), "\n    "))
}

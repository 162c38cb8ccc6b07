//! What `compare`, `tune` and `sweep` print for people.

use std::path::Path;

use clap::ValueEnum;
use spillway_alloc::Spec;
use spillway_harness::{Experiment, OptionKey};
use spillway_ir::MachineKind;
use spillway_report::{Difference, Overview, Provenance, Table, run_times_table};
use spillway_results::Results;

use crate::console::wrapped;
use crate::failure::Failure;
use crate::flags::Shared;
use crate::flags::usage::obeys_annotations;
use crate::shell;

/// What gets a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum By {
    Program,
    Routine,
}

pub(super) struct Answer<'a> {
    pub(super) experiment: &'a Experiment,
    /// The experiment's file, if it has one.
    pub(super) file: Option<&'a Path>,
    pub(super) results: &'a Results,
    pub(super) provenance: &'a Provenance,
    pub(super) shared: &'a Shared,
}

impl Answer<'_> {
    /// The totals, and then `rows` if `--by` asks for them, or else the routines that differ most.
    pub(super) fn text(&self, rows: Option<Table>) -> Result<String, Failure> {
        let baseline = self.experiment.baseline_label().unwrap_or_default();
        let overview = Overview::new(
            &self.results.observations,
            baseline,
            self.experiment.objective(),
        )?;
        let mut tables = overview.totals();
        let ranking = tables
            .pop()
            .map(|it| it.with_notes(self.provenance.guidance()));
        let with_warning = |table: Table| match table.title() {
            Some(title) => {
                let title = self.provenance.title(title);
                table.with_title(title)
            }
            None => table,
        };
        let tables = tables.into_iter().chain(ranking).map(with_warning);
        let mut parts = Vec::from_iter(tables.map(|table| table.to_text()));
        let Results {
            run_times,
            processor,
            ..
        } = self.results;
        if !run_times.is_empty() {
            parts.push(run_times_table(run_times, baseline, processor.as_deref()).to_text());
        }
        if let Some(rows) = rows {
            parts.push(rows.to_text());
            return Ok(parts.join("\n"));
        }
        let differences = overview.differences();
        let first = differences.first();
        parts.extend(first.map(|_| overview.differences_table(&differences).to_text()));
        parts.extend(overview.settings(&differences));
        if let Some(first) = first {
            let words = shell::command_words(self.explain(first)?);
            let is_value =
                |flag: &String, next: &String| flag.starts_with('-') && !next.starts_with('-');
            let options = words.chunk_by(is_value).map(|option| option.join(" "));
            let command = wrapped(options, " \\\n        ");
            parts.push(format!(
                "`--by routine` prints every routine. To see why they differ in the first:\n    {command}\n"
            ));
        }
        Ok(parts.join("\n"))
    }

    /// The arguments of the `explain` that shows both allocations.
    fn explain(&self, difference: &Difference) -> Result<Vec<String>, Failure> {
        let (
            Self {
                experiment, shared, ..
            },
            key,
        ) = (self, &difference.best.key);
        let mut benchmarks = experiment.programs.resolve()?.into_iter();
        let mut benchmark =
            (benchmarks.find(|it| it.source.name() == key.program)).expect("it was measured");
        self.file
            .into_iter()
            .for_each(|file| benchmark.list_in(file));
        let mut words = vec!["explain".to_owned()];
        words.extend(benchmark.command_words());
        words.push(format!("--routine={}", key.routine));

        let mut add = |flag: &str, value: Option<String>| {
            words.extend(value.into_iter().flat_map(|value| [flag.to_owned(), value]))
        };
        let allocators = [difference.best, difference.worst].map(|it| &it.allocator);
        let specs = Vec::from_iter(
            allocators
                .iter()
                .filter_map(|text| text.parse::<Spec>().ok()),
        );
        allocators
            .into_iter()
            .for_each(|text| add("-a", Some(text.clone())));
        add("-k", Some(key.machine.k().to_string()));
        let mut machines = experiment.machines.iter().zip(&experiment.machine_words);
        let machine =
            machines.find(|it| *it.0 == key.machine.kind() && *it.0 != MachineKind::default());
        add("--machine", machine.map(|it| it.1.clone()));
        // A timing acts on an allocation only through scheduling.
        let pipeline = *key.machine.pipeline();
        let is_timed =
            pipeline != key.machine.kind().pipeline() && specs.iter().any(Spec::reorders);
        add("--timing", is_timed.then(|| pipeline.to_string()));
        add(
            "--weights",
            (key.weights != key.machine.kind().usual_weights()).then(|| key.weights.spelt_out()),
        );
        add(
            "--input",
            shared.program.input.as_ref().map(ToString::to_string),
        );
        let flags = [
            ("--no-opt", !experiment.optimise),
            ("--trust", shared.trust),
        ];
        words.extend(flags.iter().filter(|it| it.1).map(|it| it.0.to_owned()));
        words.extend(shared.program.spell_options(|option| match option {
            OptionKey::Routines | OptionKey::Exclude | OptionKey::AllRoutines => false,
            OptionKey::Annotations => specs.iter().any(obeys_annotations),
            _ => true,
        }));
        words.extend(["-o", "why.html"].map(String::from));
        Ok(words)
    }
}

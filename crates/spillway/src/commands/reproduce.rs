//! `reproduce`.

use std::path::{Path, PathBuf};

use spillway_alloc::suggestion;
use spillway_data::published;
use spillway_experiments::{STUDIES, Study};
use spillway_harness::{Experiment, Input, Inputs, Series, Subject};
use spillway_report::{FigureStyle, Provenance, Row, figure_6_4, table_6_3};

use super::distinct;
use crate::arguments::{Reproduce, Shared};
use crate::console::print;
use crate::failure::Failure;
use crate::measure::{load, measure};

/// Evaluations in each search under `--quick`, which also makes one run only.
const QUICK_BUDGET: u32 = 40;

pub(super) fn reproduce(arguments: &Reproduce, shared: &Shared) -> Result<(), Failure> {
    let studies: Result<Vec<_>, _> = arguments.names.iter().map(|name| find(name)).collect();
    let default = Path::new("reports").join(if arguments.quick { "quick" } else { "" });
    let out = shared.out.clone().unwrap_or(default);
    let mut inputs = Inputs::default();
    for study in distinct(studies?, |study| study.name) {
        let mut experiment = Experiment::parse(study.toml, study.name)?;
        adjust(&mut experiment, arguments, shared);
        let subjects = load(&experiment, &mut inputs, shared.console())?;
        let rows = measure(&experiment, &subjects, shared.console())?;
        let provenance = provenance(
            &experiment,
            &subjects,
            &rows,
            arguments.quick,
            command(study, arguments, shared),
        );
        let table = table_6_3(&rows, published::TABLE_6_3, &provenance)?;
        let figure = figure_6_4(
            &rows,
            published::TABLE_6_3,
            &provenance,
            &FigureStyle::default(),
        )?;
        // Neither a closed pipe nor a full disk may cost the other copy of the result.
        let written = table.write(&out).and_then(|_| figure.write(&out));
        let printed = print(&table.render(shared.format.into()));
        written?;
        printed?;
        shared.console().note(format!(
            "Wrote {} to {}",
            experiment.reports.join(" and "),
            out.display()
        ));
    }
    Ok(())
}

fn find(name: &str) -> Result<&'static Study, Failure> {
    let study = STUDIES
        .iter()
        .find(|study| study.name.eq_ignore_ascii_case(name));
    study.ok_or_else(|| Failure::UnknownExperiment {
        name: name.to_owned(),
        remedy: suggestion(name, STUDIES.iter().map(|study| study.name)),
    })
}

fn adjust(experiment: &mut Experiment, arguments: &Reproduce, shared: &Shared) {
    shared.apply(experiment);
    if !arguments.programs.is_empty() {
        experiment.programs.clone_from(&arguments.programs);
    }
    let added = arguments.allocators.iter().cloned().map(Series::from);
    experiment.series = distinct(experiment.series.drain(..).chain(added), |series| {
        series.label.clone()
    });
    for search in experiment
        .series
        .iter_mut()
        .filter_map(|series| series.search.as_mut())
    {
        if arguments.quick {
            (search.budget, search.runs) = (search.budget.min(QUICK_BUDGET), 1);
        }
    }
}

fn provenance(
    experiment: &Experiment,
    subjects: &[Subject],
    rows: &[Row],
    quick: bool,
    command: String,
) -> Provenance {
    let search = experiment.series.iter().find_map(|series| series.search);
    Provenance {
        version: env!("CARGO_PKG_VERSION").to_owned(),
        programs: subjects
            .iter()
            .map(|subject| subject.name.clone())
            .collect(),
        machine: experiment.machine.to_string(),
        seed: experiment.seed,
        search: search.map_or("none".to_owned(), |search| search.to_string()),
        quick,
        checked: rows.len() as u64,
        executed: rows.iter().filter(|row| row.base > 0).count() as u64,
        command,
    }
}

/// The command that makes the study again: the options that change its results, and no others.
fn command(study: &Study, arguments: &Reproduce, shared: &Shared) -> String {
    let mut words: Vec<String> = ["spillway", "reproduce", study.name]
        .map(String::from)
        .into();
    let path = |path: &PathBuf| path.display().to_string();
    let mut option = |name: &str, value: Option<String>| {
        words.extend(value.into_iter().flat_map(|value| [name.to_owned(), value]));
    };
    option(
        "--machine",
        shared.machine.map(|machine| machine.to_string()),
    );
    option("--seed", shared.seed.map(|seed| seed.to_string()));
    option("--input", shared.input.as_ref().map(Input::to_string));
    for spec in &arguments.allocators {
        option("-a", Some(spec.to_string()));
    }
    let flags = [
        ("--quick", arguments.quick),
        ("--no-opt", shared.no_opt),
        ("--programs", !arguments.programs.is_empty()),
    ];
    words.extend(
        flags
            .iter()
            .filter(|flag| flag.1)
            .map(|flag| flag.0.to_owned()),
    );
    words.extend(arguments.programs.iter().map(path));
    words
        .iter()
        .map(|word| quote(word))
        .collect::<Vec<_>>()
        .join(" ")
}

/// A word as a POSIX shell reads it back.
fn quote(word: &str) -> String {
    let plain = |c: char| c.is_ascii_alphanumeric() || "-_./:=,".contains(c);
    if !word.is_empty() && word.chars().all(plain) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

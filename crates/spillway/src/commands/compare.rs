//! `compare` and `tune`.

use spillway_alloc::Spec;
use spillway_harness::{Experiment, Objective, Record, Scope, Search, Series};
use spillway_ir::{Machine, Weights};
use spillway_report::{Provenance, Table, compare_table, programs_table, tune_table};
use spillway_results::Observation;

use super::answer::{Answer, By};
use super::distinct;
use crate::arguments::{Compare, Field, Tune};
use crate::console::print;
use crate::failure::Failure;
use crate::flags::usage::{IdleFlag, Usage};
use crate::flags::{Format, Shared};
use crate::runner::{Announce, Runner};

/// Of these, `compare` takes by default those that serve the machine.
const CONTENDERS: [&str; 6] = [
    "briggs",
    "ssa",
    "engineered",
    "classic",
    "regalloc2",
    "regalloc2-fast",
];

pub(super) fn compare(mut arguments: Compare, shared: &Shared) -> Result<(), Failure> {
    if arguments.allocators.is_empty() {
        let kind = shared.target.kind();
        let largest = arguments.field.registers.iter().max().copied();
        let largest = shared
            .target
            .with_registers(largest)
            .map_or(0, |machine| machine.k());
        let contenders = CONTENDERS
            .iter()
            .filter_map(|name| name.parse::<Spec>().ok())
            .chain(Spec::all().filter(|spec| spec.entry().is_plugged()));
        arguments.allocators.extend(contenders.filter(|spec| {
            let entry = spec.entry();
            // A larger k is no remedy for a machine that is too small as a whole.
            let fits = Machine::whole(kind).map_or(true, |whole| entry.fits(&whole));
            entry.serves(kind) && fits && largest <= entry.maximum_k(kind)
        }));
    }
    arguments.budget.apply(&mut arguments.allocators)?;
    let series = arguments.allocators.into_iter().map(Series::from);
    show(arguments.field, series, compare_table, shared)
}

pub(super) fn tune(mut arguments: Tune, shared: &Shared) -> Result<(), Failure> {
    for spec in &mut arguments.allocators {
        spec.offer_budget(arguments.budget)?;
    }
    if arguments.patience.is_some() && !arguments.strategy.has_patience() {
        let purpose = "it is for a strategy that climbs, as in `--strategy hill-climb`";
        return Err(IdleFlag {
            flag: "patience",
            purpose,
        }
        .into());
    }
    let search = Search {
        strategy: arguments.strategy,
        budget: arguments.budget,
        runs: arguments.runs,
        patience: arguments.patience.unwrap_or(Search::default().patience),
        seed: shared.seed(),
        objective: arguments.objective,
        scope: if arguments.per_program {
            Scope::Program(Record::Best)
        } else {
            Scope::Routine
        },
    };
    let series = arguments
        .allocators
        .into_iter()
        .map(|spec| Series::tuned(spec, search));
    show(arguments.field, series, tune_table, shared)
}

/// `table` makes the rows of the routines.
fn show(
    field: Field,
    series: impl Iterator<Item = Series>,
    table: fn(&[Observation]) -> Table,
    shared: &Shared,
) -> Result<(), Failure> {
    let asked = distinct(series, |series| series.label.clone());
    let for_people = shared.printing.format == Format::Table;
    let searches_time = |series: &Series| {
        series
            .search
            .is_some_and(|it| it.objective == Objective::Time)
    };
    let is_timed = field.time || asked.iter().any(searches_time);
    // A routine has no time of its own.
    let by = field
        .by
        .or((is_timed && !for_people).then_some(By::Program));
    if field.time && by == Some(By::Routine) && !for_people {
        let purpose = "whole programs are timed, and `--by program` prints them";
        return Err(IdleFlag {
            flag: "time",
            purpose,
        }
        .into());
    }
    let has_ratios = for_people || by == Some(By::Program);
    if field.relative_to.is_some() && !has_ratios {
        let purpose = "it acts on ratios, which `--format table` and `--by program` print";
        return Err(IdleFlag {
            flag: "relative-to",
            purpose,
        }
        .into());
    }
    let baseline = shared.target.baseline(field.relative_to);
    let all = asked.iter().chain(has_ratios.then_some(&baseline)).cloned();
    let mut experiment = Experiment {
        programs: shared.programs(&field.programs)?,
        registers: field.registers,
        bound: field.bound,
        time: field.time,
        baseline: has_ratios.then(|| baseline.label.clone()),
        series: distinct(all, |series| series.label.clone()),
        ..Experiment::default()
    };
    shared.apply(&mut experiment);
    let allocators = Vec::from_iter(experiment.series.iter().map(|series| series.spec.clone()));
    Usage::measuring(&allocators).check(shared)?;
    let mut runner = Runner::open(shared.files.store(false), shared.printing.console())?;
    runner.load([&experiment])?;
    let results = runner.measure(&experiment, Announce::IfSearching)?;
    let observations = &results.observations;

    let is_asked = |label: &str| asked.iter().any(|series| series.label == label);
    let routines = || {
        let mut shown = observations.clone();
        shown.retain(|row| is_asked(row.label()));
        let mut table = table(&shown);
        // The table has the column already, unless both weights are 1.
        if shared.target.weights == Some(Weights::default()) {
            table.add_column("cost", |index| shown[index].cost().into());
        }
        table
    };
    let rows = match by {
        Some(By::Program) => Some(programs_table(
            observations,
            &results.run_times,
            &baseline.label,
            is_asked,
        )?),
        Some(By::Routine) => Some(routines()),
        None => (!for_people).then(routines),
    };
    let answer = Answer {
        experiment: &experiment,
        file: None,
        results: &results,
        provenance: &Provenance::of(&results),
        shared,
    };
    match rows {
        Some(rows) if !for_people => print(rows.render(shared.printing.format.into())),
        rows => print(answer.text(rows)?),
    }
}

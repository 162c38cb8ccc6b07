//! `compare` and `tune`.

use spillway_harness::{Experiment, Inputs, Search, Series};
use spillway_report::{Row, Table, compare_table, summary_table, totals_table, tune_table};

use super::distinct;
use crate::arguments::{Compare, Field, Format, Shared, Tune};
use crate::console::print;
use crate::failure::Failure;
use crate::measure::{load, measure};

pub(super) fn compare(arguments: Compare, shared: &Shared) -> Result<(), Failure> {
    let series = arguments.allocators.into_iter().map(Series::from);
    show(arguments.field, series, compare_table, shared)
}

pub(super) fn tune(arguments: Tune, shared: &Shared) -> Result<(), Failure> {
    let search = Search {
        strategy: arguments.strategy,
        budget: arguments.budget,
        runs: arguments.runs,
        patience: arguments.patience,
    };
    let series = arguments.allocators.into_iter().map(|spec| Series {
        label: format!("{spec} (tuned)"),
        spec,
        search: Some(search),
    });
    show(arguments.field, series, tune_table, shared)
}

/// Prints a row for each routine, and for people also the totals and the summary.
fn show(
    field: Field,
    series: impl Iterator<Item = Series>,
    table: fn(&[Row]) -> Table,
    shared: &Shared,
) -> Result<(), Failure> {
    let asked = distinct(series, |series| series.label.clone());
    let baseline = Series::from(field.relative_to);
    let summarised = shared.format == Format::Table;
    let all = asked.iter().chain(summarised.then_some(&baseline)).cloned();
    let mut experiment = Experiment {
        programs: field.programs,
        registers: distinct(field.registers, |&k| k),
        series: distinct(all, |series| series.label.clone()),
        ..Experiment::default()
    };
    shared.apply(&mut experiment);
    let subjects = load(&experiment, &mut Inputs::default(), shared.console())?;
    let rows = measure(&experiment, &subjects, shared.console())?;

    let mut shown = rows.clone();
    shown.retain(|row| asked.iter().any(|series| series.label == row.series));
    print(&table(&shown).render(shared.format.into()))?;
    if summarised {
        let (totals, summary) = (totals_table(&rows)?, summary_table(&rows, &baseline.label)?);
        print(&format!("\n{}\n{}", totals.to_text(), summary.to_text()))?;
    }
    Ok(())
}

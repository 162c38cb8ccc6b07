//! A `[[table]]` of an experiment file.

use spillway_results::standard::{BOUND, COST, CYCLES};
use spillway_results::{ColumnRequest, Statistic, TableKind, TableRequest, heading_of};

use super::fields::chosen_fields;
use super::observations::counts_table;
use super::summary::{summary, with_keys};
use super::{Sheet, heading, is_measured, is_weighted, summary_table, totals_table};
use crate::comparison::Comparison;
use crate::ratios::Ratios;
use crate::{Context, Report, Result, Table};

const SUMMARY_NOTES: [&str; 2] = [
    "Program columns are over programs, each by its total. Overhead is what allocation adds for each operation executed before it.",
    "Routine columns are over the routines that ran, where one that ran once weighs as much as a hot loop. Lower is better.",
];

/// Without a caption, the title starts with `name`.
pub(crate) fn declared(context: &Context, name: &str, request: &TableRequest) -> Result<Report> {
    let (all, baseline) = (context.observations(), context.baseline);
    let is_chosen = !(request.columns.is_empty() && request.fields.is_empty());
    let (data, shown) = match request.kind {
        TableKind::Summary if is_chosen => {
            let comparisons = Comparison::all(all, baseline)?;
            let sheet = summary(&comparisons, &with_keys(&comparisons, &request.columns));
            (sheet.data, sheet.shown)
        }
        TableKind::Summary => (summary_table(all, baseline)?, brief_summary(context)?),
        kind if is_chosen => chosen_fields(context, kind, &request.fields)?,
        TableKind::Totals => {
            with_headings(totals_table(all, &context.results.run_times, baseline)?)
        }
        TableKind::Routines => with_headings(counts_table(all)),
    };
    let subject = match (data.title(), request.kind) {
        (Some(title), _) => title.to_owned(),
        (None, TableKind::Summary) => format!("Against {baseline}"),
        (None, TableKind::Totals) => "Program totals".to_owned(),
        (None, TableKind::Routines) => "Each routine's counts".to_owned(),
    };
    let title = match &request.caption {
        Some(caption) => caption.replace("{baseline}", baseline),
        None => format!("{name}: {subject}"),
    };
    // The usual columns include the weights, but chosen ones may not.
    let weights = context.weights_note().filter(|_| is_chosen);
    let mut shown = shown
        .with_title(title)
        .with_notes(&request.notes)
        .with_notes(weights);
    shown.label.clone_from(&request.label);
    let routines = request
        .with_routines
        .then(|| context.routines_csv(&Ratios::declared(context, request)));
    let report = context.annotated_tables(data, vec![shown]);
    Ok(report.with(routines.into_iter().flatten()))
}

/// The usual summary for people: the programs' totals, and then one mean over routines.
fn brief_summary(context: &Context) -> Result<Table> {
    use Statistic::*;
    let all = context.observations();
    let comparisons = Comparison::all(all, context.baseline)?;
    let has_interval = |it: &Comparison| it.program_interval(&[&COST]).is_some();
    let mut statistics = vec![Machine, Registers];
    statistics.extend(is_weighted(all).then_some(Weights));
    statistics.extend([Allocator, ProgramRank, ProgramGeomean]);
    if comparisons.iter().any(has_interval) {
        statistics.extend([ProgramIntervalLow, ProgramIntervalHigh]);
    }
    statistics.push(ProgramOverhead);
    let mut columns = Vec::from_iter(statistics.into_iter().map(ColumnRequest::of));
    let cycles = ColumnRequest::of_metrics(ProgramGeomean, vec![&CYCLES]);
    columns.extend(is_measured(all, &CYCLES).then_some(cycles));
    columns.push(ColumnRequest::of(Geomean));
    columns.extend(is_measured(all, &BOUND).then(|| ColumnRequest::of(OverBound)));
    Ok(summary(&comparisons, &columns)
        .shown
        .with_notes(SUMMARY_NOTES))
}

/// `data`, and the same for people.
fn with_headings(data: Table) -> (Table, Table) {
    let position = |name| data.columns.iter().position(|column| column == name);
    let mut order = Vec::from_iter(0..data.columns.len());
    // The series names a line, and the allocator's settings, which can be long, go last.
    if let (Some(allocator), Some(series)) = (position("allocator"), position("series")) {
        order.swap(allocator, series);
        order.remove(series);
        let says_more = data.rows.iter().any(|row| row[allocator] != row[series]);
        order.extend(says_more.then_some(allocator));
    }
    let sheet = Sheet::of(&data.rows).each(order, |sheet, at| {
        sheet.column(heading(&heading_of(&data.columns[at])), |row| {
            row[at].clone()
        })
    });
    let shown = sheet.shown;
    (data, shown)
}

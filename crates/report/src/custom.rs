//! The tables that an experiment file can ask for, whatever its series.

use crate::row::{COST, RowColumn, routine_table};
use crate::{Cell, Context, OutputFile, Report, ReportError, Table, summary_table, totals_table};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableKind {
    /// Each series against the baseline.
    Summary,
    /// Each program's counts.
    Totals,
    /// Each routine's counts.
    Routines,
}

const SERIES: RowColumn<Cell> = ("series", |row| row.series.as_str().into());
const WEIGHTS: RowColumn<Cell> = ("weights", |row| row.weights.to_string().into());

/// `NAME.csv`, `NAME.md` and `NAME.tex`.
pub fn custom_table(context: &Context, name: &str, kind: TableKind) -> Result<Report, ReportError> {
    let table = match kind {
        TableKind::Summary => summary_table(context.rows, context.baseline)?,
        TableKind::Totals => totals_table(context.rows)?,
        TableKind::Routines => routine_table(context.rows, &[SERIES, WEIGHTS, COST]),
    };
    let title = table.title().unwrap_or("Each routine's counts");
    let title = format!("{name}: {title}");
    let shown = table.clone().with_title(title);
    Ok(Report::of_tables(
        name,
        table,
        vec![shown],
        context.provenance,
    ))
}

/// `NAME-rows.csv`: every measurement, without times, so that it is the same on every run.
pub fn raw_rows(context: &Context, name: &str) -> Result<Report, ReportError> {
    let extra: [RowColumn<Cell>; 5] = [
        SERIES,
        ("seed", |row| row.seed.into()),
        WEIGHTS,
        COST,
        ("trials", |row| row.trials.into()),
    ];
    let data: Table = routine_table(context.rows, &extra);
    Ok(Report {
        text: data.to_text(),
        files: vec![OutputFile::new(format!("{name}-rows.csv"), data.to_csv())],
        data,
    })
}

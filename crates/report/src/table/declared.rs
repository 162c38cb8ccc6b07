//! A `[[table]]` of an experiment file.

use spillway_results::{TableKind, TableRequest};

use super::observations::counts_table;
use super::summary::{summary, with_keys};
use super::{summary_table, totals_table};
use crate::comparison::Comparison;
use crate::{Context, Report, Result, Table};

/// Without a caption, the title starts with `name`.
pub(crate) fn declared(context: &Context, name: &str, request: &TableRequest) -> Result<Report> {
    let (all, baseline) = (context.observations(), context.baseline);
    let for_both = |table: Table| (table.clone(), table);
    let (data, shown) = match request.kind {
        TableKind::Totals => for_both(totals_table(all, baseline)?),
        TableKind::Routines => for_both(counts_table(all)),
        TableKind::Summary if request.columns.is_empty() => for_both(summary_table(all, baseline)?),
        TableKind::Summary => {
            let comparisons = Comparison::all(all, baseline)?;
            let sheet = summary(&comparisons, &with_keys(&comparisons, &request.columns));
            let shown = sheet.shown.with_title(format!("Against {baseline}"));
            (sheet.data, shown)
        }
    };
    let title = format!("{name}: {}", shown.title().unwrap_or_default());
    let caption = request
        .caption
        .as_ref()
        .map(|text| text.replace("{baseline}", baseline));
    // The usual columns include the weights, but chosen ones may not.
    let weights = context
        .weights_note()
        .filter(|_| !request.columns.is_empty());
    let shown = shown
        .with_title(caption.unwrap_or(title))
        .with_notes(&request.notes)
        .with_notes(weights);
    let routines = request.with_routines.then(|| context.routines_csv());
    let report = context.annotated_tables(data, vec![shown]);
    Ok(report.with(routines.into_iter().flatten()))
}

//! Tables 5.5 to 5.12: the ranges that leave and enter a set as one threshold rises by a step.

use std::collections::BTreeSet;

use super::surface::{Surface, Threshold};
use super::{Exhibit, trace};
use crate::sheet::report;
use crate::{Cell, Context, Report, ReportError, Table, Visit};

#[derive(Clone, Copy)]
pub(super) enum Set {
    Spilled,
    Coalesced,
}

const NOTES: [&str; 2] = [
    "Rows are coalescing thresholds, and columns simplification thresholds.",
    "A cell has the ranges that leave the set, and those that enter it. It is empty if none does.",
];

fn members(visit: &Visit, set: Set) -> Result<BTreeSet<u32>, ReportError> {
    let trace = trace(visit)?;
    let list = match set {
        Set::Spilled => &trace.spilled,
        Set::Coalesced => &trace.coalesced,
    };
    Ok(list.iter().copied().collect())
}

/// The indices at which each row or column starts and ends, with its heading.
fn spans(places: &[u32], moves: bool) -> Vec<(usize, usize, String)> {
    let span = |to: usize| match moves {
        true => (to - 1, to, format!("{}-{}", places[to - 1], places[to])),
        false => (to, to, places[to].to_string()),
    };
    (usize::from(moves)..places.len()).map(span).collect()
}

pub(super) fn changes(
    context: &Context,
    exhibit: Exhibit,
    set: Set,
    moving: Threshold,
) -> Result<Report, ReportError> {
    let noun = match set {
        Set::Spilled => "spilled",
        Set::Coalesced => "coalesced",
    };
    let threshold = match moving {
        Threshold::Coalescing => "coalescing",
        Threshold::Simplifying => "simplification",
    };
    let mut data = Table::new([
        "program",
        "series",
        "coalescing",
        "simplification",
        "left",
        "entered",
    ]);
    let mut shown = Vec::new();
    for surface in Surface::all(context)? {
        let (survey, places) = (surface.survey, &surface.places);
        let [rows, columns] = [Threshold::Coalescing, Threshold::Simplifying]
            .map(|each| spans(places, each == moving));
        let title = format!(
            "{noun} ranges of {} as the {threshold} threshold rises",
            survey.program
        );
        let headings = [""]
            .into_iter()
            .chain(columns.iter().map(|column| column.2.as_str()));
        let (mut table, mut totals) = (
            Table::new(headings).with_title(exhibit.title(&title)),
            [0; 2],
        );
        for (from_row, to_row, heading) in &rows {
            let mut cells = vec![Cell::from(heading)];
            for &(from_column, to_column, _) in &columns {
                let before = members(surface.at(*from_row, from_column), set)?;
                let after = members(surface.at(*to_row, to_column), set)?;
                let (left, entered) = (
                    before.difference(&after).count(),
                    after.difference(&before).count(),
                );
                totals = [totals[0] + left, totals[1] + entered];
                cells.push(
                    (left + entered > 0)
                        .then(|| format!("{left}/{entered}"))
                        .into(),
                );
                let labels = [&survey.program, &survey.series].map(Cell::from);
                let reached = [places[*to_row], places[to_column]].map(Cell::from);
                data.push([labels, reached, [left.into(), entered.into()]].concat());
            }
            table.push(cells);
        }
        shown.push(table.with_notes([format!(
            "In all, {} leave and {} enter.",
            totals[0], totals[1]
        )]));
    }
    Ok(report(context, &exhibit.name(), data, shown, &NOTES))
}

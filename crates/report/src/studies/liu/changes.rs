//! Tables 5.5 to 5.12: the ranges that leave and enter a set as one threshold rises by a step.

use std::collections::BTreeSet;

use spillway_results::Trial;

use super::surface::Surface;
use super::{title, trace};
use crate::table::{Sheet, heading};
use crate::{Context, Report, Result, Table};

#[derive(Clone, Copy)]
pub(super) enum Set {
    Spilled,
    Coalesced,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Threshold {
    Coalescing,
    Simplifying,
}

const NOTES: [&str; 2] = [
    "Rows are coalescing thresholds, and columns simplification thresholds.",
    "A cell has the ranges that leave the set, and those that enter it. It is empty if none does.",
];

fn members(trial: &Trial, set: Set) -> Result<BTreeSet<&u32>> {
    Ok(BTreeSet::from_iter(match set {
        Set::Spilled => &trace(trial)?.spilled,
        Set::Coalesced => &trace(trial)?.coalesced,
    }))
}

/// What a step of the moving threshold does to the set.
struct Change<'a> {
    surface: &'a Surface<'a>,
    /// The thresholds before the step and after it.
    coalescing: [u32; 2],
    simplification: [u32; 2],
    left: usize,
    entered: usize,
}

/// By coalescing threshold, and then by simplification threshold.
fn changes_on<'a>(surface: &'a Surface, set: Set, moving: Threshold) -> Result<Vec<Change<'a>>> {
    let places = &surface.places;
    let steps = |threshold| {
        let step = usize::from(threshold == moving);
        (step..places.len()).map(move |to| [to - step, to])
    };
    let mut changes = Vec::new();
    for row in steps(Threshold::Coalescing) {
        for column in steps(Threshold::Simplifying) {
            let before = members(surface.at(row[0], column[0]), set)?;
            let after = members(surface.at(row[1], column[1]), set)?;
            changes.push(Change {
                surface,
                coalescing: row.map(|at| places[at]),
                simplification: column.map(|at| places[at]),
                left: before.difference(&after).count(),
                entered: after.difference(&before).count(),
            });
        }
    }
    Ok(changes)
}

fn grid(changes: &[Change]) -> Table {
    let span = |[from, to]: [u32; 2]| match from == to {
        true => to.to_string(),
        false => format!("{from}-{to}"),
    };
    let cell =
        |it: &Change| (it.left + it.entered > 0).then(|| format!("{}/{}", it.left, it.entered));
    let rows = Vec::from_iter(changes.chunk_by(|a, b| a.coalescing == b.coalescing));
    let sheet = Sheet::of(&rows)
        .column(heading(""), |row| span(row[0].coalescing))
        .each(rows[0].iter().enumerate(), |sheet, (at, first)| {
            sheet.column(heading(&span(first.simplification)), |row| cell(&row[at]))
        });
    let left: usize = changes.iter().map(|it| it.left).sum();
    let entered: usize = changes.iter().map(|it| it.entered).sum();
    let note = format!("In all, {left} leave and {entered} enter.");
    sheet.shown.with_notes([note])
}

pub(super) fn changes(context: &Context, set: Set, moving: Threshold) -> Result<Report> {
    let noun = match set {
        Set::Spilled => "spilled",
        Set::Coalesced => "coalesced",
    };
    let threshold = match moving {
        Threshold::Coalescing => "coalescing",
        Threshold::Simplifying => "simplification",
    };
    let surfaces = Surface::all(context)?;
    let (mut all, mut shown) = (Vec::new(), Vec::new());
    for surface in &surfaces {
        let (program, changes) = (surface.program, changes_on(surface, set, moving)?);
        let subject = format!("{noun} ranges of {program} as the {threshold} threshold rises");
        shown.push(grid(&changes).with_title(title(context, &subject)));
        all.extend(changes);
    }
    let sheet = Sheet::of(&all)
        .column("program", |it| it.surface.program)
        .column("series", |it| &it.surface.log.key.series.label)
        .column("coalescing", |it| it.coalescing[1])
        .column("simplification", |it| it.simplification[1])
        .column("left", |it| it.left)
        .column("entered", |it| it.entered);
    Ok(context.tables(sheet.data, shown, &NOTES))
}

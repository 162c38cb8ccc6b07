//! A table made twice at once: in full for programs, and with fewer digits for people.

use crate::comparison::{DATA_DECIMALS, SHOWN_DECIMALS};
use crate::row::weighted;
use crate::{Cell, Context, Report, Table};

pub(crate) const INTERVAL_NOTE: &str = "95%: percentile bootstrap interval of the geometric mean, from 2000 resamples of the routines.";
pub(crate) const PUBLISHED_NOTE: &str =
    "Pub.: as published by Peixotto (2008), who measured other programs.";

pub(crate) struct Sheet {
    pub(crate) data: Table,
    pub(crate) shown: Table,
    /// Which of `data`'s columns `shown` has.
    visible: Vec<bool>,
}

impl Sheet {
    /// `columns` is a comma-separated list of `name=Heading`. People see only those with a heading.
    pub(crate) fn new(title: &str, columns: &str) -> Self {
        let columns = Vec::from_iter(
            columns
                .split(',')
                .map(|c| c.split_once('=').unwrap_or((c, ""))),
        );
        let headings = columns.iter().map(|column| column.1);
        Self {
            data: Table::new(columns.iter().map(|column| column.0)),
            shown: Table::new(headings.clone().filter(|h| !h.is_empty())).with_title(title),
            visible: headings.map(|heading| !heading.is_empty()).collect(),
        }
    }

    pub(crate) fn push(&mut self, cells: Vec<Cell>) {
        let visible = cells
            .iter()
            .zip(&self.visible)
            .filter(|(_, visible)| **visible);
        self.shown.push(visible.map(|(cell, _)| match *cell {
            Cell::Real {
                value,
                decimals: DATA_DECIMALS,
            } => Cell::real(value, SHOWN_DECIMALS),
            ref cell => cell.clone(),
        }));
        self.data.push(cells);
    }

    pub(crate) fn report(self, context: &Context, name: &str, notes: &[&str]) -> Report {
        report(context, name, self.data, vec![self.shown], notes)
    }
}

/// A bundled report's files. `notes` go under the last table, before the provenance.
pub(crate) fn report(
    context: &Context,
    name: &str,
    data: Table,
    mut shown: Vec<Table>,
    notes: &[&str],
) -> Report {
    let notes = notes.iter().copied().chain(weights_note(context.rows));
    let last = shown.pop().map(|last| last.with_notes(notes));
    shown.extend(last);
    Report::of_tables(name, data, shown, context.provenance)
}

pub(crate) fn weights_note(rows: &[crate::Row]) -> Option<&'static str> {
    weighted(rows).then_some("Spill loads and stores are weighted here. The thesis weighs them 1.")
}

/// A table for people with a column for each register count between `before` and `after`.
pub(crate) fn by_registers(before: &[&str], registers: &[u32], after: &[&str]) -> Table {
    let text = |names: &[&str]| Vec::from_iter(names.iter().map(|&name| name.to_owned()));
    let middle = registers.iter().map(|k| format!("k={k}")).collect();
    Table::new([text(before), middle, text(after)].concat())
}

pub(crate) fn ratio(value: Option<f64>) -> Cell {
    Cell::optional_real(value, DATA_DECIMALS)
}

/// Empty if `whole` is 0.
pub(crate) fn percent(part: usize, whole: usize) -> Cell {
    Cell::optional_real(crate::statistics::percent(part, whole), 1)
}

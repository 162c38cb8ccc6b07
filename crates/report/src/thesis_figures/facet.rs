//! Rows divided among panels, so that no panel mixes machines or weights.

use crate::frame::{Key, group_by};
use crate::row::weighted;
use crate::{Cell, ReportError, Row, Table};

pub(super) struct Facet<'a> {
    /// What sets this facet apart from the others.
    description: Vec<String>,
    by_registers: bool,
    /// Never empty.
    pub(super) rows: Vec<&'a Row>,
}

impl<'a> Facet<'a> {
    /// One for each machine and weighting.
    pub(super) fn across_registers(rows: &'a [Row]) -> Result<Vec<Self>, ReportError> {
        Self::all(rows, false)
    }

    /// One for each machine, weighting and register count.
    pub(super) fn by_registers(rows: &'a [Row]) -> Result<Vec<Self>, ReportError> {
        Self::all(rows, true)
    }

    fn all(rows: &'a [Row], by_registers: bool) -> Result<Vec<Self>, ReportError> {
        let first = rows.first().ok_or(ReportError::NoRows)?;
        let machines = rows.iter().any(|row| row.machine != first.machine);
        let weighted = weighted(rows);
        let mut keys = vec![Key::Machine, Key::Weights];
        keys.extend(by_registers.then_some(Key::Registers));
        let facet = |group: Vec<usize>| {
            let row = &rows[group[0]];
            let description = [
                by_registers.then(|| format!("{} registers", row.registers)),
                machines.then(|| format!("{} machine", row.machine)),
                weighted.then(|| format!("weights {}", row.weights)),
            ];
            Self {
                description: description.into_iter().flatten().collect(),
                by_registers,
                rows: group.iter().map(|&at| &rows[at]).collect(),
            }
        };
        Ok(group_by(rows, &keys)?.into_iter().map(facet).collect())
    }

    pub(super) fn holds(&self, row: &Row) -> bool {
        let own = self.rows[0];
        (&row.machine, row.weights) == (&own.machine, own.weights)
            && (!self.by_registers || row.registers == own.registers)
    }

    /// For a panel that shows this facet's `part`, or all of it.
    pub(super) fn title(&self, part: Option<&str>) -> Option<String> {
        let words = Vec::from_iter(
            part.into_iter()
                .chain(self.description.iter().map(String::as_str)),
        );
        (!words.is_empty()).then(|| words.join(", "))
    }
}

/// A table whose lines start with [`place`]. The other columns' names are separated by commas.
pub(super) fn placed_table(columns: &str) -> Table {
    Table::new(
        ["machine", "weights", "registers", "series"]
            .into_iter()
            .chain(columns.split(',')),
    )
}

pub(super) fn place(row: &Row) -> impl Iterator<Item = Cell> {
    [
        Cell::from(&row.machine),
        row.weights.to_string().into(),
        row.registers.into(),
        Cell::from(&row.series),
    ]
    .into_iter()
}

//! A table that is declared column by column, and made twice at once: in full for programs, and
//! with fewer columns and digits for people.

use spillway_results::Key;

use crate::statistics::{Estimate, Interval, percent};
use crate::{Cell, Context, Report, Table};

/// The decimals of a ratio in data files.
pub(crate) const DATA_DECIMALS: usize = 4;
/// The same in tables for people.
pub(crate) const SHOWN_DECIMALS: usize = 3;

/// A column's name for programs and its heading for people. Each sees it only if it has theirs.
#[derive(Clone, Copy, Default)]
pub(crate) struct Header<'h> {
    pub(crate) name: Option<&'h str>,
    pub(crate) heading: Option<&'h str>,
}

/// For people only.
pub(crate) fn heading(heading: &str) -> Header<'_> {
    let (name, heading) = (None, Some(heading));
    Header { name, heading }
}

/// For programs only.
impl<'h> From<&'h str> for Header<'h> {
    fn from(name: &'h str) -> Self {
        let (name, heading) = (Some(name), None);
        Self { name, heading }
    }
}

impl<'h> From<(&'h str, &'h str)> for Header<'h> {
    fn from((name, heading): (&'h str, &'h str)) -> Self {
        let (name, heading) = (Some(name), Some(heading));
        Self { name, heading }
    }
}

/// `None` leaves the column out.
impl<'h> From<Option<&'h str>> for Header<'h> {
    fn from(name: Option<&'h str>) -> Self {
        name.map(Self::from).unwrap_or_default()
    }
}

/// A line for each of some rows.
pub(crate) struct Sheet<'a, T> {
    rows: &'a [T],
    pub(crate) data: Table,
    pub(crate) shown: Table,
}

impl<'a, T> Sheet<'a, T> {
    pub(crate) fn of(rows: &'a [T]) -> Self {
        let [data, shown] = [(); 2].map(|()| Table::without_columns(rows.len()));
        Self { rows, data, shown }
    }

    pub(crate) fn titled(mut self, title: impl Into<String>) -> Self {
        self.shown = self.shown.with_title(title);
        self
    }

    pub(crate) fn column<'h, C: Into<Cell>>(
        mut self,
        header: impl Into<Header<'h>>,
        cell: impl Fn(&'a T) -> C,
    ) -> Self {
        self.add(header.into(), &|row| cell(row).into());
        self
    }

    // Apart from `column`, so that it is compiled once for a kind of row and not once for each column.
    fn add(&mut self, header: Header, cell: &dyn Fn(&'a T) -> Cell) {
        if header.name.or(header.heading).is_none() {
            return;
        }
        let cells = Vec::from_iter(self.rows.iter().map(cell));
        if let Some(name) = header.name {
            self.data.add_column(name, |at| cells[at].clone());
        }
        if let Some(heading) = header.heading {
            self.shown.add_column(heading, |at| match cells[at] {
                Cell::Real { value, decimals } if decimals == DATA_DECIMALS => {
                    Cell::real(value, SHOWN_DECIMALS)
                }
                ref cell => cell.clone(),
            });
        }
    }

    /// A column, or several, for each item.
    pub(crate) fn each<I>(
        self,
        items: impl IntoIterator<Item = I>,
        add: impl Fn(Self, I) -> Self,
    ) -> Self {
        items.into_iter().fold(self, add)
    }

    pub(crate) fn real<'h, V: Into<Option<f64>>>(
        self,
        header: impl Into<Header<'h>>,
        decimals: usize,
        value: impl Fn(&'a T) -> V,
    ) -> Self {
        self.column(header, |row| {
            Cell::optional_real(value(row).into(), decimals)
        })
    }

    pub(crate) fn ratio<'h, V: Into<Option<f64>>>(
        self,
        header: impl Into<Header<'h>>,
        value: impl Fn(&'a T) -> V,
    ) -> Self {
        self.real(header, DATA_DECIMALS, value)
    }

    /// Of a part in a whole. It is empty if the whole is 0.
    pub(crate) fn percent<'h>(
        self,
        header: impl Into<Header<'h>>,
        counts: impl Fn(&'a T) -> (usize, usize),
    ) -> Self {
        self.real(header, 1, |row| {
            let (part, whole) = counts(row);
            percent(part, whole)
        })
    }

    /// `ci_low` and `ci_high`.
    pub(crate) fn interval(self, interval: impl Fn(&'a T) -> Option<Interval>) -> Self {
        self.ratio(("ci_low", "95% from"), |row| Some(interval(row)?.low))
            .ratio(("ci_high", "95% to"), |row| Some(interval(row)?.high))
    }

    /// `routines`, `geomean` and its interval.
    pub(crate) fn estimate(self, estimate: impl Fn(&'a T) -> Estimate) -> Self {
        self.column(("routines", "Routines"), |row| estimate(row).routines)
            .ratio(("geomean", "Geomean"), |row| estimate(row).geomean)
            .interval(|row| estimate(row).interval)
    }

    /// `machine`, `weights`, `registers` and `series`, with which the data of figures starts.
    pub(crate) fn keyed(self, key: impl Fn(&'a T) -> &'a Key) -> Self {
        self.column("machine", |row| key(row).machine.name())
            .column("weights", |row| key(row).weights)
            .column("registers", |row| key(row).machine.k())
            .column("series", |row| &key(row).series.label)
    }

    /// The table for people, cut wherever the title changes from one row to the next.
    pub(crate) fn shown_by(&self, title: impl Fn(&T) -> String) -> Vec<Table> {
        let lines = Vec::from_iter(self.rows.iter().map(title).zip(self.shown.rows()));
        let part = |lines: &[(String, &Vec<Cell>)]| {
            let mut table = Table::new(self.shown.columns()).with_title(&lines[0].0);
            lines.iter().for_each(|line| table.push(line.1.clone()));
            table
        };
        lines.chunk_by(|a, b| a.0 == b.0).map(part).collect()
    }

    pub(crate) fn report(self, context: &Context, notes: &[&str]) -> Report {
        context.tables(self.data, vec![self.shown], notes)
    }
}

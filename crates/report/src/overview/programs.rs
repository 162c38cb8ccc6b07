//! Each program's total under each series, on one machine at one k.

use std::iter::once;

use unicode_width::UnicodeWidthStr;

use super::{LINE_WIDTH, Overview};
use crate::comparison::Comparison;
use crate::table::SHOWN_DECIMALS;
use crate::{Cell, Table};

/// With more series than this, and fewer programs, the series get the rows.
const MOST_SERIES_COLUMNS: usize = 8;

impl Overview<'_> {
    /// The baseline's totals, and the others' relative to them. Columns that do not fit the line go on in another table.
    pub(super) fn by_program(&self, field: &[Comparison]) -> Vec<Table> {
        let mut field = Vec::from_iter(field);
        field.sort_by_key(|it| it.label() != self.baseline);
        let corner = |name: &str| once(Cell::from(name));
        let programs = self.programs.iter().copied().chain(["Geometric mean"]);
        let mut columns = vec![Vec::from_iter(
            corner("Program").chain(programs.map(Cell::from)),
        )];
        columns.extend(
            field
                .iter()
                .map(|it| corner(it.label()).chain(self.cells(it)).collect()),
        );
        if field.len() > MOST_SERIES_COLUMNS.max(self.programs.len()) {
            columns[0][0] = "Allocator".into();
            let across = |at: usize| columns.iter().map(|column| column[at].clone()).collect();
            columns = (0..columns[0].len()).map(across).collect();
        }
        let title = format!(
            "{} on {}: {}'s total, and the others relative to it",
            self.quantity(),
            self.describe_target(field[0].first),
            self.baseline,
        );
        let mut tables = fit_to_line(&columns[0], &columns[1..]);
        tables[0] = tables[0].clone().with_title(title);
        tables
    }

    /// One for each program, and then the mean.
    fn cells(&self, comparison: &Comparison) -> Vec<Cell> {
        let (metric, is_baseline) = (&[self.metric], comparison.label() == self.baseline);
        let mut totals = comparison.programs().peekable();
        let each = self
            .programs
            .iter()
            .map(|&name| match totals.next_if(|it| it.name() == name) {
                Some(total) if is_baseline => total.own(metric).into(),
                total => Cell::optional_real(total.and_then(|it| it.ratio(metric)), SHOWN_DECIMALS),
            });
        let mean = comparison.program_geomean(metric).filter(|_| !is_baseline);
        each.chain([Cell::optional_real(mean, SHOWN_DECIMALS)])
            .collect()
    }
}

/// Each column begins with its heading. Every table has `names`, and at least one of `columns`.
fn fit_to_line(names: &[Cell], mut columns: &[Vec<Cell>]) -> Vec<Table> {
    const GAP: usize = 2;
    let text = |cell: &Cell| cell.show(str::to_owned);
    let width = |column: &[Cell]| {
        column
            .iter()
            .map(|cell| text(cell).width())
            .max()
            .unwrap_or(0)
    };
    let mut tables = Vec::new();
    while !columns.is_empty() {
        let ends = columns.iter().scan(width(names), |end, column| {
            *end += GAP + width(column);
            Some(*end)
        });
        let fitting = ends.take_while(|&end| end <= LINE_WIDTH).count().max(1);
        let (taken, rest) = columns.split_at(fitting);
        let line = |at: usize| once(&names[at]).chain(taken.iter().map(move |column| &column[at]));
        let mut table = Table::new(line(0).map(text));
        (1..names.len()).for_each(|at| table.push(line(at).cloned()));
        tables.push(table);
        columns = rest;
    }
    tables
}

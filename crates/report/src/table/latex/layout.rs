//! Fits a table's columns to the line.
//!
//! A table that is too wide first wraps its headings, then its long text. If that is not enough, its
//! columns are dealt into parts, which stand one under another and repeat what names a row.

use std::collections::BTreeSet;

use super::text::{Points, Text};
use crate::{Cell, Table};

/// The line of LaTeX's `article`, which few classes go below.
pub(super) const LINE: Points = 345.0;
/// The least `\tabcolsep`, on each side of a column.
const PADDING: Points = 2.5;
const WIDEST_PADDING: Points = 6.0;

/// Text that is no wider than this never wraps.
const NARROWEST_WRAPPED: Points = 64.0;
/// No heading or text asks for more than this, so that any column fits beside a row's name.
const WIDEST_WRAPPED: Points = 150.0;
/// A column is wide enough for its longest text to take about this many lines.
const CELL_LINES: f64 = 6.0;
const HEADING_LINES: usize = 3;

#[derive(Clone)]
pub(super) struct Column {
    pub(super) heading: String,
    pub(super) cells: Vec<String>,
    pub(super) holds_text: bool,
    /// It starts as the least, with the heading and the cells wrapped.
    pub(super) width: Points,
    /// With only the heading wrapped.
    for_cells: Points,
    /// With nothing wrapped.
    natural: Points,
}

impl Column {
    fn new(heading: &str, cells: &[&Cell]) -> Self {
        let holds_text = cells.iter().any(|cell| matches!(cell, Cell::Text(_)));
        let show = |cell: &&Cell| match cell {
            Cell::Text(text) => text.clone(),
            number => number.show(str::to_owned).replace('-', "−"),
        };
        let cells = Vec::from_iter(cells.iter().map(show));
        let widths = cells.iter().map(|cell| Text::new(cell).width());
        let widest = widths.fold(0.0, Points::max);
        let wrapped = match holds_text {
            true => (widest / CELL_LINES).clamp(NARROWEST_WRAPPED, WIDEST_WRAPPED),
            false => WIDEST_WRAPPED,
        };
        let text = Text::new(heading);
        let mut for_heading = text.unbreakable_width().clamp(1.0, NARROWEST_WRAPPED);
        while text.lines(for_heading) > HEADING_LINES && for_heading < WIDEST_WRAPPED {
            for_heading += 1.0;
        }
        let least = widest.min(wrapped).max(for_heading);
        Self {
            heading: heading.to_owned(),
            cells,
            holds_text,
            width: least,
            for_cells: widest.max(least),
            natural: widest.max(least).max(text.width()),
        }
    }
}

/// The most padding with which every part fits the line, and then the width of the widest.
pub(super) fn padding_and_width(parts: &[Vec<Column>]) -> (Points, Points) {
    let sides = |part: &Vec<Column>| 2.0 * part.len().saturating_sub(1).max(1) as f64;
    let spare = |part| (LINE - width_of(part)).max(0.0) / sides(part);
    let extra = parts
        .iter()
        .map(spare)
        .fold(WIDEST_PADDING - PADDING, Points::min);
    let extra = (extra * 10.0).floor() / 10.0;
    let widths = parts
        .iter()
        .map(|part| width_of(part) + extra * sides(part));
    (PADDING + extra, widths.fold(0.0, Points::max))
}

fn width_of<'a>(columns: impl IntoIterator<Item = &'a Column>) -> Points {
    let padded = columns.into_iter().map(|it| it.width + 2.0 * PADDING);
    // The outer edges have no padding.
    padded.sum::<Points>() - 2.0 * PADDING
}

/// The table's columns, in as many parts as it takes for each to fit the line.
pub(super) fn parts(table: &Table) -> Vec<Vec<Column>> {
    let column = |(at, heading): (usize, &String)| {
        Column::new(
            heading,
            &Vec::from_iter(table.rows.iter().map(|row| &row[at])),
        )
    };
    let columns = Vec::from_iter(table.columns.iter().enumerate().map(column));
    let mut parts = match width_of(&columns) <= LINE {
        true => vec![columns],
        false => split(columns),
    };
    for part in &mut parts {
        widen(part, |column| column.for_cells);
        widen(part, |column| column.natural);
    }
    parts
}

/// Shares out what is left of the line. Those that lack least come first, so that few still wrap.
fn widen(columns: &mut [Column], wanted: fn(&Column) -> Points) {
    let mut spare = (LINE - width_of(&*columns)).max(0.0);
    let lack = |column: &Column| wanted(column) - column.width;
    let mut lacking = Vec::from_iter(columns.iter_mut().filter(|it| lack(it) > 0.0));
    lacking.sort_by(|a, b| lack(a).total_cmp(&lack(b)));
    for (sharers, column) in (1..=lacking.len()).rev().zip(lacking) {
        let width = wanted(column).min(column.width + spare / sharers as f64);
        spare -= width - column.width;
        column.width = width;
    }
}

fn split(mut columns: Vec<Column>) -> Vec<Vec<Column>> {
    let key = key(&columns).unwrap_or_else(|| {
        let numbers = Vec::from_iter((1..=columns[0].cells.len()).map(Cell::from));
        columns.insert(0, Column::new("Row", &Vec::from_iter(&numbers)));
        vec![0]
    });
    let deal = |line: Points| {
        let mut parts = vec![vec![0]];
        for at in 1..columns.len() {
            let part = parts.last_mut().expect("there is a first part");
            if width_of(part.iter().chain([&at]).map(|&at| &columns[at])) <= line {
                part.push(at);
            } else {
                let repeated = key.iter().copied().filter(|&earlier| earlier < at);
                parts.push(repeated.chain([at]).collect());
            }
        }
        parts
    };
    // The shortest line that needs no more parts makes them about equally wide.
    let fewest = deal(LINE).len();
    let mut lines = (LINE as u32 / 2..=LINE as u32).map(|line| deal(line.into()));
    let even = lines.find(|parts| parts.len() == fewest);
    let take = |part: Vec<usize>| Vec::from_iter(part.iter().map(|&at| columns[at].clone()));
    even.into_iter().flatten().map(take).collect()
}

/// The leading columns that tell the rows apart, if they leave room for others.
fn key(columns: &[Column]) -> Option<Vec<usize>> {
    let rows = columns[0].cells.len();
    let (mut key, mut told_apart) = (Vec::new(), 0);
    for at in 0..columns.len() {
        key.push(at);
        let name = |row: usize| Vec::from_iter(key.iter().map(|&at| &columns[at].cells[row]));
        let names = BTreeSet::from_iter((0..rows).map(name)).len();
        if at > 0 && names == told_apart {
            key.pop();
        }
        told_apart = names;
        let width = width_of(key.iter().map(|&at| &columns[at]));
        if width + 2.0 * PADDING + WIDEST_WRAPPED > LINE {
            return None;
        } else if told_apart == rows {
            return Some(key);
        }
    }
    None
}

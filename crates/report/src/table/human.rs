//! Tables for people: terminal text and Markdown.
//!
//! Both share one layout, in which columns that hold text go left and numbers go right.

use std::iter::once;

use unicode_width::UnicodeWidthStr;

use super::{Cell, Table};
use crate::text::{markdown, printable};

/// Longer cells overflow their column, so that one huge name does not pad every row to its length.
const MAX_PADDED_WIDTH: usize = 200;

struct Column {
    width: usize,
    holds_text: bool,
}

impl Column {
    fn pad(&self, cell: &str) -> String {
        let padding = " ".repeat(self.width.saturating_sub(cell.width()));
        if self.holds_text {
            format!("{cell}{padding}")
        } else {
            padding + cell
        }
    }
}

/// Escaped cells, padded to their columns.
struct Grid {
    columns: Vec<Column>,
    header: Vec<String>,
    body: Vec<Vec<String>>,
}

impl Grid {
    fn new(table: &Table, escape: fn(&str) -> String) -> Self {
        let lines = table.lines(escape);
        let measure = |at: usize| Column {
            width: lines
                .iter()
                .map(|line| line[at].width())
                .fold(1, usize::max)
                .min(MAX_PADDED_WIDTH),
            holds_text: table
                .rows
                .iter()
                .any(|row| matches!(row[at], Cell::Text(_))),
        };
        let columns: Vec<_> = (0..table.columns.len()).map(measure).collect();
        let pad = |line: &Vec<String>| {
            Vec::from_iter(
                columns
                    .iter()
                    .zip(line)
                    .map(|(column, cell)| column.pad(cell)),
            )
        };
        let (header, body) = (pad(&lines[0]), lines[1..].iter().map(pad).collect());
        Self {
            columns,
            header,
            body,
        }
    }

    fn each_column(&self, show: impl Fn(&Column) -> String) -> Vec<String> {
        self.columns.iter().map(show).collect()
    }

    /// The header, `rule` and the body.
    fn ruled<'a>(&'a self, rule: &'a Vec<String>) -> impl Iterator<Item = &'a Vec<String>> {
        once(&self.header).chain(once(rule)).chain(&self.body)
    }
}

impl Table {
    /// Aligned text for a terminal.
    pub fn to_text(&self) -> String {
        let grid = Grid::new(self, printable);
        let rule = grid.each_column(|column| "-".repeat(column.width));
        let mut out = String::new();
        out.extend(self.title.iter().map(|title| printable(title) + "\n\n"));
        out.extend(
            grid.ruled(&rule)
                .map(|line| format!("{}\n", line.join("  ").trim_end())),
        );
        out.extend(self.notes.first().map(|_| '\n'));
        out.extend(self.notes.iter().map(|note| printable(note) + "\n"));
        out
    }

    pub fn to_markdown(&self) -> String {
        let grid = Grid::new(self, markdown);
        let rule = grid.each_column(|column| {
            let dashes = "-".repeat(column.width.max(2) - 1);
            if column.holds_text {
                format!(":{dashes}")
            } else {
                dashes + ":"
            }
        });
        let mut out = String::new();
        out.extend(
            self.title
                .iter()
                .map(|title| format!("## {}\n\n", markdown(title))),
        );
        out.extend(
            grid.ruled(&rule)
                .map(|line| format!("| {} |\n", line.join(" | "))),
        );
        out.extend(self.notes.first().map(|_| '\n'));
        out.extend(
            self.notes
                .iter()
                .map(|note| format!("- {}\n", markdown(note))),
        );
        out
    }
}

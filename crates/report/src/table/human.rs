//! Tables for people: terminal text, Markdown and LaTeX.
//!
//! All three share one layout, in which columns that hold text go left and numbers go right.

use std::iter::once;

use unicode_width::UnicodeWidthStr;

use super::{Cell, Table};
use crate::text::{latex, markdown, printable};

/// Longer cells overflow their column, so that one huge name does not pad every row to its length.
const MAX_PADDED_WIDTH: usize = 200;

/// In LaTeX, text columns wider than this wrap.
const MAX_UNWRAPPED_WIDTH: usize = 40;

/// About how many characters of a LaTeX table fit on a line.
const LATEX_LINE_WIDTH: usize = 90;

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

    /// The columns that wrap share what the others leave of the line.
    fn latex_alignment(&self) -> Vec<String> {
        let wraps = |column: &Column| column.holds_text && column.width > MAX_UNWRAPPED_WIDTH;
        let taken = |column: &Column| if wraps(column) { 1 } else { column.width + 1 };
        let left = LATEX_LINE_WIDTH.saturating_sub(self.columns.iter().map(taken).sum());
        let wrapping = self.columns.iter().filter(|column| wraps(column)).count();
        let percent = (100 * left / LATEX_LINE_WIDTH / wrapping.max(1)).max(15);
        self.each_column(|column| match column.holds_text {
            true if wraps(column) => format!("p{{0.{percent}\\linewidth}}"),
            true => "l".into(),
            false => "r".into(),
        })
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

    /// A `table` float, to `\input` into a document that loads booktabs.
    pub fn to_latex(&self) -> String {
        let grid = Grid::new(self, latex);
        let alignment = grid.latex_alignment();
        let row = |line: &Vec<String>| format!("{} \\\\\n", line.join(" & "));
        let mut out = String::from("% Needs \\usepackage{booktabs}.\n");
        out += "\\begin{table}[htbp]\n\\centering\\footnotesize\\setlength{\\tabcolsep}{2.5pt}\n";
        out.extend(
            self.title
                .iter()
                .map(|title| format!("\\caption{{{}}}\n", latex(title))),
        );
        out += &format!(
            "\\begin{{tabular}}{{@{{}}{}@{{}}}}\n\\toprule\n",
            alignment.concat()
        );
        out += &(row(&grid.header) + "\\midrule\n");
        out.extend(grid.body.iter().map(row));
        out += "\\bottomrule\n\\end{tabular}\n";
        out.extend(
            self.notes
                .first()
                .map(|_| "\\par\\smallskip\\raggedright\n"),
        );
        out.extend(self.notes.iter().map(|note| latex(note) + "\\par\n"));
        out + "\\end{table}\n"
    }
}

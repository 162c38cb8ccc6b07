//! Tables of typed cells, and the formats they are written in.

mod cell;
mod data;
mod declared;
mod fields;
mod human;
mod latex;
mod observations;
pub(crate) mod run_times;
mod sheet;
mod summary;
mod trials;

use spillway_results::Label;

pub use cell::Cell;
pub(crate) use declared::declared;
pub(crate) use latex::latex_file;
pub(crate) use observations::{
    ENDING, guidance, is_guided, is_measured, is_weighted, routines_table,
};
pub use observations::{compare_table, programs_table, rows_table, totals_table, tune_table};
pub use run_times::run_times_table;
pub(crate) use sheet::{DATA_DECIMALS, SHOWN_DECIMALS, Sheet, heading};
pub use summary::summary_table;
pub(crate) use trials::{TRACE_COUNTS, trials_table};

/// How a table is written to standard output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Table,
    Csv,
    Json,
}

/// Named columns and rows of cells. The title and notes appear only in the formats for people.
///
/// ```
/// let mut table = spillway_report::Table::new(["name", "routines"]);
/// table.push(["svd".into(), 2.into()]);
/// assert_eq!(table.to_csv(), "name,routines\nsvd,2\n");
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    columns: Vec<String>,
    rows: Vec<Vec<Cell>>,
    title: Option<String>,
    pub(crate) label: Option<Label>,
    notes: Vec<String>,
}

impl Table {
    /// The names must differ, since they are the keys in JSON.
    pub fn new(columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            columns: columns.into_iter().map(Into::into).collect(),
            rows: Vec::new(),
            title: None,
            label: None,
            notes: Vec::new(),
        }
    }

    fn without_columns(rows: usize) -> Self {
        let mut table = Self::new([""; 0]);
        table.rows.resize(rows, Vec::new());
        table
    }

    /// Sets the heading, which is the caption in LaTeX.
    #[must_use]
    pub fn with_title(mut self, title: impl Into<String>) -> Self {
        self.title = Some(title.into());
        self
    }

    /// Adds lines to go under the table.
    #[must_use]
    pub fn with_notes(mut self, notes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.notes.extend(notes.into_iter().map(Into::into));
        self
    }

    /// Adds a row.
    ///
    /// # Panics
    /// If there is not one cell for each column.
    pub fn push(&mut self, cells: impl IntoIterator<Item = Cell>) {
        let row = Vec::from_iter(cells);
        assert_eq!(
            row.len(),
            self.columns.len(),
            "a row needs one cell for each column"
        );
        self.rows.push(row);
    }

    /// Adds a last column, with the cell that `cell` gives for each row's index.
    pub fn add_column(&mut self, name: &str, cell: impl Fn(usize) -> Cell) {
        self.columns.push(name.to_owned());
        for (index, row) in self.rows.iter_mut().enumerate() {
            row.push(cell(index));
        }
    }

    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    pub fn rows(&self) -> &[Vec<Cell>] {
        &self.rows
    }

    /// The table in `format`, ending with a newline.
    pub fn render(&self, format: Format) -> String {
        match format {
            Format::Table => self.to_text(),
            Format::Csv => self.to_csv(),
            Format::Json => self.to_json(),
        }
    }

    /// The header and then each row, as written.
    fn lines(&self, escape: fn(&str) -> String) -> Vec<Vec<String>> {
        let mut lines = vec![self.columns.iter().map(|name| escape(name)).collect()];
        for row in &self.rows {
            lines.push(row.iter().map(|cell| cell.show(escape)).collect());
        }
        lines
    }
}

//! Finished reports, and the steps from tables and figures to their files.

use spillway_results::Label;

use crate::ratios::Ratios;
use crate::table::{is_weighted, latex_file, routines_table};
use crate::{Context, Figure, Format, Result, Table};

// What follows a report's name in the names of its files.
pub(crate) const TABLE: &[&str] = &[".csv", ".md", ".tex"];
pub(crate) const FIGURE: &[&str] = &[".png", ".svg", ".pdf", ".csv"];
pub(crate) const PICTURES: &[&str] = &[".png", ".svg", ".pdf"];
pub(crate) const ROUTINES: &[&str] = &["-routines.csv"];

const WEIGHTS_NOTE: &str = "Spill loads and stores are weighted here. The thesis weighs them 1.";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OutputFile {
    /// A file name, with no folder.
    pub name: String,
    pub bytes: Vec<u8>,
}

impl OutputFile {
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self {
            name: name.into(),
            bytes: bytes.into(),
        }
    }
}

/// A table or figure in all its forms.
#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    /// For the terminal.
    pub text: String,
    /// The numbers, as in the report's main CSV file.
    pub data: Table,
    pub files: Vec<OutputFile>,
}

impl Report {
    /// What to print on standard output.
    pub fn render(&self, format: Format) -> String {
        match format {
            Format::Table => self.text.clone(),
            Format::Csv | Format::Json => self.data.render(format),
        }
    }

    pub(crate) fn with(mut self, files: impl IntoIterator<Item = OutputFile>) -> Self {
        self.files.extend(files);
        self
    }
}

/// A figure with its numbers.
pub(crate) struct Plot {
    pub(crate) figure: Figure,
    pub(crate) data: Table,
    /// What the terminal shows, if the data is too long to read.
    pub(crate) summary: Option<Table>,
}

impl Plot {
    pub(crate) fn new(figure: Figure, data: Table, summary: impl Into<Option<Table>>) -> Self {
        let summary = summary.into();
        Self {
            figure,
            data,
            summary,
        }
    }
}

impl Context<'_> {
    pub(crate) fn file(&self, ending: &str, text: String) -> OutputFile {
        OutputFile::new(format!("{}{ending}", self.request.name), text)
    }

    /// `part` follows the report's name, as in `-routines`.
    pub(crate) fn csv(&self, part: &str, table: Table) -> OutputFile {
        self.file(
            &format!("{part}.csv"),
            self.provenance.with_endings(table).to_csv(),
        )
    }

    /// The observations behind a report, with the ratios that it averages as the last columns.
    pub(crate) fn routines_csv(&self, ratios: &[Ratios]) -> [OutputFile; 1] {
        let all = self.observations();
        let mut table = self.provenance.with_endings(routines_table(all));
        for column in ratios {
            table.add_column(&column.name, |row| column.cell(&all[row]));
        }
        [self.csv("-routines", table)]
    }

    pub(crate) fn pictures(&self, part: &str, mut figure: Figure) -> Result<Vec<OutputFile>> {
        figure.warning = self.provenance.warning();
        figure.files(&format!("{}{part}", self.request.name), self.style)
    }

    pub(crate) fn weights_note(&self) -> Option<&'static str> {
        is_weighted(self.observations()).then_some(WEIGHTS_NOTE)
    }

    pub(crate) fn data_only(&self, data: Table) -> Report {
        let (text, files) = (String::new(), vec![self.csv("", data.clone())]);
        Report { text, data, files }
    }

    /// As [`Self::annotated_tables`], with `notes` under the last table, and a note on any weights.
    pub(crate) fn tables(&self, data: Table, mut shown: Vec<Table>, notes: &[&str]) -> Report {
        let notes = notes.iter().copied().chain(self.weights_note());
        let last = shown.pop().map(|last| last.with_notes(notes));
        shown.extend(last);
        self.annotated_tables(data, shown)
    }

    /// `NAME.csv` from `data`, and `NAME.md` and `NAME.tex` from `shown`, with their provenance.
    pub(crate) fn annotated_tables(&self, data: Table, shown: Vec<Table>) -> Report {
        let warn = |table: Table| {
            let title = self.provenance.title(table.title().unwrap_or_default());
            table.with_title(title)
        };
        let mut shown = Vec::from_iter(shown.into_iter().map(warn));
        let label = Label::of_report(&self.request.name);
        for (number, table) in (1..).zip(&mut shown) {
            table.label.get_or_insert_with(|| label.numbered(number));
        }
        let notes = self.provenance.notes();
        let last = shown.pop().map(|last| last.with_notes(notes));
        shown.extend(last);
        let all =
            |render: fn(&Table) -> String| Vec::from_iter(shown.iter().map(render)).join("\n");
        let files = vec![
            self.csv("", data.clone()),
            self.file(".md", all(Table::to_markdown)),
            self.file(".tex", latex_file(&shown)),
        ];
        let text = all(Table::to_text);
        Report { text, data, files }
    }

    /// The pictures, and `NAME.csv`.
    pub(crate) fn figure(&self, title: &str, plot: Plot) -> Result<Report> {
        let (mut figure, data) = (plot.figure, plot.data);
        let text = (plot.summary.unwrap_or_else(|| data.clone()))
            .with_title(self.provenance.title(title))
            .with_notes(&figure.notes)
            .with_notes(self.provenance.notes())
            .to_text();
        figure.notes.extend(self.provenance.guidance());
        let mut files = self.pictures("", figure)?;
        files.push(self.csv("", data.clone()));
        Ok(Report { text, data, files })
    }
}

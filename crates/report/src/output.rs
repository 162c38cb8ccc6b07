//! Finished reports.

use crate::row::ENDING;
use crate::text::spreadsheet;
use crate::{Format, Provenance, Table};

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
    /// `NAME.csv` from `data`, and `NAME.md` and `NAME.tex` from `shown`, with their provenance.
    pub(crate) fn of_tables(
        name: &str,
        data: Table,
        shown: Vec<Table>,
        provenance: &Provenance,
    ) -> Self {
        let warn = |table: Table| {
            let title = provenance.title(table.title().unwrap_or(name));
            table.with_title(title)
        };
        let mut shown = Vec::from_iter(shown.into_iter().map(warn));
        let last = shown.pop().map(|last| last.with_notes(provenance.notes()));
        shown.extend(last);
        let all =
            |render: fn(&Table) -> String| Vec::from_iter(shown.iter().map(render)).join("\n");
        Self {
            text: all(Table::to_text),
            files: vec![
                OutputFile::new(format!("{name}.csv"), data.to_csv()),
                OutputFile::new(format!("{name}.md"), all(Table::to_markdown)),
                OutputFile::new(format!("{name}.tex"), all(Table::to_latex)),
            ],
            data,
        }
    }

    /// What to print on standard output.
    pub fn render(&self, format: Format) -> String {
        match format {
            Format::Table => self.text.clone(),
            Format::Csv | Format::Json => self.data.render(format),
        }
    }

    /// Adds the column `ending` to every CSV file that lacks it, if a run did not end with status 0.
    /// Titles say so too, but a data file has none.
    pub fn mark_endings(&mut self, provenance: &Provenance) {
        let Some(endings) = provenance.endings() else {
            return;
        };
        if !self.data.columns().iter().any(|column| column == ENDING) {
            self.data.add_column(ENDING, |_| endings.as_str().into());
        }
        for file in self
            .files
            .iter_mut()
            .filter(|file| file.name.ends_with(".csv"))
        {
            file.bytes =
                with_endings(&file.bytes, &spreadsheet(&endings)).expect("tables write valid CSV");
        }
    }
}

fn with_endings(csv: &[u8], endings: &str) -> csv::Result<Vec<u8>> {
    let (mut reader, mut marked) = (csv::Reader::from_reader(csv), Vec::new());
    let header = reader.headers()?;
    if header.iter().any(|column| column == ENDING) {
        return Ok(csv.to_vec());
    }
    let mut writer = csv::Writer::from_writer(&mut marked);
    writer.write_record(header.iter().chain([ENDING]))?;
    for record in reader.records() {
        writer.write_record(record?.iter().chain([endings]))?;
    }
    drop(writer);
    Ok(marked)
}

//! The text, cut into lines of cells.

use std::ops::Range;

use crate::Diagnostic;

/// A line that is not blank.
#[derive(Clone)]
pub(crate) struct Line {
    pub(crate) cells: Vec<String>,
    /// Bytes of the text.
    pub(crate) span: Range<usize>,
    /// Whether a quote that is never closed has drawn the lines below into one of its cells.
    has_open_quote: bool,
}

impl Line {
    /// Gives the line one cell for each of so many columns. The error says why it does not fit.
    pub(crate) fn fit(&mut self, width: usize) -> Result<(), &'static str> {
        if self.has_open_quote {
            return Err(
                "a quote on this line is never closed, and hides the rows below; close it or remove it",
            );
        }
        if self.cells.iter().skip(width).any(|cell| !cell.is_empty()) {
            return Err(
                "this row has more cells than the header; take any separators out of its numbers, or name every column",
            );
        }
        self.cells.resize(width, String::new());
        Ok(())
    }

    pub(crate) fn mistake(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            span: self.span.clone(),
            message: message.into(),
        }
    }
}

pub(super) fn lines(text: &str, delimiter: u8) -> impl Iterator<Item = Line> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let mut record = csv::StringRecord::new();
    let all = std::iter::from_fn(move || {
        let start = reader.position().byte() as usize;
        let has_record = reader.read_record(&mut record);
        has_record
            .expect("a text with rows of any length is always CSV")
            .then_some(())?;
        let end = reader.position().byte() as usize;
        let written = text[start..end].trim_start_matches(['\r', '\n']);
        let start = end - written.len();
        let first_line = written.find(['\r', '\n']).unwrap_or(written.len());
        Some(Line {
            cells: record
                .iter()
                .map(|cell| unescape(cell.trim()).to_owned())
                .collect(),
            span: start..start + first_line,
            has_open_quote: written.trim_end().len() > first_line
                && written.matches('"').count() % 2 == 1,
        })
    });
    all.filter(|line| line.cells.iter().any(|cell| !cell.is_empty()))
}

/// Takes off the apostrophe with which our own output keeps a spreadsheet from running a cell.
fn unescape(cell: &str) -> &str {
    let escaped = cell.strip_prefix('\'');
    escaped
        .map(str::trim_start)
        .filter(|rest| rest.starts_with(['=', '+', '-', '@']))
        .unwrap_or(cell)
}

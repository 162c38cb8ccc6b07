//! A CSV file as text in the page, which becomes a table when it is opened.

use std::fs;
use std::path::Path;

use maud::{Markup, html};

use super::summaries::summary_rows;
use crate::text::{printable, spreadsheet};

/// A larger file is only linked.
const MOST_BYTES_EMBEDDED: u64 = 8 << 20;

/// `None` if the file is too large, or is not CSV.
pub(super) fn embedded(report: &str, folder: &Path, file: &str) -> Option<Markup> {
    let lines = read(&folder.join(file))?;
    let (columns, rows) = lines.split_first()?;
    let tabbed = Vec::from_iter(lines.iter().map(|cells| cells.join("\t")));
    Some(html! {
        details.rows data-file=(file) data-summaries=(summary_rows(report, columns, rows)) {
            summary { (file) ": " (rows.len()) " rows" }
            template { (tabbed.join("\n")) }
        }
    })
}

/// No cell holds a tab or a line break.
fn read(path: &Path) -> Option<Vec<Vec<String>>> {
    fs::metadata(path)
        .ok()
        .filter(|file| file.len() <= MOST_BYTES_EMBEDDED)?;
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .from_path(path)
        .ok()?;
    let cell = |text: &str| {
        let unguarded = text
            .strip_prefix('\'')
            .filter(|&bare| spreadsheet(bare) == text);
        printable(unguarded.unwrap_or(text))
    };
    let line = |record: csv::StringRecord| record.iter().map(cell).collect();
    reader
        .records()
        .map(|record| record.ok().map(line))
        .collect()
}

//! Prints reports. Several of them still make one JSON document or one CSV table.

use serde_json::{Map, Value};
use spillway_report::{Report, Table};

use crate::console::print;
use crate::failure::Failure;
use crate::flags::Format;

enum Layout {
    /// Each report as it comes.
    AsTheyAre { format: Format, first: bool },
    /// A line for each cell, since the reports' columns differ.
    Cells(Table),
    /// Each report under its name.
    Object(Map<String, Value>),
}

pub(super) struct Stdout {
    layout: Layout,
    /// A failure waits for the end, so that a closed pipe stops no study from being written.
    outcome: Result<(), Failure>,
}

impl Stdout {
    pub(super) fn new(format: Format, several: bool) -> Self {
        let layout = match format {
            Format::Csv if several => {
                Layout::Cells(Table::new(["report", "row", "column", "value"]))
            }
            Format::Json if several => Layout::Object(Map::new()),
            _ => Layout::AsTheyAre {
                format,
                first: true,
            },
        };
        Self {
            layout,
            outcome: Ok(()),
        }
    }

    pub(super) fn show(&mut self, name: &str, report: &Report) {
        match &mut self.layout {
            Layout::AsTheyAre { format, first } => {
                let gap = if std::mem::take(first) { "" } else { "\n" };
                if self.outcome.is_ok() {
                    self.outcome = print(format!("{gap}{}", report.render((*format).into())));
                }
            }
            Layout::Cells(table) => {
                for (row, cells) in (1u64..).zip(report.data.rows()) {
                    for (column, cell) in report.data.columns().iter().zip(cells) {
                        table.push([name.into(), row.into(), column.into(), cell.clone()]);
                    }
                }
            }
            Layout::Object(object) => {
                let rows = report.data.to_json().parse();
                object.insert(name.to_owned(), rows.expect("tables write valid JSON"));
            }
        }
    }

    pub(super) fn finish(self) -> Result<(), Failure> {
        match self.layout {
            Layout::AsTheyAre { .. } => self.outcome,
            Layout::Cells(table) => print(table.to_csv()),
            Layout::Object(object) => print(format!("{:#}\n", Value::Object(object))),
        }
    }
}

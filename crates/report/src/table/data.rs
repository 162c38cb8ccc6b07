//! Tables for programs: CSV and JSON.

use serde_json::Value;

use super::{Cell, Table};
use crate::text;

impl Table {
    /// Text that a spreadsheet would run as a formula gets a leading apostrophe.
    pub fn to_csv(&self) -> String {
        let mut writer = csv::Writer::from_writer(Vec::new());
        for line in self.lines(text::spreadsheet) {
            writer.write_record(line).expect("rows are of one length");
        }
        let bytes = writer.into_inner().expect("writing to memory cannot fail");
        String::from_utf8(bytes).expect("every field is UTF-8")
    }

    /// An array with an object for each row. Empty cells are `null`.
    pub fn to_json(&self) -> String {
        let object = |row: &Vec<Cell>| {
            Value::Object(
                self.columns
                    .iter()
                    .cloned()
                    .zip(row.iter().map(json))
                    .collect(),
            )
        };
        format!(
            "{:#}\n",
            Value::Array(self.rows.iter().map(object).collect())
        )
    }
}

fn json(cell: &Cell) -> Value {
    match cell {
        Cell::Text(text) => Value::String(text.clone()),
        // Going through the digits rounds a real exactly as the other formats do.
        _ => cell
            .show(str::to_owned)
            .parse()
            .map_or(Value::Null, Value::Number),
    }
}

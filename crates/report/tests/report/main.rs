//! The crate's public behaviour, on made-up rows. One binary, because each would link polars.

mod bundled;
mod claims;
mod comparison;
mod diouf;
mod figures;
mod liu;
mod studies;
mod table;
mod thesis;

use spillway_report::Row;

/// A routine of program `p` that executes 100 operations before allocation, at 8 registers.
fn row(series: &str, routine: &str, ops: u64) -> Row {
    Row {
        program: "p".into(),
        routine: routine.into(),
        allocator: format!("{series}:for={routine}"),
        machine: "thesis".into(),
        registers: 8,
        base: 100,
        ops,
        series: series.into(),
        group: series.into(),
        in_subset: true,
        ..Row::default()
    }
}

fn lines(text: &str) -> Vec<&str> {
    text.lines().collect()
}

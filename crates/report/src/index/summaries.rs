//! The rows that sum up others, and so stay out of a sort.
//!
//! Each is known by something that no name of a user's can bring about: its place in a bundled
//! table, or the lack of a program or of a register count.

use std::collections::BTreeSet;

/// Their positions in a table of that report, as the page's script takes them. `columns` are those
/// of a CSV file, since headings for people can be anything.
pub(super) fn summary_rows<'a>(
    report: &str,
    columns: &[String],
    rows: &'a [Vec<String>],
) -> String {
    let position = |name| columns.iter().position(|column| column == name);
    let (program, registers) = (position("program"), position("registers"));
    // A figure's series has no `x` at all, or lacks it only in its mean over programs.
    let figure = position("series").zip(position("x"));
    let has_x = |row: &'a Vec<String>| {
        figure
            .filter(|it| !row[it.1].is_empty())
            .map(|it| &row[it.0])
    };
    let with_x = BTreeSet::from_iter(rows.iter().filter_map(has_x));
    let is_summary = |&at: &usize| {
        let row = &rows[at];
        let is_over_programs = program.is_some_and(|column| row[column].is_empty());
        let is_over_registers = registers.is_some_and(|column| row[column] == "all");
        let is_mean =
            figure.is_some_and(|(series, x)| row[x].is_empty() && with_x.contains(&row[series]));
        match report {
            "table-6.1" | "diouf-inclusion" => at + 1 == rows.len(),
            // Its first column for people is the program.
            "table-6.4" if columns.is_empty() => row[0].is_empty(),
            _ => is_over_programs || is_over_registers || is_mean,
        }
    };
    let positions = (0..rows.len()).filter(is_summary);
    Vec::from_iter(positions.map(|at| at.to_string())).join(" ")
}

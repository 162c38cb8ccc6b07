//! Observations to statistics, tables and figures. Nothing here runs an allocator.
//!
//! A [`Context`] holds an experiment's results and one request, and makes the [`Report`]. Tables and
//! figures of an ordinary shape are made from their declaration in the experiment file. The others
//! are in `studies`, with a folder for each paper.
//!
//! [`Table`] and [`Figure`] are plain descriptions with several renderings each. The same
//! observations give the same bytes, whatever the platform or the number of threads.

mod comparison;
mod context;
mod error;
pub mod figure;
mod frame;
mod index;
mod output;
mod overview;
mod program_totals;
mod provenance;
mod ratios;
mod statistics;
mod studies;
mod table;
mod text;

pub use context::{Context, file_names};
pub use error::ReportError;
pub use figure::{Figure, FigureStyle};
pub use index::{Bundled, Described, Index, Indexed};
pub use output::{OutputFile, Report};
pub use overview::{Difference, Overview};
pub use provenance::Provenance;
pub use statistics::geomean;
pub use studies::{Placed, built_in_names, draw_placement};
pub use table::{
    Cell, Format, Table, compare_table, programs_table, rows_table, run_times_table, summary_table,
    totals_table, tune_table,
};
pub use text::printable;

type Result<T> = std::result::Result<T, ReportError>;

/// Each item once, by first appearance.
fn distinct<T: Ord + Clone>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = std::collections::BTreeSet::new();
    let is_new = |item: &T| seen.insert(item.clone());
    items.into_iter().filter(is_new).collect()
}

/// Each item with each of its own parts: the rows of a table that has a line for every part.
fn nested<T: Copy, P: IntoIterator>(
    items: impl IntoIterator<Item = T>,
    parts: impl Fn(T) -> P,
) -> Vec<(T, P::Item)> {
    let with_parts = |item| parts(item).into_iter().map(move |part| (item, part));
    items.into_iter().flat_map(with_parts).collect()
}

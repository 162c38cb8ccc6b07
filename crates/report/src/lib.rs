//! Measured rows to statistics, tables and figures. Nothing here runs an allocator.
//!
//! [`Table`] and [`Figure`] are plain descriptions with several renderings each. The functions
//! that build them from [`Row`]s give the same bytes for the same rows, whatever the platform or
//! the number of threads.

mod comparison;
mod error;
pub mod figure;
mod frame;
mod output;
mod provenance;
mod row;
mod statistics;
mod table;
mod text;
mod thesis;

pub use comparison::{summary_table, totals_table};
pub use error::ReportError;
pub use figure::{Figure, FigureStyle};
pub use output::{OutputFile, Report, write_atomically};
pub use provenance::Provenance;
pub use row::{Effect, Row, Step, Weights, compare_table, tune_table};
pub use table::{Cell, Format, Table};
pub use thesis::{figure_6_4, table_6_3};

//! Measured rows to statistics, tables and figures. Nothing here runs an allocator.
//!
//! [`Table`] and [`Figure`] are plain descriptions with several renderings each. The functions
//! that build them from [`Row`]s give the same bytes for the same rows, whatever the platform or
//! the number of threads.

mod comparison;
mod context;
mod custom;
mod diouf;
mod draft;
mod error;
pub mod figure;
mod file_names;
mod frame;
mod index;
mod liu;
mod output;
mod provenance;
mod results;
mod row;
mod scratchpad;
mod sheet;
mod spilling;
mod statistics;
mod studies;
mod survey;
mod table;
mod text;
mod thesis;
mod thesis_figures;

pub use comparison::{summary_table, totals_table};
pub use context::{Context, Maker, ParameterFacts, SpaceFacts, bundled, bundled_names};
pub use custom::{TableKind, custom_table, raw_rows};
pub use error::ReportError;
pub use figure::{Figure, FigureStyle};
pub use file_names::{bundled_files, figure_files, table_files};
pub use index::{Index, Indexed};
pub use output::{OutputFile, Report};
pub use provenance::Provenance;
pub use row::{Bound, Effect, Frame, Row, Step, Weights, compare_table, tune_table};
pub use scratchpad::{FragmentationRow, LatencyRow, LocalMemory, Placed, draw_placement};
pub use spilling::{Offline, Spilling};
pub use survey::{Survey, Trace, Visit, raw_trials};
pub use table::{Cell, Format, Table};
pub use thesis::table_6_3;
pub use thesis_figures::{Axis, FigureKind, FigureSpec, Measure, custom_figure};

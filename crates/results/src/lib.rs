//! What the harness measures and reports read.
//!
//! An [`Observation`] is a [`Key`] and the values of named [`Metric`]s. A metric is declared once,
//! with [`metrics!`], and columns, CSV, JSON and the store follow from that declaration. A
//! [`ReportRequest`] says what is to be made of the observations.

mod ending;
mod field;
mod heading;
mod label;
mod metric;
mod observation;
mod request;
mod role;
pub mod standard;
mod trials;
mod values;

pub use ending::{BadEnding, Ending};
pub use field::{Field, FieldRequest};
pub use heading::heading_of;
#[doc(hidden)]
pub use inventory;
pub use label::{BadLabel, Label};
pub use metric::{Declared, Metric, Section, Sum, Unit};
pub use observation::{
    Basis, Effect, Key, MeasuredProgram, Observation, Results, RunTime, SeriesKey, TimeSample,
};
pub use request::{
    Average, Axis, ColumnRequest, FigureKind, FigureRequest, Measure, ReportKind, ReportRequest,
    Statistic, TableKind, TableRequest,
};
pub use role::Role;
pub use trials::{Improvement, Trace, Trial, TrialLog};
pub use values::Metrics;

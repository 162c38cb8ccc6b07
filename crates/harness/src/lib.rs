//! Runs experiments: loads and profiles programs, searches, and builds, checks, counts and executes
//! every allocation that is reported.

mod allocation;
mod digest;
mod effects;
mod error;
mod experiment;
mod experiment_file;
mod input;
mod jobs;
mod lab;
mod measure;
mod plan;
mod results;
mod site;
mod source;
mod store;
mod subject;
mod subset;
mod sweep;
mod timing;
mod trial;
mod tuning;

pub use allocation::allocate_program;
pub use error::{Diagnostic, Error, Mistakes};
pub use experiment::{
    BadWeights, Experiment, FigureKind, FigureRequest, Measure, Search, Series, TableKind,
    TableRequest, parse_weights,
};
pub use experiment_file::FileOptions;
pub use input::{Input, Inputs, Reader};
pub use lab::Lab;
pub use plan::Plan;
pub use results::{Effect, Measurement, Results};
pub use source::{GROUPS, Source, read_text};
pub use store::{Archive, BuildSummary, Fault, Store, StoreError};
pub use subject::{RoutineFacts, Subject};
pub use sweep::Progress;

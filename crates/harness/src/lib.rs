//! Runs experiments: loads and profiles programs, searches, and builds, checks, counts and executes
//! every allocation that is reported.

mod allocation;
mod error;
mod experiment;
mod experiment_file;
mod input;
mod source;
mod subject;
mod subset;
mod sweep;
mod tuning;

pub use allocation::allocate_program;
pub use error::{Diagnostic, Error, Mistakes};
pub use experiment::{Experiment, Search, Series};
pub use input::{Input, Inputs, Reader};
pub use source::{GROUPS, Source};
pub use subject::Subject;
pub use sweep::{Measurement, Progress, Results, sweep};

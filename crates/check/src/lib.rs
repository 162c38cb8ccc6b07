//! Proves register allocations and schedules correct, and generates programs to try them on.

mod builder;
mod checker;
pub mod generate;
pub mod mutate;
pub mod shapes;

pub use checker::{CheckError, Violation, check, check_order};

//! The corpus of real programs, which `just corpus`, the tests and the benchmarks build.
//! `docs/corpus.md` describes it. This needs only `std`, so that the recipe starts at once.

mod builder;
mod inputs;
mod programs;

pub use builder::{Builder, Error, Tool};
pub use programs::{PROGRAMS, Program};

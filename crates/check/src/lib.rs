//! Proves register allocations correct, and generates programs to try them on.

mod builder;
pub mod generate;
pub mod shapes;

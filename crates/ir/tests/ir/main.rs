//! The tests of `spillway-ir`, in one binary so that they link once.

mod control_flow;
mod counts;
mod data_flow;
mod machines;
mod parse_errors;
mod random;
mod round_trip;
mod verifier;

use spillway_ir::{Program, text};

/// Every directive and every form of operation, exactly as printed.
const VIRTUAL: &str = include_str!("virtual.iloc");
const ALLOCATED: &str = include_str!("allocated.iloc");

fn parsed(source: &str) -> Program {
    text::parse(source).unwrap_or_else(|errors| panic!("{errors:#?} in\n{source}"))
}

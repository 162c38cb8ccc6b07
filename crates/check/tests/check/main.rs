//! Tests of the generator and the checker. `SPILLWAY_CASES` sets the number of random programs.

mod allocator;
mod cases;
mod generated;
mod properties;

use std::ops::Range;

use spillway_interp::{Execution, Limits, RunError};
use spillway_ir::Program;

fn seeds(default: u64) -> Range<u64> {
    let cases = std::env::var("SPILLWAY_CASES");
    0..cases.map_or(default, |text| {
        text.parse().expect("SPILLWAY_CASES is a number")
    })
}

fn run(program: &Program, max_ops: u64) -> Result<(Execution, Vec<u8>), RunError> {
    let (limits, mut output) = (
        Limits {
            max_ops,
            ..Limits::default()
        },
        Vec::new(),
    );
    let execution = spillway_interp::run(program, &mut std::io::empty(), &mut output, &limits)?;
    Ok((execution, output))
}

/// Runs a program that is known to end.
fn finish(program: &Program) -> (Execution, Vec<u8>) {
    run(program, 5_000_000).expect("the program ends")
}

fn executed(execution: &Execution) -> u64 {
    execution.counts.values().map(|counts| counts.ops).sum()
}

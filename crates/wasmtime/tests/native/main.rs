//! `spillway-wasmtime` as users run it. These assert counts and output, and never a time.

mod commands;
mod limits;
mod programs;
mod stock;
#[allow(dead_code, reason = "the tests of `spillway` use the rest")]
#[path = "../../../spillway/tests/cli/support.rs"]
mod support;

use std::path::PathBuf;

const ALLOCATORS: [&str; 7] = [
    "regalloc2",
    "briggs",
    "thresholds",
    "priority",
    "linear-scan",
    "ssa",
    "best",
];

fn executable() -> PathBuf {
    env!("CARGO_BIN_EXE_spillway-wasmtime").into()
}

fn number(row: &support::Record, column: &str) -> f64 {
    row[column].parse().unwrap()
}

//! The `spillway` command, as users run it.

mod answer;
mod clusters;
mod course;
mod diouf;
mod docs;
mod endings;
mod errors;
#[cfg(target_os = "linux")]
mod exec;
mod explain;
mod figures;
mod flags;
mod formulas;
mod fuzz;
mod help;
mod index;
mod leaderboard;
mod limits;
mod lists;
mod liu;
mod machines;
mod modules;
mod namesakes;
mod outputs;
mod programs;
mod regress;
mod released;
mod reproduce;
mod scheduling;
mod scratchpad;
mod serve;
mod spill_base;
mod store;
mod support;
mod sweep;
mod untrusted;

fn executable() -> std::path::PathBuf {
    env!("CARGO_BIN_EXE_spillway").into()
}

//! The `spillway` command, as users run it.

mod clusters;
mod course;
mod diouf;
mod errors;
mod explain;
mod fuzz;
mod help;
mod index;
mod leaderboard;
mod liu;
mod machines;
mod modules;
mod programs;
mod regress;
mod reproduce;
mod scheduling;
mod scratchpad;
mod store;
mod support;
mod sweep;

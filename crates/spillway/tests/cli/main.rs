//! The `spillway` command, as users run it.

mod course;
mod diouf;
mod errors;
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

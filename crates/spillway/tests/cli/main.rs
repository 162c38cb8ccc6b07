//! The `spillway` command, as users run it.

mod errors;
mod programs;
mod regress;
mod reproduce;
mod store;
mod support;
mod sweep;

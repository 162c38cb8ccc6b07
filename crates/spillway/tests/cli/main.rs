//! The `spillway` command, as users run it.

mod errors;
mod programs;
mod reproduce;
mod support;

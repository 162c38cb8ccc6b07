//! A register-allocation laboratory: which allocator, with which settings, is best on a program?

mod arguments;
mod commands;
mod console;
mod failure;
mod measure;
mod program_flags;
mod rows;

use std::process::ExitCode;

use clap::Parser;

/// Runs the `spillway` command on this process's arguments.
///
/// The status is 0 when done, 1 if a check failed, and 2 for bad input or usage; after `run`, it is
/// the program's own.
pub fn main() -> ExitCode {
    let words = program_flags::flag_trailing_words(std::env::args_os().collect());
    let arguments = arguments::Arguments::parse_from(commands::join_numbers(words));
    commands::dispatch(arguments).unwrap_or_else(failure::Failure::report)
}

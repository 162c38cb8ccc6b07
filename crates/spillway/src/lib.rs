//! A register-allocation laboratory: which allocator, with which settings, is best on a program?
//!
//! This library is the `spillway` command, for programs that add to it. Pass [`main_with`] an
//! [`Allocator`], a [`Strategy`], or a single function:
//!
//! ```no_run
//! use spillway::Plugin;
//!
//! fn main() -> std::process::ExitCode {
//!     spillway::main_with([Plugin::spill_choice(
//!         "per-area",
//!         "Briggs, spilling what is cheapest for its area",
//!         |range| range.cost / range.area,
//!     )])
//! }
//! ```
//!
//! `docs/plugins.md` is a tutorial.
#![warn(missing_docs)]

mod arguments;
mod commands;
mod console;
mod failure;
mod flags;
mod help;
mod out_folder;
mod output;
mod plugin;
mod runner;
mod shell;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;

use clap::FromArgMatches;

use crate::failure::Failure;
pub use crate::plugin::{
    Allocation, Allocator, Block, LiveRange, Move, Operation, Parameter, Place, Plugin, Register,
    Routine, Settings, SpillCandidate, Strategy, Value,
};

/// Runs the `spillway` command on this process's arguments.
///
/// The status is 0 when done, 1 if a check failed, and 2 for bad input or usage; after `run`, it is
/// the program's own.
pub fn main() -> ExitCode {
    run().unwrap_or_else(Failure::report)
}

/// As [`main`], with more allocators and strategies. Call it once.
pub fn main_with(plugins: impl IntoIterator<Item = Plugin>) -> ExitCode {
    let guarded = AssertUnwindSafe(|| {
        plugin::register(plugins.into_iter().collect())?;
        run()
    });
    catch_unwind(guarded)
        .unwrap_or(Err(Failure::Panicked))
        .unwrap_or_else(Failure::report)
}

fn run() -> Result<ExitCode, Failure> {
    let words = flags::flag_trailing_words(std::env::args_os().collect());
    let mut command = help::command();
    let matches = command.try_get_matches_from_mut(commands::join_numbers(words));
    let parsed = matches.and_then(|matches| {
        let parsed = arguments::Arguments::from_arg_matches(&matches);
        parsed.map_err(|error| error.format(&mut command))
    });
    match parsed {
        Ok(arguments) => commands::dispatch(arguments),
        // It quotes the words, and a wildcard may have brought in anyone's file names.
        Err(error) if error.use_stderr() => Err(Failure::Usage(error.to_string())),
        Err(help) => help.exit(),
    }
}

//! One module for each command, or pair of commands that are alike.

mod compare;
mod list;
mod offline;
mod program;
mod regress;
mod scratchpad;
mod sim;
mod store;
mod study;

use std::path::Path;
use std::process::ExitCode;

use spillway_harness::find_machine;

pub(crate) use self::regress::BaselineError;
pub(crate) use self::scratchpad::Scratchpad;
pub(crate) use self::sim::{Sim, join_numbers};
pub(crate) use self::store::StoreCommand;
use crate::arguments::{Arguments, Command};
use crate::failure::Failure;

pub(crate) fn dispatch(
    Arguments {
        command,
        mut shared,
    }: Arguments,
) -> Result<ExitCode, Failure> {
    let named = shared
        .machine_word
        .as_ref()
        .map(|word| find_machine(word, Path::new("")));
    shared.machine = named.transpose()?;
    if let Some(threads) = shared.threads {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads.get())
            .build_global()?;
    }
    match command {
        Command::Reproduce(arguments) => study::reproduce(&arguments, &shared),
        Command::Sweep(arguments) => study::sweep(&arguments, &shared),
        Command::Regress(arguments) => regress::regress(&arguments, &shared),
        Command::Compare(arguments) => compare::compare(arguments, &shared),
        Command::Tune(arguments) => compare::tune(arguments, &shared),
        Command::Run(arguments) => return program::run(&arguments, &shared),
        Command::Alloc(arguments) => program::alloc(&arguments, &shared),
        Command::Annotate(arguments) => offline::annotate(&arguments, &shared),
        Command::Model(arguments) => offline::model(&arguments, &shared),
        Command::Import(arguments) => program::import(&arguments, &shared),
        Command::Sim(arguments) => sim::sim(arguments, &shared),
        Command::Scratchpad(arguments) => scratchpad::scratchpad(&arguments, &shared),
        Command::Store { command } => {
            let path = shared.store(false).ok_or(Failure::NoStore)?;
            store::store(command, &path, &shared)
        }
        Command::List { what } => list::list(what, &shared),
    }?;
    Ok(ExitCode::SUCCESS)
}

/// Keeps the first of the items that have equal keys.
fn distinct<T, K: PartialEq>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> K) -> Vec<T> {
    let mut kept: Vec<T> = Vec::new();
    for item in items {
        if !kept.iter().any(|earlier| key(earlier) == key(&item)) {
            kept.push(item);
        }
    }
    kept
}

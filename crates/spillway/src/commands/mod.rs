//! One module for each command, or pair of commands that are alike.

mod answer;
mod compare;
mod compile;
mod explain;
mod fuzz;
mod list;
mod merge;
mod offline;
mod program;
mod regress;
mod run;
mod scratchpad;
mod serve;
mod sim;
mod store;
mod study;

use std::path::Path;
use std::process::ExitCode;

use spillway_harness::{Input, find_machine, note_input};

pub(crate) use self::answer::By;
pub(crate) use self::compile::Compile;
pub(crate) use self::explain::Explain;
pub(crate) use self::fuzz::Fuzz;
pub(crate) use self::merge::Merge;
pub(crate) use self::scratchpad::Scratchpad;
pub(crate) use self::serve::Serve;
pub(crate) use self::sim::{Sim, join_numbers};
pub(crate) use self::store::StoreCommand;
pub(crate) use self::study::{Cluster, ClusterError};
use crate::arguments::{Arguments, Command};
use crate::failure::Failure;
use crate::flags::Shared;
use crate::flags::usage::Usage;

pub(crate) fn dispatch(
    Arguments {
        command,
        mut shared,
    }: Arguments,
) -> Result<ExitCode, Failure> {
    let named = shared
        .target
        .machine_word
        .as_ref()
        .map(|word| find_machine(word, Path::new("")));
    shared.target.machine = named.transpose()?;
    if shared.target.kind().is_native() {
        spillway_harness::native::backend()?;
    }
    if let Some(threads) = shared.threads {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads.get())
            .build_global()?;
    }
    // It may be a file, as in `< input.txt`.
    note_input(Path::new("/dev/stdin"));
    if let Some(Input::File(file)) = &shared.program.input {
        note_input(file);
    }
    match command {
        Command::Reproduce(arguments) => study::reproduce(&arguments, &shared),
        Command::Sweep(arguments) => study::sweep(&arguments, &shared),
        Command::Regress(arguments) => regress::regress(&arguments, &shared),
        Command::Compare(arguments) => compare::compare(arguments, &shared),
        Command::Tune(arguments) => compare::tune(arguments, &shared),
        Command::Serve(arguments) => serve::serve(arguments, &shared),
        Command::Run(arguments) => return run::run(&arguments, &shared),
        Command::Alloc(arguments) => program::alloc(&arguments, &shared),
        Command::Compile(arguments) => compile::compile(arguments, &shared),
        Command::Explain(arguments) => explain::explain(arguments, &shared),
        Command::Fuzz(arguments) => fuzz::fuzz(&arguments, &shared),
        Command::Merge(arguments) => merge::merge(&arguments, &shared),
        Command::Completions { shell } => completions(shell, &shared),
        Command::Annotate(arguments) => offline::annotate(&arguments, &shared),
        Command::Model(arguments) => offline::model(&arguments, &shared),
        Command::Import(arguments) => program::import(&arguments, &shared),
        Command::Sim(arguments) => sim::sim(arguments, &shared),
        Command::Scratchpad(arguments) => scratchpad::scratchpad(&arguments, &shared),
        Command::Store { command } => {
            let path = shared.files.store(false).ok_or(Failure::NoStore)?;
            store::store(command, &path, &shared)
        }
        Command::List { what } => list::list(what, &shared),
    }?;
    Ok(ExitCode::SUCCESS)
}

fn completions(shell: clap_complete::Shell, shared: &Shared) -> Result<(), Failure> {
    Usage::default().check(shared)?;
    let mut script = Vec::new();
    clap_complete::generate(
        shell,
        &mut crate::help::command(),
        crate::shell::program(),
        &mut script,
    );
    crate::console::print(script)
}

/// Keeps the first of the items that have equal keys.
pub(crate) fn distinct<T, K: PartialEq>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<T> {
    let mut kept: Vec<T> = Vec::new();
    for item in items {
        if !kept.iter().any(|earlier| key(earlier) == key(&item)) {
            kept.push(item);
        }
    }
    kept
}

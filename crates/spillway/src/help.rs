//! Each command's `--help` lists only the shared options that can act on it.
//!
//! The others are still parsed, so that [`crate::flags::usage`] can say why they would do nothing.

use clap::{Command, CommandFactory};

use crate::arguments::Arguments;

const READ: &str = "include define cflags sysroot stub invoke dialect sim-input trust";
const PREPARE: &str = "no-opt phi-copies";
const RUN: &str = "input args env dir expect-exit max-ops clock-rate";
const CHOOSE: &str = "routines exclude all-routines static";
const SCHEDULE: &str = "machine timing schedule post-schedule";
const ALLOCATE: &str = "annotations threads quiet";
const STORE: &str = "out store no-store";
const MEASURE: &str = "cycles weights format";
const DRAW: &str = "figure-width font-size";

/// By the long names of the options.
#[rustfmt::skip]
fn acting_on(command: &str) -> &'static [&'static str] {
    match command {
        "reproduce" | "sweep" => &[READ, PREPARE, RUN, CHOOSE, SCHEDULE, ALLOCATE, STORE, MEASURE, DRAW, "seed"],
        "compare" => &[READ, PREPARE, RUN, CHOOSE, SCHEDULE, ALLOCATE, STORE, MEASURE],
        "tune" => &[READ, PREPARE, RUN, CHOOSE, SCHEDULE, ALLOCATE, STORE, MEASURE, "seed"],
        "serve" => &[READ, PREPARE, RUN, CHOOSE, SCHEDULE, ALLOCATE, "weights"],
        "regress" => &[READ, PREPARE, RUN, CHOOSE, ALLOCATE, "machine seed store format"],
        "run" => &[READ, PREPARE, RUN, SCHEDULE, ALLOCATE, "routines exclude all-routines cycles weights out"],
        "alloc" => &[READ, PREPARE, RUN, SCHEDULE, ALLOCATE, "static weights"],
        "compile" => &[READ, RUN, "static weights threads quiet"],
        "explain" => &[READ, PREPARE, RUN, CHOOSE, SCHEDULE, ALLOCATE, "weights"],
        "fuzz" => &[SCHEDULE, "seed threads quiet"],
        "annotate" => &[READ, PREPARE, CHOOSE, "machine threads format"],
        "model" => &[READ, PREPARE, CHOOSE, "machine"],
        "import" => &[READ, "static phi-copies threads"],
        "sim" => &["machine timing cycles dialect define max-ops"],
        "scratchpad" => &[READ, RUN, DRAW, "no-opt format quiet"],
        "store" | "info" => &["out store format"],
        "export" => &["out store"],
        "prune" | "merge" => &["out store quiet"],
        "list" => &["no-opt format"],
        _ => &[],
    }
}

pub(crate) fn command() -> Command {
    let root = Arguments::command();
    let shared = root.clone();
    root.mut_subcommands(|command| with_shared_options(command, &shared))
}

/// A command that has its own copy of a global option does not inherit the original.
fn with_shared_options(command: Command, root: &Command) -> Command {
    let acting = acting_on(command.get_name()).iter();
    let acting = Vec::from_iter(acting.flat_map(|names| names.split(' ')));
    let shared = root.get_arguments().filter(|option| option.is_global_set());
    let copies = shared.map(|option| {
        let acts = option.get_long().is_some_and(|name| acting.contains(&name));
        option.clone().hide(!acts)
    });
    command
        .args(copies)
        .mut_subcommands(|inner| with_shared_options(inner, root))
}

//! Runs a Spillway program for its output, edge profile, counts and cycles.
//!
//! Each routine is lowered once to flat code over a frame of 64-bit cells (`lower`, `frame`).
//! `execute` runs that code's `handlers` until it calls, returns or stops, `activations` keeps the
//! call stack on the heap, and `tally` turns the run's counters into the profile and the counts.
//!
//! The program must have passed the verifier. Its routines may be virtual or allocated, mixed.

mod activations;
mod clock;
mod code;
mod environment;
mod execute;
mod frame;
mod handlers;
mod host;
mod lower;
mod memory;
mod numbers;
mod outcome;
mod runtime;
mod tally;
mod wasi;
mod watcher;
mod work;

use std::io::{BufRead, Write};

use spillway_ir::{Pipeline, Program};

pub use environment::{ClockRate, Environment, Streams};
pub use frame::POISON;
pub use host::{FileEffects, ForeignMemory, Host, ImportCall};
pub use memory::word;
pub use numbers::{read_character, read_number};
pub use outcome::{Cause, End, Execution, Halt, RunError, Trap};
pub use wasi::{FileLimit, Files};
pub use watcher::Watcher;

use activations::Activations;
use execute::{Thread, thread_code};
use runtime::Runtime;

/// Bounds on a run, and its clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// A run of more operations is a [`RunError::TooManyOps`].
    pub max_ops: u64,
    /// A call that would make more activations than this traps.
    pub max_depth: usize,
    /// Memory does not grow beyond this many pages: `memGrow` gives -1.
    pub max_pages: u32,
    /// The pipeline whose cycles are counted, which takes several times as long.
    pub timed_on: Option<Pipeline>,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            max_ops: 10_000_000_000,
            max_depth: 100_000,
            max_pages: 16_384,
            timed_on: None,
        }
    }
}

/// Runs a verified program that has no arguments or files, and whose stderr nobody reads.
pub fn run(
    program: &Program,
    input: &mut dyn BufRead,
    output: &mut dyn Write,
    limits: &Limits,
) -> Result<Execution, RunError> {
    let errors = &mut std::io::sink();
    run_in(
        &Environment::default(),
        program,
        Streams {
            input,
            output,
            errors,
        },
        limits,
    )
}

/// Runs a verified program from its start routine. A trap is an [`End`], not an error.
pub fn run_in(
    environment: &Environment,
    program: &Program,
    streams: Streams,
    limits: &Limits,
) -> Result<Execution, RunError> {
    run_watched(environment, program, streams, limits, None)
}

/// As [`run_in`], with every load and store of WebAssembly's kind passing through `watcher`.
pub fn run_watched(
    environment: &Environment,
    program: &Program,
    streams: Streams,
    limits: &Limits,
    watcher: Option<&mut dyn Watcher>,
) -> Result<Execution, RunError> {
    let start = program.start.ok_or(RunError::NoStart)?;
    let mut code = lower::lower(program, limits.timed_on.is_some())?;
    if watcher.is_some() {
        code.instrs
            .iter_mut()
            .for_each(|instr| *instr = instr.watched());
    }
    let steps = thread_code(&code);
    let mut thread = Thread::new(program, &code, &steps, limits)?;
    if let Some(watcher) = watcher {
        thread.watcher = Some(watcher);
        thread.memory.meter.foreign = Some(Vec::new());
    }
    let mut runtime = Runtime::new(program, Host::new(environment, streams));
    let mut activations = Activations::new(&code, &program.table, start, limits.max_depth);
    let halt = activations.run(&mut thread, &mut runtime);
    let flushed = runtime.host.flush();

    let routine = program.routines[activations.last_routine()].name.clone();
    let callers = activations
        .callers()
        .map(|id| program.routines[id].name.clone());
    let end = halt.end(routine.clone(), callers, limits)?;
    flushed?;

    let (profile, counts) = thread.tally.finish(program, activations.stops());
    // The tally has yet to be charged for the blocks that the halt cut short.
    if counts.values().map(|counts| counts.ops).sum::<u64>() > limits.max_ops {
        let limit = limits.max_ops;
        return Err(RunError::TooManyOps { routine, limit });
    }
    let files = runtime.host.finish()?;
    Ok(Execution {
        end,
        written: files.written,
        deleted: files.deleted,
        unopened: files.unopened,
        profile,
        counts,
        cycles: (limits.timed_on).map(|_| thread.clock.finish(activations.last_routine())),
    })
}

/// Runs a verified program under the default limits, and collects its output.
pub fn capture(program: &Program, mut input: &[u8]) -> Result<(Execution, Vec<u8>), RunError> {
    let mut output = Vec::new();
    let execution = run(program, &mut input, &mut output, &Limits::default())?;
    Ok((execution, output))
}

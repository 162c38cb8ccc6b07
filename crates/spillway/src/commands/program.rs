//! The commands that take one program: `run`, `alloc` and `import`.

use std::io::{self, BufWriter};
use std::path::Path;
use std::process::ExitCode;

use spillway_alloc::Spec;
use spillway_harness::{Error, Inputs, Source, allocate_program};
use spillway_interp::{End, Limits, RunError};
use spillway_ir::{Machine, Program, text};
use spillway_report::{Table, write_atomically};

use crate::arguments::{Alloc, Import, Run, Shared};
use crate::console::print;
use crate::failure::Failure;

pub(super) fn run(arguments: &Run, shared: &Shared) -> Result<ExitCode, Failure> {
    let source = only(&arguments.program)?;
    let allocator = arguments.allocator.as_ref().zip(arguments.registers);
    let program = build(&source, allocator, shared)?;
    let mut inputs = Inputs::default();
    let mut input = inputs.open(&source, &shared.input.clone().unwrap_or_default())?;
    let mut output = BufWriter::new(io::stdout().lock());
    let execution = spillway_interp::run(&program, &mut input, &mut output, &Limits::default());
    let execution = execution.map_err(|error| match error {
        RunError::Output(error) => Failure::Stdout(error),
        error => Failure::Harness(Error::Run {
            program: source.to_string(),
            source: error,
        }),
    })?;
    if let Some(path) = &arguments.stats {
        let mut table = Table::new(["routine", "ops"]);
        for (routine, counts) in program.routines.values().zip(execution.counts.values()) {
            table.push([routine.name.as_str().into(), counts.ops.into()]);
        }
        write_atomically(path, table.to_csv().as_bytes())?;
    }
    match execution.end {
        // As on Unix, only the low byte survives.
        End::Exit(status) => Ok(ExitCode::from(status as u8)),
        End::Trap(trap) => Err(trap.into()),
    }
}

pub(super) fn alloc(arguments: &Alloc, shared: &Shared) -> Result<(), Failure> {
    let allocator = (&arguments.allocator, arguments.registers);
    let program = build(&only(&arguments.program)?, Some(allocator), shared)?;
    let (spec, k, machine) = (allocator.0, allocator.1, shared.machine.unwrap_or_default());
    let replay = format!("// -a {spec} -k {k} --machine {machine}\n");
    emit(
        &(replay + &text::print(&program)),
        arguments.output.as_deref(),
    )
}

pub(super) fn import(arguments: &Import) -> Result<(), Failure> {
    let mut program = only(&arguments.program)?.read()?;
    if arguments.opt {
        spillway_opt::prepare(&mut program, true);
    }
    emit(&text::print(&program), arguments.output.as_deref())
}

fn only(word: &Path) -> Result<Source, Failure> {
    let sources = <[Source; 1]>::try_from(Source::resolve(&[word])?);
    let [source] = sources.map_err(|_| Failure::SeveralPrograms(word.display().to_string()))?;
    Ok(source)
}

/// The program prepared, and allocated if an allocator and a k are given.
fn build(
    source: &Source,
    allocator: Option<(&Spec, u32)>,
    shared: &Shared,
) -> Result<Program, Error> {
    let mut program = source.read()?;
    spillway_opt::prepare(&mut program, !shared.no_opt);
    if let Some((spec, k)) = allocator {
        let machine = Machine::new(shared.machine.unwrap_or_default(), k)?;
        allocate_program(&mut program, source.name(), spec, machine)?;
    }
    Ok(program)
}

fn emit(text: &str, output: Option<&Path>) -> Result<(), Failure> {
    match output {
        Some(path) => Ok(write_atomically(path, text.as_bytes())?),
        None => print(text),
    }
}

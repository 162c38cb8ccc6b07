//! `run`.

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use spillway_alloc::Spec;
use spillway_harness::{
    Benchmark, Content, Error, Input, Inputs, Loaded, Selection, ending_of, schedule_program,
};
use spillway_interp::{End, Execution, RunError};
use spillway_ir::Machine;
use spillway_report::{OutputFile, Table};
use spillway_results::Ending;

use crate::arguments::Run;
use crate::console::{program_errors, program_output, tell};
use crate::failure::Failure;
use crate::flags::usage::Usage;
use crate::flags::{Format, Shared, TargetFlags};
use crate::out_folder::OutFolder;
use crate::output::Output;
use crate::shell;

/// Of the files that a program wrote.
const MOST_NAMED: usize = 10;

pub(super) fn run(arguments: &Run, shared: &Shared) -> Result<ExitCode, Failure> {
    let is_native = shared.target.kind().is_native();
    // Machine code cannot run unallocated.
    let own = is_native.then(|| "regalloc2".parse().expect("it is registered"));
    let mut spec = arguments.allocator.clone().or(own);
    arguments.budget.apply(spec.as_mut_slice())?;
    spec.iter_mut()
        .for_each(|spec| shared.target.offer_scheduling(spec));
    let benchmark = shared.only_program(&arguments.program.words)?;
    let (mut loaded, options) = (
        shared.program.prepare(&benchmark, shared.target.kind())?,
        benchmark.options(),
    );
    let (has_stats, is_scheduled) = (
        arguments.stats.is_some(),
        shared.target.scheduling() != Default::default(),
    );
    let usage = Usage {
        runs: true,
        chooses_routines: has_stats,
        allocators: spec.as_slice(),
        has_machine: match loaded.program.machine {
            Some(own) => shared.target.machine == Some(own.kind()),
            None => spec.is_some() || shared.target.cycles || is_scheduled,
        },
        can_schedule: true,
        can_count_cycles: !is_native,
        prints_table: has_stats && shared.printing.format == Format::Csv,
        ..Usage::preparing()
    };
    usage.check(shared)?;
    let selection = Selection::new(&options.choice);
    selection.require_in(&loaded.program)?;
    let (mut inputs, input) = (Inputs::default(), &benchmark.input());
    // This makes the input known, which the statistics must not replace.
    inputs.open(&loaded, input)?;
    let stats = Output::new(arguments.stats.as_deref(), Content::Csv)?;

    let streams: [&mut dyn Write; 2] = [&mut program_output(), &mut program_errors()];
    let execution = match &spec {
        Some(spec) if is_native => {
            let machine = shared
                .target
                .with_registers(arguments.registers)
                .map_err(Error::from)?;
            let weights = shared.target.weights();
            loaded.execute_natively(spec, machine, weights, (input, &mut inputs), streams)
        }
        _ => {
            let machine = allocate(
                &mut loaded,
                spec.as_ref(),
                arguments,
                (input, &mut inputs),
                &shared.target,
            )?;
            let timed_on = shared.target.cycles.then_some(*machine.pipeline());
            let [output, errors] = streams;
            loaded.execute(inputs.open(&loaded, input)?, output, errors, timed_on)
        }
    };
    let mut execution = execution.map_err(|error| match error {
        Error::Run {
            source: RunError::Output(error),
            ..
        } => Failure::Stdout(error),
        error => error.into(),
    })?;

    let saved = save_files(&mut execution, &benchmark, shared);
    if let Some(expected) = options.run.expect_exit {
        loaded.require_ending(expected, &execution, "")?;
    }
    if has_stats {
        stats
            .write(statistics(&execution, &loaded, &selection, options.run.expect_exit).to_csv())?;
    } else if let Some(cycles) = &execution.cycles {
        let ops: u64 = execution.counts.values().map(|counts| counts.ops).sum();
        let cycles: u64 = cycles.values().sum();
        tell(format!("Executed {ops} operations in {cycles} cycles."));
    }
    saved?;
    if !execution.unopened.is_empty() {
        shared.printing.console().note(crate::runner::unopened_note(
            loaded.source.name(),
            &execution.unopened,
        ));
    }
    match execution.end {
        _ if options.run.expect_exit.is_some() => Ok(ExitCode::SUCCESS),
        // As on Unix, only the low byte survives, but a failure stays one.
        End::Exit(status) => Ok(ExitCode::from((status as u8).max((status != 0).into()))),
        End::Trap(trap) => Err(trap.into()),
    }
}

/// Allocates or schedules the program, as asked, and gives the model that it is to run on.
fn allocate(
    loaded: &mut Loaded,
    spec: Option<&Spec>,
    arguments: &Run,
    (input, inputs): (&Input, &mut Inputs),
    target: &TargetFlags,
) -> Result<Machine, Error> {
    let Some(spec) = spec else {
        let machine = machine_of(loaded, target)?;
        return schedule_program(&mut loaded.program, target.scheduling(), machine)
            .map(|()| machine);
    };
    let machine = target.with_registers(arguments.registers)?;
    let is_guided = spec.entry().is_profile_guided();
    let guide = is_guided.then(|| loaded.profile_of_any_run(input, inputs));
    loaded.allocate(spec, machine, guide.transpose()?.as_ref(), target.weights())?;
    Ok(machine)
}

/// The one that it is allocated for, or else the one asked for, at its usual size.
fn machine_of(loaded: &Loaded, target: &TargetFlags) -> Result<Machine, Error> {
    let usual = target.machine.unwrap_or_default().usual_registers()[0];
    match loaded.program.machine {
        Some(machine) => Ok(target.timed(machine)),
        None => Ok(target.with_registers(Some(usual))?),
    }
}

fn save_files(
    execution: &mut Execution,
    benchmark: &Benchmark,
    shared: &Shared,
) -> Result<(), Failure> {
    let written = std::mem::take(&mut execution.written).into_iter();
    let files = Vec::from_iter(written.map(|(path, bytes)| OutputFile::new(path, bytes)));
    if files.is_empty() {
        return Ok(());
    }
    let (name, console) = (benchmark.source.name(), shared.printing.console());
    let path = shared
        .files
        .out
        .clone()
        .unwrap_or_else(|| Path::new("reports/runs").join(name));
    let folder = OutFolder { path, console };
    let words = [
        vec!["run".to_owned()],
        benchmark.command_words(),
        shared.spell(false),
    ];
    let command = shell::command(words.concat());
    let saved = folder.save_run(name, command, files)?;
    for file in saved.iter().take(MOST_NAMED) {
        console.note(format!("Saved {}", folder.path.join(file).display()));
    }
    if let Some(more @ 1..) = saved.len().checked_sub(MOST_NAMED) {
        console.note(format!("Saved {more} more in {}", folder.path.display()));
    }
    Ok(())
}

fn statistics(
    execution: &Execution,
    loaded: &Loaded,
    selection: &Selection,
    expected: Option<Ending>,
) -> Table {
    let routines = loaded.program.routines.iter();
    let routines = Vec::from_iter(routines.filter(|&(id, _)| selection.keeps(&loaded.program, id)));
    let mut table = Table::new(["routine", "ops"]);
    for &(id, routine) in &routines {
        table.push([
            routine.name.as_str().into(),
            execution.counts[id].ops.into(),
        ]);
    }
    if let Some(cycles) = &execution.cycles {
        table.add_column("cycles", |row| cycles[routines[row].0].into());
    }
    if expected.is_some_and(|it| it != Ending::SUCCESS) {
        table.add_column("ending", |_| ending_of(&execution.end).label().into());
    }
    table
}

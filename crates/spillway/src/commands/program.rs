//! The commands that take one program: `run`, `alloc` and `import`.

use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use spillway_alloc::Spec;
use spillway_course::spill_area;
use spillway_harness::{
    Error, Inputs, Loaded, Selection, Source, allocate_program, schedule_program,
};
use spillway_import::Language;
use spillway_interp::{End, Limits, RunError, Streams};
use spillway_ir::{Class, Machine, text};
use spillway_report::{Table, write_atomically};

use crate::arguments::{Alloc, Import, Run};
use crate::console::{print, program_output, tell};
use crate::failure::Failure;
use crate::shared::Shared;

pub(super) fn run(arguments: &Run, shared: &Shared) -> Result<ExitCode, Failure> {
    let options = &shared.program.0;
    if options.estimate {
        return Err(Failure::RunStatic);
    }
    let mut spec = arguments.allocator.clone();
    arguments.budget.apply(spec.as_mut_slice())?;
    spec.iter_mut()
        .for_each(|spec| shared.offer_scheduling(spec));
    let allocator = match &spec {
        Some(spec) => Some((
            spec,
            shared.target(arguments.registers).map_err(Error::from)?,
        )),
        None => None,
    };
    let mut inputs = Inputs::default();
    let mut loaded = build(&only(&arguments.program)?, allocator, &mut inputs, shared)?;
    let machine = shared.timed(match loaded.program.machine {
        Some(machine) => machine,
        None => shared
            .target(Some(
                shared.machine.unwrap_or_default().usual_registers()[0],
            ))
            .map_err(Error::from)?,
    });
    if spec.is_none() {
        schedule_program(&mut loaded.program, shared.scheduling(), machine)?;
    }
    let limits = Limits {
        timed_on: shared.cycles.then_some(*machine.pipeline()),
        ..options.limits()
    };
    let (selection, routines) = (Selection::new(options), &loaded.program.routines);
    selection.require_in(&loaded.program)?;
    let environment = loaded.environment(options)?;
    let mut input = inputs.open(&loaded, &shared.input.clone().unwrap_or_default())?;
    let execution = {
        let (output, errors) = (&mut program_output(), &mut io::stderr());
        let streams = Streams {
            input: &mut input,
            output,
            errors,
        };
        spillway_interp::run_in(&environment, &loaded.program, streams, &limits)
    };
    let execution = execution.map_err(|error| match error {
        RunError::Output(error) => Failure::Stdout(error),
        error => Failure::Harness(Error::Run {
            program: loaded.source.to_string(),
            source: error,
        }),
    })?;
    if let Some(path) = &arguments.stats {
        let mut table = Table::new(
            ["routine", "ops"]
                .into_iter()
                .chain(shared.cycles.then_some("cycles")),
        );
        for (id, routine) in routines
            .iter()
            .filter(|(_, routine)| selection.keeps(&routine.name))
        {
            let cells = [
                routine.name.as_str().into(),
                execution.counts[id].ops.into(),
            ];
            table.push(
                cells
                    .into_iter()
                    .chain(execution.cycles.as_ref().map(|cycles| cycles[id].into())),
            );
        }
        write_atomically(path, table.to_csv().as_bytes())?;
    }
    if let Some(cycles) = execution.cycles.filter(|_| arguments.stats.is_none()) {
        let ops: u64 = execution.counts.values().map(|counts| counts.ops).sum();
        tell(format!(
            "Executed {ops} operations in {} cycles.",
            cycles.values().sum::<u64>()
        ));
    }
    match execution.end {
        // As on Unix, only the low byte survives.
        End::Exit(status) => Ok(ExitCode::from(status as u8)),
        End::Trap(trap) => Err(trap.into()),
    }
}

pub(super) fn alloc(arguments: &Alloc, shared: &Shared) -> Result<(), Failure> {
    require_iloc_name(arguments.output.as_deref(), &[&arguments.program])?;
    let mut spec = arguments.allocator.clone();
    arguments.budget.apply(std::slice::from_mut(&mut spec))?;
    shared.offer_scheduling(&mut spec);
    let machine = shared.target(arguments.registers).map_err(Error::from)?;
    let Loaded {
        program, course, ..
    } = build(
        &only(&arguments.program)?,
        Some((&spec, machine)),
        &mut Inputs::default(),
        shared,
    )?;
    let text = match (course, &program.routines.values().as_slice()) {
        (Some(_), _) if machine.reserved(Class::Int) == 0 => {
            return Err(Failure::NoFramePointer(machine.kind()));
        }
        (Some(course), [routine]) => {
            let end = spill_area(routine, arguments.spill_base).end;
            if routine.slot_count() > 0 && u64::from(end) > course.memory.bytes() {
                shared.console().note(format!(
                    "warning: spills reach past the program's memory; run it with -m {end}"
                ));
            }
            course.print(routine, arguments.spill_base, shared.input.as_ref())?
        }
        _ => text::print(&program),
    };
    let label = if spec.entry().is_profile_guided() {
        "// profile-guided\n"
    } else {
        ""
    };
    let timing = shared
        .timing
        .as_ref()
        .map_or(String::new(), |timing| format!(" --timing {timing}"));
    emit(
        &format!(
            "// -a {spec} -k {} --machine {}{timing}\n{label}{text}",
            machine.k(),
            machine.kind()
        ),
        arguments.output.as_deref(),
    )
}

pub(super) fn import(arguments: &Import, shared: &Shared) -> Result<(), Failure> {
    let (source, options) = (linked(&arguments.programs)?, &shared.program.0);
    let is_module = |path: &&Path| {
        path.extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("wasm"))
    };
    if let Some(path) = arguments.output.as_deref().filter(is_module) {
        let module = source.webassembly(options)?.filter(|_| !arguments.opt);
        return Ok(write_atomically(path, module.ok_or(Failure::NoModule)?)?);
    }
    require_iloc_name(arguments.output.as_deref(), &arguments.programs)?;
    let mut loaded = Loaded::new(&source, options)?;
    if arguments.opt {
        loaded.prepare(true)?;
    }
    emit(&text::print(&loaded.program), arguments.output.as_deref())
}

/// ILOC must not replace its own source, or pass for another language.
pub(super) fn require_iloc_name(
    output: Option<&Path>,
    inputs: &[impl AsRef<Path>],
) -> Result<(), Failure> {
    let Some(output) = output else {
        return Ok(());
    };
    let real = output.canonicalize().ok();
    let is_input = real.is_some()
        && inputs
            .iter()
            .any(|input| input.as_ref().canonicalize().ok() == real);
    let extension = output.extension().unwrap_or_default().to_ascii_lowercase();
    if is_input || Language::of(output).is_some() || extension == "wat" || extension == "wasm" {
        return Err(Failure::NotForIloc(output.to_owned()));
    }
    Ok(())
}

pub(super) fn require_other_file(output: Option<&Path>, program: &Path) -> Result<(), Failure> {
    let real = output.and_then(|output| output.canonicalize().ok());
    if real.is_some() && real == program.canonicalize().ok() {
        return Err(Failure::OverwritesProgram(program.to_owned()));
    }
    Ok(())
}

pub(super) fn only(word: &Path) -> Result<Source, Failure> {
    let sources = <[Source; 1]>::try_from(Source::resolve(&[word])?);
    let [source] = sources.map_err(|_| Failure::SeveralPrograms(word.display().to_string()))?;
    Ok(source)
}

fn linked(words: &[PathBuf]) -> Result<Source, Failure> {
    match words {
        [word] => only(word),
        files => Ok(Source::linked(files.to_vec())),
    }
}

/// The program prepared, and allocated if an allocator and a machine are given. For a
/// profile-guided one, the program is first run in silence.
pub(super) fn build(
    source: &Source,
    allocator: Option<(&Spec, Machine)>,
    inputs: &mut Inputs,
    shared: &Shared,
) -> Result<Loaded, Error> {
    let mut loaded = Loaded::new(source, &shared.program.0)?;
    loaded.prepare(!shared.no_opt)?;
    if let Some((spec, machine)) = allocator {
        let mut guide = None;
        if spec.entry().is_profile_guided() && !shared.program.0.estimate {
            guide = Some(loaded.profile(
                &shared.program.0,
                &shared.input.clone().unwrap_or_default(),
                inputs,
            )?);
        }
        allocate_program(
            &mut loaded.program,
            guide.as_ref(),
            shared.weights.unwrap_or_default(),
            source.name(),
            spec,
            machine,
        )?;
    }
    Ok(loaded)
}

pub(super) fn emit(text: &str, output: Option<&Path>) -> Result<(), Failure> {
    match output {
        Some(path) => Ok(write_atomically(path, text.as_bytes())?),
        None => print(text),
    }
}

//! `alloc` and `import`.

use std::path::{Path, PathBuf};

use spillway_course::spill_area;
use spillway_explain::register_legend;
use spillway_harness::{Benchmark, Content, Error, Inputs, Loaded, OptionKey, OptionUse, Source};
use spillway_ir::{Class, text};

use crate::arguments::{Alloc, Import};
use crate::failure::Failure;
use crate::flags::Shared;
use crate::flags::usage::{Flag, IdleFlag, Usage};
use crate::output::Output;

pub(super) fn alloc(arguments: &Alloc, shared: &Shared) -> Result<(), Failure> {
    let mut spec = arguments.allocator.clone();
    arguments.budget.apply(std::slice::from_mut(&mut spec))?;
    shared.target.offer_scheduling(&mut spec);
    let machine = shared
        .target
        .with_registers(arguments.registers)
        .map_err(Error::from)?;
    let benchmark = shared.only_program(&arguments.program.words)?;
    let mut loaded = shared.program.prepare(&benchmark, shared.target.kind())?;
    let output = Output::new(arguments.output.as_deref(), Content::Iloc)?;
    let (options, is_guided) = (benchmark.options(), spec.entry().is_profile_guided());
    let usage = Usage {
        // Course ILOC is run to find room for its spills.
        runs: is_guided || loaded.course.is_some(),
        // It also keeps every function of a source.
        can_estimate: true,
        allocators: std::slice::from_ref(&spec),
        has_machine: true,
        can_schedule: true,
        // The result names the machine with its timing.
        also: &[Flag::Timing],
        ..Usage::preparing()
    };
    usage.check(shared)?;
    match loaded.course {
        Some(_) if machine.reserved(Class::Int) == 0 => {
            return Err(Failure::NoFramePointer(machine.kind()));
        }
        None if arguments.spill_base.is_some() => {
            let purpose = "only course ILOC keeps its spills in the program's memory";
            return Err(IdleFlag {
                flag: "spill-base",
                purpose,
            }
            .into());
        }
        _ => {}
    }
    let (mut inputs, input) = (Inputs::default(), &benchmark.input());
    let guide = (is_guided && !options.run.estimate).then(|| loaded.profile(input, &mut inputs));
    loaded.allocate(
        &spec,
        machine,
        guide.transpose()?.as_ref(),
        shared.target.weights(),
    )?;
    let text = match (&loaded.course, loaded.program.routines.values().as_slice()) {
        (Some(course), [routine]) => {
            let base = loaded.spill_base(routine, arguments.spill_base, input, &mut inputs)?;
            let end = spill_area(routine, base).end;
            if routine.slot_count() > 0 && u64::from(end) > course.memory.bytes() {
                shared.printing.console().note(format!(
                    "note: the spills lie past the program's memory, so `sim` needs -m {end}"
                ));
            }
            course.print(routine, base)
        }
        _ => text::print(&loaded.program),
    };
    let label = if spec.entry().is_profile_guided() {
        "// profile-guided\n"
    } else {
        ""
    };
    let timing = shared
        .target
        .timing
        .as_ref()
        .map_or(String::new(), |timing| format!(" --timing {timing}"));
    output.write(format!(
        "// -a {spec} -k {} --machine {}{timing}\n{label}{}{text}",
        machine.k(),
        machine.kind(),
        register_legend(machine)
    ))
}

pub(super) fn import(arguments: &Import, shared: &Shared) -> Result<(), Failure> {
    let benchmark = linked(&arguments.programs, shared)?;
    let (source, options) = (&benchmark.source, benchmark.options());
    let is_module = |path: &&Path| {
        path.extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("wasm"))
    };
    let usage = Usage {
        reads_program: true,
        prepares: arguments.opt,
        // It keeps every function of a source.
        also: &[Flag::Program(OptionKey::Static)],
        ..Usage::default()
    };
    usage.check(shared)?;
    let path = arguments.output.as_deref();
    if path.as_ref().is_some_and(is_module) {
        let module = source.webassembly(options)?.filter(|_| !arguments.opt);
        let module = module.ok_or(Failure::NoModule)?;
        OptionUse::require([&module.option_use])?;
        return Output::new(path, Content::Module)?.write(module.bytes);
    }
    let mut loaded = Loaded::new(source, options)?;
    OptionUse::require([&loaded.option_use])?;
    let output = Output::new(path, Content::Iloc)?;
    if arguments.opt {
        loaded.prepare(true)?;
    }
    output.write(text::print(&loaded.program))
}

/// Several files are one program here, with or without a main program.
fn linked(words: &[PathBuf], shared: &Shared) -> Result<Benchmark, Failure> {
    match words {
        [first, _, ..] => {
            let source = Source::linked(words.to_vec(), first.clone());
            Ok(Benchmark::new(source, shared.program.settings()))
        }
        _ => shared.only_program(words),
    }
}

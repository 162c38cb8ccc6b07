//! `annotate` and `model`: what the decoupled allocators write down for later.

use spillway_alloc::Spec;
use spillway_harness::{Content, Error, Loaded, OptionKey, Selection, spill_model};
use spillway_ir::{Machine, MachineKind};
use spillway_report::Table;

use crate::arguments::{Annotate, Model, OneProgram};
use crate::console::print;
use crate::failure::Failure;
use crate::flags::Shared;
use crate::flags::usage::{Flag, Usage};
use crate::output::Output;

/// These commands have no use for the usual default, whose pairs their model lacks.
fn load(
    program: &OneProgram,
    k: Option<u32>,
    usage: Usage,
    shared: &Shared,
) -> Result<(Loaded, Selection, Machine), Failure> {
    let kind = shared.target.machine.unwrap_or(MachineKind::flat());
    let machine = k
        .map_or_else(|| Machine::whole(kind), |k| Machine::new(kind, k))
        .map_err(Error::from)?;
    let usage = Usage {
        has_machine: true,
        chooses_routines: true,
        // It keeps every function of a source, as it does for the command that is to match.
        also: &[Flag::Program(OptionKey::Static)],
        ..usage
    };
    usage.check(shared)?;
    let benchmark = shared.only_program(&program.words)?;
    let loaded = shared.program.prepare(&benchmark, shared.target.kind())?;
    let selection = Selection::new(&benchmark.options().choice);
    selection.require_in(&loaded.program)?;
    Ok((loaded, selection, machine))
}

pub(super) fn annotate(arguments: &Annotate, shared: &Shared) -> Result<(), Failure> {
    let Annotate {
        program,
        registers,
        allocator,
        output,
    } = arguments;
    let mut settings = allocator.settings().iter();
    let has_own_k = settings
        .any(|(parameter, value)| parameter.name == "offline-k" && value != parameter.default);
    if allocator.entry().name != "split" || has_own_k {
        return Err(Failure::NotSplit(allocator.to_string()));
    }
    let output = Output::new(Some(output), Content::Toml)?;
    let usage = Usage {
        prints_table: true,
        ..Usage::preparing()
    };
    let (loaded, selection, machine) = load(program, *registers, usage, shared)?;
    let (text, found) =
        spillway_harness::annotate(&loaded.program, loaded.source.name(), allocator, machine)?;
    output.write(text)?;
    let mut table = Table::new([
        "routine",
        "values",
        "spilled",
        "annotated",
        "spill_cost",
        "proven",
    ]);
    // The file has every routine, since running the program needs them all.
    for ((_, routine), found) in loaded
        .program
        .routines
        .iter()
        .zip(found)
        .filter(|&((id, _), _)| selection.keeps(&loaded.program, id))
    {
        let offline = found.offline;
        table.push([
            routine.name.as_str().into(),
            found.values.into(),
            offline.spilled.into(),
            offline.annotated.into(),
            offline.cost.into(),
            offline.is_optimal.to_string().into(),
        ]);
    }
    print(table.render(shared.printing.format.into()))
}

pub(super) fn model(arguments: &Model, shared: &Shared) -> Result<(), Failure> {
    let output = Output::new(arguments.output.as_deref(), Content::Other)?;
    let (loaded, _, machine) = load(
        &arguments.program,
        arguments.registers,
        Usage::preparing(),
        shared,
    )?;
    let measured = loaded.measured();
    if measured.is_empty() {
        return Err(Error::NoRoutines.into());
    }
    let spec: Spec = "optimal-spill".parse().expect("it is registered");
    let routines = measured.iter().map(|&id| &loaded.program.routines[id]);
    output.write(spill_model(routines, loaded.source.name(), &spec, machine)?)
}

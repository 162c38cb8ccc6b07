//! `annotate` and `model`: what the decoupled allocators write down for later.

use std::path::Path;

use spillway_alloc::Spec;
use spillway_harness::{Error, Inputs, Loaded, Selection, spill_model};
use spillway_ir::{Machine, MachineKind};
use spillway_report::{Table, write_atomically};

use super::program::{build, emit, only, require_other_file};
use crate::arguments::{Annotate, Model};
use crate::console::print;
use crate::failure::Failure;
use crate::shared::Shared;

/// These commands have no use for the usual default, whose pairs their model lacks.
fn load(
    program: &Path,
    k: Option<u32>,
    output: Option<&Path>,
    shared: &Shared,
) -> Result<(Loaded, Machine), Failure> {
    let kind = shared.machine.unwrap_or(MachineKind::flat());
    let machine = k
        .map_or_else(|| Machine::whole(kind), |k| Machine::new(kind, k))
        .map_err(Error::from)?;
    require_other_file(output, program)?;
    Ok((
        build(&only(program)?, None, &mut Inputs::default(), shared)?,
        machine,
    ))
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
    let (loaded, machine) = load(program, *registers, Some(output), shared)?;
    let (selection, routines) = (
        Selection::new(&shared.program.0),
        loaded.program.routines.values().as_slice(),
    );
    selection.require_in(&loaded.program)?;
    let (text, found) =
        spillway_harness::annotate(&loaded.program, loaded.source.name(), allocator, machine)?;
    write_atomically(output, text)?;
    let mut table = Table::new([
        "routine",
        "values",
        "spilled",
        "annotated",
        "spill_cost",
        "proven",
    ]);
    // The file has every routine, since running the program needs them all.
    for (routine, found) in routines
        .iter()
        .zip(found)
        .filter(|(routine, _)| selection.keeps(&routine.name))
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
    print(&table.render(shared.format.into()))
}

pub(super) fn model(arguments: &Model, shared: &Shared) -> Result<(), Failure> {
    let output = arguments.output.as_deref();
    let (loaded, machine) = load(&arguments.program, arguments.registers, output, shared)?;
    let (selection, routines) = (
        Selection::new(&shared.program.0),
        loaded.program.routines.values().as_slice(),
    );
    selection.require_in(&loaded.program)?;
    let spec: Spec = "optimal-spill".parse().expect("it is registered");
    let chosen = routines
        .iter()
        .filter(|routine| selection.keeps(&routine.name));
    emit(
        &spill_model(chosen, loaded.source.name(), &spec, machine)?,
        output,
    )
}

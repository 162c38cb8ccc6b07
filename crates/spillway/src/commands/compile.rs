//! `compile`.

use std::path::PathBuf;

use clap::Args;
use spillway_alloc::Spec;
use spillway_harness::native::backend;
use spillway_harness::{Content, Error, Inputs};
use spillway_ir::{Machine, MachineKind};

use crate::arguments::{Budget, OneProgram};
use crate::failure::Failure;
use crate::flags::Shared;
use crate::flags::usage::Usage;
use crate::output::Output;

#[derive(Debug, Args)]
pub(crate) struct Compile {
    #[command(flatten)]
    program: OneProgram,
    /// The allocator. A profile-guided one first runs the program, unless --static is given
    #[arg(short, long)]
    allocator: Spec,
    /// Registers in each file [default: all]
    #[arg(short = 'k', long, value_name = "K")]
    registers: Option<u32>,
    #[command(flatten)]
    budget: Budget,
    /// The precompiled module to write
    #[arg(short, long, value_name = "FILE.cwasm")]
    output: PathBuf,
}

pub(super) fn compile(mut arguments: Compile, shared: &Shared) -> Result<(), Failure> {
    backend()?;
    let kind = MachineKind::cranelift();
    let specs = std::slice::from_mut(&mut arguments.allocator);
    arguments.budget.apply(specs)?;
    let (spec, is_guided) = (&specs[0], specs[0].entry().is_profile_guided());
    let usage = Usage {
        runs: is_guided,
        can_estimate: true,
        allocators: specs,
        has_machine: shared.target.machine == Some(kind),
        ..Usage::preparing()
    };
    usage.check(shared)?;
    let machine =
        (arguments.registers).map_or_else(|| Machine::whole(kind), |k| Machine::new(kind, k));
    let machine = machine.map_err(Error::from)?;
    let benchmark = shared.only_program(&arguments.program.words)?;
    let loaded = shared.program.prepare(&benchmark, kind)?;
    let output = Output::new(Some(&arguments.output), Content::Other)?;
    let runs = is_guided && !benchmark.options().run.estimate;
    let guide = runs.then(|| loaded.profile(&benchmark.input(), &mut Inputs::default()));
    let weights = shared.target.weights.unwrap_or(kind.usual_weights());
    let executable = loaded.compile(spec, machine, guide.transpose()?.as_ref(), weights)?;
    output.write(executable.bytes())?;
    shared.printing.console().note(format!(
        "Wrote {}, with all {} functions allocated by {spec}.",
        arguments.output.display(),
        loaded.program.routines.len()
    ));
    Ok(())
}

//! Tests that need the crate's insides. Those of the command line are in `tests/`.

mod conformance;
mod hook;

use spillway_harness::{Loaded, ProgramOptions, Source};
use spillway_ir::{Machine, MachineKind};

/// A module in binary or in text.
fn lowered(module: &[u8]) -> Loaded {
    crate::install();
    let suffix = if module.starts_with(b"\0asm") {
        ".wasm"
    } else {
        ".wat"
    };
    let file = tempfile::Builder::new().suffix(suffix).tempfile().unwrap();
    std::fs::write(&file, module).unwrap();
    let source = Source::file(file.path().to_owned());
    Loaded::for_machine(
        &source,
        &ProgramOptions::default(),
        MachineKind::cranelift(),
    )
    .unwrap()
}

fn whole_machine() -> Machine {
    Machine::whole(MachineKind::cranelift()).unwrap()
}

/// As Wasmtime compiles it with no hook.
fn unaided(module: &[u8]) -> Vec<u8> {
    crate::compile::engine(crate::compile::Alignment::Usual)
        .unwrap()
        .precompile_module(module)
        .unwrap()
}

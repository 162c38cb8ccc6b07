//! Spillway's allocators inside Cranelift, and their code run in Wasmtime.
//!
//! Cranelift calls regalloc2 once for each function, and our stand-in for that crate lets a hook
//! answer. A module is compiled once to record those calls, and again for each set of answers.
//!
//! ```text
//! module ─compile─▶ vcode ─routine─▶ Spillway's allocators, checker and counts
//!                                        │
//! executable ◀─compile─ output ◀─answer──┘
//!     └─guest─▶ a run, with `counters` for the profile
//! ```
//!
//! Call [`install`] before `spillway::main` or `spillway::main_with`.

mod answer;
mod assembly;
mod compile;
mod counters;
mod guest;
mod imports;
mod module;
mod peer;
mod registers;
mod routine;
#[cfg(test)]
mod tests;
mod trusted;
mod vcode;
mod watchdog;

use spillway_harness::native::{self, Backend, NativeError, NativeModule};
use spillway_ir::Program;

/// Adds the machine `cranelift` to this process.
pub fn install() {
    native::install(&Cranelift);
}

struct Cranelift;

impl Backend for Cranelift {
    fn lower(&self, module: Vec<u8>) -> Result<(Program, Box<dyn NativeModule>), NativeError> {
        let (program, lowered) = module::LoweredModule::new(module)?;
        Ok((program, Box::new(lowered)))
    }

    fn processor(&self) -> Option<String> {
        let description = std::fs::read_to_string("/proc/cpuinfo").ok()?;
        let line = description
            .lines()
            .find(|line| line.starts_with("model name"))?;
        Some(line.split_once(':')?.1.trim().to_owned())
    }
}

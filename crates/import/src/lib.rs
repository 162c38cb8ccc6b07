//! WebAssembly to Spillway's IR.
//!
//! A module is validated, its sections are read (`sections`), and each function's body becomes a
//! routine (`translate`). Imports from the module `spillway` become single operations (`host`),
//! and the others are left to the run-time system. `compile` makes modules from source files,
//! and `debug` reads their DWARF.

mod compile;
mod debug;
mod error;
#[cfg(test)]
mod fuzz;
mod host;
mod link;
mod module;
mod names;
mod outline;
mod owners;
mod sections;
mod tail_calls;
mod translate;
mod types;

use std::path::Path;

use spillway_ir::{Program, Routine};
use wasmparser::{Parser, Validator, WasmFeatures};

pub use compile::{Build, CompileError, Compiled, Compiler, Language, unusual_flag};
pub use debug::{DebugError, Described, SourcePath, Variable, describe};
pub use error::{Feature, ImportError};
pub use host::intrinsic;
pub use module::{Call, FINALISER, InvokeError, Module, parse_arguments};
pub use outline::outline;

use sections::Sections;

/// Compilers encode plain indirect calls and `memory.copy` as the reference-types and bulk-memory
/// proposals do. What those two add for tables is refused where it is met. So is a second memory, which
/// the validator would call invalid.
const FEATURES: WasmFeatures = WasmFeatures::WASM2
    .difference(WasmFeatures::SIMD)
    .union(WasmFeatures::EXTENDED_CONST)
    .union(WasmFeatures::TAIL_CALL)
    .union(WasmFeatures::MULTI_MEMORY);

/// Imports a binary module. Its routines come out stamped, and in the module's order.
///
/// The program starts with the module's start function and goes on to the export `_start`, or else
/// `main`. If the module has none of them, the program has no start.
pub fn import_module(bytes: &[u8]) -> Result<Module, ImportError> {
    let mut module = link::link(validated(bytes)?, |_, _| {})?;
    module
        .program
        .routines
        .values_mut()
        .for_each(Routine::stamp);
    Ok(module)
}

fn validated(bytes: &[u8]) -> Result<Sections<'_>, ImportError> {
    if Parser::is_component(bytes) {
        return Err(Feature::Components.at(0));
    }
    Validator::new_with_features(FEATURES).validate_all(bytes)?;
    Sections::read(bytes)
}

pub fn import(bytes: &[u8]) -> Result<Program, ImportError> {
    Ok(import_module(bytes)?.program)
}

/// Turns the text format into the binary one, to which byte offsets in later errors refer.
pub fn assemble(text: &str, file: Option<&Path>) -> Result<Vec<u8>, ImportError> {
    Ok(wat::Parser::new().parse_str(file, text)?)
}

pub fn import_text(text: &str) -> Result<Program, ImportError> {
    import(&assemble(text, None)?)
}

//! WebAssembly to Spillway's IR.
//!
//! A module is validated, its sections are read (`sections`), and each function's body becomes a
//! routine (`translate`). The only imports are those of the module `spillway` (`host`).

mod error;
mod host;
mod link;
mod names;
mod sections;
mod translate;
mod types;

use spillway_ir::Program;
use wasmparser::{Validator, WasmFeatures};

pub use error::{Feature, ImportError};

use sections::Sections;

/// Compilers encode plain indirect calls and `memory.copy` as the reference-types and bulk-memory
/// proposals do. The rest of those two is refused where it is met. So is a second memory, which
/// the validator would call invalid.
const FEATURES: WasmFeatures = WasmFeatures::WASM2
    .difference(WasmFeatures::SIMD)
    .union(WasmFeatures::MULTI_MEMORY);

/// Imports a binary module. Its routines come out stamped, and in the module's order.
///
/// The program starts with the module's start function and goes on to the export `_start`. If the
/// module has neither, the program has no start.
pub fn import(bytes: &[u8]) -> Result<Program, ImportError> {
    Validator::new_with_features(FEATURES).validate_all(bytes)?;
    link::link(Sections::read(bytes)?)
}

/// Imports a module in the text format. Byte offsets in errors refer to its binary form.
pub fn import_text(text: &str) -> Result<Program, ImportError> {
    import(&wat::parse_str(text)?)
}

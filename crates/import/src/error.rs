//! Why a module cannot be imported.

use wasmparser::WasmFeatures;

/// Offsets count bytes from the start of the binary module.
#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    /// Its message has the line and column.
    #[error("invalid WebAssembly text: {0}")]
    Text(#[from] wat::Error),
    #[error("byte {offset:#x}: invalid WebAssembly: {message}")]
    Invalid { message: String, offset: u64 },
    #[error(
        "byte {offset:#x}: Spillway does not support {feature}; rebuild the module to avoid that"
    )]
    Unsupported { feature: Feature, offset: u64 },
    #[error(
        "byte {offset:#x}: unknown import {module:?} {name:?}; \
         a module may import only the functions of spillway.h"
    )]
    UnknownImport {
        module: String,
        name: String,
        offset: u64,
    },
    #[error(
        "byte {offset:#x}: the import {name:?} is declared as {found}; declare it as {expected}"
    )]
    ImportSignature {
        name: String,
        expected: String,
        found: String,
        offset: u64,
    },
    #[error("byte {offset:#x}: the export `_start` must be a function without parameters")]
    BadStart { offset: u64 },
    #[error("byte {offset:#x}: the data segment does not fit; declare a larger memory")]
    DataOutOfBounds { offset: u64 },
    #[error("byte {offset:#x}: the element segment does not fit; declare a larger table")]
    ElementsOutOfBounds { offset: u64 },
    #[error("byte {offset:#x}: the table has {entries} entries, over the limit of {limit}")]
    TableTooLarge {
        entries: u64,
        limit: u64,
        offset: u64,
    },
}

/// A part of WebAssembly that has no counterpart in the IR.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Feature {
    #[error("SIMD")]
    Simd,
    #[error("threads")]
    Threads,
    #[error("exceptions")]
    Exceptions,
    #[error("garbage collection (GC)")]
    Gc,
    #[error("memory64")]
    Memory64,
    #[error("tail calls")]
    TailCalls,
    #[error("multiple memories")]
    MultipleMemories,
    #[error("multiple tables")]
    MultipleTables,
    #[error("references as values")]
    References,
    #[error("extended constant expressions")]
    ExtendedConstants,
    #[error("the instruction `{0}`")]
    Instruction(String),
    /// Any other proposal, by wasmparser's name for it.
    #[error("the proposal `{0}`")]
    Proposal(String),
}

impl Feature {
    pub(crate) fn at(self, offset: u64) -> ImportError {
        ImportError::Unsupported {
            feature: self,
            offset,
        }
    }

    fn of(missing: WasmFeatures) -> Self {
        match missing {
            WasmFeatures::SIMD | WasmFeatures::RELAXED_SIMD => Feature::Simd,
            WasmFeatures::THREADS | WasmFeatures::SHARED_EVERYTHING_THREADS => Feature::Threads,
            WasmFeatures::EXCEPTIONS | WasmFeatures::LEGACY_EXCEPTIONS => Feature::Exceptions,
            WasmFeatures::GC => Feature::Gc,
            WasmFeatures::MEMORY64 => Feature::Memory64,
            WasmFeatures::TAIL_CALL => Feature::TailCalls,
            WasmFeatures::EXTENDED_CONST => Feature::ExtendedConstants,
            _ => {
                let names = missing.iter_names().map(|(name, _)| name.to_lowercase());
                Feature::Proposal(names.collect::<Vec<_>>().join(", "))
            }
        }
    }
}

impl From<wasmparser::Error> for ImportError {
    fn from(error: wasmparser::Error) -> Self {
        let offset = error.offset();
        match error.missing_wasm_feature() {
            Some(missing) => Feature::of(missing).at(offset),
            None => ImportError::Invalid {
                message: error.message().to_owned(),
                offset,
            },
        }
    }
}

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
    #[error("byte {offset:#x}: Spillway does not support {feature}; {}", feature.remedy())]
    Unsupported { feature: Feature, offset: u64 },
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
    #[error("multiple memories")]
    MultipleMemories,
    #[error("multiple tables")]
    MultipleTables,
    #[error("references as values")]
    References,
    #[error("addresses that depend on an imported global")]
    DynamicLinking,
    #[error("components")]
    Components,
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

    fn remedy(&self) -> &'static str {
        match self {
            Feature::Simd => {
                "compile with -mno-simd128 (clang) or -C target-feature=-simd128 (rustc)"
            }
            Feature::Threads => {
                "compile with -mno-atomics and without -pthread, for wasm32-wasip1 and not its -threads variant"
            }
            Feature::Exceptions => {
                "compile with -fno-exceptions and without -fwasm-exceptions (clang), or with -C panic=abort (rustc)"
            }
            Feature::Gc => {
                "compile with -mno-gc (clang), or from a language that keeps its objects in linear memory, with --target=wasm32-wasip1"
            }
            Feature::Memory64 => "compile with --target=wasm32-wasip1, not for wasm64",
            Feature::MultipleMemories => "compile with -mno-multimemory",
            Feature::MultipleTables | Feature::References | Feature::Instruction(_) => {
                "compile with -mno-reference-types"
            }
            Feature::DynamicLinking => "link without -shared and -pie",
            Feature::Components => "compile with --target=wasm32-wasip1, not wasip2",
            Feature::Proposal(_) => "compile with -mcpu=mvp",
        }
    }

    fn of(missing: WasmFeatures) -> Self {
        match missing {
            WasmFeatures::SIMD | WasmFeatures::RELAXED_SIMD => Feature::Simd,
            WasmFeatures::THREADS | WasmFeatures::SHARED_EVERYTHING_THREADS => Feature::Threads,
            WasmFeatures::EXCEPTIONS | WasmFeatures::LEGACY_EXCEPTIONS => Feature::Exceptions,
            WasmFeatures::GC => Feature::Gc,
            WasmFeatures::MEMORY64 => Feature::Memory64,
            WasmFeatures::FUNCTION_REFERENCES => Feature::References,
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

//! Runs experiments. The folders follow the flow:
//!
//! ```text
//! program/     sources are compiled, prepared, and run once for their profile
//! native       the interface to a real compiler, for the machine `cranelift`
//! experiment/  what is to be measured on them, from a file or from flags
//! run/         the plan and its searches; every allocation is built, checked and executed
//! store/       keeps what was computed, for the next run and for shards
//! regress/     compares today's counts with a baseline
//! ```

mod digest;
mod error;
mod experiment;
mod files;
mod fuzz;
pub mod native;
mod program;
pub mod regress;
mod run;
mod scratchpad;
mod store;

pub use error::{Diagnostic, Error, Mistakes};
pub use experiment::*;
pub use files::{Content, WriteError, check_output, note_input, read_text, write_file};
pub use fuzz::{Finding, Fuzz, Fuzzed};
pub use program::*;
pub use run::*;
pub use scratchpad::{
    BufferFile, FragmentationStudy, LatencyStudy, Traced, place_all_buffers, place_buffers,
};
pub use store::{
    Archive, BegunShard, BuildSummary, Fault, ShardLock, ShardRecord, Store, StoreError,
};

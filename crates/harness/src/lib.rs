//! Runs experiments: loads and profiles programs, searches, and builds, checks, counts and executes
//! every allocation that is reported.

mod allocation;
mod annotations;
mod course;
mod digest;
mod effects;
mod ending;
mod error;
mod experiment;
mod experiment_file;
mod files;
mod fuzz;
mod input;
mod jobs;
mod lab;
mod limits;
mod load;
mod machines;
mod measure;
mod option_use;
mod options;
mod plan;
mod recording;
mod results;
mod rounds;
mod scratchpad;
mod search;
mod selection;
mod shard;
mod site;
mod source;
mod store;
mod subject;
mod subset;
mod survey;
mod sweep;
mod timing;
mod trial;
mod tuning;

pub use allocation::{
    Allocation, Guided, allocate_program, run_allocator, schedule_program, spill_model,
};
pub use annotations::annotate;
pub use course::Course;
pub use ending::{BadEnding, Ending, WrongEnding};
pub use error::{Diagnostic, Error, Mistakes};
pub use experiment::{
    BadWeights, Experiment, FigureKind, FigureRequest, Measure, Series, Special, TableKind,
    TableRequest, parse_weights,
};
pub use experiment_file::FileOptions;
pub use files::{Content, WriteError, check_output, note_input, read_text, write_file};
pub use fuzz::{Finding, Fuzz, Fuzzed};
pub use input::{Input, Inputs, Reader};
pub use lab::Lab;
pub use limits::TooLarge;
pub use load::{Binary, Loaded};
pub use machines::find_machine;
pub use option_use::{OptionUse, UnusedOption};
pub use options::{BadOption, Key, ProgramOptions};
pub use plan::Plan;
pub use results::{Effect, Measurement, ProgramTrace, Results, Surveyed, Visit};
pub use scratchpad::{
    Assigner, BufferFile, FragmentationStudy, Fragmented, LatencyStudy, Timed, Traced,
    place_all_buffers, place_buffers,
};
pub use search::{Objective, Record, Scope, Search};
pub use selection::Selection;
pub use shard::{BadShard, Shard};
pub use source::{GROUPS, Source};
pub use store::{
    Archive, BegunShard, BuildSummary, Fault, ShardLock, ShardRecord, Store, StoreError,
};
pub use subject::{RoutineFacts, Subject};
pub use sweep::Progress;

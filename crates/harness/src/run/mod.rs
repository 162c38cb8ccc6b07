//! From an experiment to its observations.
//!
//! A [`Lab`] turns an experiment into a [`Plan`] of independent jobs. The sweep then runs the
//! searches, and builds, checks and executes each winning allocation.

pub(crate) mod allocation;
mod bounds;
mod effects;
pub(crate) mod jobs;
mod lab;
pub(crate) mod measure;
pub(crate) mod plan;
mod running_time;
mod search;
pub(crate) mod shard;
mod site;
mod sweep;
mod timing;
mod workload;

pub use allocation::{
    AllocatorInput, TimedAllocation, allocate_program, run_allocator, schedule_program, spill_model,
};
pub use jobs::{Progress, all_or_first_error};
pub use lab::Lab;
pub use plan::Plan;
pub use shard::{BadShard, Shard};
pub use workload::{ProgramTotals, Workload};

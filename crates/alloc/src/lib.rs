//! The register allocators.
//!
//! Each family has a folder and one entry in [`ALLOCATORS`]. A [`Spec`] names an entry with its
//! settings, as users write it, and a [`Tuning`] is the space of settings around a spec.

mod allocator;
mod assignment;
mod best;
mod bound;
mod briggs;
mod colouring;
mod convention;
mod decoupled;
mod flow;
mod parameter;
mod peer;
mod placement;
mod plugged;
mod priority;
mod region;
mod registry;
mod scheduling;
mod spec;
mod spill;
mod ssa;
mod thresholds;
mod tuning;

pub use allocator::{AllocError, Allocation, Allocator};
pub use bound::{Bound, BoundKind, bound};
pub use convention::{Lowered, lower};
pub use decoupled::{Annotated, Offline, SpillModel, annotate, metrics as spilling};
pub use parameter::{Domain, Parameter, Settings, Value};
pub use plugged::{Allocate, LiveRange, SpillCandidate, allocators, describe_panic, plug_in};
pub use region::Region;
pub use registry::{ALLOCATORS, Entry, Preset};
pub use scheduling::{POST_SCHEDULE, SCHEDULE, SCHEDULING, Scheduling};
pub use spec::{Spec, SpecError};
pub use tuning::Tuning;

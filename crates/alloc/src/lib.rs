//! The register allocators.
//!
//! Each layer uses only those before it, except that settings can hold a heuristic or a command:
//!
//! | Layer | Holds |
//! |---|---|
//! | `allocator`, `parameter`, `region` | what an allocator takes and returns |
//! | `shared` | spill code, calling conventions, graph colouring, placement and assignment |
//! | `heuristic` | a user's formula, command or function in the place of a family's own heuristic |
//! | `entry` | what a family declares about itself |
//! | `families`, `bound` | the allocators, and the count that none can go below |
//! | `registry`, `plugged`, `exec` | the list of families, those that a program adds, and those in other processes |
//! | `spec`, `tuning` | a family with its settings as users write it, and the settings to search |

mod allocator;
mod bound;
mod entry;
mod exec;
mod families;
mod heuristic;
mod parameter;
pub mod plugged;
mod region;
mod registry;
mod scheduling;
mod shared;
mod spec;
mod tuning;

pub use allocator::{AllocError, Allocation, Allocator, NativePeer, PeerAlgorithm};
pub use bound::{Bound, BoundKind, bound};
pub use entry::{Entry, Preset};
pub use exec::{COMMAND_KEYS, CommandError, EXEC};
pub use families::decoupled::{Annotated, Offline, SpillModel, annotate, metrics as spilling};
pub use heuristic::{Decision, FORMULA, Feature, LiveRange, SpillCandidate};
pub use parameter::{Domain, Parameter, Settings, Value};
pub use plugged::describe_panic;
pub use region::Region;
pub use registry::{ALLOCATORS, allocators, plug_in};
pub use scheduling::{POST_SCHEDULE, SCHEDULE, SCHEDULING, Scheduling};
pub use shared::convention::{Lowered, lower};
pub use spec::{Spec, SpecError};
pub use tuning::Tuning;

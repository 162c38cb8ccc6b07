//! The allocators. Each module declares its own [`Entry`](crate::Entry), which the registry lists.

pub(crate) mod best;
pub(crate) mod briggs;
pub(crate) mod decoupled;
pub(crate) mod peer;
pub(crate) mod priority;
pub(crate) mod ssa;
pub(crate) mod thresholds;

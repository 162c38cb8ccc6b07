//! The list of allocators. Commands, experiment files and tests all derive from it.

use std::sync::OnceLock;

use crate::Entry;
use crate::families::{best, briggs, decoupled, peer, priority, ssa, thresholds};

/// The built-in families. [`allocators`] adds those that were plugged in.
pub static ALLOCATORS: &[Entry] = &[
    briggs::ENTRY,
    priority::ENTRY,
    briggs::CHAITIN,
    thresholds::ENTRY,
    decoupled::LINEAR_SCAN,
    decoupled::OPTIMAL,
    decoupled::ITERATED,
    decoupled::CLUSTERING,
    decoupled::COLOURING,
    decoupled::SPLIT,
    decoupled::RESCHEDULING,
    ssa::ENTRY,
    best::ENTRY,
    peer::ION,
    peer::FAST,
];

static PLUGGED: OnceLock<Vec<Entry>> = OnceLock::new();

/// Adds to [`allocators`]. Only the first call in a process has an effect.
pub fn plug_in(entries: Vec<Entry>) {
    PLUGGED.get_or_init(|| entries);
}

/// The built-in families, and then those that were plugged in.
pub fn allocators() -> impl Iterator<Item = &'static Entry> {
    ALLOCATORS.iter().chain(PLUGGED.get().into_iter().flatten())
}

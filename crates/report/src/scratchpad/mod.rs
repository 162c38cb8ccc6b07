//! The local-memory studies of Diouf (2011), and the drawing of a placement.

mod drawing;
mod fragmentation;
mod latency;

pub use drawing::{Placed, draw_placement};
pub use fragmentation::FragmentationRow;
pub use latency::LatencyRow;

use crate::Maker;

pub(crate) const ALL: &[(&str, Maker)] = &[
    ("scratchpad-latency", latency::latency),
    ("scratchpad-fragmentation", fragmentation::fragmentation),
];

/// What an experiment has measured of local memories.
#[derive(Clone, Debug, Default)]
pub struct LocalMemory {
    pub latencies: Vec<LatencyRow>,
    pub fragmentation: Vec<FragmentationRow>,
}

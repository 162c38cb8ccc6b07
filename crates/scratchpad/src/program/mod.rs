//! The arrays of a program.
//!
//! A first run is watched (`record`). It gives a [`Flow`]: the decision points, what each does to
//! each block, and how often control passes from one to another. A scheme cuts the blocks'
//! lifetimes into `pieces`, of which `choose` picks the residents, and `plan` gives those their
//! offsets and the copies on each edge. A second run [`Replay`]s the plan through a local memory.

mod choose;
mod declarations;
mod latencies;
mod layout;
mod pieces;
mod plan;
mod record;
mod replay;

use std::collections::BTreeMap;

use cranelift_entity::entity_impl;
use spillway_ir::PrimaryMap;

pub use declarations::TraceError;
pub use latencies::{BadLatencies, Latencies, Transfer};
pub use plan::{Copying, Plan, Stay};
pub use record::Recorder;
pub use replay::{Replay, Replayed};

/// A block of an array: the unit that is copied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlockId(u32);
entity_impl!(BlockId);

/// A decision point, numbered in order of first visit. The program starts at the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PointId(u32);
entity_impl!(PointId);

#[derive(Clone, Debug)]
pub struct Block {
    /// Its array's name and its number there, as in `a[3]`.
    pub name: String,
    pub address: usize,
    pub size: u64,
}

/// What all visits to a point do to a block, up to the next point.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Use {
    /// Those that count towards the latency.
    pub(crate) reads: u64,
    pub(crate) writes: u64,
    pub(crate) is_written: bool,
    /// The visits that overwrite all of it before they read any.
    pub(crate) kills: u64,
    /// Whether it must be in main memory: outside the kernel, or for the run-time system.
    pub(crate) is_pinned: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Point {
    pub(crate) visits: u64,
    pub(crate) uses: BTreeMap<BlockId, Use>,
}

#[derive(Debug, Default)]
pub struct Flow {
    pub blocks: PrimaryMap<BlockId, Block>,
    pub(crate) points: PrimaryMap<PointId, Point>,
    /// How often each is taken.
    pub(crate) edges: BTreeMap<(PointId, PointId), u64>,
    /// A hash of every value that the run loaded.
    pub loaded: u64,
}

impl Flow {
    /// The latency with every array in main memory.
    pub fn in_main_memory(&self, latencies: &Latencies) -> u64 {
        let uses = self.points.values().flat_map(|point| point.uses.values());
        uses.map(|it| it.reads + it.writes).sum::<u64>() * latencies.main
    }

    /// The most that is ever live, from a block's first use in the kernel on.
    pub fn max_size(&self) -> u64 {
        pieces::Pieces::new(self, Scheme::Routine).max_size()
    }
}

/// Where an array may enter local memory or leave it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scheme {
    /// Before and after every operation on it.
    Operation,
    /// Where a version of it becomes live.
    Live,
    /// Nowhere: one decision serves the whole routine.
    Routine,
}

impl Scheme {
    pub const ALL: [Self; 3] = [Self::Operation, Self::Live, Self::Routine];

    pub fn name(self) -> &'static str {
        ["operation", "live", "routine"][self as usize]
    }
}

//! Limits on the structures that grow faster than a routine does. Each is counted before its memory
//! is taken, and is far above what real programs need.

use crate::Routine;
use crate::analysis::{Cfg, live_along_edges};

/// Of an interference graph. An edge takes 12 bytes while the graph is built.
pub const MAX_INTERFERENCES: u64 = 50_000_000;

/// Of the values live along each control-flow edge, summed over the edges. SSA form, the spillers
/// and the checker all keep something for each.
pub const MAX_LIVE_ALONG_EDGES: u64 = 20_000_000;

/// A routine that is over [`MAX_LIVE_ALONG_EDGES`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the values live along its control-flow edges add up to more than the limit of {MAX_LIVE_ALONG_EDGES}"
)]
pub struct TooManyLiveValues;

impl TooManyLiveValues {
    pub fn check(routine: &Routine) -> Result<(), Self> {
        let at_most = routine.vregs.len() as u64 * routine.edge_count() as u64;
        let is_within = at_most <= MAX_LIVE_ALONG_EDGES
            || live_along_edges(routine, &Cfg::new(routine), MAX_LIVE_ALONG_EDGES).is_some();
        is_within.then_some(()).ok_or(Self)
    }
}

/// An interference graph that is over its limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("its interference graph needs {found} edges, over the limit of {limit}")]
pub struct TooManyInterferences {
    pub found: u64,
    pub limit: u64,
}

impl TooManyInterferences {
    pub fn check(found: u64, limit: u64) -> Result<(), Self> {
        (found <= limit).then_some(()).ok_or(Self { found, limit })
    }
}

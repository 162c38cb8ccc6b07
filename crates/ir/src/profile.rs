//! Edge profiles.

use crate::{EdgeId, EntityRef, OpId, PrimaryMap, RoutineId};

/// How often control passed each point of one routine in one run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct RoutineProfile {
    /// Activations.
    pub entries: u64,
    /// Indexed by [`EdgeId`].
    pub edges: Vec<u64>,
    /// Activations that started this operation and never finished it, because the program exited
    /// or trapped there or in a callee. Sorted by operation.
    pub stops: Vec<(OpId, u64)>,
}

impl RoutineProfile {
    #[inline]
    pub fn edge(&self, edge: EdgeId) -> u64 {
        self.edges[edge.index()]
    }

    #[inline]
    pub fn stops_at(&self, op: OpId) -> u64 {
        let found = self.stops.binary_search_by_key(&op, |&(op, _)| op);
        found.map_or(0, |index| self.stops[index].1)
    }
}

pub type Profile = PrimaryMap<RoutineId, RoutineProfile>;

//! How often each part of a routine runs, whether that was measured or estimated.

use crate::counts::each_profiled;
use crate::{BlockId, Counts, EdgeId, Estimate, Op, PrimaryMap, Routine, RoutineProfile, count};

#[derive(Clone, Copy, Debug, Hash)]
pub enum Frequencies<'a> {
    Profile(&'a RoutineProfile),
    Estimate(&'a Estimate),
}

/// One operation's part of its routine's counts.
#[derive(Clone, Copy, Debug, Default)]
pub struct Executed {
    pub times: u64,
    pub counts: Counts,
}

impl Frequencies<'_> {
    pub fn is_reached(self) -> bool {
        !matches!(self, Frequencies::Profile(profile) if profile.entries == 0)
    }

    pub fn edge(self, edge: EdgeId) -> u64 {
        match self {
            Frequencies::Profile(profile) => profile.edge(edge),
            Frequencies::Estimate(estimate) => estimate.edge(edge),
        }
    }

    /// Of the stamped routine, or of any allocation of it once that is cleaned up.
    pub fn count(self, routine: &Routine) -> Counts {
        match self {
            Frequencies::Profile(profile) => count(routine, profile),
            Frequencies::Estimate(estimate) => estimate.count(routine),
        }
    }

    /// The same, operation by operation.
    pub fn count_each(self, routine: &Routine) -> PrimaryMap<BlockId, Vec<Executed>> {
        let mut all: PrimaryMap<_, _> = routine.blocks.keys().map(|_| Vec::new()).collect();
        let visit = |block, op: &Op, times, finished| {
            let mut counts = Counts::default();
            counts.add(op, times, finished);
            all[block].push(Executed { times, counts });
        };
        match self {
            Frequencies::Profile(profile) => each_profiled(routine, profile, visit),
            Frequencies::Estimate(estimate) => estimate.each(routine, visit),
        }
        all
    }
}

//! The course of a search.

use serde::{Deserialize, Serialize};

use crate::Key;

/// A trial that beat all before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Improvement {
    /// Counted from 1.
    pub trial: u32,
    pub cost: u64,
}

/// Every trial of a search for one setting to serve a whole program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TrialLog {
    pub key: Key,
    /// The allocator with its settings before the search.
    pub allocator: String,
    /// In percent, if the strategy is a climber.
    pub patience: Option<u32>,
    /// The parameters that the search changes.
    pub searched: Vec<&'static str>,
    pub runs: Vec<Vec<Trial>>,
}

impl TrialLog {
    /// Those of all its runs.
    pub fn trials(&self) -> impl Iterator<Item = &Trial> {
        self.runs.iter().flatten()
    }
}

/// One such trial. Its allocations were checked, but not executed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trial {
    /// Of [`TrialLog::searched`].
    pub settings: Vec<String>,
    /// Over all measured routines.
    pub cost: u64,
    /// Under Liu's climber: counted from 1, and within that from 0. Otherwise both are 0.
    pub path: u32,
    pub step: u32,
    pub trace: Option<Trace>,
}

/// What became of the live ranges of a routine or a program. They have the same numbers under every setting.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trace {
    /// How many ranges have each degree in the first graph.
    pub degrees: Vec<u32>,
    /// How many of the ranges are floating-point.
    pub floats: u32,
    /// A coalesced range goes by the least of its parts.
    pub spilled: Vec<u32>,
    /// Those that were merged into another.
    pub coalesced: Vec<u32>,
    /// Spill code written, not executed.
    pub loads: u32,
    pub stores: u32,
    /// The allocator's estimate, summed over the spilled ranges.
    pub spill_cost: u64,
}

impl Trace {
    pub fn count_ranges(&mut self, degree: usize, ranges: u32) {
        self.degrees.resize(self.degrees.len().max(degree + 1), 0);
        self.degrees[degree] += ranges;
    }

    /// Adds the next routine, whose ranges are numbered on from those so far.
    pub fn append(&mut self, routine: &Trace) {
        let first: u32 = self.degrees.iter().sum();
        self.spilled
            .extend(routine.spilled.iter().map(|range| first + range));
        self.coalesced
            .extend(routine.coalesced.iter().map(|range| first + range));
        for (degree, &ranges) in routine.degrees.iter().enumerate() {
            self.count_ranges(degree, ranges);
        }
        self.floats += routine.floats;
        self.loads += routine.loads;
        self.stores += routine.stores;
        self.spill_cost = self.spill_cost.saturating_add(routine.spill_cost);
    }
}

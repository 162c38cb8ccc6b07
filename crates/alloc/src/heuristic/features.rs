//! What a heuristic can know of a candidate.

use std::ops::{Index, IndexMut};

/// A choice that an allocator leaves to a heuristic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    Spill,
    Priority,
    Eviction,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    Cost,
    Degree,
    Area,
    References,
    Depth,
    Calls,
    Recomputable,
    Savings,
    Blocks,
    NextUse,
    Store,
}

use Feature::*;

const AREA: (Feature, &str) = (
    Area,
    "The ranges live with it, summed over its operations, times 5 for each loop",
);
const REFERENCES: (Feature, &str) = (References, "How many uses and definitions it has");
const DEPTH: (Feature, &str) = (Depth, "The loop depth of its deepest reference");
const CALLS: (Feature, &str) = (Calls, "How many calls it lives through");
const RECOMPUTABLE: (Feature, &str) = (Recomputable, "1 if it can be recomputed, and else 0");

impl Decision {
    /// As a command is told it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Spill => "spill",
            Self::Priority => "priority",
            Self::Eviction => "eviction",
        }
    }

    /// What a formula's value means.
    pub fn description(self) -> &'static str {
        match self {
            Self::Spill => "The spill candidate has the least of this",
            Self::Priority => "The range with the most of this is coloured first",
            Self::Eviction => "The value with the most of this is evicted first",
        }
    }

    /// The formula that decides as the allocator does by default.
    pub fn default_formula(self) -> &'static str {
        match self {
            Self::Spill => "cost/degree",
            Self::Priority => "savings/blocks",
            Self::Eviction => "max(1.5*recomputable*next_use,next_use/(1+2*store))",
        }
    }

    /// The parameters that only the allocator's own heuristic reads.
    pub(crate) fn replaces(self, parameter: &str) -> bool {
        match self {
            Self::Spill => parameter == "metric",
            Self::Priority => parameter == "priority-function",
            Self::Eviction => ["remat-distance", "store-weight"].contains(&parameter),
        }
    }

    /// Each with its description.
    pub fn features(self) -> &'static [(Feature, &'static str)] {
        match self {
            Self::Spill => &[
                (
                    Cost,
                    "2 for each load or store of its spill code, 1 for a recomputation, times 10 for each loop",
                ),
                (Degree, "Its neighbours that are still in the graph"),
                AREA,
                REFERENCES,
                DEPTH,
                CALLS,
                RECOMPUTABLE,
            ],
            Self::Priority => &[
                (
                    Savings,
                    "The loads and stores that a register would save, times `loop-weight` for each loop",
                ),
                (Blocks, "How many blocks it spans"),
                (Degree, "Its neighbours, when it is first ranked"),
                REFERENCES,
                DEPTH,
                CALLS,
                RECOMPUTABLE,
            ],
            Self::Eviction => &[
                (
                    NextUse,
                    "The distance to its next use: 2 for an operation, and `loop-exit` for leaving a loop",
                ),
                (
                    Store,
                    "The share of a store that evicting it here would add, from 0 to 1",
                ),
                (
                    Cost,
                    "The loads and stores that it would need in memory, for each run of this block",
                ),
                AREA,
                REFERENCES,
                DEPTH,
                CALLS,
                RECOMPUTABLE,
            ],
        }
    }
}

impl Feature {
    pub fn name(self) -> &'static str {
        match self {
            Cost => "cost",
            Degree => "degree",
            Area => "area",
            References => "references",
            Depth => "depth",
            Calls => "calls",
            Recomputable => "recomputable",
            Savings => "savings",
            Blocks => "blocks",
            NextUse => "next_use",
            Store => "store",
        }
    }

    /// Those that heuristics divide by are raised to 1.
    pub(super) fn least(self) -> f64 {
        f64::from(matches!(self, Degree | Area | Blocks))
    }
}

/// Of one candidate. Those that the heuristic does not read may be left out.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Features([f64; Store as usize + 1]);

impl Features {
    /// As a heuristic sees it.
    #[inline]
    pub(super) fn get(&self, feature: Feature) -> f64 {
        self[feature].max(feature.least())
    }
}

impl Index<Feature> for Features {
    type Output = f64;

    #[inline]
    fn index(&self, feature: Feature) -> &f64 {
        &self.0[feature as usize]
    }
}

impl IndexMut<Feature> for Features {
    #[inline]
    fn index_mut(&mut self, feature: Feature) -> &mut f64 {
        &mut self.0[feature as usize]
    }
}

/// A live range that `briggs` could spill, when simplify is stuck.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SpillCandidate {
    /// Of its spill code: 2 for a load or store and 1 for a recomputation, times 10 for each loop.
    pub cost: f64,
    /// Its neighbours that are still in the graph. An edge to or from a pair counts 2.
    pub degree: f64,
    /// Bernstein's: the ranges live with it, summed over its operations, times 5 for each loop.
    pub area: f64,
}

/// A live range, or a piece of one, that `priority` has yet to colour.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct LiveRange {
    /// What a register would save, by Chow and Hennessy's estimate. It is positive.
    pub savings: f64,
    /// How many blocks it spans.
    pub blocks: f64,
    /// Whether it can be recomputed.
    pub is_constant: bool,
}

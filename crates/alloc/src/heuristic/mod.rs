//! A user's heuristic in the place of an allocator's own: a formula, a command or a plug-in's function.
//!
//! Three allocators each leave one [`Decision`] open. They describe its candidates by their
//! [`Features`], and a [`Scorer`] gives each a number. Any numbers lead to a right allocation.

mod features;
mod ranges;
mod scorer;

use std::sync::Arc;

use spillway_formula::Formula;

use crate::exec::Command;
pub(crate) use features::Features;
pub use features::{Decision, Feature, LiveRange, SpillCandidate};
pub(crate) use ranges::{areas, range_features};
pub(crate) use scorer::{Scorer, ordered};

/// The key that sets a formula.
pub const FORMULA: &str = "formula";

#[derive(Clone, Debug)]
pub(crate) enum Heuristic {
    Formula(Arc<Formula>),
    /// It scores, or for `exec` itself makes the whole allocation.
    Command(Arc<Command>),
    SpillChoice(fn(&SpillCandidate) -> f64),
    Priority(fn(&LiveRange) -> f64),
}

impl PartialEq for Heuristic {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Formula(a), Self::Formula(b)) => a == b,
            (Self::Command(a), Self::Command(b)) => a.assignments() == b.assignments(),
            // Functions cannot be compared.
            _ => false,
        }
    }
}

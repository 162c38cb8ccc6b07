//! Which value to evict first: the one whose next use is furthest, or a user's choice.

use spillway_ir::{BlockId, EntityRef, VReg};

use super::Problem;
use crate::heuristic::{Feature, ordered};
use crate::shared::flow::Weight;

/// The greatest is evicted first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank(u64);

impl Rank {
    /// It is above the default. Distances have single precision, so more would only tell their
    /// rounding errors apart.
    #[inline]
    fn of(score: f64) -> Self {
        Self(ordered((score as f32).into()).unwrap_or(1))
    }
}

pub(super) struct Ranking<'a> {
    pub(super) problem: &'a Problem<'a>,
    /// By variable, what storing it where it is defined costs. Once it has been evicted, nothing.
    pub(super) store_costs: Vec<Weight>,
}

impl Ranking<'_> {
    /// Ranks variables at a point of the block, each given with the distance to its next use.
    #[inline]
    pub(super) fn rank<'r>(
        &self,
        block: BlockId,
        candidates: impl Iterator<Item = (&'r mut Rank, VReg, f32)>,
    ) {
        let (problem, context) = (self.problem, self.problem.context);
        let frequency = context.extents[block].frequency.max(1);
        let store = |variable: VReg| {
            f64::from(self.store_costs[variable.index()].min(frequency) as f32 / frequency as f32)
        };
        let Some(scorer) = context.scorer else {
            let remat = f64::from(context.options.remat_percent) / 100.0;
            let store_weight = f64::from(context.options.store_weight);
            // A value seems nearer by as much of a store as evicting it would cost here.
            return candidates.for_each(|(rank, variable, distance)| {
                *rank = Rank::of(match context.homes[variable] {
                    Some(_) => remat * f64::from(distance),
                    None => f64::from(distance) / (1.0 + store_weight * store(variable)),
                })
            });
        };
        let described = candidates.map(|(rank, variable, distance)| {
            let mut features = context.features[variable];
            features[Feature::NextUse] = distance.into();
            features[Feature::Store] = store(variable);
            features[Feature::Recomputable] = context.homes[variable].is_some().into();
            if scorer.reads(Feature::Cost) {
                let one_load = context.prices.load.max(1) as f64 * frequency as f64;
                features[Feature::Cost] = problem.cost_in_memory(variable) as f64 / one_load;
            }
            (rank, features)
        });
        scorer.score(described, |rank, score| *rank = Rank::of(score));
    }
}

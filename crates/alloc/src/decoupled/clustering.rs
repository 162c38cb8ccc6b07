//! The clustering allocator (Diouf 2011): a *cluster* is variables that could share one register.

use std::cmp::Reverse;

use fixedbitset::FixedBitSet;

use super::problem::{Problem, Spills, Var};
use super::tight::Tight;

/// Keeps the heaviest cluster for each register, less any member that would leave the spilled
/// variables no room.
pub(super) fn clustering(problem: &Problem, mut tight: Tight, registers: u32) -> Spills {
    for var in clusters(problem, &tight)
        .into_iter()
        .take(registers as usize)
        .flatten()
    {
        if tight.occupied(var).all(|point| tight.room[point] > 0) {
            tight.keep(var);
        }
    }
    tight.spills
}

/// In order of falling cost, each candidate joins the first cluster that it does not interfere with.
/// The heaviest cluster comes first.
pub(super) fn clusters(problem: &Problem, tight: &Tight) -> Vec<Vec<Var>> {
    let mut candidates = tight.candidates.clone();
    candidates.sort_by_key(|&var| Reverse(problem.costs[var]));
    let (mut clusters, mut covers) = (Vec::<Vec<Var>>::new(), Vec::<FixedBitSet>::new());
    for var in candidates {
        let definition = tight.definition(var);
        let is_apart = |cover: &FixedBitSet| {
            !cover.contains(definition)
                && !tight
                    .spans(var)
                    .any(|span| cover.contains_any_in_range(span))
        };
        let first = covers.iter().position(is_apart).unwrap_or_else(|| {
            covers.push(FixedBitSet::with_capacity(tight.room.len()));
            clusters.push(Vec::new());
            covers.len() - 1
        });
        tight
            .spans(var)
            .for_each(|span| covers[first].insert_range(span));
        clusters[first].push(var);
    }
    let weight = |cluster: &Vec<Var>| {
        cluster
            .iter()
            .map(|&var| u128::from(problem.costs[var]))
            .sum::<u128>()
    };
    clusters.sort_by_cached_key(|cluster| Reverse(weight(cluster)));
    clusters
}

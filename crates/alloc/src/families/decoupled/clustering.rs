//! The clustering allocator (Diouf 2011): a *cluster* is variables that could share one register.

use fixedbitset::FixedBitSet;
use spillway_ir::analysis::FirstFit;

use super::problem::{SpillProblem, Spills, Var};
use super::tight::Tight;
use crate::shared::sort::sort_by_rank;

/// A bit set of points for each cluster is quickest, but there may be a cluster for every candidate.
const MOST_COVER_BITS: usize = 1 << 30;
/// So many bit sets are quicker than intervals at any size.
const FEW_CLUSTERS: usize = 256;

/// Keeps the heaviest cluster for each register, less any member that would leave the spilled
/// variables no room.
pub(super) fn clustering(problem: &SpillProblem, mut tight: Tight, registers: u32) -> Spills {
    let clusters = clusters(problem, &tight);
    for var in clusters.into_iter().take(registers as usize).flatten() {
        if tight.occupied(var).all(|point| tight.room[point] > 0) {
            tight.keep(var);
        }
    }
    tight.spills
}

/// In order of falling cost, each candidate joins the first cluster that it does not interfere with.
/// The heaviest cluster comes first.
pub(super) fn clusters(problem: &SpillProblem, tight: &Tight) -> Vec<Vec<Var>> {
    let mut candidates = tight.candidates.clone();
    let cost = |&var: &Var| i128::from(problem.costs[var]);
    sort_by_rank(&mut candidates, |var| -cost(var));
    let is_small = candidates.len() * tight.room.len() <= MOST_COVER_BITS;
    let most = if is_small { usize::MAX } else { FEW_CLUSTERS };
    let numbers = first_fit_by_bits(&candidates, tight, most)
        .unwrap_or_else(|| first_fit_by_intervals(&candidates, tight));
    let mut clusters = vec![Vec::new(); numbers.iter().max().map_or(0, |last| last + 1)];
    for (var, number) in candidates.into_iter().zip(numbers) {
        clusters[number].push(var);
    }
    sort_by_rank(&mut clusters, |cluster| {
        -cluster.iter().map(cost).sum::<i128>()
    });
    clusters
}

/// Each candidate's cluster, unless there are more than `most`.
pub(super) fn first_fit_by_bits(
    candidates: &[Var],
    tight: &Tight,
    most: usize,
) -> Option<Vec<usize>> {
    let mut covers = Vec::<FixedBitSet>::new();
    let join = |&var: &Var| {
        let definition = tight.definition(var);
        let is_apart = |cover: &FixedBitSet| {
            !cover.contains(definition)
                && !tight
                    .spans(var)
                    .any(|span| cover.contains_any_in_range(span))
        };
        let first = covers.iter().position(is_apart).unwrap_or_else(|| {
            covers.push(FixedBitSet::with_capacity(tight.room.len()));
            covers.len() - 1
        });
        tight
            .spans(var)
            .for_each(|span| covers[first].insert_range(span));
        (first < most).then_some(first)
    };
    candidates.iter().map(join).collect()
}

/// The same, however many clusters there are.
pub(super) fn first_fit_by_intervals(candidates: &[Var], tight: &Tight) -> Vec<usize> {
    let mut first_fit = FirstFit::default();
    let join = |&var: &Var| {
        let spans = tight.spans(var).map(|it| it.start as u32..it.end as u32);
        first_fit.colour(&Vec::from_iter(spans))
    };
    candidates.iter().map(join).collect()
}

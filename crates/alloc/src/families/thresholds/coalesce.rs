//! Coalescing: two ranges merge if the degree of the result is below the threshold.

use spillway_ir::analysis::SparseSet;
use spillway_ir::{PerClass, VReg};
use spillway_opt::coalesce::copies;

use super::degrees::Degrees;
use super::threshold::Threshold;
use crate::shared::colouring::Rounds;

/// Repeats until nothing merges, since a merge lowers other degrees. `coalesced` gains each range
/// that is merged into another.
pub(super) fn coalesce(
    rounds: &mut Rounds,
    thresholds: &mut PerClass<Threshold>,
    coalesced: &mut Vec<VReg>,
) {
    let mut waiting = copies(rounds.code(), &rounds.loops, |_| true);
    if waiting.is_empty() {
        return;
    }
    let (mut degrees, first) = (Degrees::new(rounds), coalesced.len());
    let mut seen = SparseSet::new(rounds.code().vregs.len());
    loop {
        let before = coalesced.len();
        waiting.retain(|&copy| {
            let Some((from, to)) = rounds.mergeable(copy) else {
                return false;
            };
            let threshold = &mut thresholds[rounds.code().vregs[to].class()];
            if !threshold.is_infinite() {
                let theirs = rounds.graph.joint_neighbours(from, to);
                seen.reset([]);
                let degree = degrees.count(
                    to,
                    theirs.filter(|&other| seen.insert(other)),
                    threshold.horizon(),
                );
                if !threshold.admits(degree) {
                    return true;
                }
            }
            coalesced.push(if rounds.merge(from, to) == from {
                to
            } else {
                from
            });
            false
        });
        if coalesced.len() == before {
            break;
        }
    }
    if coalesced.len() > first {
        rounds.rebuild();
    }
}

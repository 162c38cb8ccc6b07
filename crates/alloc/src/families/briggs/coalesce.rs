//! Build and coalesce, repeated on a rebuilt graph until nothing merges.

use spillway_ir::{Class, Op, Origin, Reason, VReg};
use spillway_opt::coalesce::copies;

use super::colour::colour;
use super::degrees::Degrees;
use super::iterated::Iterated;
use super::options::{Coalescing, Options};
use crate::heuristic::Scorer;
use crate::shared::colouring::Rounds;

/// Whether the copy may go only if that cannot cost a colour.
fn is_conservative(op: &Op, coalescing: Coalescing) -> bool {
    coalescing != Coalescing::Aggressive
        || matches!(op.origin, Origin::Inserted(_, Reason::RematSplit))
}

/// The two ends of each such copy, innermost loops first.
pub(super) fn conservative_copies(rounds: &Rounds, coalescing: Coalescing) -> Vec<(VReg, VReg)> {
    copies(rounds.code(), &rounds.loops, |op| {
        is_conservative(op, coalescing)
    })
}

pub(super) fn coalesce(rounds: &mut Rounds, options: &Options, scorer: Option<&Scorer>) {
    if options.coalescing == Coalescing::Iterated {
        return Class::ALL
            .into_iter()
            .for_each(|class| iteratively(rounds, class, options, scorer));
    }
    while aggressively(rounds, options.coalescing) || conservatively(rounds, options.coalescing) {
        rounds.rebuild();
    }
}

fn aggressively(rounds: &mut Rounds, coalescing: Coalescing) -> bool {
    let copies = copies(rounds.code(), &rounds.loops, |op| {
        !is_conservative(op, coalescing)
    });
    merge_all(rounds, &copies)
}

/// Returns whether any could be merged.
fn merge_all(rounds: &mut Rounds, copies: &[(VReg, VReg)]) -> bool {
    let mut merged = false;
    for &copy in copies {
        if let Some((from, to)) = rounds.mergeable(copy) {
            rounds.merge(from, to);
            merged = true;
        }
    }
    merged
}

fn conservatively(rounds: &mut Rounds, coalescing: Coalescing) -> bool {
    let copies = conservative_copies(rounds, coalescing);
    if copies.is_empty() {
        return false;
    }
    // A merge can only lower its neighbours' degrees, so the stale ones err on the safe side.
    let mut degrees = Degrees::new(rounds);
    let mut merged = false;
    for copy in copies {
        let Some((from, to)) = rounds.mergeable(copy) else {
            continue;
        };
        let mut neighbours = Vec::from_iter(rounds.graph.joint_neighbours(from, to));
        neighbours.sort_unstable();
        neighbours.dedup();
        if degrees.would_simplify(to, &neighbours) {
            degrees.recount(rounds.merge(from, to), &neighbours);
            merged = true;
        }
    }
    merged
}

/// The merges before the first spill candidate are safe. The rest stay only if nothing spills.
fn iteratively(rounds: &mut Rounds, class: Class, options: &Options, scorer: Option<&Scorer>) {
    let mut search = Iterated::new(rounds, class);
    let safe = search.until_stuck();
    if search.is_finished() && safe.is_empty() {
        return;
    }
    let speculative = search.past_spills(&rounds.planner().spill_costs(options.sharing).0);
    if merge_all(rounds, &safe) {
        rounds.rebuild();
    }
    if speculative.is_empty() {
        return;
    }
    let mut trial = rounds.clone();
    merge_all(&mut trial, &speculative);
    trial.rebuild();
    let (costs, _) = trial.planner().spill_costs(options.sharing);
    let spilled = colour(&trial, &costs, options, scorer).spilled;
    if spilled
        .iter()
        .all(|&range| trial.code().vregs[range].class() != class)
    {
        *rounds = trial;
    }
}

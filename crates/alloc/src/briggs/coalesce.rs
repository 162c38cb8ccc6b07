//! Build and coalesce: ordinary copies aggressively, then splits conservatively, each repeated on a
//! rebuilt graph until nothing merges.

use spillway_ir::analysis::{Cfg, Interference, Liveness, Loops};
use spillway_ir::{Machine, Op, Origin, PerClass, Reason, Routine, VReg};
use spillway_opt::coalesce::{copies, rename};

use super::colour::Degrees;
use super::ranges::Ranges;

fn is_split(op: &Op) -> bool {
    matches!(op.origin, Origin::Inserted(_, Reason::RematSplit))
}

/// The two ends of each split, innermost loops first.
pub(super) fn splits(code: &Routine, loops: &Loops) -> Vec<(VReg, VReg)> {
    copies(code, loops, is_split)
}

/// Takes the exact liveness and graph of the code, and leaves those of the coalesced code.
pub(super) fn coalesce(
    ranges: &mut Ranges,
    (liveness, graph): (&mut Liveness, &mut Interference),
    (cfg, loops): (&Cfg, &Loops),
    machine: &Machine,
) {
    while aggressively(ranges, graph, loops) || conservatively(ranges, graph, loops, machine) {
        let mut changed = PerClass::default();
        for (range, ty) in &ranges.code.vregs {
            changed[ty.class()] |= graph.find(range) != range;
        }
        rename(&mut ranges.code, |range| graph.find(range));
        *liveness = Liveness::new(&ranges.code, cfg);
        graph.rebuild(&ranges.code, cfg, liveness, changed);
    }
}

/// The nodes that a copy joins, if they could be one.
fn mergeable(graph: &mut Interference, (from, to): (VReg, VReg)) -> Option<(VReg, VReg)> {
    let (from, to) = (graph.find(from), graph.find(to));
    (from != to && !graph.interfere(from, to)).then_some((from, to))
}

fn aggressively(ranges: &mut Ranges, graph: &mut Interference, loops: &Loops) -> bool {
    let mut merged = false;
    for copy in copies(&ranges.code, loops, |op| !is_split(op)) {
        if let Some((from, to)) = mergeable(graph, copy) {
            ranges.merge(from, to, graph.merge(from, to));
            merged = true;
        }
    }
    merged
}

/// Removes a split only if the result has too few neighbours of significant degree to lose its
/// colour.
fn conservatively(
    ranges: &mut Ranges,
    graph: &mut Interference,
    loops: &Loops,
    machine: &Machine,
) -> bool {
    let splits = splits(&ranges.code, loops);
    if splits.is_empty() {
        return false;
    }
    // A merge can only lower its neighbours' degrees, so the stale ones err on the safe side.
    let mut degrees = Degrees::new(&ranges.code, graph, machine);
    let mut merged = false;
    for split in splits {
        let Some((from, to)) = mergeable(graph, split) else {
            continue;
        };
        let mut neighbours = Vec::from_iter(graph.current_neighbours(from));
        neighbours.extend(graph.current_neighbours(to));
        neighbours.sort_unstable();
        neighbours.dedup();
        let significant = neighbours.iter().filter(|&&n| degrees.is_significant(n));
        if degrees.weight(to, significant) < degrees.capacity(to) {
            let node = graph.merge(from, to);
            degrees.recount(node, &neighbours);
            ranges.merge(from, to, node);
            merged = true;
        }
    }
    merged
}

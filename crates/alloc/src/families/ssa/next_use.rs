//! Global next-use distances (Braun and Hack 2009).
//!
//! They make each edge that leaves a loop long. Here only the loops around the node count, so that
//! an inner loop on the way does not hide a use in the outer one.

use spillway_ir::analysis::Lists;
use spillway_ir::{BlockId, EntityRef, Routine};

use crate::shared::flow::Flow;
use crate::shared::placement::{Model, NodeId, PlacementProblem, SpillSite};

/// From the end of a node. The lesser is the nearer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct NextUse {
    /// How many of the loops around the node must be left first.
    pub(super) exits: u32,
    pub(super) points: u32,
}

const NEVER: NextUse = NextUse {
    exits: u32::MAX / 2,
    points: u32::MAX / 2,
};

/// For each edge, how many loops it leaves and how many it enters.
fn crossings(routine: &Routine, flow: &Flow) -> Lists<BlockId, (u32, u32)> {
    let loops = &flow.loops;
    let mut all = Lists::with_capacity(routine.blocks.len(), 2 * routine.blocks.len());
    for (from, block) in &routine.blocks {
        all.extend(block.targets().map(|to| {
            let left = loops.outermost_left(from, to);
            let common = left.map_or(loops.depth(from), |header| loops.depth(header) - 1);
            let entered = loops.depth(to).saturating_sub(common);
            (loops.depth(from) - common, entered)
        }));
        all.close();
    }
    all
}

pub(super) fn next_uses(problem: &PlacementProblem, model: &Model) -> Vec<NextUse> {
    let crossings = crossings(problem.routine, problem.flow);
    let mut next = vec![NEVER; model.nodes.len()];
    for component in &model.components {
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            let backwards = model.links(component).iter().rev();
            for link in backwards.filter(|link| !link.held.is_fixed()) {
                let mut way = match link.to {
                    NodeId::IN => NextUse {
                        exits: 0,
                        points: 0,
                    },
                    to if next[to.index()] == NEVER => continue,
                    to => next[to.index()],
                };
                way.points = way
                    .points
                    .saturating_add(model.nodes[link.to].span.len() as u32);
                if let SpillSite::Edge(edge) = link.site {
                    let (left, entered) = crossings[edge.from][edge.index as usize];
                    way.exits = way.exits.saturating_sub(entered) + left;
                }
                let known = &mut next[link.held.index()];
                if way < *known {
                    (*known, has_changed) = (way, true);
                }
            }
        }
    }
    next
}

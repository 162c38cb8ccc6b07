//! Sinks each copy and constant that its block does not read, as far as it runs no more often.
//!
//! They mostly feed φs, so they are partially dead, and hold a register for nothing until then.

use spillway_ir::analysis::EdgeRef;
use spillway_ir::{BlockId, EntityRef, Op, Opcode, Reason, Routine, VReg};

use crate::shared::edges;
use crate::shared::flow::{Flow, Frequencies, Weight};
use crate::shared::sort::sort_by_rank;

/// The most operations that the search for one's new places looks at.
const HORIZON: usize = 200;

#[derive(Clone, Copy)]
enum Destination {
    Before(BlockId, usize),
    On(EdgeRef),
}

#[derive(Clone, Copy)]
struct Move {
    from: Option<VReg>,
    to: VReg,
}

impl Move {
    #[inline]
    fn of(op: &Op) -> Option<Self> {
        let from = match op.opcode {
            Opcode::Const(_) => None,
            Opcode::Copy => Some(op.uses[0].vreg()?),
            _ => return None,
        };
        Some(Self {
            from,
            to: op.defs[0].vreg()?,
        })
    }

    #[inline]
    fn conflicts(self, op: &Op) -> bool {
        op.used_vregs().any(|it| it == self.to)
            || op
                .defined_vregs()
                .any(|it| it == self.to || Some(it) == self.from)
    }
}

struct Search<'a> {
    flow: &'a Flow,
    frequencies: &'a Frequencies,
    destinations: Vec<Destination>,
    horizon: usize,
}

impl Search<'_> {
    /// Adds the cheapest destinations from the operation at `start` on, and gives their cost.
    fn descend(&mut self, routine: &Routine, it: Move, id: BlockId, start: usize) -> Weight {
        let (block, first) = (&routine.blocks[id], self.destinations.len());
        let (here, last) = (self.frequencies.block(block), block.ops.len() - 1);
        let conflict = (start..=last).find(|&at| {
            self.horizon = self.horizon.saturating_sub(1);
            self.horizon == 0 || it.conflicts(&block.ops[at])
        });
        if conflict.is_none() && !block.ends_in_jump() {
            let mut below = 0;
            for (edge, index) in block.successors.iter().zip(0..) {
                if !self.flow.liveness.is_live_in(edge.target, it.to) {
                } else if self.flow.is_critical(block, edge) {
                    below += 2 * self.frequencies.edge(edge);
                    self.destinations
                        .push(Destination::On(EdgeRef { from: id, index }));
                } else {
                    below += self.descend(routine, it, edge.target, 0);
                }
            }
            // Estimates are rounded, so a split that only ties is no gain.
            if below + (self.destinations.len() - first) as Weight <= here
                || below <= here && self.destinations.len() == first + 1
            {
                return below;
            }
            self.destinations.truncate(first);
        }
        self.destinations
            .push(Destination::Before(id, conflict.unwrap_or(last)));
        here
    }
}

/// Returns whether the liveness in `flow` is out of date. It keeps the rest up to date.
pub(super) fn sink(
    routine: &mut Routine,
    flow: &mut Flow,
    frequencies: &Frequencies,
    is_stale: bool,
) -> bool {
    let mut search = Search {
        flow,
        frequencies,
        destinations: Vec::new(),
        horizon: 0,
    };
    // The last block that read or wrote each variable. Sources have grown past what liveness knows.
    let mut read = vec![None; routine.vregs.len()];
    let mut written = vec![None; routine.vregs.len()];
    let (mut is_source, mut on_edges) = (vec![false; routine.vregs.len()], Vec::new());
    let (mut has_left, mut moved) = (false, Vec::new());
    for &id in flow.order.iter().rev() {
        let mut is_past_work = false;
        for (at, op) in routine.blocks[id].ops.iter().enumerate().rev() {
            let is_free = |it: &Move| {
                let is_here =
                    |marks: &[Option<BlockId>], variable: VReg| marks[variable.index()] == Some(id);
                !is_here(&read, it.to)
                    && !is_here(&written, it.to)
                    && !is_source[it.to.index()]
                    && !it.from.is_some_and(|from| is_here(&written, from))
            };
            match Move::of(op).filter(is_free) {
                Some(it) => {
                    let last = routine.blocks[id].ops.len() - 1;
                    search.horizon = HORIZON;
                    search.destinations.clear();
                    search.descend(routine, it, id, last);
                    let leaves = !matches!(search.destinations[..], [Destination::Before(block, _)] if block == id);
                    if leaves || is_past_work {
                        moved.push((at, leaves.then(|| search.destinations.clone())));
                    }
                    it.from
                        .filter(|_| leaves)
                        .inspect(|from| is_source[from.index()] = true);
                }
                None => is_past_work |= !op.opcode.is_terminator(),
            }
            op.used_vregs().for_each(|it| read[it.index()] = Some(id));
            op.defined_vregs()
                .for_each(|it| written[it.index()] = Some(id));
        }
        if !moved.is_empty() {
            has_left |= relocate(routine, id, &mut moved, &mut on_edges);
        }
    }
    if !on_edges.is_empty() {
        // On each edge, what was sunk last goes first.
        on_edges.reverse();
        edges::insert(routine, on_edges);
        *flow = Flow::new(routine);
        return false;
    }
    is_stale || has_left
}

/// The operations of one block that move, last first, are independent of one another. One without
/// destinations goes to the end of the block. Returns whether any leaves it.
fn relocate(
    routine: &mut Routine,
    id: BlockId,
    moved: &mut Vec<(usize, Option<Vec<Destination>>)>,
    on_edges: &mut Vec<(EdgeRef, Op)>,
) -> bool {
    let (mut staying, mut arrivals) = (Vec::new(), Vec::new());
    let has_left = moved.iter().any(|(_, destinations)| destinations.is_some());
    let mut positions = 0..;
    routine.blocks[id].ops.retain(|op| {
        let at = positions.next();
        let Some((_, destinations)) = moved.pop_if(|(next, _)| Some(*next) == at) else {
            return true;
        };
        let op = op.clone().inserted(Reason::Sunk);
        for destination in destinations.iter().flatten() {
            match *destination {
                Destination::Before(block, at) => arrivals.push((block, at, op.clone())),
                Destination::On(edge) => on_edges.push((edge, op.clone())),
            }
        }
        staying.extend(destinations.is_none().then_some(op));
        false
    });
    routine.blocks[id].append(staying);
    sort_by_rank(&mut arrivals, |&(_, at, _)| -(at as i128));
    for (block, at, op) in arrivals {
        routine.blocks[block].ops.insert(at, op);
    }
    has_left
}

//! Global next-use distances (Braun and Hack 2009).
//!
//! They take the least distance over all paths. Here each way out of a block counts by its
//! probability: the distance is the harmonic mean, so a use that is seldom reached is far off.

use spillway_ir::{BlockId, EntityRef, Routine, VReg};

use super::pressure::Pressure;
use crate::families::ssa::context::Context;

/// The second carries distances round the back edges.
const PASSES: usize = 2;

/// Each distance is kept as its reciprocal, in points.
pub(super) struct NextUses<'a> {
    routine: &'a Routine,
    context: &'a Context<'a>,
    pressure: &'a Pressure,
    /// From the head of a block, for each of [`Pressure::live_ins`].
    heads: Vec<f32>,
    /// By variable, from the end of the block in focus.
    tails: Vec<f32>,
    focus: BlockId,
}

impl<'a> NextUses<'a> {
    pub(super) fn new(routine: &'a Routine, context: &'a Context, pressure: &'a Pressure) -> Self {
        let mut all = Self {
            routine,
            context,
            pressure,
            heads: vec![0.0; pressure.live_ins.len()],
            tails: vec![0.0; routine.vregs.len()],
            focus: routine.entry(),
        };
        let passes = if context.flow.loops.max_depth() == 0 {
            1
        } else {
            PASSES
        };
        for &block in (0..passes).flat_map(|_| context.flow.order.iter().rev()) {
            all.focus_on(block);
            let extent = context.extents[block];
            for at in pressure.blocks[block].live_ins.clone() {
                let live = pressure.live_ins[at];
                let (within, beyond) = (
                    (live.until - extent.head) as f32,
                    all.tails[live.variable.index()],
                );
                all.heads[at] = match live.until < extent.end {
                    true => 1.0 / within,
                    false => beyond / (1.0 + beyond * within),
                };
            }
        }
        all
    }

    pub(super) fn focus_on(&mut self, id: BlockId) {
        let (context, pressure) = (self.context, self.pressure);
        let block = &self.routine.blocks[id];
        let used = pressure.references_in(id).iter().map(|it| it.variable);
        for variable in used.chain(pressure.live_in(id).iter().map(|it| it.variable)) {
            self.tails[variable.index()] = 0.0;
        }
        for edge in &block.successors {
            let probability =
                context.frequencies.edge(edge) as f32 / context.extents[id].frequency.max(1) as f32;
            let length = match context.flow.loops.depth(edge.target) < context.flow.loops.depth(id)
            {
                true => context.options.loop_exit as f32,
                false => 0.0,
            };
            let own = pressure.blocks[edge.target].live_ins.clone();
            for (live, &nearness) in pressure.live_ins[own.clone()].iter().zip(&self.heads[own]) {
                self.tails[live.variable.index()] +=
                    probability * nearness / (1.0 + nearness * length);
            }
        }
        self.focus = id;
    }

    /// From a point of the block in focus, for a piece that ends at `until`.
    #[inline]
    pub(super) fn distance(&self, variable: VReg, point: u32, until: u32) -> f32 {
        let within = until.saturating_sub(point) as f32;
        match until < self.context.extents[self.focus].end {
            true => within,
            false => within + 1.0 / self.tails[variable.index()].max(1e-20),
        }
    }

    /// The same from the head of its block, for one of [`Pressure::live_ins`].
    pub(super) fn distance_at_head(&self, live_in: usize) -> f32 {
        1.0 / self.heads[live_in].max(1e-20)
    }
}

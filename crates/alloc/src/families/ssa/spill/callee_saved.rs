//! Which callee-saved registers the routine uses, and where: shrink-wrapping by minimum cut.
//!
//! What the caller left in such a register is a value like any other. It lives from the entry to the
//! returns, and costs a save where it gives up the register and a restore where it takes it back.
//! One by one, those values go into the room that the variables leave. While spilling variables
//! to make room everywhere is cheaper than that, it is done instead.

use std::cell::OnceCell;
use std::ops::Range;

use spillway_ir::{BlockId, EntityRef, RegSet, SecondaryMap, VReg};

use super::network::Room;
use super::placer::Placer;
use super::{Hold, Problem};
use crate::families::ssa::demands::Role;
use crate::shared::flow::Weight;
use crate::shared::placement::{Link, Locations, Model, Node, NodeId};

/// By block, the callee-saved registers that still hold the caller's values.
pub(in crate::families::ssa) type Untouched = SecondaryMap<BlockId, RegSet>;

/// Any one of the caller's values.
pub(super) struct CallersValue<'a> {
    problem: &'a Problem<'a>,
    /// The blocks where it is live, in the order of the flow.
    pub(super) live: Vec<BlockId>,
    /// By block. Where it is not live, that is [`NodeId::IN`].
    nodes: Vec<NodeId>,
    /// By block, the fewest registers that are free at any of its points.
    room: Vec<i32>,
    /// By block, the price of the copies that a save or restore on the way in brings with it.
    border_prices: OnceCell<Vec<Weight>>,
}

/// Spilling is not tried if a first estimate of its cost is so many times too high.
const HOPELESS: Weight = 8;

impl<'a> CallersValue<'a> {
    pub(super) fn new(problem: &'a Problem<'a>) -> Self {
        let (context, blocks) = (problem.context, problem.routine.blocks.len());
        let is_live = |block: &BlockId| {
            context.returning[if context.shrink_wraps {
                block.index()
            } else {
                0
            }]
        };
        Self {
            problem,
            live: context.flow.order.iter().copied().filter(is_live).collect(),
            nodes: vec![NodeId::IN; blocks],
            room: vec![i32::MAX; blocks],
            border_prices: OnceCell::new(),
        }
    }

    fn points(&self, block: BlockId) -> Range<u32> {
        let extent = &self.problem.context.extents[block];
        self.problem.pressure.tight(extent.head..extent.end)
    }

    /// Of a save and of a restore.
    fn prices(&self) -> [Weight; 2] {
        let context = self.problem.context;
        [context.prices.store, context.prices.load]
            .map(|price| price * Weight::from(context.options.callee_saved_percent) / 100)
    }

    /// A value that lives across calls and across the border changes registers there. One that came
    /// in a fixed register would have had to in any case.
    fn border_price(&self, block: BlockId) -> Weight {
        let Problem {
            routine,
            context,
            pressure,
            ..
        } = *self.problem;
        let find = || {
            let mut is_moved = pressure.crosses_call.clone();
            for reference in pressure
                .references
                .iter()
                .filter(|it| it.role == Role::FixedResult)
            {
                is_moved[reference.variable.index()] = false;
            }
            let price = |block| {
                let count = |among: &[bool]| {
                    pressure
                        .live_in(block)
                        .iter()
                        .filter(|it| among[it.variable.index()])
                        .count() as Weight
                };
                context.prices.copy * count(&is_moved) / count(&pressure.crosses_call).max(1)
            };
            routine.blocks.keys().map(price).collect()
        };
        self.border_prices.get_or_init(find)[block.index()]
    }

    fn cost_on_entry(&self) -> Weight {
        let entries = self.problem.context.extents[self.problem.routine.entry()].frequency;
        self.prices().iter().sum::<Weight>() * entries
    }

    /// Adds its component to a model, in which it may be held in `blocks`. In the others it is
    /// `elsewhere`. A block has one node, which is never stored and still held. So a save is a load's
    /// link, backwards.
    pub(super) fn add(
        &mut self,
        model: &mut Model,
        name: VReg,
        blocks: &[BlockId],
        elsewhere: NodeId,
    ) {
        let Problem {
            routine,
            context,
            pressure,
            ..
        } = *self.problem;
        let [save, restore] = self.prices();
        let link = |model: &mut Model, held, to, load| {
            model.links.extend((held != to).then_some(Link {
                held,
                dirty: NodeId::OUT,
                to,
                load,
                store: 0,
            }));
        };
        if !context.shrink_wraps {
            let node = model
                .nodes
                .push(Node::new(name, 1, 0..pressure.capacity.len() as u32, 0));
            link(model, node, NodeId::IN, self.cost_on_entry());
            return model.close_component();
        }
        self.live
            .iter()
            .for_each(|block| self.nodes[block.index()] = elsewhere);
        for &block in blocks {
            self.nodes[block.index()] = model.nodes.push(Node::new(name, 1, self.points(block), 0));
        }
        for &id in &self.live {
            let (block, node, frequency) = (
                &routine.blocks[id],
                self.nodes[id.index()],
                context.extents[id].frequency,
            );
            if id == routine.entry() {
                link(model, node, NodeId::IN, save * frequency);
            }
            if block.successors.is_empty() {
                link(model, node, NodeId::IN, restore * frequency);
            }
            for edge in &block.successors {
                let next = self.nodes[edge.target.index()];
                if next != node && next != NodeId::IN && node != NodeId::IN {
                    // Several registers are saved together, and share the jump.
                    let extra =
                        context.jump_share(block, edge) / 2 + self.border_price(edge.target);
                    let frequency = context.frequencies.edge(edge);
                    link(model, next, node, (save + extra) * frequency);
                    link(model, node, next, (restore + extra) * frequency);
                }
            }
        }
        model.close_component();
    }

    /// Those of `blocks` that have room for `level` of the caller's values. An estimate is too rough to
    /// justify a second save on one path, so without a profile they must join the entry or a return.
    fn open_blocks(&self, blocks: &[BlockId], level: i32) -> Vec<BlockId> {
        let Problem {
            routine, context, ..
        } = *self.problem;
        let mut open = Vec::from_iter(
            blocks
                .iter()
                .copied()
                .filter(|it| self.room[it.index()] >= level),
        );
        if context.options.relaxation.is_some() {
            return open;
        }
        // For each open block, whether a walk forwards has reached it, and one backwards.
        let mut marks = vec![None; routine.blocks.len()];
        open.iter()
            .for_each(|block| marks[block.index()] = Some([false; 2]));
        let exits = open
            .iter()
            .filter(|&&block| routine.blocks[block].successors.is_empty());
        let mut stack =
            Vec::from_iter(exits.map(|&block| (block, 1)).chain([(routine.entry(), 0)]));
        while let Some((block, direction)) = stack.pop() {
            if marks[block.index()]
                .as_mut()
                .is_some_and(|it| !std::mem::replace(&mut it[direction], true))
            {
                match direction {
                    0 => stack.extend(routine.blocks[block].targets().map(|to| (to, 0))),
                    _ => stack.extend(context.flow.cfg.predecessors(block).map(|from| (from, 1))),
                }
            }
        }
        open.retain(|block| marks[block.index()] != Some([false; 2]));
        open
    }

    /// The part of `blocks` where it is cheapest to keep the value of this level, and what that costs.
    fn cheapest(
        &mut self,
        blocks: &[BlockId],
        level: i32,
        placer: &mut Placer,
    ) -> (Vec<BlockId>, Weight) {
        let context = self.problem.context;
        let is_pinned = self.room[self.problem.routine.entry().index()] < level
            && context.options.relaxation.is_none();
        if !context.shrink_wraps || is_pinned {
            return (Vec::new(), self.cost_on_entry());
        }
        let (mut open, mut model, mut at) = (
            self.open_blocks(blocks, level),
            Model::new(Vec::new()),
            Locations::new(),
        );
        self.add(&mut model, VReg::new(0), &open, NodeId::OUT);
        placer.min_cut.cut_whole(&model, &mut at);
        open.retain(|block| at[self.nodes[block.index()]].is_held());
        (open, model.cost(&at))
    }

    /// Gives the least of any block.
    fn measure_room(&mut self, placer: &Placer) -> i32 {
        for &block in &self.live {
            let slack = self
                .points(block)
                .map(|point| placer.slack.0[point as usize]);
            self.room[block.index()] = slack.min().unwrap_or(i32::MAX);
        }
        self.live
            .iter()
            .map(|block| self.room[block.index()])
            .min()
            .unwrap_or(0)
    }

    fn take_everywhere(&self, placer: &mut Placer, registers: i32) {
        self.live
            .iter()
            .for_each(|&block| placer.slack.add(self.points(block), -registers));
    }

    pub(super) fn place_all(&mut self, placer: &mut Placer) -> Untouched {
        // The highest registers are the last to be used.
        let mut left = Vec::from_iter(self.problem.pressure.optional.iter().map(RegSet::of));
        let (mut untouched, mut everywhere, mut region) =
            (Untouched::new(), RegSet::EMPTY, Vec::new());
        let mut idle = self.measure_room(placer).min(left.len() as i32);
        loop {
            everywhere = left
                .drain(left.len() - idle as usize..)
                .fold(everywhere, |all, reg| all | reg);
            if left.is_empty() {
                break;
            }
            let cost;
            (region, cost) = self.cheapest(&self.live.clone(), idle + 1, placer);
            self.take_everywhere(placer, idle + 1);
            if !self.spill_instead(placer, cost) {
                break;
            }
            everywhere |= left.pop().unwrap_or_default();
            idle = self.measure_room(placer).min(left.len() as i32);
        }
        for (reg, level) in left.into_iter().rev().zip(idle + 1..) {
            // With less room the region can only shrink, and stays the cheapest for as long as it fits.
            if region.iter().any(|block| self.room[block.index()] < level) {
                region = self.cheapest(&region, level, placer).0;
            }
            region.iter().for_each(|&block| untouched[block] |= reg);
        }
        self.live
            .iter()
            .for_each(|&block| untouched[block] |= everywhere);
        untouched
    }

    /// Spills variables until no point is overfull, if that costs no more than `limit`.
    fn spill_instead(&self, placer: &mut Placer, limit: Weight) -> bool {
        let mut cost = 0;
        let mut moved = Vec::new();
        for variable in self.victims(placer, limit) {
            if cost <= limit
                && !placer
                    .holds(variable)
                    .iter()
                    .all(|hold| placer.slack.fits(hold.start..hold.end, 0))
            {
                let before = self.problem.present_cost(variable, placer);
                moved.push((variable, placer.place(variable, true)));
                cost += placer.placements[variable.index()].cost - before;
            }
        }
        let is_cheaper = cost <= limit && placer.slack.0.iter().all(|&slack| slack >= 0);
        if !is_cheaper {
            moved
                .into_iter()
                .rev()
                .for_each(|(variable, old)| placer.restore(variable, old));
        }
        is_cheaper
    }

    /// Variables that between them cover the overfull points, and seem the cheapest for that. There are
    /// none if they would cost far more than `limit`.
    fn victims(&self, placer: &Placer, limit: Weight) -> Vec<VReg> {
        let Problem {
            routine, context, ..
        } = *self.problem;
        // The overfull points, and the sum of the frequencies before each.
        let (mut overfull, mut sums) = (Vec::new(), vec![0]);
        for &block in &self.live {
            for point in self
                .points(block)
                .filter(|&point| placer.slack.0[point as usize] < 0)
            {
                sums.push(sums[overfull.len()] + context.extents[block].frequency.max(1));
                overfull.push(point);
            }
        }
        let covered = |hold: &Hold| {
            [hold.start, hold.end].map(|end| overfull.partition_point(|&point| point < end))
        };
        let mut candidates = Vec::from_iter(routine.vregs.keys().filter_map(|variable| {
            let relief = placer
                .holds(variable)
                .iter()
                .map(covered)
                .map(|[first, end]| sums[end] - sums[first]);
            let relief = Some(relief.sum::<Weight>()).filter(|&relief| relief > 0)?;
            let rise =
                self.problem.cost_in_memory(variable) - placer.placements[variable.index()].cost;
            let rise = rise.clamp(0, relief * (context.prices.load + context.prices.store));
            Some((rise as f64 / relief as f64, rise, variable))
        }));
        candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut is_relieved, mut cost, mut victims) = (vec![false; overfull.len()], 0, Vec::new());
        for (_, rise, variable) in candidates {
            let points = placer
                .holds(variable)
                .iter()
                .map(covered)
                .flat_map(|[first, end]| first..end);
            if points
                .filter(|&at| !std::mem::replace(&mut is_relieved[at], true))
                .count()
                > 0
            {
                cost += rise;
                victims.push(variable);
            }
            if cost / HOPELESS > limit {
                return Vec::new();
            }
        }
        victims
    }
}

//! Braun and Hack's spiller ("Register Spilling and Live-Range Splitting for SSA-Form Programs",
//! 2009): Belady's MIN in each block, with a choice of what the block starts with.
//!
//! An eviction takes a whole node, so a value leaves its register just after its last reference, or
//! before the block. Their coupling code is the model's links.

use std::collections::BinaryHeap;

use spillway_ir::analysis::Lists;
use spillway_ir::{Class, EntityRef};

use super::next_use::{NextUse, next_uses};
use super::options::Options;
use crate::shared::flow::Weight;
use crate::shared::placement::{Location, Locations, Model, NodeId, PlacementProblem, SpillSite};
use crate::shared::sort::sort_by_rank;

/// For more evictions at one point, a queue is quicker than a search for each.
const MOST_SEARCHES: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
struct Point(u32);
cranelift_entity::entity_impl!(Point);

pub(super) struct Belady<'a> {
    problem: &'a PlacementProblem<'a>,
    model: &'a Model,
    options: &'a Options,
    next: Vec<NextUse>,
    /// The links into each node.
    arriving: Lists<NodeId, u32>,
    at: Locations,
    /// The nodes that hold a register at the point in hand.
    working_set: Vec<NodeId>,
    /// By variable, what storing it where it is defined costs. Once it has been evicted, nothing.
    store_costs: Vec<Weight>,
    is_done: Vec<bool>,
    /// Of the block in hand.
    frequency: Weight,
}

impl<'a> Belady<'a> {
    pub(super) fn new(
        problem: &'a PlacementProblem<'a>,
        model: &'a Model,
        options: &'a Options,
    ) -> Self {
        let mut store_costs = vec![0; problem.routine.vregs.len()];
        for link in model.links.iter().filter(|link| link.dirty == NodeId::IN) {
            store_costs[link.variable.index()] += link.store;
        }
        let links = model.links.iter().zip(0..model.links.len() as u32);
        Self {
            next: next_uses(problem, model),
            arriving: Lists::group_all(model.nodes.len(), links.map(|(link, at)| (link.to, at))),
            at: model.in_memory(),
            working_set: Vec::new(),
            is_done: vec![false; problem.routine.blocks.len()],
            frequency: 1,
            store_costs,
            problem,
            model,
            options,
        }
    }

    pub(super) fn run(mut self, class: Class) -> Locations {
        let (model, flow, pressure) = (self.model, self.problem.flow, self.problem.pressure);
        let (routine, frequencies) = (self.problem.routine, self.problem.frequencies);
        let (mut peaks, tight) = (pressure.peaks(flow, class), pressure.tight_before(class));
        flow.raise_headers(&mut peaks);
        let own = (2..model.nodes.len()).map(NodeId::new);
        let starts = own.map(|node| (Point(model.nodes[node].span.start), node));
        let starting = Lists::group_all(tight.len(), starts);
        let mut heads = Vec::new();
        for (&block, ends) in flow.order.iter().zip(pressure.heads().windows(2)) {
            self.frequency = frequencies.block(&routine.blocks[block]).max(1);
            heads.clear();
            heads.extend(&starting[Point(ends[0])]);
            if flow.loops.is_header(block) {
                self.init_loop_header(&mut heads, ends[0], peaks[block.index()]);
            } else {
                self.init_usual(&heads);
            }
            for point in ends[0]..ends[1] {
                for &node in starting[Point(point)].iter().filter(|_| point > ends[0]) {
                    if self.starts_held(node) {
                        self.take(node);
                    }
                }
                if tight[point as usize] < tight[point as usize + 1] {
                    self.limit(
                        model.capacity[tight[point as usize] as usize] as usize,
                        point,
                    );
                }
            }
            self.is_done[block.index()] = true;
        }
        self.at
    }

    /// Of the weight of the finished ways into a node, the percentage on which its value is held.
    fn held_percent(&self, node: NodeId) -> Weight {
        let (mut held, mut all) = (0, 0);
        for &at in &self.arriving[node] {
            let link = &self.model.links[at as usize];
            if !matches!(link.site, SpillSite::Edge(edge) if !self.is_done[edge.from.index()]) {
                held += link.load * Weight::from(self.at[link.held].is_held());
                all += link.load;
            }
        }
        match held {
            _ if held == all => 100,
            0 => 0,
            _ => 100 * held / all,
        }
    }

    fn init_usual(&mut self, heads: &[NodeId]) {
        for &node in heads {
            if self.held_percent(node) >= self.options.join_percent.into() {
                self.take(node);
            }
        }
    }

    /// The values that the loop uses, and of those that only live through it, as many as fit all
    /// the way.
    fn init_loop_header(&mut self, heads: &mut Vec<NodeId>, point: u32, mut excess: i32) {
        let is_through = |this: &Self, node: NodeId| this.next[node.index()].exits > 0;
        excess -= heads.len() as i32;
        heads.retain(|&node| !is_through(self, node) || self.held_percent(node) > 0);
        excess += heads.len() as i32;
        sort_by_rank(heads, |&node| -i128::from(self.distance(node, point)));
        for &node in &*heads {
            if is_through(self, node) && excess > 0 {
                excess -= 1;
                self.evict(node);
            } else {
                self.take(node);
            }
        }
    }

    /// A value stays as it was, but a constant starts in a register, and so does an operand of a call
    /// that is used again.
    fn starts_held(&self, node: NodeId) -> bool {
        let from = self.arriving[node]
            .first()
            .map(|&at| self.model.links[at as usize].held);
        from.is_none_or(|from| from.is_fixed() || self.at[from].is_held())
    }

    fn take(&mut self, node: NodeId) {
        self.at[node] = Location::Register;
        if !self.model.nodes[node].points.is_empty() {
            self.working_set.push(node);
        }
    }

    fn evict(&mut self, node: NodeId) {
        self.at[node] = Location::Memory;
        self.store_costs[self.model.nodes[node].variable.index()] = 0;
    }

    fn limit(&mut self, capacity: usize, point: u32) {
        if self.working_set.len() > capacity {
            self.working_set
                .retain(|&node| self.model.nodes[node].span.end > point);
        }
        if self.working_set.len() > capacity + MOST_SEARCHES {
            return self.evict_furthest(self.working_set.len() - capacity, point);
        }
        while self.working_set.len() > capacity {
            let furthest = (0..self.working_set.len())
                .max_by_key(|&at| self.distance(self.working_set[at], point));
            let node = self.working_set.swap_remove(furthest.unwrap_or(0));
            self.evict(node);
        }
    }

    /// Chooses as [`Self::limit`] does, where a loop's header or a call brings many values at once.
    fn evict_furthest(&mut self, count: usize, point: u32) {
        let distance = |&node: &NodeId| self.distance(node, point);
        let mut distances = Vec::from_iter(self.working_set.iter().map(distance));
        let mut queue = BinaryHeap::from_iter(distances.iter().copied().zip(0..));
        let kept = distances.len() - count;
        while distances.len() > kept
            && let Some((_, at)) = queue.pop()
        {
            // A removal moves the last node, which leaves its old entry beyond the end.
            if at < distances.len() {
                let node = self.working_set.swap_remove(at);
                distances.swap_remove(at);
                queue.extend(distances.get(at).map(|&moved| (moved, at)));
                self.evict(node);
            }
        }
    }

    /// To the next use. A value seems nearer by as much of a store as evicting it would cost here.
    #[inline]
    fn distance(&self, id: NodeId, point: u32) -> u64 {
        let (node, next, options) = (&self.model.nodes[id], self.next[id.index()], self.options);
        let points = u64::from(node.span.end.saturating_sub(point)) + u64::from(next.points);
        let distance = points + u64::from(next.exits) * u64::from(options.loop_exit);
        let store = self.store_costs[node.variable.index()].min(self.frequency) as f64
            / self.frequency as f64;
        let percent = match self.problem.homes[node.variable] {
            Some(_) => f64::from(options.remat_percent),
            None => 100.0 / (1.0 + store * f64::from(options.store_weight)),
        };
        (distance as f64 * percent) as u64
    }
}

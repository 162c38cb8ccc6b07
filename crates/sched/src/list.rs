//! Forward list scheduling, and Goodman and Hsu's switch between its two goals ("Code Scheduling
//! and Register Allocation in Large Basic Blocks", 1988). This is a reconstruction.
//!
//! To hide latency, it takes the operation that can issue soonest, and among those the first by
//! priority. To save registers, it looks first at those that free more than they define, then at
//! those that free as many, and then at those that read any value which ends in the block. A value
//! that is live out is never freed.

use spillway_ir::{Class, EntityRef, Issue, Machine, PerClass, Unit};

use crate::queue::{Queue, Rank};
use crate::ranges::{RangeId, Ranges};
use crate::{Graph, Node};

#[derive(Clone, Copy)]
pub(crate) enum Goal<'a> {
    Latency,
    /// Takes whatever frees a register, and otherwise keeps to the priorities. It ignores time.
    Registers(&'a Ranges),
    /// Saves the registers of a class while at most so many are free.
    Either(&'a Ranges, u32),
}

/// `priorities` has every operation, the most urgent first.
pub(crate) fn order(
    graph: &Graph,
    priorities: &[Node],
    machine: &Machine,
    goal: Goal,
) -> Vec<Node> {
    let mut list = List {
        graph,
        goal,
        ranks: vec![0; graph.op_count()],
        unscheduled_predecessors: (0..graph.node_count())
            .map(|at| graph.predecessors[Node::new(at)].len() as u32)
            .collect(),
        ready: vec![0; graph.node_count()],
        is_scheduled: vec![false; graph.op_count()],
        issue: Issue::new(*machine.pipeline()),
        all: Queue::default(),
        registers: match goal {
            Goal::Latency => None,
            Goal::Registers(ranges) | Goal::Either(ranges, _) => Some(Registers::new(ranges)),
        },
    };
    for (node, rank) in priorities.iter().zip(0..) {
        list.ranks[node.index()] = rank;
    }
    for &node in graph
        .topological
        .iter()
        .filter(|&&node| graph.predecessors[node].is_empty())
    {
        list.offer(node);
    }
    let mut order = Vec::with_capacity(graph.op_count());
    while let Some(rank) = list.choose() {
        order.push(priorities[rank as usize]);
        list.schedule(priorities[rank as usize]);
    }
    order
}

struct List<'a> {
    graph: &'a Graph,
    goal: Goal<'a>,
    ranks: Vec<Rank>,
    unscheduled_predecessors: Vec<u32>,
    /// The cycle in which each node's operands are there, as far as is known.
    ready: Vec<u64>,
    /// By rank.
    is_scheduled: Vec<bool>,
    issue: Issue,
    all: Queue,
    registers: Option<Registers<'a>>,
}

struct Registers<'a> {
    ranges: &'a Ranges,
    free: PerClass<i32>,
    readers_left: Vec<u32>,
    freeing: PerClass<Queue>,
    trading: PerClass<Queue>,
    sharing: PerClass<Queue>,
}

impl<'a> Registers<'a> {
    fn new(ranges: &'a Ranges) -> Self {
        Self {
            ranges,
            free: ranges.free,
            readers_left: ranges
                .all
                .keys()
                .map(|id| ranges.readers[id].len() as u32)
                .collect(),
            freeing: PerClass::default(),
            trading: PerClass::default(),
            sharing: PerClass::default(),
        }
    }

    /// Of those that an operation reads, the ranges that end in the block.
    fn ending(&self, node: Node) -> impl Iterator<Item = RangeId> + use<'a> {
        let ranges = self.ranges;
        ranges.read[node]
            .iter()
            .copied()
            .filter(|&id| !ranges.all[id].is_live_out)
    }

    /// The registers that it would free, less those that it would take.
    fn gain(&self, node: Node) -> PerClass<i32> {
        let freed = self.ranges.widths(
            self.ending(node)
                .filter(|id| self.readers_left[id.index()] == 1),
        );
        let taken = self.ranges.taken_by(node);
        PerClass::from_fn(|class| freed[class] - taken[class])
    }
}

impl List<'_> {
    fn choose(&mut self) -> Option<Rank> {
        let (issue, is_scheduled) = (&self.issue, &self.is_scheduled);
        let saving = self.registers.as_mut().and_then(|registers| {
            let mut classes = Class::ALL;
            classes.sort_by_key(|&class| registers.free[class]);
            let tight = classes.into_iter().filter(|&class| match self.goal {
                Goal::Either(_, threshold) => registers.free[class] <= threshold as i32,
                _ => true,
            });
            let best = |queues: &mut PerClass<Queue>| {
                tight
                    .clone()
                    .find_map(|class| queues[class].best(issue, is_scheduled))
            };
            best(&mut registers.freeing)
                .or_else(|| best(&mut registers.trading))
                .or_else(|| best(&mut registers.sharing))
        });
        saving.or_else(|| self.all.best(issue, is_scheduled))
    }

    /// Where an operation stands in a queue.
    fn entry(&self, node: Node) -> (Rank, Unit, u64) {
        let rank = self.ranks[node.index()];
        match self.goal {
            Goal::Registers(_) => (rank, Unit::Other, 0),
            _ => (
                rank,
                self.graph.unit(node).unwrap_or(Unit::Other),
                self.ready[node.index()],
            ),
        }
    }

    fn offer(&mut self, node: Node) {
        let (rank, unit, ready) = self.entry(node);
        self.all.push(rank, unit, ready);
        if let (Some(registers), Goal::Either(..)) = (&mut self.registers, self.goal) {
            for id in registers.ending(node) {
                registers.sharing[registers.ranges.all[id].class].push(rank, unit, ready);
            }
        }
        self.offer_if_freeing(node);
    }

    fn offer_if_freeing(&mut self, node: Node) {
        let (rank, unit, ready) = self.entry(node);
        let Some(registers) = &mut self.registers else {
            return;
        };
        let gain = registers.gain(node);
        if matches!(self.goal, Goal::Either(..)) {
            let taken = registers.ranges.taken_by(node);
            for class in Class::ALL
                .into_iter()
                .filter(|&class| gain[class] == 0 && taken[class] > 0)
            {
                registers.trading[class].push(rank, unit, ready);
            }
        }
        // Without a count of registers, one class must not gain at the other's expense.
        if matches!(self.goal, Goal::Either(..)) || Class::ALL.iter().all(|&class| gain[class] >= 0)
        {
            for class in Class::ALL.into_iter().filter(|&class| gain[class] > 0) {
                registers.freeing[class].push(rank, unit, ready);
            }
        }
    }

    fn schedule(&mut self, node: Node) {
        self.is_scheduled[self.ranks[node.index()] as usize] = true;
        self.count_registers(node);
        let ready = self.ready[node.index()];
        let cycle = self
            .graph
            .unit(node)
            .map_or(ready, |unit| self.issue.issue(unit, ready));
        let mut done = smallvec::SmallVec::<[_; 4]>::from_elem((node, cycle), 1);
        while let Some((node, cycle)) = done.pop() {
            for to in &self.graph.successors[node] {
                let at = to.node.index();
                self.ready[at] = self.ready[at].max(cycle + u64::from(to.latency));
                self.unscheduled_predecessors[at] -= 1;
                match self.unscheduled_predecessors[at] {
                    0 if self.graph.is_op(to.node) => self.offer(to.node),
                    0 => done.push((to.node, self.ready[at])),
                    _ => {}
                }
            }
        }
    }

    fn count_registers(&mut self, node: Node) {
        let Some(registers) = &mut self.registers else {
            return;
        };
        let (gain, ranges) = (registers.gain(node), registers.ranges);
        registers.free = PerClass::from_fn(|class| registers.free[class] + gain[class]);
        let mut last_readers = smallvec::SmallVec::<[Node; 2]>::new();
        for id in registers.ending(node) {
            registers.readers_left[id.index()] -= 1;
            if registers.readers_left[id.index()] == 1 {
                let is_left =
                    |reader: &&Node| !self.is_scheduled[self.ranks[reader.index()] as usize];
                last_readers.extend(ranges.readers[id].iter().find(is_left).copied());
            }
        }
        for reader in last_readers {
            if self.unscheduled_predecessors[reader.index()] == 0 {
                self.offer_if_freeing(reader);
            }
        }
    }
}

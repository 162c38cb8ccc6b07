//! Instruction scheduling within basic blocks, before register allocation and after it.
//!
//! A scheduler permutes a block's operations within its dependence [`Graph`]. Before allocation it
//! first gives each value that a block overwrites a name of its own (`rename`), since reused names
//! would hold the order fixed. Operations keep their origins.

mod addresses;
mod graph;
mod list;
mod pressure;
mod queue;
mod ranges;
mod rename;

use spillway_ir::analysis::{Cfg, Liveness};
use spillway_ir::{Block, EntityRef, Machine, Op, Routine};

pub use graph::{Dependence, Graph, Node, is_fence};
use list::Goal;
use ranges::Ranges;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scheduler {
    /// Hides latencies, whatever that does to live ranges.
    Latency,
    /// Shortens live ranges, whatever that does to the pipeline.
    Pressure,
    /// Goodman and Hsu's integrated prepass scheduling. It saves registers while at most
    /// `threshold` are free, and hides latencies otherwise.
    Ips { threshold: u32 },
}

/// Schedules a routine that is not allocated.
pub fn schedule(routine: &mut Routine, scheduler: Scheduler, machine: &Machine) {
    rename::rename(routine);
    let liveness =
        (scheduler != Scheduler::Latency).then(|| Liveness::new(routine, &Cfg::new(routine)));
    for id in routine.blocks.keys() {
        if routine.blocks[id].ops.len() <= 2 {
            continue;
        }
        let graph = Graph::new(&routine.blocks[id].ops, machine);
        let ranges = liveness
            .as_ref()
            .map(|liveness| Ranges::new(routine, id, liveness, machine));
        let order = match (scheduler, &ranges) {
            (Scheduler::Pressure, Some(ranges)) => pressure::order(&graph, ranges, machine),
            (Scheduler::Ips { threshold }, Some(ranges)) => list::order(
                &graph,
                &graph.by_height(),
                machine,
                Goal::Either(ranges, threshold),
            ),
            _ => for_latency(&graph, machine),
        };
        permute(&mut routine.blocks[id], &order);
    }
}

/// Schedules an allocated routine. Its registers are settled, so only latency is left to gain.
pub fn post_schedule(routine: &mut Routine, machine: &Machine) {
    for block in routine
        .blocks
        .values_mut()
        .filter(|block| block.ops.len() > 2)
    {
        let order = for_latency(&Graph::new(&block.ops, machine), machine);
        permute(block, &order);
    }
}

fn for_latency(graph: &Graph, machine: &Machine) -> Vec<Node> {
    list::order(graph, &graph.by_height(), machine, Goal::Latency)
}

/// `order` has each of the block's operations once.
pub fn permute(block: &mut Block, order: &[Node]) {
    let mut old: Vec<Option<Op>> = block.ops.drain(..).map(Some).collect();
    block
        .ops
        .extend(order.iter().filter_map(|node| old[node.index()].take()));
}

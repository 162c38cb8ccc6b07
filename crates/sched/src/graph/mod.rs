//! A block's dependence graph.
//!
//! - **Registers, slots and globals:** true, anti and output dependences. None aliases memory.
//! - **Memory:** a write keeps its order with every access that is not provably elsewhere.
//! - **Input, output and arithmetic traps** keep their order with each other and with every access,
//!   since those may trap too.
//! - **Calls**, the entry and the terminator are fences. Nothing is gained by crossing a call,
//!   because the pipeline drains there.
//!
//! Where many operations must all follow many others, a *join* stands between them. It is a node
//! without an operation, and keeps the graph as small as the block.

mod build;

use std::cmp::Reverse;

use cranelift_entity::entity_impl;
use spillway_ir::analysis::Lists;
use spillway_ir::{EntityRef, Machine, Op, Unit};

/// The block's operations by position, and then the joins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node(u32);
entity_impl!(Node);

/// One end of an edge.
#[derive(Clone, Copy, Debug)]
pub struct Dependence {
    pub node: Node,
    /// The cycles between the two issues that avoid a stall. With 0, only the order matters.
    pub latency: u16,
    /// Whether the later one reads the earlier one's result.
    pub is_true: bool,
}

pub struct Graph {
    pub predecessors: Lists<Node, Dependence>,
    pub successors: Lists<Node, Dependence>,
    /// Every node, each after its predecessors.
    pub topological: Vec<Node>,
    /// Of each operation: its unit unless it is free, and the cycles until its result is there.
    costs: Vec<(Option<Unit>, u32)>,
}

impl Graph {
    pub fn new(ops: &[Op], machine: &Machine) -> Self {
        build::build(ops, machine)
    }

    pub fn node_count(&self) -> usize {
        self.topological.len()
    }

    pub fn op_count(&self) -> usize {
        self.costs.len()
    }

    #[inline]
    pub fn is_op(&self, node: Node) -> bool {
        node.index() < self.op_count()
    }

    /// `None` for what takes no time.
    #[inline]
    pub fn unit(&self, node: Node) -> Option<Unit> {
        self.costs.get(node.index())?.0
    }

    #[inline]
    pub fn latency(&self, node: Node) -> u32 {
        self.costs.get(node.index()).map_or(0, |cost| cost.1)
    }

    /// The operations, longest path to the end first. Among equals, the one whose result will be
    /// dead sooner goes first, and then the earlier.
    pub(crate) fn by_height(&self) -> Vec<Node> {
        let mut heights = vec![0u64; self.node_count()];
        for &node in self.topological.iter().rev() {
            let paths = self.successors[node]
                .iter()
                .map(|to| heights[to.node.index()] + u64::from(to.latency));
            heights[node.index()] = paths.fold(self.latency(node).into(), u64::max);
        }
        let mut order = Vec::from_iter((0..self.op_count()).map(Node::new));
        order.sort_by_cached_key(|&node| {
            let readers = self.successors[node].iter().filter(|to| to.is_true);
            let last_reader = readers.map(|to| heights[to.node.index()]).min();
            Reverse((heights[node.index()], last_reader.unwrap_or(u64::MAX)))
        });
        order
    }
}

/// Whether nothing may cross it.
pub fn is_fence(op: &Op) -> bool {
    op.opcode.takes_slots() || op.opcode.is_terminator()
}

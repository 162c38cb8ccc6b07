//! Scheduling for register pressure: sink what starts a range, then hoist what ends one.
//!
//! Both passes move an operation only where that takes no more registers of either class, and
//! otherwise keep the order that they were given. So the most that is live at once never rises.

use std::collections::BinaryHeap;

use spillway_ir::{Class, EntityRef, Machine};

use crate::list::{self, Goal};
use crate::ranges::Ranges;
use crate::{Graph, Node};

pub(crate) fn order(graph: &Graph, ranges: &Ranges, machine: &Machine) -> Vec<Node> {
    list::order(
        graph,
        &sink(graph, ranges),
        machine,
        Goal::Registers(ranges),
    )
}

/// Backwards, so that an operation comes as late as it can once its operands are live anyway.
fn sink(graph: &Graph, ranges: &Ranges) -> Vec<Node> {
    let nodes = || (0..graph.node_count()).map(Node::new);
    let mut successors_left = Vec::from_iter(nodes().map(|node| graph.successors[node].len()));
    let mut is_live = Vec::from_iter(ranges.all.values().map(|range| range.is_live_out));
    let mut is_scheduled = vec![false; graph.node_count()];
    let entry = |node: Node, is_live: &[bool]| {
        let is_harmless = !graph.is_op(node) || {
            let woken = ranges.widths(
                ranges.read[node]
                    .iter()
                    .copied()
                    .filter(|id| !is_live[id.index()]),
            );
            let ended = ranges.taken_by(node);
            Class::ALL.iter().all(|&class| woken[class] <= ended[class])
        };
        (is_harmless, node)
    };
    let roots = nodes().filter(|node| successors_left[node.index()] == 0);
    let mut ready = BinaryHeap::from_iter(roots.map(|node| entry(node, &is_live)));
    let mut order = Vec::with_capacity(graph.op_count());
    while let Some((_, node)) = ready.pop() {
        if std::mem::replace(&mut is_scheduled[node.index()], true) {
            continue;
        }
        if graph.is_op(node) {
            order.push(node);
            for &id in &ranges.read[node] {
                if !std::mem::replace(&mut is_live[id.index()], true) {
                    let waiting = ranges.readers[id]
                        .iter()
                        .filter(|it| successors_left[it.index()] == 0);
                    ready.extend(waiting.map(|&reader| entry(reader, &is_live)));
                }
            }
        }
        for from in &graph.predecessors[node] {
            successors_left[from.node.index()] -= 1;
            if successors_left[from.node.index()] == 0 {
                ready.push(entry(from.node, &is_live));
            }
        }
    }
    order.reverse();
    order
}

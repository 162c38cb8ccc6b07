//! Code for edges, collected an operation at a time.

use spillway_ir::analysis::EdgeRef;
use spillway_ir::{BlockId, Op, Routine};

use super::sort::sort_by_rank;

#[inline]
pub(crate) fn target(routine: &Routine, edge: EdgeRef) -> BlockId {
    routine.blocks[edge.from].successors[edge.index as usize].target
}

/// Each edge that has code, in order, with its operations in the order that they were given.
pub(crate) fn by_edge(mut ops: Vec<(EdgeRef, Op)>) -> Vec<(EdgeRef, Vec<Op>)> {
    sort_by_rank(&mut ops, |(edge, _)| {
        i128::from(edge.from.as_u32()) << 32 | i128::from(edge.index)
    });
    let mut code: Vec<(EdgeRef, Vec<Op>)> = Vec::new();
    for (edge, op) in ops {
        match code.last_mut() {
            Some((last, ops)) if *last == edge => ops.push(op),
            _ => code.push((edge, vec![op])),
        }
    }
    code
}

pub(crate) fn insert(routine: &mut Routine, ops: Vec<(EdgeRef, Op)>) {
    spillway_opt::edges::insert_on_edges(routine, by_edge(ops));
}

//! Code on control-flow edges.

use spillway_ir::analysis::EdgeRef;
use spillway_ir::{Block, BlockOrigin, EntityRef, Op, Reason, Routine};

/// Makes each list of operations run exactly when its edge is taken. No edge may be listed twice.
///
/// The code goes before the source's jump, or else at the top of a target that has no other
/// predecessor. A critical edge gets a block of its own, which costs a jump.
pub fn insert_on_edges(routine: &mut Routine, code: Vec<(EdgeRef, Vec<Op>)>) {
    let incoming = count_incoming(routine);
    for (at, ops) in code.into_iter().filter(|(_, ops)| !ops.is_empty()) {
        let target = routine.blocks[at.from].successors[at.index as usize].target;
        if routine.blocks[at.from].ends_in_jump() {
            routine.blocks[at.from].append(ops);
        } else if incoming[target.index()] == 1 {
            routine.blocks[target].ops.splice(0..0, ops);
        } else {
            split(routine, at, ops);
        }
    }
}

/// Gives a block to each edge from a branch to a join. Clean removes those that stay empty.
pub fn split_critical_edges(routine: &mut Routine) {
    let incoming = count_incoming(routine);
    for from in routine.blocks.keys() {
        for index in 0..routine.blocks[from].successors.len() as u32 {
            let block = &routine.blocks[from];
            let target = block.successors[index as usize].target;
            if !block.ends_in_jump() && incoming[target.index()] > 1 {
                split(routine, EdgeRef { from, index }, Vec::new());
            }
        }
    }
}

fn count_incoming(routine: &Routine) -> Vec<u32> {
    let mut incoming = vec![0; routine.blocks.len()];
    for target in routine.blocks.values().flat_map(Block::targets) {
        incoming[target.index()] += 1;
    }
    incoming
}

fn split(routine: &mut Routine, at: EdgeRef, mut ops: Vec<Op>) {
    let edge = routine.blocks[at.from].successors[at.index as usize];
    ops.push(Op::jump().inserted(Reason::EdgeSplit));
    let middle = routine.blocks.push(Block {
        ops,
        successors: [edge].into_iter().collect(),
        origin: edge.origin.map_or(BlockOrigin::New, BlockOrigin::Edge),
    });
    routine.blocks[at.from].successors[at.index as usize].target = middle;
}

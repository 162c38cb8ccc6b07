//! Code on control-flow edges.

use spillway_ir::analysis::EdgeRef;
use spillway_ir::{Block, BlockOrigin, EntityRef, Op, Reason, Routine};

/// Makes each list of operations run exactly when its edge is taken. No edge may be listed twice.
///
/// The code goes before the source's jump, or else at the top of a target that has no other
/// predecessor. A critical edge gets a block of its own, which costs a jump.
pub fn insert_on_edges(routine: &mut Routine, code: Vec<(EdgeRef, Vec<Op>)>) {
    let mut incoming = vec![0u32; routine.blocks.len()];
    for target in routine.blocks.values().flat_map(Block::targets) {
        incoming[target.index()] += 1;
    }
    for (at, mut ops) in code.into_iter().filter(|(_, ops)| !ops.is_empty()) {
        let edge = routine.blocks[at.from].successors[at.index as usize];
        if routine.blocks[at.from].ends_in_jump() {
            routine.blocks[at.from].append(ops);
        } else if incoming[edge.target.index()] == 1 {
            routine.blocks[edge.target].ops.splice(0..0, ops);
        } else {
            ops.push(Op::jump().inserted(Reason::EdgeSplit));
            let middle = routine.blocks.push(Block {
                ops,
                successors: [edge].into_iter().collect(),
                origin: edge.origin.map_or(BlockOrigin::New, BlockOrigin::Edge),
            });
            routine.blocks[at.from].successors[at.index as usize].target = middle;
        }
    }
}

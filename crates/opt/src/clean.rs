//! Clean (Cooper and Torczon, *Engineering a Compiler*): drops unreachable blocks, bypasses empty
//! ones, and merges a block with its only successor when it is that block's only predecessor.
//!
//! Clean's other two rules fold and hoist branches. They are left out, because a hoisted branch's
//! edges have frequencies that no edge profile of the input gives.

use spillway_ir::analysis::reverse_postorder;
use spillway_ir::{Block, BlockId, EntityRef, Routine};

pub fn clean(routine: &mut Routine) {
    bypass_empty_blocks(routine);
    let order = reverse_postorder(routine);
    let mut incoming = vec![0u32; routine.blocks.len()];
    for target in order.iter().flat_map(|&b| routine.blocks[b].targets()) {
        incoming[target.index()] += 1;
    }
    let mut kept = Vec::with_capacity(order.len());
    for block in order {
        // A block that was merged into its predecessor is left without operations.
        if routine.blocks[block].ops.is_empty() {
            continue;
        }
        kept.push(block);
        while let Some(next) = jump_target(routine, block).filter(|b| incoming[b.index()] == 1) {
            let mut next = std::mem::take(&mut routine.blocks[next]);
            let block = &mut routine.blocks[block];
            block.ops.pop();
            block.ops.append(&mut next.ops);
            block.successors = next.successors;
        }
    }
    if kept.len() < routine.blocks.len() {
        kept.sort_unstable();
        routine.reorder_blocks(&kept);
    }
}

fn jump_target(routine: &Routine, block: BlockId) -> Option<BlockId> {
    let block = &routine.blocks[block];
    block.ends_in_jump().then(|| block.successors[0].target)
}

fn bypass_empty_blocks(routine: &mut Routine) {
    let past_jumps = destinations(routine, Block::ends_in_jump);
    // A fall that passed a jump would make that jump free.
    let has_falls = routine.blocks.values().any(Block::ends_in_fall);
    let past_falls = has_falls.then(|| destinations(routine, Block::ends_in_fall));
    for block in routine.blocks.values_mut() {
        let destinations = past_falls.as_ref().filter(|_| block.ends_in_fall());
        let destinations = destinations.unwrap_or(&past_jumps);
        for edge in &mut block.successors {
            edge.target = destinations[edge.target.index()].unwrap_or(edge.target);
        }
    }
}

/// Where each block leads, past the empty blocks that `passes` lets through.
fn destinations(routine: &Routine, passes: impl Fn(&Block) -> bool) -> Vec<Option<BlockId>> {
    let mut destinations: Vec<Option<BlockId>> = vec![None; routine.blocks.len()];
    let mut path = Vec::new();
    for mut id in routine.blocks.keys() {
        // Each block is first its own destination, which ends the walk round an empty loop.
        let destination = loop {
            if let Some(known) = destinations[id.index()] {
                break known;
            }
            destinations[id.index()] = Some(id);
            path.push(id);
            let block = &routine.blocks[id];
            if block.ops.len() == 1 && passes(block) {
                id = block.successors[0].target;
            }
        };
        for passed in path.drain(..) {
            destinations[passed.index()] = Some(destination);
        }
    }
    destinations
}

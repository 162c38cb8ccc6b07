//! Takes back the copies that lowering puts round two-address operations.
//!
//! Which use such an operation overwrites, and whether that needs a copy at all, is better left
//! until the registers are known.

use spillway_ir::{Block, Insertion, Op, Origin, Reason, Routine};

/// A copy of the routine, in which a tied use need not name its result.
pub(super) fn without_tie_copies(lowered: &Routine) -> Routine {
    let block = |block: &Block| Block {
        ops: folded(&block.ops),
        successors: block.successors.clone(),
        origin: block.origin,
    };
    Routine {
        name: lowered.name.clone(),
        results: lowered.results.clone(),
        blocks: lowered.blocks.values().map(block).collect(),
        vregs: lowered.vregs.clone(),
        moves_only: lowered.moves_only,
    }
}

fn folded(lowered: &[Op]) -> Vec<Op> {
    // Most blocks get a little spill code.
    let (mut ops, mut rest) = (
        Vec::<Op>::with_capacity(lowered.len() + 2),
        lowered.iter().peekable(),
    );
    while let Some(op) = rest.next() {
        if op.origin != Origin::Inserted(Insertion::Copy, Reason::TwoAddress) {
            ops.push(op.clone());
        } else if let Some(tied) = rest.next_if(|next| next.tied_use().is_some()) {
            let mut tied = tied.clone();
            tied.uses
                .iter_mut()
                .filter(|used| **used == op.defs[0])
                .for_each(|used| *used = op.uses[0]);
            ops.push(tied);
        } else if let Some(tied) = ops.last_mut() {
            tied.defs[0] = op.defs[0];
        }
    }
    ops
}

//! The jumps that φs force.
//!
//! Where both edges of a branch lead to one join, with nothing but φs on the way, the join can tell
//! them apart only if one of them has code. That code ends in a jump.

use spillway_ir::{Block, BlockId, Op, Opcode, Routine};

use crate::shared::flow::{Frequencies, Weight};

/// Of a routine that has a variable for each set of equal values.
pub(super) fn forced_jumps(routine: &Routine, frequencies: &Frequencies) -> Weight {
    let cost = |block: &Block| {
        let [first, second] = block.successors[..] else {
            return None;
        };
        let ((join, phis), (other_join, other_phis)) =
            (arm(routine, first.target)?, arm(routine, second.target)?);
        let differs = |(from, to)| {
            other_phis
                .defs
                .iter()
                .position(|it| it == to)
                .is_some_and(|at| other_phis.uses[at] != from)
        };
        let is_forced =
            join == other_join && phis.uses.iter().copied().zip(&phis.defs).any(differs);
        is_forced.then(|| frequencies.edge(&first).min(frequencies.edge(&second)))
    };
    routine.blocks.values().filter_map(cost).sum()
}

/// If the block holds only φs and a jump that counts: where it leads, and the φs.
fn arm(routine: &Routine, id: BlockId) -> Option<(BlockId, &Op)> {
    match &routine.blocks[id].ops[..] {
        [phis, jump] if phis.opcode == Opcode::Copy && jump.opcode == Opcode::Jump => {
            Some((routine.blocks[id].successors[0].target, phis))
        }
        _ => None,
    }
}

//! Empties a block that holds only transfers, by doing them before the branch that leads there.
//! That saves its jump, and pays where it is the likelier way.

use spillway_ir::analysis::{Cfg, Liveness};
use spillway_ir::{
    Class, EntityRef, Machine, Op, Opcode, Operand, Origin, Place, Reason, Routine, VReg, Weights,
};

use crate::shared::flow::{Frequencies, Weight};

const FILE: usize = Machine::MAX_REGISTERS as usize;

/// Takes a lowered routine, or an allocation in which no two values of different widths share a
/// register.
pub(crate) fn hoist(routine: &mut Routine, frequencies: &Frequencies, weights: Weights) {
    let (cfg, slots) = (Cfg::new(routine), routine.slot_count());
    let cell = |operand| cell(operand, slots);
    let cells = 2 * FILE + slots + routine.vregs.len();
    let liveness = Liveness::of(routine, &cfg, cells, |it| Some(cell(it)));
    // Liveness would not see a second way's transfers overwrite the first's.
    let mut is_filled = vec![false; routine.blocks.len()];
    for &id in cfg.order() {
        let (&[way], Some((_, transfers))) =
            (cfg.incoming(id), routine.blocks[id].ops.split_last())
        else {
            continue;
        };
        let (block, before) = (&routine.blocks[id], &routine.blocks[way.from]);
        let is_needed = |written: VReg| {
            let mut branch = before.ops.last().into_iter().flat_map(|op| &op.uses);
            branch.any(|&used| cell(used) == written)
                || before
                    .targets()
                    .any(|other| other != id && liveness.is_live_in(other, written))
        };
        let is_harmless = |op: &Op| {
            matches!(op.opcode, Opcode::Copy | Opcode::Const(_)) && !is_needed(cell(op.defs[0]))
        };
        let (taken, count) = (frequencies.block(block), transfers.len() as Weight);
        let cost: Weight = transfers.iter().map(|op| cost(op, weights)).sum();
        let pays = taken > cost.saturating_mul(frequencies.block(before) - taken);
        if block.ends_in_jump()
            && pays
            && count > 0
            && transfers.iter().all(is_harmless)
            && !std::mem::replace(&mut is_filled[way.from.index()], true)
        {
            let moved = routine.blocks[id]
                .ops
                .drain(..count as usize)
                .map(|op| match op.origin {
                    Origin::Inserted(..) => op,
                    _ => op.inserted(Reason::Boundary),
                });
            let moved = Vec::from_iter(moved);
            routine.blocks[way.from].append(moved);
        }
    }
}

fn cost(transfer: &Op, weights: Weights) -> Weight {
    match transfer.as_copy() {
        Some((from, _)) if from.is_slot() => weights.load.rounded().into(),
        Some((_, to)) if to.is_slot() => weights.store.rounded().into(),
        _ => 1,
    }
}

/// A number for each place.
fn cell(operand: Operand, slots: usize) -> VReg {
    VReg::new(match operand.place {
        Place::Register(reg) => {
            usize::from(operand.ty.class() == Class::Float) * FILE + reg.index()
        }
        Place::Slot(slot) => 2 * FILE + slot.index(),
        Place::Virtual(variable) => 2 * FILE + slots + variable.index(),
    })
}

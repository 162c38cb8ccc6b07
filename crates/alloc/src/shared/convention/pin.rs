//! Precolouring: each operand that must be in one place is put there, with a copy to or from its
//! virtual register. No machine register is then live between blocks.

use spillway_ir::{Constraint, Op, Operand, Place, Reason, Routine};

use super::Slots;

pub(crate) fn pin(routine: &mut Routine) {
    let mut slots = Slots::after(routine);
    let copy = |from, to| Op::copy(from, to).inserted(Reason::Fixed);
    for block in routine.blocks.values_mut() {
        for mut op in std::mem::take(&mut block.ops) {
            // Loads come last, when the fixed registers are free again.
            let (mut copies, mut loads) = (Vec::new(), Vec::new());
            if let Some(all) = &op.constraints {
                for (used, &constraint) in op.uses.iter_mut().zip(&all.uses) {
                    if let Constraint::Fixed(reg) = constraint {
                        let register = Operand::new(Place::Register(reg), used.ty);
                        block
                            .ops
                            .push(copy(std::mem::replace(used, register), register));
                    }
                }
                for (def, &constraint) in op.defs.iter_mut().zip(&all.defs) {
                    let (place, list) = match constraint {
                        Constraint::Fixed(reg) => {
                            (Operand::new(Place::Register(reg), def.ty), &mut copies)
                        }
                        Constraint::Stack => (slots.fresh(def.ty), &mut loads),
                        _ => continue,
                    };
                    list.push(copy(place, std::mem::replace(def, place)));
                }
            }
            block.ops.push(op);
            block.ops.extend(copies.into_iter().chain(loads));
        }
    }
}

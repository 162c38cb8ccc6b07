//! Local renaming. Of a block's definitions of one register, all but the last get a new one, so
//! nothing outside the block changes.

use spillway_ir::{EntityRef, Operand, Place, Routine};

pub(crate) fn rename(routine: &mut Routine) {
    let mut definitions_left = vec![0u32; routine.vregs.len()];
    let mut names = Vec::from_iter(routine.vregs.keys());

    for block in routine.blocks.values_mut() {
        for vreg in block.ops.iter().flat_map(|op| op.defined_vregs()) {
            definitions_left[vreg.index()] += 1;
        }
        for op in &mut block.ops {
            for used in &mut op.uses {
                if let Place::Virtual(vreg) = &mut used.place {
                    *vreg = names[vreg.index()];
                }
            }
            for def in &mut op.defs {
                let Some(register) = def.vreg() else { continue };
                let left = &mut definitions_left[register.index()];
                *left -= 1;
                let name = if *left == 0 {
                    register
                } else {
                    routine.vregs.push(def.ty)
                };
                (names[register.index()], *def) = (name, Operand::virt(name, def.ty));
            }
        }
    }
}

//! A routine with one variable for each set of equal values, so that no allocator can gain by
//! sharing a register that the model does not.
//!
//! Copies and the definitions of constants are gone, and an edge's φs are one parallel copy.

use std::collections::BTreeMap;

use spillway_ir::analysis::{Cfg, Liveness, ValueId, Values};
use spillway_ir::{Access, EntityRef, Op, Opcode, Operand, Place, PrimaryMap, Routine, Slot};

use super::numbering::leaders;
use crate::shared::placement::homes::Homes;
use crate::shared::spill::Home;

pub(super) fn in_values(source: &Routine) -> (Routine, Homes) {
    let cfg = Cfg::new(source);
    let values = Values::new(source, &cfg, &Liveness::new(source, &cfg));
    let leaders = leaders(source, &values);
    let (mut types, mut homes, mut names) =
        (PrimaryMap::new(), Homes::new(), Vec::<Operand>::new());
    for (value, &register) in &values.registers {
        let name = names
            .get(leaders[value.index()].index())
            .copied()
            .unwrap_or_else(|| {
                let variable = types.push(source.vregs[register]);
                homes[variable] = values.tags[value].constant().map(Home::Constant);
                Operand::virt(variable, source.vregs[register])
            });
        names.push(name);
    }
    let mut routine = Routine {
        vregs: types,
        ..source.clone()
    };
    for (id, block) in routine.blocks.iter_mut() {
        let mut named = values.operands(id).iter();
        for op in &mut block.ops {
            let operands = op.operands_mut().filter(|operand| operand.vreg().is_some());
            operands
                .zip(&mut named)
                .for_each(|(operand, value)| *operand = names[value.index()]);
            note_reread(op, &mut homes);
        }
        block
            .ops
            .retain(|op| !matches!(op.opcode, Opcode::Const(_) | Opcode::Copy));
    }
    let mut copies = BTreeMap::new();
    let is_needed =
        |phi: ValueId| leaders[phi.index()] == phi && values.tags[phi].constant().is_none();
    for flow in values
        .phi_arguments
        .iter()
        .filter(|flow| is_needed(flow.phi))
    {
        let (from, to) = (names[flow.argument.index()], names[flow.phi.index()]);
        if from != to {
            let copy: &mut Op = copies
                .entry(flow.edge)
                .or_insert_with(|| Op::new(Opcode::Copy, &[], &[]));
            copy.uses.push(from);
            copy.defs.push(to);
        }
    }
    let copies = copies.into_iter().map(|(edge, copy)| (edge, vec![copy]));
    spillway_opt::edges::insert_on_edges(&mut routine, copies.collect());
    (routine, homes)
}

/// What comes from a constant address is taken to stay there, so it never needs a store.
fn note_reread(op: &Op, homes: &mut Homes) {
    if let Opcode::Load(Access::Whole, offset) = op.opcode
        && let Some((base, loaded)) = op.uses[0].vreg().zip(op.defs[0].vreg())
        && let Some(Home::Constant(bits)) = homes[base]
    {
        homes[loaded] = Some(Home::Memory(offset.wrapping_add(bits as u32)));
    }
}

/// Makes every use of a constant free.
pub(super) fn forget_constants(routine: &mut Routine, homes: &Homes) {
    for used in routine.ops_mut().flat_map(|op| &mut op.uses) {
        if used
            .vreg()
            .is_some_and(|variable| matches!(homes[variable], Some(Home::Constant(_))))
        {
            used.place = Place::Slot(Slot::new(0));
        }
    }
}

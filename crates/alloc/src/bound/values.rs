//! A routine with one variable for each set of equal values, so that no allocator can gain by
//! sharing a register that the model does not.
//!
//! Copies and the definitions of constants are gone, and an edge's φs are one parallel copy.

use rustc_hash::FxHashSet;
use spillway_ir::analysis::{Cfg, Liveness, Values};
use spillway_ir::{Access, EntityRef, Op, Opcode, Operand, Place, PrimaryMap, Routine, Slot};

use super::numbering::leaders;
use crate::shared::edges::by_edge;
use crate::shared::spill::{Home, Homes};
use crate::shared::values::operands_mut;

pub(super) fn in_values(source: &Routine) -> (Routine, Homes) {
    let cfg = Cfg::new(source);
    let values = Values::new(source, &cfg, &Liveness::new(source, &cfg));
    let leaders = leaders(source, &values);
    let (mut types, mut homes) = (PrimaryMap::new(), Homes::new());
    let mut names = Vec::<Operand>::new();
    for (value, &register) in &values.registers {
        let leaders_name = names.get(leaders[value.index()].index()).copied();
        names.push(leaders_name.unwrap_or_else(|| {
            let variable = types.push(source.vregs[register]);
            homes[variable] = values.tags[value].constant().map(Home::Constant);
            Operand::virt(variable, source.vregs[register])
        }));
    }
    let mut routine = Routine {
        vregs: types,
        ..source.clone()
    };
    for (id, block) in routine.blocks.iter_mut() {
        for (operand, value) in operands_mut(block, values.operands(id)) {
            *operand = names[value.index()];
        }
        block.ops.iter().for_each(|op| note_reread(op, &mut homes));
        block.ops.retain(|op| !may_be_deleted(op));
    }
    let mut copies = Vec::new();
    for flow in &values.phi_arguments {
        let (from, to) = (names[flow.argument.index()], names[flow.phi.index()]);
        let is_leader = leaders[flow.phi.index()] == flow.phi;
        if is_leader && values.tags[flow.phi].constant().is_none() && from != to {
            copies.push((flow.edge, Op::copy(from, to)));
        }
    }
    let parallel = by_edge(copies).into_iter().map(|(edge, copies)| {
        let mut all = Op::new(Opcode::Copy, &[], &[]);
        all.uses.extend(copies.iter().map(|copy| copy.uses[0]));
        all.defs.extend(copies.iter().map(|copy| copy.defs[0]));
        (edge, vec![all])
    });
    spillway_opt::edges::insert_on_edges(&mut routine, parallel.collect());
    (routine, homes)
}

/// Whether an allocator might delete the operation.
pub(super) fn may_be_deleted(op: &Op) -> bool {
    matches!(op.opcode, Opcode::Const(_) | Opcode::Copy)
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

/// Whether a model can afford a node for every constant in every block.
pub(super) fn has_few_constants(routine: &Routine) -> bool {
    const MOST_NODES: usize = 1_000_000;
    let constants = routine.ops().filter_map(|op| match op.opcode {
        Opcode::Const(bits) => Some(bits),
        _ => None,
    });
    FxHashSet::from_iter(constants).len() * routine.blocks.len() <= MOST_NODES
}

/// Makes every use of a constant free.
pub(super) fn forget_constants(routine: &mut Routine, homes: &Homes) {
    for used in routine.ops_mut().flat_map(|op| &mut op.uses) {
        if let Some(Home::Constant(_)) = used.vreg().and_then(|variable| homes[variable]) {
            used.place = Place::Slot(Slot::new(0));
        }
    }
}

//! Saves the callee-saved registers that a routine writes on entry, and restores them at each return.

use spillway_ir::{
    Class, EntityRef, Machine, Op, Operand, PerClass, Place, Reason, RegSet, Routine, Slot,
};

pub(crate) fn preserve(routine: &mut Routine, machine: &Machine) {
    // Nobody would miss them.
    if !machine.kind().has_convention() || !routine.ops().any(|op| op.opcode.returns()) {
        return;
    }
    let mut written = PerClass::<RegSet>::default();
    for op in routine.ops() {
        for class in Class::ALL {
            written[class] |= op
                .constraints
                .as_ref()
                .map_or(RegSet::EMPTY, |own| own.clobbers[class]);
        }
        for def in &op.defs {
            if let Place::Register(reg) = def.place {
                written[def.ty.class()] |= RegSet::of(reg);
            }
        }
    }
    let registers = Class::ALL.into_iter().flat_map(|class| {
        let saved = (written[class] & machine.callee_saved(class)).iter();
        saved.map(move |reg| Operand::new(Place::Register(reg), class.widest_type()))
    });
    let homes: Vec<_> = (registers.zip(routine.slot_count()..))
        .map(|(register, slot)| {
            (
                register,
                Operand::new(Place::Slot(Slot::new(slot)), register.ty),
            )
        })
        .collect();
    let copy = |from, to| Op::copy(from, to).inserted(Reason::CalleeSaved);
    for block in routine.blocks.values_mut() {
        if block.ops.last().is_some_and(|op| op.opcode.returns()) {
            block.append(homes.iter().map(|&(register, home)| copy(home, register)));
        }
    }
    let entry = routine.entry();
    let saves = homes.iter().map(|&(register, home)| copy(register, home));
    routine.blocks[entry].ops.splice(1..1, saves);
}

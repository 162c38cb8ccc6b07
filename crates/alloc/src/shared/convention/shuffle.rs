//! Moves the operands of calls, returns and the entry from where an allocator left them to where
//! the convention wants them. [`super::save_across_calls`] must have run, since the moves overwrite
//! clobbered registers freely.

use spillway_ir::{Class, Constraint, Machine, Op, Operand, Place, Reason, RegSet, Routine};
use spillway_opt::parallel_copy::{Move, sequence};

use super::Slots;
use super::targeting::retarget;

pub(crate) fn shuffle(routine: &mut Routine, machine: &Machine) {
    if !machine.kind().has_convention() {
        return;
    }
    let mut slots = Slots::after(routine);
    let spare = machine.call_clobbers(Class::Int)
        - RegSet::from_iter(machine.argument_registers(Class::Int));
    for block in routine.blocks.values_mut() {
        if !block.ops.iter().any(|op| op.opcode.takes_slots()) {
            continue;
        }
        for mut op in std::mem::take(&mut block.ops) {
            let (before, after) = place(&mut op, spare, &mut slots);
            block.ops.extend(ordered(&before, &mut slots));
            block.ops.push(op);
            block.ops.extend(ordered(&after, &mut slots));
        }
        retarget(&mut block.ops, machine);
    }
}

/// Puts the operands in their places, and gives the moves to make before and after. The target of
/// an indirect call can go to one of `spare`.
fn place(op: &mut Op, spare: RegSet, slots: &mut Slots) -> (Vec<Move>, Vec<Move>) {
    let (mut before, mut after) = (Vec::new(), Vec::new());
    let Some(all) = op
        .constraints
        .as_deref()
        .filter(|_| op.opcode.takes_slots())
    else {
        return (before, after);
    };
    let register = |reg, operand: &Operand| Operand::new(Place::Register(reg), operand.ty);
    let mut overwritten = RegSet::EMPTY;
    // Backwards, because the target comes first and must know what the arguments take.
    for (used, &constraint) in op.uses.iter_mut().zip(&all.uses).rev() {
        let wanted = match (constraint, used.place) {
            (Constraint::Fixed(reg), _) => Some(reg),
            (Constraint::Register, Place::Register(reg)) if !overwritten.contains(reg) => None,
            (Constraint::Register, _) => spare.lowest(),
            _ => None,
        };
        if let Some(reg) = wanted {
            overwritten |= RegSet::from_iter((used.ty.class() == Class::Int).then_some(reg));
            before.push((*used, register(reg, used)));
            *used = register(reg, used);
        }
    }
    for (def, &constraint) in op.defs.iter_mut().zip(&all.defs) {
        let wanted = match constraint {
            Constraint::Fixed(reg) => register(reg, def),
            Constraint::Stack if !def.is_slot() => slots.fresh(def.ty),
            _ => continue,
        };
        after.push((wanted, std::mem::replace(def, wanted)));
    }
    (before, after)
}

/// A cycle goes through a slot, since no register is known to be free.
fn ordered(moves: &[Move], slots: &mut Slots) -> impl Iterator<Item = Op> + use<> {
    let ordered = sequence(moves, |_| 1, |ty| Some(slots.fresh(ty)))
        .into_iter()
        .flatten();
    ordered.map(|(from, to)| Op::copy(from, to).inserted(Reason::Fixed))
}

//! Which routines the thesis would have kept.
//!
//! Its allocator wanted every operand of a call in a register, and refused a routine in which one
//! operation's sources, or its results, took more than k. It summed over both classes, and counted
//! the frame pointer.

use spillway_ir::{Machine, Operand, Routine};

pub(crate) fn thesis_keeps(routine: &Routine, machine: &Machine) -> bool {
    let fits = |operands: &[Operand]| {
        let registers: u32 = operands
            .iter()
            .map(|operand| machine.width(operand.ty))
            .sum();
        registers < machine.k()
    };
    routine.ops().all(|op| fits(&op.uses) && fits(&op.defs))
}

#[cfg(test)]
mod tests {
    use spillway_ir::{MachineKind, text};

    use super::*;

    #[test]
    fn parameters_of_both_classes_and_the_frame_pointer_must_fit() {
        let program =
            text::parse(".iloc 1\n.routine f\nL0: enter => r1, r2, r3, d4, d5\nret").unwrap();
        let routine = program.routines.values().next().unwrap();
        let keeps = |kind, k| thesis_keeps(routine, &Machine::new(kind, k).unwrap());
        assert!(keeps(MachineKind::thesis(), 8) && !keeps(MachineKind::thesis(), 7));
        assert!(keeps(MachineKind::flat(), 6) && !keeps(MachineKind::flat(), 5));
    }
}

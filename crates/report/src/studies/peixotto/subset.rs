//! Which routines the thesis would have kept.
//!
//! Its allocator wanted every operand of a call in a register, and refused a routine in which one
//! operation's sources, or its results, took more than k. It summed over both classes, and counted
//! the frame pointer.

use std::cmp::Reverse;

use spillway_ir::{Machine, Operand, Routine};
use spillway_results::Observation;
use spillway_results::standard::SIZE;

use crate::Context;
use crate::frame::{Dimension, groups};
use crate::studies::one_machine::Comparisons;

/// How many routines Table 6.4 has.
pub(super) const LARGEST: usize = 20;

pub(super) fn is_in_subset(context: &Context, observation: &Observation) -> bool {
    let (key, programs) = (&observation.key, &context.results.programs);
    let code = programs
        .iter()
        .find(|it| it.name == key.program)
        .map(|it| &it.code);
    let routine = code.and_then(|code| Some(&code.routines[code.routine_named(&key.routine)?]));
    routine.is_some_and(|routine| thesis_keeps(routine, &key.machine))
}

fn thesis_keeps(routine: &Routine, machine: &Machine) -> bool {
    let fits = |operands: &[Operand]| {
        let widths = operands.iter().map(|operand| machine.width(operand.ty));
        widths.sum::<u32>() < machine.k()
    };
    routine.ops().all(|op| fits(&op.uses) && fits(&op.defs))
}

/// The largest routines that ran, and are in the subset, at every register count. The largest
/// comes first.
pub(super) fn largest<'a>(
    context: &Context,
    comparisons: &Comparisons<'a>,
) -> Vec<&'a Observation> {
    let baselines = (comparisons.all.iter()).filter(|it| it.label() == comparisons.baseline);
    let kept = baselines
        .flat_map(|it| it.observations())
        .filter(|it| is_in_subset(context, it));
    let mut routines = groups(kept, &[Dimension::Program, Dimension::Routine]);
    routines.retain(|routine| routine.len() == comparisons.registers.len());
    let mut largest = Vec::from_iter(routines.iter().map(|routine| routine[0]));
    largest.sort_by_key(|it| (Reverse(it.count(&SIZE)), it.name()));
    largest.truncate(LARGEST);
    largest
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

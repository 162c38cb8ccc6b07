//! Register targeting within a block, for the copies that [`super::shuffle`] adds.
//!
//! An argument is computed in its register to begin with, and a result is read from its own for as
//! long as that lasts. The clean-up then finds the copy dead, unless the value is needed later.

use spillway_ir::{Insertion, Machine, Op, Operand, Origin, Reason};

use super::clobbers;

/// How far either search goes, which keeps a long block linear.
const WINDOW: usize = 48;

pub(super) fn retarget(ops: &mut [Op], machine: &Machine) {
    let ends = |op: &Op| {
        op.as_copy()
            .filter(|_| op.origin == Origin::Inserted(Insertion::Copy, Reason::Fixed))
    };
    for at in 0..ops.len() {
        let Some((from, to)) = ends(&ops[at]) else {
            continue;
        };
        let Some(definition) = definition(&ops[..at], from, to, machine) else {
            forward(&mut ops[at + 1..], from, to, machine);
            continue;
        };
        ops[definition].defs[0] = to;
        ops[at] = Op::copy(to, from).inserted(Reason::Fixed);
        ops[definition + 1..=at].rotate_right(1);
        forward(&mut ops[definition + 2..], to, from, machine);
    }
}

fn is_same_register(a: Operand, b: Operand) -> bool {
    a.place == b.place && a.ty.class() == b.ty.class()
}

fn writes(op: &Op, register: Operand, machine: &Machine) -> bool {
    !clobbers(op, register.ty.class(), machine).is_empty()
        || op.defs.iter().any(|&def| is_same_register(def, register))
}

/// The operation that defines `from`, if it could define `to` instead.
fn definition(before: &[Op], from: Operand, to: Operand, machine: &Machine) -> Option<usize> {
    for (at, op) in before.iter().enumerate().rev().take(WINDOW) {
        if writes(op, from, machine) {
            return (op.constraints.is_none() && op.defs[..] == [from]).then_some(at);
        }
        if op.operands().any(|&operand| is_same_register(operand, to)) {
            return None;
        }
    }
    None
}

/// Reads `source` in place of its `copy`, for as long as they are equal.
fn forward(after: &mut [Op], source: Operand, copy: Operand, machine: &Machine) {
    for op in after.iter_mut().take(WINDOW) {
        if op.constraints.is_none() {
            op.uses
                .iter_mut()
                .filter(|used| **used == copy)
                .for_each(|used| *used = source);
        }
        if writes(op, source, machine) || writes(op, copy, machine) {
            return;
        }
    }
}

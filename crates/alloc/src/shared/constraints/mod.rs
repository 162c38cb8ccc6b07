//! Constraints that an allocator does not meet by itself.
//!
//! A routine may state any constraints, but each allocator knows only some. So it is given a
//! [`simplified`] routine, which has those that it knows, and a [`Repair`] then moves values around each
//! operation whose full constraints are not met. An allocator's [`Skill`] says which it knows.

mod choice;
mod repair;
mod simplify;

pub(crate) use repair::Repair;
pub(crate) use simplify::simplified;

use spillway_ir::text::print_op;
use spillway_ir::{Constraint, Constraints, Machine, Op, Routine};

use crate::AllocError;

/// The constraints that an allocator meets by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Skill {
    /// Those of a calling convention, in operations with two operands of a class at most.
    Calls,
    /// Also those of a machine's irregular operations: a tie, one fixed use or subset, or fixed
    /// results with clobbers.
    Irregular,
}

/// Whether a machine's calling convention places the operands, whatever the allocator.
pub(crate) fn follows_convention(op: &Op, machine: &Machine) -> bool {
    machine.kind().has_convention() && op.opcode.takes_slots() && !op.opcode.is_opaque()
}

/// Each other use of a tied value that should name the tied register too, with the tied use. A real
/// `xor a, a` clears a register without waiting for its old value only if both operands name it.
pub(crate) fn repeats_of_ties(op: &Op, all: &Constraints) -> Vec<(usize, usize)> {
    let ties = all.ties().filter(|_| op.opcode.is_opaque());
    let pairs = ties.flat_map(|(tied, _)| (0..op.uses.len()).map(move |nth| (nth, tied)));
    let repeats = |&(nth, tied): &(usize, usize)| {
        op.uses[nth] == op.uses[tied]
            && all.uses[nth] == Constraint::Register
            && !all.is_held_throughout(nth)
    };
    pairs.filter(repeats).collect()
}

/// Refuses a routine that has an operation which no allocation could serve.
pub(crate) fn require_satisfiable(routine: &Routine, machine: &Machine) -> Result<(), AllocError> {
    let stating = |op: &&Op| op.constraints.is_some() || op.opcode.is_opaque();
    for op in routine.ops().filter(stating) {
        let mut each = op.constraints.iter().flat_map(|all| all.iter());
        if follows_convention(op, machine) || each.any(|it| it == Constraint::Stack) {
            return Err(AllocError::AgainstConvention(print_op(op)));
        }
        if !choice::is_satisfiable(op, machine) {
            return Err(AllocError::Unsatisfiable {
                operation: print_op(op),
                k: machine.k(),
            });
        }
    }
    Ok(())
}

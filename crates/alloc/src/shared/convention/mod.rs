//! What real machines ask of every allocator.
//!
//! [`lower`] gives each operation the machine's constraints. An allocator then meets those that fix
//! a register in one of three ways:
//!
//! - by itself, as `ssa` and regalloc2 do;
//! - by [`pin`]ning them before it starts, and keeping each range within its [`Preferences`];
//! - by ignoring those of calls, and letting [`shuffle`] move the values afterwards.
//!
//! A value may stay in a register that a call clobbers. [`save_across_calls`] then stores and
//! reloads it, and [`RegisterCosts`] weighs that against a callee-saved register.

mod caller_saved;
mod lower;
mod pin;
mod preferences;
mod shuffle;
mod targeting;

pub(crate) use caller_saved::save_across_calls;
pub use lower::{Lowered, lower};
pub(crate) use pin::pin;
pub(crate) use preferences::{CallCrossings, Preferences, RegisterCosts};
pub(crate) use shuffle::shuffle;

use spillway_ir::{Class, EntityRef, Machine, Op, Operand, Place, RegSet, Routine, Slot, Type};

/// Slots that a routine does not name yet.
pub(crate) struct Slots(usize);

impl Slots {
    pub(crate) fn after(routine: &Routine) -> Self {
        Self(routine.slot_count())
    }

    pub(crate) fn fresh(&mut self, ty: Type) -> Operand {
        self.0 += 1;
        Operand::new(Place::Slot(Slot::new(self.0 - 1)), ty)
    }
}

/// The registers that an operation of a lowered routine overwrites, besides its results.
pub(crate) fn clobbers(op: &Op, class: Class, machine: &Machine) -> RegSet {
    match &op.constraints {
        Some(_) if op.opcode.is_call() => machine.call_clobbers(class),
        Some(own) => own.clobbers[class],
        None => RegSet::EMPTY,
    }
}

/// Whether nothing of a lowered routine has to be anywhere in particular.
pub(crate) fn is_unconstrained(routine: &Routine, machine: &Machine) -> bool {
    machine.kind().is_regular() && routine.ops().all(|op| op.constraints.is_none())
}

//! What an operation demands of each operand, in the terms that spilling and assignment share.
//!
//! An operation has two *points*. At the first it reads its uses, and at the second it writes its
//! results.

use spillway_ir::{Class, Constraint, Machine, Op, Opcode, RegSet};

use crate::shared::convention::clobbers;
use crate::shared::spill::Home;

/// Of two uses of one variable by one operation, the later in this order decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    /// It is moved to a fixed register from wherever it is.
    Argument,
    /// The operation may name its slot.
    UseAnywhere,
    Use,
    /// It must outlast the copy of a tied use into the result's register.
    LateUse,
    Result,
    /// The operation may write it to its slot.
    ResultAnywhere,
    /// It comes in a fixed register, and is moved anywhere from there.
    FixedResult,
    /// It comes in a slot.
    OnStack,
    /// The operation only loads a constant, and may be left for later.
    Constant,
}

impl Role {
    #[inline]
    pub(super) fn is_use(self) -> bool {
        self <= Role::LateUse
    }

    /// `home` is where the variable is recomputed from, if it is.
    #[inline]
    pub(super) fn of_use(op: &Op, nth: usize, home: Option<Home>, commutes: bool) -> Self {
        let Some(demands) = &op.constraints else {
            // A value that is recomputed has no slot to name.
            let is_flexible = op.opcode.takes_slots() && home.is_none();
            return if is_flexible {
                Role::UseAnywhere
            } else {
                Role::Use
            };
        };
        match demands.uses[nth] {
            Constraint::Fixed(_) => Role::Argument,
            Constraint::Tied(_) => Role::Use,
            _ if op.opcode.takes_slots() => Role::Argument,
            _ if !commutes
                && op
                    .tied_use()
                    .is_some_and(|tied| op.uses[tied] != op.uses[nth]) =>
            {
                Role::LateUse
            }
            _ => Role::Use,
        }
    }

    #[inline]
    pub(super) fn of_result(op: &Op, nth: usize, home: Option<Home>) -> Self {
        match op.constraints.as_ref().map(|demands| demands.defs[nth]) {
            Some(Constraint::Fixed(_)) => Role::FixedResult,
            Some(Constraint::Stack) => Role::OnStack,
            Some(_) => Role::Result,
            None if matches!(home, Some(Home::Constant(_))) => Role::Constant,
            // A copy can be the store itself.
            None if op.opcode.takes_slots() || op.opcode == Opcode::Copy => Role::ResultAnywhere,
            None => Role::Result,
        }
    }
}

/// Whether a two-address operation may overwrite either of its uses.
#[inline]
pub(super) fn commutes(op: &Op, moves_only: bool) -> bool {
    let is_plain = |each: &Constraint| matches!(each, Constraint::Register | Constraint::Tied(_));
    op.constraints.as_ref().is_some_and(|demands| {
        !moves_only
            && op.opcode.commutes()
            && demands.uses.iter().all(is_plain)
            && op.tied_use().is_some()
    })
}

/// How an operation limits the registers of one class.
#[derive(Clone, Copy, Default)]
pub(super) struct Limits {
    /// What it fixes or clobbers. No other value may be there when it reads.
    pub(super) taken: RegSet,
    /// Those of them that it overwrites.
    pub(super) written: RegSet,
    /// The registers that one operand is restricted to.
    pub(super) subset: Option<RegSet>,
}

impl Limits {
    #[inline]
    pub(super) fn of(op: &Op, class: Class, machine: &Machine) -> Option<Self> {
        let demands = op.constraints.as_deref()?;
        let is_plain =
            |each: &Constraint| matches!(each, Constraint::Register | Constraint::Tied(_));
        let takes_slots = op.opcode.takes_slots();
        if !takes_slots
            && demands.clobbers[class].is_empty()
            && demands.uses.iter().chain(&demands.defs).all(is_plain)
        {
            return None;
        }
        let mut limits = Self {
            written: clobbers(op, class, machine),
            ..Self::default()
        };
        for (nth, (operand, constraint)) in op.operands().zip(demands.iter()).enumerate() {
            match constraint {
                _ if operand.ty.class() != class => {}
                Constraint::Fixed(reg) if nth < op.uses.len() => limits.taken |= RegSet::of(reg),
                Constraint::Fixed(reg) => limits.written |= RegSet::of(reg),
                Constraint::Subset(set) => limits.subset = Some(set),
                _ => {}
            }
        }
        if op.opcode == Opcode::Enter {
            limits.written |= machine.call_clobbers(class);
        }
        limits.taken |= limits.written;
        (!limits.taken.is_empty() || limits.subset.is_some()).then_some(limits)
    }
}

//! The rules for where operands are, and for the constraints on them.

use std::mem::replace;

use smallvec::SmallVec;

use super::{Defect, MAX_SLOTS};
use crate::{
    Constraint, Constraints, EntityRef, Machine, Op, Opcode, Operand, PerClass, Place, Reg, RegSet,
    Routine,
};

/// Checks the operations of one routine, in order.
pub(super) struct Places<'a> {
    routine: &'a Routine,
    machine: Option<&'a Machine>,
    /// Whether the first operand is allocated. The others must agree.
    allocated: bool,
    // These faults would show at nearly every operation, so each is reported once.
    mixed: bool,
    missed_machine: bool,
}

impl<'a> Places<'a> {
    pub(super) fn new(routine: &'a Routine, machine: Option<&'a Machine>) -> Self {
        let first = routine.operands().next();
        Self {
            routine,
            machine,
            allocated: first.is_some_and(|operand| operand.vreg().is_none()),
            mixed: false,
            missed_machine: false,
        }
    }

    /// Whether there have been operands, and none of them virtual.
    pub(super) fn all_allocated(&self) -> bool {
        self.allocated && !self.mixed
    }

    pub(super) fn check(&mut self, op: &Op) -> Result<(), Defect> {
        let differs = |operand: &Operand| operand.vreg().is_none() != self.allocated;
        if op.operands().any(differs) && !replace(&mut self.mixed, true) {
            return Err(Defect::PartlyAllocated);
        }
        if matches!(op.opcode, Opcode::Reread(_)) && !self.allocated {
            return Err(Defect::VirtualReread);
        }
        for &operand in op.operands() {
            self.check_operand(operand)?;
        }
        let constraints = op.constraints.as_deref();
        let may_be_slot = |nth| {
            let own = constraints.and_then(|all| all.iter().nth(nth));
            op.opcode != Opcode::Copy && own == Some(Constraint::RegisterOrSlot)
        };
        if !op.opcode.takes_slots() {
            let operands = op.operands().enumerate();
            let mut slots = operands.filter(|&(nth, it)| it.is_slot() && !may_be_slot(nth));
            if let Some((_, &slot)) = slots.nth(usize::from(op.opcode == Opcode::Copy)) {
                return Err(Defect::MisplacedSlot(slot));
            }
        }
        if op.defs.len() > 1 && self.overlap(&op.defs) {
            return Err(Defect::WrittenTwice);
        }
        constraints.map_or(Ok(()), |all| self.check_constraints(op, all))
    }

    fn check_operand(&mut self, operand: Operand) -> Result<(), Defect> {
        match operand.place {
            Place::Virtual(vreg) => match self.routine.vregs.get(vreg) {
                None => Err(Defect::UnknownVReg(vreg)),
                Some(&declared) if declared == operand.ty => Ok(()),
                Some(&declared) => Err(Defect::VRegType { operand, declared }),
            },
            Place::Slot(slot) if slot.index() < MAX_SLOTS as usize => Ok(()),
            Place::Slot(_) => Err(Defect::SlotTooHigh(operand)),
            Place::Register(reg) => match self.machine {
                Some(machine) => check_register(machine, operand, reg),
                None if self.mixed || replace(&mut self.missed_machine, true) => Ok(()),
                None => Err(Defect::NoMachine),
            },
        }
    }

    fn width(&self, operand: Operand) -> u32 {
        self.machine.map_or(1, |machine| machine.width(operand.ty))
    }

    fn overlap(&self, defs: &[Operand]) -> bool {
        let mut written = PerClass::<RegSet>::default();
        let mut others = SmallVec::<[Place; 8]>::new();
        for &def in defs {
            let Place::Register(reg) = def.place else {
                others.push(def.place);
                continue;
            };
            let span = RegSet::span(reg, self.width(def));
            if written[def.ty.class()].intersects(span) {
                return true;
            }
            written[def.ty.class()] |= span;
        }
        others.sort_unstable();
        others.windows(2).any(|pair| pair[0] == pair[1])
    }

    fn check_constraints(&self, op: &Op, all: &Constraints) -> Result<(), Defect> {
        if all.uses.len() != op.uses.len() || all.defs.len() != op.defs.len() {
            return Err(Defect::ConstraintCount);
        }
        if op.opcode.is_jump() || matches!(op.opcode, Opcode::Trap | Opcode::End) {
            return Err(Defect::ConstrainedJump);
        }
        let mut tied = vec![false; op.defs.len()];
        let constraints = all.uses.iter().chain(&all.defs);
        for (position, (&operand, &constraint)) in op.operands().zip(constraints).enumerate() {
            let choices = match constraint {
                Constraint::Register | Constraint::RegisterOrSlot => continue,
                Constraint::Stack if op.opcode.takes_slots() => continue,
                Constraint::Stack => RegSet::EMPTY,
                Constraint::Fixed(reg) => RegSet::span(reg, 1),
                Constraint::Subset(set) => set,
                Constraint::Tied(result) => {
                    let result = usize::from(result);
                    let matches = op.defs.get(result).is_some_and(|def| def.ty == operand.ty);
                    if position >= op.uses.len() || !matches || replace(&mut tied[result], true) {
                        return Err(Defect::BadTie);
                    }
                    if [position, op.uses.len() + result]
                        .iter()
                        .any(|&end| all.is_held_throughout(end))
                    {
                        return Err(Defect::TimedTie);
                    }
                    continue;
                }
            };
            let starts = |machine: &Machine| {
                let allocatable = machine.allocatable(operand.ty.class());
                choices & allocatable.starts(self.width(operand))
            };
            if self.machine.map_or(choices, starts).is_empty() {
                return Err(Defect::Unsatisfiable);
            }
        }
        Ok(())
    }
}

fn check_register(machine: &Machine, operand: Operand, reg: Reg) -> Result<(), Defect> {
    let (class, width) = (operand.ty.class(), machine.width(operand.ty));
    if !u32::from(reg.0).is_multiple_of(width) {
        Err(Defect::MisalignedPair(operand))
    } else if machine.allocatable(class).starts(width).contains(reg) {
        Ok(())
    } else {
        Err(Defect::NotAllocatable {
            operand,
            first: machine.reserved(class),
            end: machine.size(class) / width * width,
        })
    }
}

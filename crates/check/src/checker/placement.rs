//! Whether an operation's operands are where its constraints want them.

use spillway_ir::{
    Constraint, Constraints, EntityRef, Machine, Op, Opcode, Operand, Place, RegSet, Slot,
};

use super::error::Violation;

pub(super) struct Placement<'a> {
    pub(super) machine: &'a Machine,
    /// The size of the outgoing area.
    pub(super) outgoing: usize,
    pub(super) may_commute: bool,
}

impl Placement<'_> {
    /// The constraints are the original's, so an allocator cannot escape them by rewriting them.
    pub(super) fn check(&self, op: &Op, original: &Op) -> Result<(), Violation> {
        let demanded = self.machine.constraints(original);
        let on_stack = |all: &Constraints| all.iter().any(|each| each == Constraint::Stack);
        // It decides what the operation's slots cost.
        if op.passes_on_stack() != demanded.as_deref().is_some_and(on_stack) {
            return Err(Violation::WrongStackMarks);
        }
        let broken = match demanded {
            Some(all) => (self.misplaced(op, original, &all)).or(self.exposed(op, original, &all)),
            None if op.opcode.takes_slots() || op.opcode == Opcode::Copy => None,
            None => op.operands().copied().find(|operand| operand.is_slot()),
        };
        broken.map_or(Ok(()), |operand| Err(Violation::BrokenConstraint(operand)))
    }

    fn misplaced(&self, op: &Op, original: &Op, all: &Constraints) -> Option<Operand> {
        let may_swap = self.may_commute && original.constraints.is_none() && op.opcode.commutes();
        let mut passed = (0..).map(|nth| Place::Slot(Slot::new(nth)));
        let mut operands = op.operands().zip(all.iter()).enumerate();
        let misplaced = operands.find(|&(nth, (operand, constraint))| !match (
            constraint,
            operand.place,
        ) {
            (Constraint::RegisterOrSlot, _) => true,
            (Constraint::Stack, place) if nth < op.uses.len() => passed.next() == Some(place),
            (Constraint::Stack, Place::Slot(slot)) => slot.index() >= self.outgoing,
            (Constraint::Register, Place::Register(_)) => true,
            (Constraint::Fixed(wanted), Place::Register(reg)) => reg == wanted,
            (Constraint::Subset(set), Place::Register(reg)) => set.contains(reg),
            (Constraint::Tied(result), place @ Place::Register(_)) => {
                let wanted = op.defs[usize::from(result)].place;
                place == wanted || may_swap && op.uses[1].place == wanted
            }
            _ => false,
        });
        misplaced.map(|(_, (&operand, _))| operand)
    }

    /// A late use or an early result whose register the operation has another use for.
    fn exposed(&self, op: &Op, original: &Op, all: &Constraints) -> Option<Operand> {
        let span = |operand: &Operand| match operand.place {
            Place::Register(reg) => RegSet::span(reg, self.machine.width(operand.ty)),
            _ => RegSet::EMPTY,
        };
        all.held_throughout.iter().find_map(|&nth| {
            let (held, others) = match nth.checked_sub(op.uses.len()) {
                None => (op.uses[nth], &op.defs),
                Some(result) => (op.defs[result], &op.uses),
            };
            let class = held.ty.class();
            let others = others.iter().filter(|other| other.ty.class() == class);
            let clobbers = self.machine.clobbers(original)[class];
            let taken = others.fold(clobbers, |taken, other| taken | span(other));
            taken.intersects(span(&held)).then_some(held)
        })
    }
}

//! What a machine demands of each operation: its calling convention and its irregular operations.

use std::borrow::Cow;

use super::description::Calls;
use super::{Machine, Reg, RegSet};
use crate::{Access, BinaryOp, Class, Constraint, Constraints, Op, Opcode, Operand, PerClass};

impl Machine {
    fn calls(&self, class: Class) -> Option<&'static Calls> {
        self.kind.0.rules.calls.as_ref().map(|calls| &calls[class])
    }

    /// The registers that a routine must leave as it found them.
    pub fn callee_saved(&self, class: Class) -> RegSet {
        (self.calls(class)).map_or(RegSet::EMPTY, |calls| {
            calls.callee_saved & self.allocatable(class)
        })
    }

    pub fn call_clobbers(&self, class: Class) -> RegSet {
        (self.calls(class)).map_or(RegSet::EMPTY, |calls| {
            self.allocatable(class) - calls.callee_saved
        })
    }

    /// The registers that carry arguments, in order. Under a cap on k, one integer register is
    /// still kept for the target of an indirect call.
    pub fn argument_registers(&self, class: Class) -> impl Iterator<Item = Reg> + use<> {
        let clobbered = self.call_clobbers(class);
        let most = (clobbered.len() as usize).saturating_sub(usize::from(class == Class::Int));
        let listed = self
            .calls(class)
            .into_iter()
            .flat_map(|calls| &calls.arguments);
        listed
            .copied()
            .filter(move |&reg| clobbered.contains(reg))
            .take(most)
    }

    fn result_registers(&self, class: Class) -> impl Iterator<Item = Reg> + use<> {
        let allocatable = self.allocatable(class);
        let listed = self
            .calls(class)
            .into_iter()
            .flat_map(|calls| &calls.results);
        listed
            .copied()
            .filter(move |&reg| allocatable.contains(reg))
    }

    /// The most registers that one of its own operations takes: two operands, and those that it
    /// fixes or clobbers.
    pub fn registers_at_once(&self, class: Class) -> u32 {
        let rules = &self.kind.0.rules.operations;
        2 + match class {
            Class::Int if rules.divide.is_some() => 2,
            Class::Int if rules.shift_count.is_some() => 1,
            _ => 0,
        }
    }

    /// What an allocation of `op` must meet. Its own constraints take the place of the machine's.
    pub fn constraints<'a>(&self, op: &'a Op) -> Option<Cow<'a, Constraints>> {
        let own = op.constraints.as_deref().map(Cow::Borrowed);
        own.or_else(|| self.demands(op).map(Cow::Owned))
    }

    /// The registers that `op` overwrites besides its results, as a call or by its constraints.
    pub fn clobbers(&self, op: &Op) -> PerClass<RegSet> {
        let stated = match &op.constraints {
            Some(own) => own.clobbers,
            None if !self.kind.has_irregular_operations() => PerClass::default(),
            None => self.demands(op).unwrap_or_default().clobbers,
        };
        PerClass::from_fn(|class| match op.opcode.is_call() {
            true => stated[class] & self.allocatable(class) | self.call_clobbers(class),
            false => stated[class] & self.allocatable(class),
        })
    }

    /// Where the machine wants the operands of `op`, if that is anywhere in particular.
    pub fn demands(&self, op: &Op) -> Option<Constraints> {
        if op.opcode.is_opaque() {
            return None;
        }
        if op.opcode.takes_slots() {
            return self.kind.has_convention().then(|| self.convention(op));
        }
        let rules = &self.kind.0.rules.operations;
        let class = op.uses.first()?.ty.class();
        let mut demands = Constraints::none(op);
        match op.opcode {
            Opcode::Store(Access::U8 | Access::Char, _) => {
                demands.uses[0] = Constraint::Subset(rules.byte_stores? & self.allocatable(class));
            }
            Opcode::Binary(binary) | Opcode::BinaryImm(binary, _) if binary.is_comparison() => {
                let registers = rules.comparison_results? & self.allocatable(Class::Int);
                demands.defs[0] = Constraint::Subset(registers);
            }
            Opcode::Binary(binary) | Opcode::BinaryImm(binary, _) => {
                self.arithmetic(binary, class, &mut demands);
            }
            _ => return None,
        }
        demands.marks_an_operand().then_some(demands)
    }

    fn arithmetic(&self, op: BinaryOp, class: Class, demands: &mut Constraints) {
        use BinaryOp::*;
        let rules = &self.kind.0.rules.operations;
        if let (Div | DivU | Rem | RemU, Class::Int, Some((quotient, remainder))) =
            (op, class, rules.divide)
        {
            // The dividend is widened into both before the divisor is read.
            let both = RegSet::of(quotient) | RegSet::of(remainder);
            demands
                .uses
                .fill(Constraint::Subset(self.allocatable(class) - both));
            demands.uses[0] = Constraint::Fixed(quotient);
            demands.defs[0] = Constraint::Fixed(if matches!(op, Div | DivU) {
                quotient
            } else {
                remainder
            });
            demands.clobbers[class] = both;
            return;
        }
        if rules.two_address[class] {
            demands.uses[0] = Constraint::Tied(0);
        }
        if let (Shl | Shr | ShrU | Rotl | Rotr, [_, count], Some(reg)) =
            (op, &mut demands.uses[..], rules.shift_count)
        {
            *count = Constraint::Fixed(reg);
        }
    }

    fn convention(&self, op: &Op) -> Constraints {
        let arguments = |list| assign(list, |class| self.argument_registers(class));
        let results = |list| assign(list, |class| self.result_registers(class));
        let (uses, defs) = match (op.opcode, &op.uses[..]) {
            (Opcode::Enter, _) => (Vec::new(), arguments(&op.defs)),
            (Opcode::Return, values) => (results(values), Vec::new()),
            (Opcode::CallIndirect, [_, rest @ ..]) => (
                [vec![Constraint::Register], arguments(rest)].concat(),
                results(&op.defs),
            ),
            (_, all) => (arguments(all), results(&op.defs)),
        };
        Constraints {
            uses,
            defs,
            ..Constraints::default()
        }
    }
}

/// Each value takes the next register of its class, and then the stack.
fn assign<I: Iterator<Item = Reg>>(
    values: &[Operand],
    registers: impl FnMut(Class) -> I,
) -> Vec<Constraint> {
    let mut left = PerClass::from_fn(registers);
    let place = |value: &Operand| {
        left[value.ty.class()]
            .next()
            .map_or(Constraint::Stack, Constraint::Fixed)
    };
    values.iter().map(place).collect()
}

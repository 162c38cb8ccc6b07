//! Calls, returns and parameters.
//!
//! Under a calling convention, a value passes through the register that the convention names,
//! whatever an allocated operation says. So an allocation that breaks the convention runs wrongly.
//! A routine that is not allocated moves its values to and from those registers for nothing.

use spillway_ir::{Class, Constraint, Constraints, Op, Opcode, Operand};

use super::{Lowering, copy, types};
use crate::code::{CallSite, Callee, Cell, Instr, Service, Value};

impl Lowering<'_> {
    /// `None` too for a call of the run-time system, which reads its operands wherever they are.
    pub(super) fn convention(&self, op: &Op) -> Option<Constraints> {
        use Opcode::*;
        let machine = self
            .machine
            .filter(|_| matches!(op.opcode, Enter | Return | Call(_) | CallIndirect))?;
        machine.demands(op)
    }

    pub(super) fn by_convention(&mut self, op: &Op, demands: &Constraints) -> Option<()> {
        let (arguments, sent) = self.divide(&op.uses, &demands.uses)?;
        let (results, received) = self.divide(&op.defs, &demands.defs)?;
        for &(operand, register) in sent.iter().filter(|(operand, _)| operand.vreg().is_some()) {
            let from = self.read(operand, false)?;
            self.emit(copy(from, register));
        }
        if op.opcode == Opcode::Enter {
            self.parameters = results;
        } else {
            let lost = Class::ALL.into_iter().flat_map(|class| {
                let registers = self.machine.map(|machine| machine.call_clobbers(class));
                registers
                    .unwrap_or_default()
                    .iter()
                    .map(move |reg| (class, reg))
            });
            let mut lost: Vec<_> = lost
                .map(|(class, reg)| self.layout.shared(class, reg))
                .collect();
            lost.retain(|&cell| received.iter().all(|&(_, result)| result != cell));
            for &passed in op.uses.iter().filter(|used| used.is_slot()) {
                lost.push(self.read(passed, false)?.cell);
            }
            self.call_or_return(op, arguments, results, lost)?;
        }
        for &(operand, cell) in received
            .iter()
            .filter(|(operand, _)| operand.vreg().is_some())
        {
            let to = self.read(operand, false)?.cell;
            self.emit(copy(
                Value {
                    cell,
                    ty: operand.ty,
                },
                to,
            ));
        }
        Some(())
    }

    /// The operands that travel by themselves, and those that travel in a register of the file.
    fn divide(
        &mut self,
        operands: &[Operand],
        demands: &[Constraint],
    ) -> Option<(Vec<Value>, Vec<InRegister>)> {
        let (mut alone, mut in_registers) = (Vec::new(), Vec::new());
        for (&operand, &demand) in operands.iter().zip(demands) {
            match demand {
                Constraint::Fixed(reg) => {
                    in_registers.push((operand, self.layout.shared(operand.ty.class(), reg)))
                }
                _ => alone.push(self.read(operand, false)?),
            }
        }
        Some((alone, in_registers))
    }

    pub(super) fn call_or_return(
        &mut self,
        op: &Op,
        mut arguments: Vec<Value>,
        results: Vec<Value>,
        clobbered: Vec<Cell>,
    ) -> Option<()> {
        let callee = match op.opcode {
            Opcode::Call(routine) => Callee::Routine(routine),
            Opcode::CallIndirect if !arguments.is_empty() => {
                let index = arguments.remove(0).cell;
                Callee::Indirect(index, self.signature(types(&op.uses[1..]), types(&op.defs)))
            }
            Opcode::Builtin(builtin) => Callee::Runtime(Service::Builtin(builtin)),
            Opcode::Console(console) => Callee::Runtime(Service::Console(console)),
            Opcode::Host { module, name } => Callee::Runtime(Service::Host { module, name }),
            Opcode::Return | Opcode::End => Callee::Caller,
            _ => return None,
        };
        let (edge, site) = (self.code.targets.len() as u32, self.code.sites.len() as u32);
        self.emit(match callee {
            Callee::Caller => Instr::Return { edge, site },
            _ => Instr::Call { site },
        });
        self.code.sites.push(CallSite {
            callee,
            arguments,
            results,
            clobbered,
            work: match op.opcode.is_call() {
                true => std::mem::take(&mut self.work),
                false => 0,
            },
        });
        Some(())
    }
}

type InRegister = (Operand, Cell);

//! Straight-line code.

use rand::Rng;
use rand::seq::{IndexedRandom, IteratorRandom, SliceRandom};
use spillway_ir::{Access, BinaryOp, Class, EntityRef, Opcode, Operand, Type};

use super::style::Statement;
use super::values::region;
use super::{REGION_BYTES, Writer};

/// The most statements that one call site may run in one activation of the caller.
const CALL_BUDGET: u32 = 10_000;

impl Writer<'_> {
    /// A few statements, or none.
    pub(super) fn straight(&mut self) {
        for _ in 0..self.rng.random_range(0..=self.style.block_length) {
            self.spend();
            self.statement();
        }
    }

    pub(super) fn spend(&mut self) {
        self.statements_left = self.statements_left.saturating_sub(1);
        self.cost += self.frequency;
    }

    fn statement(&mut self) {
        let ty = self.any_type();
        match self.pick(self.style.statement_mix.tickets()) {
            Statement::Compute => self.compute(ty),
            Statement::Repeat => self.repeat(ty),
            Statement::Constant => {
                let to = self.destination(ty);
                self.assign_constant(to);
            }
            Statement::Copy => {
                let from = self.source(ty);
                self.assign(Opcode::Copy, &[from], ty);
            }
            Statement::Rotate => {
                let mut variables = self.variables_of(ty);
                variables.shuffle(self.rng);
                variables.truncate(self.rng.random_range(2..6u32) as usize);
                self.builder.rotate(&variables);
            }
            Statement::Load => self.load(ty),
            Statement::Store => self.store(ty),
            Statement::Global => self.global(),
            Statement::Call => self.call(ty),
            Statement::Write => {
                let value = self.source(ty);
                self.builder.write(value);
            }
            Statement::Burst => self.burst(ty),
        }
    }

    fn assign(&mut self, opcode: Opcode, uses: &[Operand], ty: Type) {
        let to = self.destination(ty);
        self.builder.emit(opcode, uses, &[to]);
    }

    pub(super) fn compute(&mut self, ty: Type) {
        let (opcode, uses) = self.expression(ty);
        self.assign(opcode, &uses, ty);
        self.expressions.push((opcode, uses, ty));
    }

    /// Computes an earlier expression again: fully, partially or not at all redundant.
    fn repeat(&mut self, ty: Type) {
        let is_written = |used| self.variables.contains(used) || self.readable.contains(used);
        match self.expressions.choose(self.rng) {
            Some((opcode, uses, ty))
                if self.style.reads_unwritten || uses.iter().all(is_written) =>
            {
                self.assign(*opcode, &uses.clone(), *ty);
            }
            _ => self.compute(ty),
        }
    }

    /// Many temporaries alive at once, then summed.
    fn burst(&mut self, ty: Type) {
        let mut terms = Vec::new();
        for _ in 0..self.rng.random_range(2..9u32) {
            let (opcode, uses) = self.expression(ty);
            terms.push(self.builder.value(opcode, &uses, ty));
            self.spend();
        }
        terms.shuffle(self.rng);
        let add = Opcode::Binary(BinaryOp::Add);
        let mut sum = terms[0];
        for &term in &terms[1..] {
            sum = self.builder.value(add, &[sum, term], ty);
        }
        self.assign(Opcode::Copy, &[sum], ty);
    }

    /// An aligned address within a region.
    fn address(&mut self, ty: Type) -> Operand {
        let mask = i64::from(REGION_BYTES - ty.bytes());
        if self.rng.random_bool(0.4) {
            let offset = self.rng.random_range(0..16) & mask;
            return self.builder.constant(offset, Type::I32);
        }
        let index = self.source(Type::I32);
        self.builder.immediate(BinaryOp::And, index, mask)
    }

    /// Integers sometimes use a narrow access, to the other integer type's memory too.
    fn access(&mut self, ty: Type, narrow: &[Access]) -> (Access, u32) {
        if ty.class() == Class::Int && self.rng.random_bool(0.3) {
            (self.pick(narrow), self.rng.random_range(0..8))
        } else {
            (Access::Whole, region(ty))
        }
    }

    fn load(&mut self, ty: Type) {
        let (access, offset) = self.access(ty, &[Access::S8, Access::U8, Access::S16, Access::U16]);
        let (load, address) = (Opcode::Load(access, offset), self.address(ty));
        self.assign(load, &[address], ty);
        self.readable.push(address);
        self.expressions.push((load, vec![address], ty));
    }

    fn store(&mut self, ty: Type) {
        let (access, offset) = self.access(ty, &[Access::U8, Access::U16]);
        let uses = [self.source(ty), self.address(ty)];
        self.builder.emit(Opcode::Store(access, offset), &uses, &[]);
    }

    fn global(&mut self) {
        let Some((id, global)) = self.program.globals.iter().choose(self.rng) else {
            return;
        };
        if self.rng.random_bool(0.5) {
            self.assign(Opcode::GetGlobal(id), &[], global.ty);
        } else {
            let value = self.source(global.ty);
            self.builder.emit(Opcode::SetGlobal(id), &[value], &[]);
        }
    }

    pub(super) fn call(&mut self, ty: Type) {
        let callees = self.program.routines.iter();
        let affordable = callees.filter(|&(id, _)| self.costs[id] * self.frequency <= CALL_BUDGET);
        let Some((id, callee)) = affordable.choose(self.rng) else {
            return self.compute(ty);
        };
        self.cost += self.costs[id] * self.frequency;
        let (mut opcode, mut uses) = (Opcode::Call(id), Vec::new());
        if self.rng.random_bool(0.3) {
            opcode = Opcode::CallIndirect;
            uses.push(self.builder.constant(id.index() as i64, Type::I32));
        }
        for parameter in callee.parameters() {
            uses.push(self.argument(parameter.ty));
        }
        let mut defs = Vec::new();
        for &ty in &callee.results {
            let result = self.destination(ty);
            let is_repeated = defs.contains(&result);
            defs.push(if is_repeated {
                self.builder.fresh(ty)
            } else {
                result
            });
        }
        self.builder.emit(opcode, &uses, &defs);
    }

    fn argument(&mut self, ty: Type) -> Operand {
        if self.rng.random_bool(0.8) {
            return self.source(ty);
        }
        let constant = self.builder.fresh(ty);
        self.assign_constant(constant);
        constant
    }
}

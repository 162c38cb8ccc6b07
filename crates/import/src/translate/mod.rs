//! Translates a function's body, which must be valid, in one pass.
//!
//! The operand stack is run symbolically, and locals become virtual registers. Unoptimised code is
//! counted too, so three things keep it lean: constants become immediates where they can, a result
//! that is about to be assigned to a local is computed straight into it, and unreachable operators
//! are skipped.

mod builder;
mod control;
mod operators;
mod stack;

use spillway_ir::{
    Access, BinaryOp, BlockId, Builtin, Class, GlobalId, Op, Opcode, Operand, Routine, Type,
};
use wasmparser::{FunctionBody, Operator};

use crate::sections::Sections;
use crate::types::{constant, value_type};
use crate::{Feature, ImportError};
use builder::Builder;
use control::Label;
use operators::Plain;
pub(crate) use stack::Locals;
use stack::{Stack, Value};

/// Gives `routine`, which has no blocks yet, the body of this function. Each tail call becomes a
/// call and a return, and the blocks that end so are given too. Until the routine is stamped, an
/// operation's origin is the position of its operator in the body.
pub(crate) fn translate(
    sections: &Sections,
    routine: Routine,
    function: u32,
    body: &FunctionBody,
) -> Result<(Routine, Vec<BlockId>, Locals), ImportError> {
    let mut translator = Translator {
        sections,
        results: routine.results.len(),
        builder: Builder::new(routine),
        stack: Stack::default(),
        locals: Locals::default(),
        labels: Vec::new(),
        skipped_depth: 0,
        tail_calls: Vec::new(),
        assigned_next: None,
        offset: body.range().start,
    };
    translator.enter(&sections.signature(function).parameters, body)?;
    let operators = body.get_operators_reader()?;
    let mut operators = operators.into_iter_with_offsets().peekable();
    while let Some(next) = operators.next() {
        let (operator, offset) = next?;
        translator.offset = offset;
        translator.builder.position = (offset - body.range().start) as u32;
        translator.assigned_next = match operators.peek() {
            Some(&Ok((
                Operator::LocalSet { local_index } | Operator::LocalTee { local_index },
                _,
            ))) => Some(local_index),
            _ => None,
        };
        if translator.builder.is_reachable() {
            translator.operator(&operator)?;
        } else {
            translator.skip(&operator);
        }
    }
    Ok((
        translator.builder.finish(),
        translator.tail_calls,
        translator.locals,
    ))
}

struct Translator<'a> {
    sections: &'a Sections<'a>,
    /// How many values the function returns.
    results: usize,
    builder: Builder,
    stack: Stack,
    locals: Locals,
    /// Innermost last. The function's own is not among them.
    labels: Vec<Label>,
    /// The open constructs that began in unreachable code.
    skipped_depth: usize,
    tail_calls: Vec<BlockId>,
    /// The local that the following operator assigns.
    assigned_next: Option<u32>,
    /// Of the current operator.
    offset: u64,
}

impl Translator<'_> {
    fn enter(&mut self, parameters: &[Type], body: &FunctionBody) -> Result<(), ImportError> {
        parameters.iter().for_each(|&ty| self.locals.declare(1, ty));
        for run in body.get_locals_reader()? {
            let (count, ty) = run?;
            self.locals.declare(count, value_type(ty, self.offset)?);
        }
        let indices = 0..parameters.len() as u32;
        let parameters: Vec<_> = indices.map(|index| self.local(index)).collect();
        self.builder.emit(Op::new(Opcode::Enter, &[], &parameters));
        Ok(())
    }

    fn skip(&mut self, operator: &Operator) {
        use Operator::*;
        match (operator, self.skipped_depth) {
            (Block { .. } | Loop { .. } | If { .. }, _) => self.skipped_depth += 1,
            (Else, 0) => self.begin_else(),
            (End, 0) => self.end(),
            (End, _) => self.skipped_depth -= 1,
            _ => {}
        }
    }

    fn operator(&mut self, operator: &Operator) -> Result<(), ImportError> {
        use Operator::*;
        match *operator {
            Nop => {}
            Unreachable => self.builder.stop(Op::new(Opcode::Trap, &[], &[])),
            Block { blockty } => self.begin_block(blockty)?,
            Loop { blockty } => self.begin_loop(blockty)?,
            If { blockty } => self.begin_if(blockty)?,
            Else => self.begin_else(),
            End => self.end(),
            Br { relative_depth } => self.branch_to(relative_depth),
            BrIf { relative_depth } => self.branch_if(relative_depth),
            BrTable { ref targets } => self.branch_table(targets)?,
            Return => self.branch_to(self.labels.len() as u32),
            Select | TypedSelect { .. } => self.select(),
            Drop => _ = self.stack.pop(),
            Call { function_index } => self.call(function_index),
            CallIndirect { type_index, .. } => self.call_indirect(type_index),
            ReturnCall { function_index } => self.tail_call(|this| this.call(function_index)),
            ReturnCallIndirect { type_index, .. } => {
                self.tail_call(|this| this.call_indirect(type_index))
            }
            LocalGet { local_index } => self.get_local(local_index),
            LocalSet { local_index } => self.set_local(local_index),
            LocalTee { local_index } => {
                self.set_local(local_index);
                self.get_local(local_index);
            }
            GlobalGet { global_index } => {
                let global = GlobalId::from_u32(global_index);
                let ty = self.sections.globals[global].ty;
                self.apply(self.access(global, Opcode::GetGlobal), 0, &[ty]);
            }
            GlobalSet { global_index } => {
                let global = GlobalId::from_u32(global_index);
                self.apply(self.access(global, Opcode::SetGlobal), 1, &[]);
            }
            MemoryInit { data_index, .. } => self.with_segment(Builtin::MemoryInit, 3, data_index),
            DataDrop { data_index } => self.with_segment(Builtin::DataDrop, 0, data_index),
            _ => self.plain(operator)?,
        }
        Ok(())
    }

    fn access(&self, global: GlobalId, own: fn(GlobalId) -> Opcode) -> Opcode {
        let imported = self.sections.imported_globals.get(global.as_u32() as usize);
        imported.copied().unwrap_or(own(global))
    }

    fn with_segment(&mut self, builtin: Builtin, arity: usize, segment: u32) {
        self.stack.push(Value::Constant(Type::I32, segment.into()));
        self.apply(Opcode::Builtin(builtin), arity + 1, &[]);
    }

    fn plain(&mut self, operator: &Operator) -> Result<(), ImportError> {
        if let Some((ty, bits)) = constant(operator) {
            self.stack.push(Value::Constant(ty, bits));
            return Ok(());
        }
        let refusal = || Feature::Instruction(operators::name(operator)).at(self.offset);
        match operators::classify(operator).ok_or_else(refusal)? {
            Plain::Unary(op, to) => self.apply(Opcode::Unary(op), 1, &[to]),
            Plain::Binary(op) => self.binary(op),
            Plain::IsZero(ty) => {
                self.stack.push(Value::Constant(ty, 0));
                self.binary(BinaryOp::Eq);
            }
            Plain::Load(access, ty, offset) => self.apply(Opcode::Load(access, offset), 1, &[ty]),
            Plain::Store(access, offset) => self.store(access, offset),
            Plain::Builtin(builtin, arity, results) => {
                self.apply(Opcode::Builtin(builtin), arity, results);
            }
        }
        Ok(())
    }

    fn binary(&mut self, op: BinaryOp) {
        let (right, left) = (self.stack.pop(), self.stack.pop());
        let is_integer = left.ty().class() == Class::Int;
        let (opcode, values) = match (left, right, op.swapped()) {
            (_, Value::Constant(_, bits), _) if is_integer => {
                (Opcode::BinaryImm(op, bits), &[left][..])
            }
            (Value::Constant(_, bits), _, Some(swapped)) if is_integer => {
                (Opcode::BinaryImm(swapped, bits), &[right][..])
            }
            _ => (Opcode::Binary(op), &[left, right][..]),
        };
        let uses: Vec<_> = values
            .iter()
            .map(|v| v.operand(&mut self.builder))
            .collect();
        let result = if op.is_comparison() {
            Type::I32
        } else {
            left.ty()
        };
        self.emit(opcode, &uses, &[result]);
    }

    fn store(&mut self, access: Access, offset: u32) {
        let mut uses = self.stack.pop_operands(2, &mut self.builder);
        uses.reverse();
        self.emit(Opcode::Store(access, offset), &uses, &[]);
    }

    fn call(&mut self, function: u32) {
        let signature = self.sections.signature(function);
        let opcode = self.sections.functions[function as usize].opcode;
        self.apply(opcode, signature.parameters.len(), &signature.results);
    }

    fn call_indirect(&mut self, type_index: u32) {
        let signature = &self.sections.types[type_index as usize];
        let arity = signature.parameters.len() + 1;
        let mut uses = self.stack.pop_operands(arity, &mut self.builder);
        uses.rotate_right(1);
        self.emit(Opcode::CallIndirect, &uses, &signature.results);
    }

    fn tail_call(&mut self, call: impl FnOnce(&mut Self)) {
        // The following operator is unreachable.
        self.assigned_next = None;
        call(self);
        let results = self.stack.pop_operands(self.results, &mut self.builder);
        self.tail_calls.push(self.builder.block());
        self.builder.stop(Op::new(Opcode::Return, &results, &[]));
    }

    fn get_local(&mut self, index: u32) {
        let local = self.local(index);
        self.stack.push(Value::Local(local));
    }

    fn set_local(&mut self, index: u32) {
        let (local, value) = (self.local(index), self.stack.pop());
        if value != Value::Local(local) {
            self.stack.save(local, &mut self.builder);
            value.move_to(local, &mut self.builder);
        }
    }

    /// Emits an operation on the top `arity` values.
    fn apply(&mut self, opcode: Opcode, arity: usize, results: &[Type]) {
        let uses = self.stack.pop_operands(arity, &mut self.builder);
        self.emit(opcode, &uses, results);
    }

    /// Emits an operation, and pushes its results.
    fn emit(&mut self, opcode: Opcode, uses: &[Operand], results: &[Type]) {
        let mut op = Op::new(opcode, uses, &[]);
        if let [deeper @ .., top] = results {
            op.defs
                .extend(deeper.iter().map(|&ty| self.push_temporary(ty)));
            op.defs.push(self.push_result(*top));
        }
        self.builder.emit(op);
    }

    /// Pushes the register that the current operator's last result is about to be computed into.
    fn push_result(&mut self, ty: Type) -> Operand {
        let Some(index) = self.assigned_next else {
            return self.push_temporary(ty);
        };
        let local = self.local(index);
        self.stack.save(local, &mut self.builder);
        self.stack.push(Value::Local(local));
        local
    }

    fn push_temporary(&mut self, ty: Type) -> Operand {
        let temporary = self.builder.fresh(ty);
        self.stack.push(Value::Temporary(temporary));
        temporary
    }

    fn pop_operand(&mut self) -> Operand {
        self.stack.pop().operand(&mut self.builder)
    }

    fn local(&mut self, index: u32) -> Operand {
        self.locals.register(index, &mut self.builder)
    }
}

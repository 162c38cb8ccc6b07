//! The operand stack, and the locals that it may refer to.
//!
//! Pushing a constant or a local emits nothing. The price is that a local's value must be saved
//! before the local is written, if the stack still refers to it.

use rustc_hash::FxHashMap;
use spillway_ir::{Op, Operand, Type};

use super::builder::Builder;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Value {
    Constant(Type, u64),
    /// What the local holds now.
    Local(Operand),
    /// A register that nothing else on the stack refers to.
    Temporary(Operand),
}

impl Value {
    pub(super) fn ty(self) -> Type {
        match self {
            Value::Constant(ty, _) => ty,
            Value::Local(operand) | Value::Temporary(operand) => operand.ty,
        }
    }

    /// A register to read the value from.
    pub(super) fn operand(self, builder: &mut Builder) -> Operand {
        match self {
            Value::Local(operand) => operand,
            _ => self.temporary(builder),
        }
    }

    /// A register with the value, which the caller may overwrite.
    pub(super) fn temporary(self, builder: &mut Builder) -> Operand {
        if let Value::Temporary(operand) = self {
            return operand;
        }
        let to = builder.fresh(self.ty());
        self.move_to(to, builder);
        to
    }

    pub(super) fn move_to(self, to: Operand, builder: &mut Builder) {
        builder.emit(match self {
            Value::Constant(_, bits) => Op::constant(bits, to),
            Value::Local(from) | Value::Temporary(from) if from == to => return,
            Value::Local(from) | Value::Temporary(from) => Op::copy(from, to),
        });
    }
}

/// Validation guarantees that it never underflows.
#[derive(Default)]
pub(super) struct Stack {
    values: Vec<Value>,
    /// Where each local has been pushed since it was last saved. It may have been popped since.
    pushed_at: FxHashMap<Operand, Vec<usize>>,
    /// No local lies below this height.
    saved_height: usize,
}

impl Stack {
    pub(super) fn height(&self) -> usize {
        self.values.len()
    }

    pub(super) fn push(&mut self, value: Value) {
        if let Value::Local(local) = value {
            let positions = self.pushed_at.entry(local).or_default();
            positions.push(self.values.len());
        }
        self.values.push(value);
    }

    pub(super) fn pop(&mut self) -> Value {
        let value = self.top(1)[0];
        self.truncate(self.height() - 1);
        value
    }

    /// The top `count` values, deepest first.
    pub(super) fn top(&self, count: usize) -> &[Value] {
        &self.values[self.height() - count..]
    }

    /// Registers that hold the top `count` values, deepest first.
    pub(super) fn top_operands(&self, count: usize, builder: &mut Builder) -> Vec<Operand> {
        let values = self.top(count).iter();
        values.map(|value| value.operand(builder)).collect()
    }

    pub(super) fn pop_operands(&mut self, count: usize, builder: &mut Builder) -> Vec<Operand> {
        let operands = self.top_operands(count, builder);
        self.truncate(self.height() - count);
        operands
    }

    pub(super) fn truncate(&mut self, height: usize) {
        self.values.truncate(height);
        self.saved_height = self.saved_height.min(height);
    }

    /// Makes it safe to write the local.
    pub(super) fn save(&mut self, local: Operand, builder: &mut Builder) {
        for position in self.pushed_at.remove(&local).unwrap_or_default() {
            if self.values.get(position) == Some(&Value::Local(local)) {
                self.save_at(position, builder);
            }
        }
    }

    /// Makes it safe to write any local. Must precede a block, a loop or an `if`, because a save
    /// inside one would run on some paths only, or more than once.
    pub(super) fn save_all(&mut self, builder: &mut Builder) {
        for position in self.saved_height..self.height() {
            if let Value::Local(_) = self.values[position] {
                self.save_at(position, builder);
            }
        }
        self.saved_height = self.height();
    }

    fn save_at(&mut self, position: usize, builder: &mut Builder) {
        self.values[position] = Value::Temporary(self.values[position].temporary(builder));
    }
}

/// A function's locals. Each gets its register on first use, since a few bytes can declare
/// thousands of them.
#[derive(Default)]
pub(crate) struct Locals {
    /// The index after each run of one type.
    runs: Vec<(u32, Type)>,
    registers: FxHashMap<u32, Operand>,
}

impl Locals {
    pub(super) fn declare(&mut self, count: u32, ty: Type) {
        let start = self.runs.last().map_or(0, |&(end, _)| end);
        self.runs.push((start + count, ty));
    }

    /// The index of the local that each register stands for.
    pub(crate) fn indices(&self) -> FxHashMap<Operand, u32> {
        let registers = self.registers.iter();
        registers
            .map(|(&index, &register)| (register, index))
            .collect()
    }

    pub(super) fn register(&mut self, index: u32, builder: &mut Builder) -> Operand {
        *self.registers.entry(index).or_insert_with(|| {
            let run = self.runs.partition_point(|&(end, _)| end <= index);
            builder.fresh(self.runs[run].1)
        })
    }
}

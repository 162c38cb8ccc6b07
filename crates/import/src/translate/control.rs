//! Structured control flow as blocks and edges.
//!
//! Each label has a register for every value that a branch to it carries. The moves into those
//! registers lie on the edge, so a branch that is not taken disturbs nothing.

use std::collections::BTreeMap;

use spillway_ir::{BlockId, Op, Opcode, Operand, Type};
use wasmparser::{BlockType, BrTable};

use super::Translator;
use super::builder::Dangling;
use super::stack::Value;
use crate::ImportError;
use crate::types::value_type;

/// An open `block`, `loop` or `if`.
pub(super) struct Label {
    /// Of the stack, beneath the construct's parameters.
    height: usize,
    registers: Vec<Operand>,
    target: Target,
    /// For an `if` whose `else` is still to come: its edge, and the parameters.
    otherwise: Option<(Dangling, Vec<Value>)>,
}

enum Target {
    /// The branches so far to the construct's end.
    End(Dangling),
    Header(BlockId),
}

impl Translator<'_> {
    pub(super) fn begin_block(&mut self, ty: BlockType) -> Result<(), ImportError> {
        let label = self.forward_label(ty)?;
        self.labels.push(label);
        Ok(())
    }

    pub(super) fn begin_if(&mut self, ty: BlockType) -> Result<(), ImportError> {
        let condition = self.pop_operand();
        let mut label = self.forward_label(ty)?;
        let parameters = self.stack.top(self.stack.height() - label.height).to_vec();
        let [then, otherwise] = self.builder.branch(condition);
        label.otherwise = Some((otherwise, parameters));
        self.labels.push(label);
        self.builder.resume(then);
        Ok(())
    }

    pub(super) fn begin_loop(&mut self, ty: BlockType) -> Result<(), ImportError> {
        let (parameters, _) = self.block_type(ty)?;
        self.stack.save_all(&mut self.builder);
        let values = self.stack.top(parameters).iter();
        let registers: Vec<_> = values.map(|v| v.temporary(&mut self.builder)).collect();
        let height = self.stack.height() - parameters;
        self.reset_stack(height, registers.iter().copied().map(Value::Temporary));
        self.labels.push(Label {
            height,
            registers,
            target: Target::Header(self.builder.start_block()),
            otherwise: None,
        });
        Ok(())
    }

    /// Does nothing unless the innermost construct is an `if` that has yet to see its `else`.
    pub(super) fn begin_else(&mut self) {
        if let Some(label) = self.labels.last_mut()
            && let Some((edge, parameters)) = label.otherwise.take()
        {
            let height = label.height;
            self.branch_to(0);
            self.reset_stack(height, parameters);
            self.builder.resume(edge);
        }
    }

    pub(super) fn end(&mut self) {
        self.begin_else();
        let target = self.labels.last().map(|label| &label.target);
        // Where control can only fall through, the results stay as they are.
        let is_join = matches!(target, Some(Target::End(edges)) if !edges.is_empty());
        if is_join || target.is_none() {
            self.branch_to(0);
        }
        if let Some(label) = self.labels.pop()
            && let Target::End(edges) = label.target
            && is_join
        {
            let results = label.registers.into_iter().map(Value::Temporary);
            self.reset_stack(label.height, results);
            self.builder.resume(edges);
        }
    }

    /// Leaves the stack as it is, and the cursor unreachable. The outermost label is a return.
    pub(super) fn branch_to(&mut self, depth: u32) {
        if !self.builder.is_reachable() {
            return;
        }
        let Some(label) = self.labels.iter_mut().rev().nth(depth as usize) else {
            let results = self.stack.top_operands(self.results, &mut self.builder);
            return self.builder.stop(Op::new(Opcode::Return, &results, &[]));
        };
        // A loop's registers can be among the values, but none ever moves up the stack. So in
        // this order each is read before it is written.
        let values = self.stack.top(label.registers.len());
        for (value, &to) in values.iter().zip(&label.registers) {
            value.move_to(to, &mut self.builder);
        }
        match &mut label.target {
            Target::End(edges) => edges.merge(self.builder.leave()),
            Target::Header(header) => self.builder.jump(*header),
        }
    }

    pub(super) fn branch_if(&mut self, depth: u32) {
        let condition = self.pop_operand();
        let [taken, not_taken] = self.builder.branch(condition);
        self.builder.resume(taken);
        self.branch_to(depth);
        self.builder.resume(not_taken);
    }

    pub(super) fn branch_table(&mut self, table: &BrTable) -> Result<(), ImportError> {
        let op = Op::new(Opcode::Table, &[self.pop_operand()], &[]);
        let edges = self.builder.terminate(op, table.len() as usize + 1);
        let mut by_depth: BTreeMap<u32, Dangling> = BTreeMap::new();
        for (depth, edge) in table.targets().chain([Ok(table.default())]).zip(edges) {
            by_depth.entry(depth?).or_default().merge(edge);
        }
        for (depth, edges) in by_depth {
            self.builder.resume(edges);
            self.branch_to(depth);
        }
        Ok(())
    }

    /// A branch, so that no operation but a call reads more than two registers.
    pub(super) fn select(&mut self) {
        let condition = self.pop_operand();
        let (otherwise, then) = (self.stack.pop(), self.stack.pop());
        // An arm whose value is already in place needs no block.
        let to = match (self.assigned_next, then, otherwise) {
            (None, Value::Temporary(to), _) | (None, _, Value::Temporary(to)) => {
                self.stack.push(Value::Temporary(to));
                to
            }
            _ => self.push_result(then.ty()),
        };
        let (edges, mut join) = (self.builder.branch(condition), Dangling::default());
        for (edge, value) in edges.into_iter().zip([then, otherwise]) {
            self.builder.resume(edge);
            value.move_to(to, &mut self.builder);
            join.merge(self.builder.leave());
        }
        self.builder.resume(join);
    }

    fn forward_label(&mut self, ty: BlockType) -> Result<Label, ImportError> {
        let (parameters, results) = self.block_type(ty)?;
        self.stack.save_all(&mut self.builder);
        Ok(Label {
            height: self.stack.height() - parameters,
            registers: results.iter().map(|&ty| self.builder.fresh(ty)).collect(),
            target: Target::End(Dangling::default()),
            otherwise: None,
        })
    }

    /// The number of parameters, and the types of the results.
    fn block_type(&self, ty: BlockType) -> Result<(usize, Vec<Type>), ImportError> {
        Ok(match ty {
            BlockType::Empty => (0, Vec::new()),
            BlockType::Type(result) => (0, vec![value_type(result, self.offset)?]),
            BlockType::FuncType(index) => {
                let signature = &self.sections.types[index as usize];
                (signature.parameters.len(), signature.results.clone())
            }
        })
    }

    fn reset_stack(&mut self, height: usize, values: impl IntoIterator<Item = Value>) {
        self.stack.truncate(height);
        values.into_iter().for_each(|value| self.stack.push(value));
    }
}

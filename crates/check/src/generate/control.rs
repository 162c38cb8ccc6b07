//! Control flow. Every construct starts in the current block and leaves a new current block, and
//! every block is reachable.

use rand::Rng;
use spillway_ir::{BinaryOp, BlockId, Builtin, Opcode, Operand, Type};

use super::Writer;
use super::style::Construct;

const MAX_DEPTH: u32 = 5;
const MOST_TRIPS: u32 = 12;

/// The most times that a block runs in one activation of the start routine, and of a callee.
const START_FREQUENCY: u32 = 600;
const CALLEE_FREQUENCY: u32 = 16;

impl Writer<'_> {
    /// All of the routine's statements. Those of the start routine usually repeat, so that a run
    /// takes more of their paths.
    pub(super) fn body(&mut self) {
        let regions = |writer: &mut Self| {
            while writer.statements_left > 0 {
                writer.region(0);
            }
        };
        if self.is_start && self.rng.random_bool(0.7) {
            self.with_fuel(60, |writer, fuel| writer.repeat_while(fuel, regions));
        } else {
            regions(self);
        }
    }

    /// Statements, one construct and more statements.
    fn region(&mut self, depth: u32) {
        self.straight();
        if depth == MAX_DEPTH || (depth > 0 && self.statements_left == 0) {
            return;
        }
        self.spend();
        if !self.program.routines.is_empty() && self.rng.random_bool(0.3) {
            self.call(Type::I32);
        }
        if self.style.stops && self.rng.random_bool(if self.is_start { 0.05 } else { 0.5 }) {
            self.stop();
        }
        match self.pick(self.style.construct_mix.tickets()) {
            Construct::Straight => {}
            Construct::If => self.conditional(depth),
            Construct::ConstantJoin => self.constant_join(),
            Construct::Switch => self.switch(depth),
            Construct::Loop => self.counted_loop(depth),
            Construct::Tangle => self.tangle(),
            Construct::EarlyReturn => self.sometimes(Self::leave),
        }
        self.straight();
    }

    /// Writes a part of the routine that does not dominate what follows.
    fn arm(&mut self, block: BlockId, write: impl FnOnce(&mut Self)) {
        let in_scope = self.readable.len();
        self.builder.switch_to(block);
        write(self);
        self.readable.truncate(in_scope);
    }

    /// Fills an arm that leads to `next`.
    fn nested(&mut self, depth: u32, block: BlockId, next: BlockId) {
        self.arm(block, |writer| {
            writer.region(depth + 1);
            writer.builder.jump(next);
        });
    }

    fn conditional(&mut self, depth: u32) {
        let [taken, join] = self.builder.blocks();
        let other = match self.rng.random_range(0..10u32) {
            0 => taken,
            1..5 => join,
            _ => self.builder.block(),
        };
        let condition = self.condition();
        self.builder.branch(condition, taken, other);
        self.nested(depth, taken, join);
        if other != taken && other != join {
            self.nested(depth, other, join);
        }
        self.builder.switch_to(join);
    }

    /// A constant meets the same constant, another, or the variable's old value.
    fn constant_join(&mut self) {
        let variable = self.pick(&self.variables.clone());
        let [taken, other, join] = self.builder.blocks();
        let condition = self.condition();
        self.builder.branch(condition, taken, other);
        let bits = super::values::constant(self.rng, variable.ty);
        self.builder.switch_to(taken);
        self.builder.emit(Opcode::Const(bits), &[], &[variable]);
        self.builder.jump(join);
        self.builder.switch_to(other);
        match self.rng.random_range(0..3u32) {
            0 => self.builder.emit(Opcode::Const(bits), &[], &[variable]),
            1 => self.assign_constant(variable),
            _ => {}
        }
        self.builder.fall_into(join);
    }

    /// An index that is sometimes out of a table's range.
    fn table_index(&mut self, targets: usize) -> Operand {
        let value = self.source(Type::I32);
        self.builder
            .immediate(BinaryOp::RemU, value, targets as i64 + 1)
    }

    fn switch(&mut self, depth: u32) {
        let join = self.builder.block();
        let count = self.rng.random_range(1..4u32);
        let arms: Vec<_> = (0..count).map(|_| self.builder.block()).collect();
        let mut targets = arms.clone();
        for _ in 0..self.rng.random_range(0..3u32) {
            let again = self.pick(&arms);
            targets.push(self.pick(&[again, join]));
        }
        let index = self.table_index(targets.len());
        self.builder.terminate(Opcode::Table, &[index], &targets);
        for (position, &arm) in arms.iter().enumerate() {
            let falls_through = self.rng.random_bool(0.3);
            let next = arms.get(position + 1).filter(|_| falls_through);
            self.nested(depth, arm, next.copied().unwrap_or(join));
        }
        self.builder.switch_to(join);
    }

    /// Writes a cyclic part of the routine, which gets a register of fuel to burn.
    fn with_fuel(&mut self, most_trips: u32, write: impl FnOnce(&mut Self, Operand)) {
        let outer = self.frequency;
        let limit = if self.is_start {
            START_FREQUENCY
        } else {
            CALLEE_FREQUENCY
        };
        let trips = self.rng.random_range(2..=most_trips).min(limit / outer);
        let fuel = self.builder.constant(trips.into(), Type::I32);
        self.frequency *= trips;
        self.readable.push(fuel);
        write(self, fuel);
        self.frequency = outer;
    }

    /// A loop that is tested at the bottom.
    fn repeat_while(&mut self, fuel: Operand, write: impl FnOnce(&mut Self)) {
        let [header, exit] = self.builder.blocks();
        self.builder.fall_into(header);
        write(self);
        let again = self.builder.burn(fuel);
        self.builder.branch(again, header, exit);
        self.builder.switch_to(exit);
    }

    fn counted_loop(&mut self, depth: u32) {
        self.with_fuel(MOST_TRIPS, |writer, fuel| {
            if writer.rng.random_bool(0.6) {
                return writer.repeat_while(fuel, |writer| writer.region(depth + 1));
            }
            let [header, body, exit] = writer.builder.blocks();
            writer.builder.fall_into(header);
            let again = writer.builder.burn(fuel);
            writer.builder.branch(again, body, exit);
            writer.nested(depth, body, header);
            writer.builder.switch_to(exit);
        });
    }

    /// An arbitrary graph, often irreducible. Each node can lead to the next, which makes all
    /// reachable, and only forward edges are taken once the fuel is gone.
    fn tangle(&mut self) {
        self.with_fuel(MOST_TRIPS, |writer, fuel| {
            let count = writer.rng.random_range(2..7u32) as usize;
            let nodes: Vec<_> = (0..=count).map(|_| writer.builder.block()).collect();
            let (condition, side_entry) = (writer.condition(), writer.pick(&nodes));
            writer.builder.branch(condition, nodes[0], side_entry);
            for position in 0..count {
                writer.arm(nodes[position], |writer| {
                    writer.spend();
                    writer.straight();
                    writer.leave_node(&nodes, position, fuel);
                });
            }
            writer.builder.switch_to(nodes[count]);
        });
    }

    fn leave_node(&mut self, nodes: &[BlockId], position: usize, fuel: Operand) {
        let (behind, ahead) = nodes.split_at(position + 1);
        match self.rng.random_range(0..8u32) {
            0 => self.builder.jump(ahead[0]),
            1 | 2 => {
                let (condition, far) = (self.condition(), self.pick(ahead));
                self.builder.branch(condition, far, ahead[0]);
            }
            3 => {
                let targets = [
                    ahead[0],
                    self.pick(nodes),
                    self.pick(nodes),
                    self.pick(behind),
                ];
                let uses = [self.table_index(targets.len()), self.builder.burn(fuel)];
                let multiply = Opcode::Binary(BinaryOp::Mul);
                let index = self.builder.value(multiply, &uses, Type::I32);
                self.builder.terminate(Opcode::Table, &[index], &targets);
            }
            _ => {
                let (again, back) = (self.builder.burn(fuel), self.pick(behind));
                self.builder.branch(again, back, ahead[0]);
            }
        }
    }

    /// Adds a rarely taken arm that never comes back.
    fn sometimes(&mut self, write: impl FnOnce(&mut Self)) {
        let [rare, usual] = self.builder.blocks();
        let value = self.source(Type::I32);
        let remainder = self.builder.immediate(BinaryOp::RemU, value, 5);
        self.builder.branch(remainder, usual, rare);
        self.arm(rare, write);
        self.builder.switch_to(usual);
    }

    /// May end the program, at the end of a block or in the middle of one.
    fn stop(&mut self) {
        self.sometimes(|writer| {
            let value = writer.source(Type::I32);
            writer.builder.write(value);
            if writer.rng.random_bool(0.3) {
                return writer.builder.terminate(Opcode::Trap, &[], &[]);
            }
            writer
                .builder
                .emit(Opcode::Builtin(Builtin::Exit), &[value], &[]);
            writer.leave();
        });
    }
}

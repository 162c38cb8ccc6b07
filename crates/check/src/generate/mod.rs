//! Seeded random programs.
//!
//! The seed first chooses a style (types, pressure, size and the mix of statements), so that
//! programs differ in kind as well as in detail. Routines call only those written before them,
//! and every cycle spends fuel, so every program ends. Each routine prints its variables before
//! it returns, so a wrong value shows in the output.

mod constraints;
mod control;
mod machine;
mod shrink;
mod statements;
mod style;
mod values;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use spillway_ir::{
    DataSegment, Global, Opcode, Operand, Program, Routine, RoutineId, SecondaryMap, Type,
};

use crate::builder::Builder;
pub use constraints::{constrain, obscure};
pub use machine::machine;
pub use shrink::shrink;
use style::Style;

/// Bytes of initialised memory for each type. Floats have their own, so that they load numbers.
const REGION_BYTES: u32 = 64;

/// A valid, stamped program that reads no input and always ends, sometimes by an exit or a trap.
pub fn program(seed: u64) -> Program {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let style = Style::draw(&mut rng);
    let mut program = storage(&mut rng, &style);
    let mut costs = SecondaryMap::new();
    for index in 0..=style.callees {
        let is_start = index == style.callees;
        let builder = if is_start {
            Builder::new("main", &[], &[])
        } else {
            let parameters = style.draw_types(&mut rng, style.max_arguments);
            let results = style.draw_types(&mut rng, 4);
            Builder::new(&format!("callee{index}"), &parameters, &results)
        };
        let writer = Writer {
            rng: &mut rng,
            style: &style,
            program: &program,
            costs: &costs,
            builder,
            is_start,
            variables: Vec::new(),
            readable: Vec::new(),
            expressions: Vec::new(),
            statements_left: style.statements / if is_start { 1 } else { 3 },
            frequency: 1,
            cost: 0,
        };
        let (routine, cost) = writer.routine();
        let id = program.routines.push(routine);
        costs[id] = cost;
        if is_start {
            program.start = Some(id);
        } else {
            program.table.push(Some(id));
        }
    }
    program
}

/// A program with memory and globals, but no routines yet.
fn storage(rng: &mut ChaCha8Rng, style: &Style) -> Program {
    let mut program = Program::default();
    let mut bytes = Vec::new();
    for ty in Type::ALL {
        for _ in 0..REGION_BYTES / ty.bytes() {
            bytes.extend(&values::constant(rng, ty).to_le_bytes()[..ty.bytes() as usize]);
        }
    }
    program.memory.pages = 1;
    program.memory.data.push(DataSegment { address: 0, bytes });
    for &ty in style.types {
        let initial = values::constant(rng, ty);
        program.globals.push(Global { ty, initial });
    }
    program
}

/// Writes one random routine.
struct Writer<'a> {
    rng: &'a mut ChaCha8Rng,
    style: &'a Style,
    /// Holds the routines that this one may call.
    program: &'a Program,
    /// The `cost` of each of them.
    costs: &'a SecondaryMap<RoutineId, u32>,
    builder: Builder,
    is_start: bool,
    /// Assigned anywhere and printed at the end, so live nearly throughout.
    variables: Vec<Operand>,
    /// Registers assigned once, on every path to here.
    readable: Vec<Operand>,
    /// Computed earlier, for later repetition.
    expressions: Vec<(Opcode, Vec<Operand>, Type)>,
    statements_left: u32,
    /// The most times that one activation can run the current block.
    frequency: u32,
    /// The most statements that one activation can run, its callees' included.
    cost: u32,
}

impl Writer<'_> {
    fn routine(mut self) -> (Routine, u32) {
        self.declare_variables();
        self.body();
        // Unprinted parameters would hide arguments passed wrongly.
        for value in self.readable.clone() {
            let is_parameter = self.builder.routine().parameters().contains(&value);
            if self.rng.random_bool(if is_parameter { 0.8 } else { 0.2 }) {
                self.builder.write(value);
                self.cost += 1;
            }
        }
        self.leave();
        (self.builder.finish(), self.cost)
    }

    fn declare_variables(&mut self) {
        for parameter in self.builder.routine().parameters().to_vec() {
            if self.rng.random_bool(0.3) {
                self.variables.push(parameter);
            } else {
                self.readable.push(parameter);
            }
        }
        let count = self.style.variables / if self.is_start { 1 } else { 2 };
        for index in 0..count.max(1) {
            let ty = if index == 0 {
                Type::I32
            } else {
                self.any_type()
            };
            let variable = self.builder.fresh(ty);
            if !(self.style.reads_unwritten && self.rng.random_bool(0.3)) {
                self.initialise(variable);
            }
            self.variables.push(variable);
        }
        for _ in 0..self.rng.random_range(0..3u32) {
            let ty = self.any_type();
            let invariant = self.builder.fresh(ty);
            self.initialise(invariant);
            self.readable.push(invariant);
        }
    }

    /// Prints the variables and returns.
    fn leave(&mut self) {
        for &variable in &self.variables {
            self.builder.write(variable);
            self.cost += 2;
        }
        let types = self.builder.routine().results.clone();
        let results: Vec<_> = types.into_iter().map(|ty| self.source(ty)).collect();
        self.builder.ret(&results);
    }

    /// One of a list that is not empty.
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        *choices.choose(self.rng).expect("there is a choice")
    }

    fn any_type(&mut self) -> Type {
        self.pick(self.style.types)
    }
}

//! Global value numbering.
//!
//! The congruence is Alpern, Wegman and Zadeck's ("Detecting Equality of Variables in Programs"),
//! found by Simpson's RPO algorithm (*Value-Driven Redundancy Elimination*): hash every expression
//! in reverse postorder, assuming at first that the back edges change no φ, and repeat until the
//! numbers settle. Unlike partitioning, hashing also folds constants and knows commutativity and
//! identities.
//!
//! A walk down the dominator tree then replaces each value by a congruent one that dominates it.
//! What remains is left to lazy code motion, for which congruent expressions are now spelt alike.

use rustc_hash::FxHashMap;
use spillway_ir::analysis::Loops;
use spillway_ir::analysis::ssa::{Phi, Scopes, Ssa};
use spillway_ir::{BlockId, Immediates, Op, Opcode, SecondaryMap, VReg};

use super::expression::{Expression, MemoryStates};
use super::simplify::simplified;
use super::{is_header, loops};

/// Loops nested this deep settle in time. A long chain of φs could take a round for each link.
const MAX_ROUNDS: usize = 24;

pub(super) fn remove_redundancies(ssa: &mut Ssa, immediates: Immediates) {
    let numbers = Numbers::new(ssa, immediates);
    let mut leaders = Leaders {
        scopes: Scopes::new(ssa.routine.vregs.len()),
        loops: loops(ssa),
        numbers,
    };
    let mut replacements = SecondaryMap::new();
    for block in ssa.dominators.preorder().to_vec() {
        for phi in &ssa.phis[block] {
            replacements[phi.result] = leaders.replace(ssa, phi.result, Saves::Nothing);
        }
        let mut ops = std::mem::take(&mut ssa.routine.blocks[block].ops);
        for op in &mut ops {
            leaders.rewrite(ssa, op);
        }
        ssa.routine.blocks[block].ops = ops;
    }
    ssa.replace_uses(&replacements);
    ssa.fold_copies();
}

/// A class of congruent values.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Number {
    /// The first member in reverse postorder.
    name: VReg,
    constant: Option<u64>,
}

impl Number {
    fn unique(name: VReg) -> Self {
        Self {
            name,
            constant: None,
        }
    }
}

struct Numbers {
    /// `None` is the optimistic assumption, equal to anything.
    of_values: SecondaryMap<VReg, Option<Number>>,
    immediates: Immediates,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum BackEdges {
    /// They bring the numbers of the previous round.
    Trusted,
    /// They bring anything, so one round is enough.
    Unknown,
}

impl Numbers {
    fn new(ssa: &Ssa, immediates: Immediates) -> Self {
        let memory = MemoryStates::new(ssa);
        let mut numbers = Self {
            of_values: SecondaryMap::new(),
            immediates,
        };
        if (0..MAX_ROUNDS).all(|_| numbers.round(ssa, &memory, BackEdges::Trusted)) {
            numbers.round(ssa, &memory, BackEdges::Unknown);
        }
        numbers
    }

    fn of(&self, value: VReg) -> Number {
        self.of_values[value].unwrap_or(Number::unique(value))
    }

    fn simplified(&self, op: &Op) -> Option<Op> {
        simplified(
            op,
            self.immediates,
            |v| self.of(v).constant,
            |v| self.of(v).name,
        )
    }

    /// Numbers every value afresh, and returns whether any number changed.
    fn round(&mut self, ssa: &Ssa, memory: &MemoryStates, back_edges: BackEdges) -> bool {
        let mut expressions = FxHashMap::default();
        let mut changed = false;
        for &block in ssa.cfg.order() {
            let opaque = back_edges == BackEdges::Unknown && is_header(&ssa.cfg, block);
            // The φs of a block act at once, so none may see another's new number.
            let mut phis = FxHashMap::default();
            let number = |phi: &Phi| match opaque {
                true => (phi.result, Number::unique(phi.result)),
                false => (phi.result, self.of_phi(phi, &mut phis)),
            };
            for (value, number) in ssa.phis[block].iter().map(number).collect::<Vec<_>>() {
                changed |= self.of_values[value].replace(number) != Some(number);
            }
            for op in &ssa.routine.blocks[block].ops {
                let shared = self.of_op(op, memory, &mut expressions);
                for value in op.defined_vregs() {
                    let number = shared.unwrap_or(Number::unique(value));
                    changed |= self.of_values[value].replace(number) != Some(number);
                }
            }
        }
        changed
    }

    fn of_phi(&self, phi: &Phi, table: &mut FxHashMap<Vec<Option<VReg>>, VReg>) -> Number {
        let arguments = || {
            phi.arguments
                .iter()
                .map(|&(_, value)| self.of_values[value])
        };
        let mut known = arguments().flatten();
        match known.next() {
            Some(first) if known.all(|other| other == first) => first,
            _ => {
                let names = arguments().map(|number| Some(number?.name)).collect();
                Number::unique(*table.entry(names).or_insert(phi.result))
            }
        }
    }

    /// The number of a copy's or an expression's result.
    fn of_op(
        &self,
        op: &Op,
        memory: &MemoryStates,
        table: &mut FxHashMap<Expression, VReg>,
    ) -> Option<Number> {
        let simpler = self.simplified(op);
        let op = simpler.as_ref().unwrap_or(op);
        if let Some((from, _)) = op.as_copy().filter(|_| op.constraints.is_none()) {
            return Some(self.of(from.vreg()?));
        }
        let result = Expression::result(op)?;
        let expression = Expression::new(op, memory, |value| self.of(value).name);
        Some(Number {
            name: *table.entry(expression).or_insert(result),
            constant: match op.opcode {
                Opcode::Const(bits) => Some(bits),
                _ => None,
            },
        })
    }
}

/// What replacing a value gains, beside the shorter life of its register.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Saves {
    Nothing,
    Computation,
}

/// For each number, the value that holds it at the current point of the walk.
struct Leaders {
    numbers: Numbers,
    scopes: Scopes,
    loops: Loops,
}

impl Leaders {
    /// Simplifies an operation, and makes it a copy if it is redundant.
    fn rewrite(&mut self, ssa: &mut Ssa, op: &mut Op) {
        if let Some(simpler) = self.numbers.simplified(op) {
            super::replace(op, simpler);
        }
        let Some(result) = Expression::result(op) else {
            for value in op.defined_vregs() {
                self.replace(ssa, value, Saves::Nothing);
            }
            return;
        };
        // Sharing a variable's initial constant would only turn a load-immediate into a copy.
        if matches!(op.opcode, Opcode::Const(_)) && ssa.is_tied(result) {
            return;
        }
        if let Some(leader) = self.replace(ssa, result, Saves::Computation) {
            ssa.stretch(leader);
            super::replace(op, Op::copy(ssa.routine.operand(leader), op.defs[0]));
        }
    }

    /// The leader that can stand in for `value`. If there is none, `value` becomes the leader.
    fn replace(&mut self, ssa: &Ssa, value: VReg, saves: Saves) -> Option<VReg> {
        let (name, block) = (self.numbers.of(value).name, ssa.home(value));
        let leader = self.scopes.get(name, block, &ssa.dominators);
        let leader = leader.filter(|&leader| self.is_worth_keeping(ssa, leader, block, saves));
        if leader.is_none() {
            self.scopes.bind(name, block, value);
        }
        leader
    }

    /// Keeping a tied value until `block` may cost a copy where it is defined.
    fn is_worth_keeping(&self, ssa: &Ssa, leader: VReg, block: BlockId, saves: Saves) -> bool {
        let home = ssa.home(leader);
        let repaid =
            saves == Saves::Computation && self.loops.depth(home) <= self.loops.depth(block);
        !ssa.is_tied(leader) || home == block || repaid
    }
}

//! Proves that each operand holds the right value, by carrying equations backwards.
//!
//! A kept operation needs `place = virtual register` for each operand. Going back over a copy or a
//! constant, on either side, substitutes its source for its destination. Going back over a kept
//! operation discharges the equations between its corresponding results. Any other write to
//! either side of an equation refutes it, and so does reaching the entry.
//!
//! A reread substitutes the memory at its address. The input's load from there discharges that, and
//! a write that may touch it refutes it.
//!
//! Equations are independent of each other, so each crosses each node at most once, and only live
//! values are ever carried. There are finitely many, so the search ends.

use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};
use spillway_ir::text::print_op;
use spillway_ir::{
    Access, Class, Machine, Op, Opcode, Operand, PerClass, Place, Reg, RegSet, Routine, Type,
};

use super::addresses::{Addresses, Guess};
use super::error::{Fault, Violation};
use super::product::{Node, Step};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Term {
    Place(Place),
    Constant(u64),
    /// What a callee-saved register held on entry.
    Entry(Reg),
    /// What is at this address. On both sides, it says that the address has been loaded from.
    Memory(u32),
}

/// Both terms are read as the one type, so a value is never seen through a view of another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Equation {
    allocated: Term,
    input: Term,
    ty: Type,
}

impl Equation {
    fn between(allocated: Operand, input: Operand) -> Self {
        Self {
            allocated: Term::Place(allocated.place),
            input: Term::Place(input.place),
            ty: input.ty,
        }
    }
}

/// The operand that an equation stems from.
#[derive(Clone, Copy)]
struct Reader<'a> {
    allocated: &'a Op,
    place: Operand,
    /// `None` for a callee-saved register at a return.
    value: Option<&'a Operand>,
}

impl<'a> Reader<'a> {
    fn fails(self, because: String) -> Fault<'a> {
        let problem = match self.value {
            Some(&value) => Violation::WrongValue {
                place: self.place,
                value,
                because,
            },
            None => Violation::NotPreserved {
                register: self.place,
                because,
            },
        };
        problem.at(self.allocated)
    }
}

/// The callee-saved registers that anything writes. The others need no proof.
fn at_risk(nodes: &[Node], machine: &Machine) -> Vec<Operand> {
    let mut written = PerClass::<RegSet>::default();
    let steps = nodes.iter().flat_map(|node| &node.steps);
    for step in steps.filter(|_| machine.kind().has_convention()) {
        let (Step::Alone(op) | Step::Together { allocated: op, .. }) = *step;
        // A deleted operation writes nothing.
        if op.defined_vregs().next().is_none() {
            let lost = machine.clobbers(op);
            written = PerClass::from_fn(|class| written[class] | lost[class]);
        }
        for def in &op.defs {
            if let Place::Register(reg) = def.place {
                written[def.ty.class()] |= RegSet::of(reg);
            }
        }
    }
    let of_class = |class: Class| {
        let registers = (written[class] & machine.callee_saved(class)).iter();
        registers.map(move |reg| Operand::new(Place::Register(reg), class.widest_type()))
    };
    Class::ALL.into_iter().flat_map(of_class).collect()
}

pub(super) fn solve<'a>(
    input: &Routine,
    nodes: &[Node<'a>],
    machine: &Machine,
) -> Result<(), Fault<'a>> {
    let mut open = Open {
        machine,
        addresses: Addresses::new(input),
        at_risk: at_risk(nodes, machine),
        readers: FxHashMap::default(),
        history: Vec::new(),
        by_cell: FxHashMap::default(),
    };
    let mut seen = vec![FxHashSet::default(); nodes.len()];
    let mut pending = vec![Vec::new(); nodes.len()];
    let mut visited = vec![false; nodes.len()];
    // Later nodes go first, so that equations travel in large batches.
    let mut queue: BinaryHeap<_> = (0..nodes.len()).collect();
    while let Some(id) = queue.pop() {
        let is_first_visit = !std::mem::replace(&mut visited[id], true);
        for (equation, reader) in std::mem::take(&mut pending[id]) {
            open.require(equation, reader);
        }
        for &step in nodes[id].steps.iter().rev() {
            open.step_back(step, is_first_visit)?;
        }
        for (equation, reader) in open.drain() {
            if id == 0 {
                holds_on_entry(equation, reader)?;
            }
            for &predecessor in &nodes[id].predecessors {
                if seen[predecessor].insert(equation) {
                    if visited[predecessor] && pending[predecessor].is_empty() {
                        queue.push(predecessor);
                    }
                    pending[predecessor].push((equation, reader));
                }
            }
        }
    }
    Ok(())
}

/// An unwritten virtual register holds zero. An unwritten register or slot holds nothing.
fn holds_on_entry(equation: Equation, reader: Reader<'_>) -> Result<(), Fault<'_>> {
    match (equation.allocated, equation.input) {
        (Term::Place(Place::Register(held)), Term::Entry(wanted)) if held == wanted => Ok(()),
        (Term::Place(place), Term::Entry(_)) => Err(reader.fails(format!(
            "it comes from {}",
            Operand::new(place, equation.ty)
        ))),
        (_, Term::Entry(_)) => Err(reader.fails("it holds a constant".into())),
        (Term::Memory(address), _) => {
            Err(reader.fails(format!("it was not loaded from {address}")))
        }
        (Term::Constant(0), _) => Ok(()),
        (Term::Place(place), _) => {
            let source = Operand::new(place, equation.ty);
            Err(reader.fails(format!("{source} is never written")))
        }
        _ => Err(reader.fails("it holds a constant instead of zero".into())),
    }
}

/// The unit of overwriting.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Cell {
    /// A virtual register or a slot.
    Named(Place),
    Register(Class, Reg),
    Memory,
}

pub(super) fn cells(operand: Operand, machine: &Machine) -> impl Iterator<Item = Cell> + use<> {
    cells_of(Term::Place(operand.place), operand.ty, machine)
        .into_iter()
        .flatten()
}

fn cells_of(term: Term, ty: Type, machine: &Machine) -> [Option<Cell>; 2] {
    match term {
        Term::Place(Place::Register(first)) => [
            Some(Cell::Register(ty.class(), first)),
            (machine.width(ty) == 2).then(|| Cell::Register(ty.class(), Reg(first.0 + 1))),
        ],
        Term::Place(place) => [Some(Cell::Named(place)), None],
        Term::Memory(_) => [Some(Cell::Memory), None],
        Term::Constant(_) | Term::Entry(_) => [None; 2],
    }
}

/// The equations that must hold at one point.
struct Open<'a, 'm> {
    machine: &'m Machine,
    addresses: Addresses,
    at_risk: Vec<Operand>,
    readers: FxHashMap<Equation, Reader<'a>>,
    /// These two also list equations that have since left `readers`.
    history: Vec<Equation>,
    by_cell: FxHashMap<Cell, Vec<Equation>>,
}

impl<'a> Open<'a, '_> {
    fn require(&mut self, equation: Equation, reader: Reader<'a>) {
        if self.readers.insert(equation, reader).is_some() {
            return;
        }
        self.history.push(equation);
        for cell in self.cells_of(equation) {
            self.by_cell.entry(cell).or_default().push(equation);
        }
    }

    fn cells_of(&self, equation: Equation) -> impl Iterator<Item = Cell> + use<> {
        let terms = [equation.allocated, equation.input];
        let cells = terms.map(|term| cells_of(term, equation.ty, self.machine));
        cells.into_iter().flatten().flatten()
    }

    /// Removes all equations, and gives them in an order that does not depend on hashing.
    fn drain(&mut self) -> Vec<(Equation, Reader<'a>)> {
        let mut all = Vec::with_capacity(self.readers.len());
        for equation in std::mem::take(&mut self.history) {
            for cell in self.cells_of(equation) {
                self.by_cell.get_mut(&cell).map(Vec::clear);
            }
            all.extend(self.readers.remove_entry(&equation));
        }
        all
    }

    /// Removes the equations that mention any of the cells.
    fn take(&mut self, cells: impl Iterator<Item = Cell>) -> Vec<(Equation, Reader<'a>)> {
        let mut taken = Vec::new();
        for cell in cells {
            if let Some(equations) = self.by_cell.get_mut(&cell) {
                taken.extend(
                    equations
                        .drain(..)
                        .filter_map(|e| self.readers.remove_entry(&e)),
                );
            }
        }
        taken
    }

    fn step_back(&mut self, step: Step<'a>, is_first_visit: bool) -> Result<(), Fault<'a>> {
        match step {
            Step::Alone(
                op @ &Op {
                    opcode: Opcode::Reread(address),
                    ..
                },
            ) => {
                self.substitute(op, &[op])?;
                if is_first_visit {
                    // Otherwise it could trap, even if nothing reads it.
                    let (memory, place) = (Term::Memory(address), op.defs[0]);
                    let loaded = Equation {
                        allocated: memory,
                        input: memory,
                        ty: place.ty,
                    };
                    self.require(
                        loaded,
                        Reader {
                            allocated: op,
                            place,
                            value: op.defs.first(),
                        },
                    );
                }
                Ok(())
            }
            Step::Alone(op) if is_move(op) => self.substitute(op, &[op]),
            Step::Alone(op) => {
                let machine = self.machine;
                let results = op.defs.iter().flat_map(|&def| cells(def, machine));
                self.refute(results, || {
                    format!("it needs the deleted `{}`", print_op(op))
                })
            }
            // Either side's copy or constant may stand in for the other's, so they part company.
            Step::Together { input, allocated } if is_move(input) => {
                self.substitute(input, &[])?;
                self.substitute(allocated, &[input, allocated])
            }
            Step::Together { input, allocated } => {
                let relied_on = self.access_memory(input, allocated)?;
                self.discharge(input, allocated)?;
                self.clobber(allocated, &[input, allocated])?;
                if let Some((Guess { base, bits, .. }, reader)) = relied_on {
                    let (allocated, input) = (Term::Constant(bits), Term::Place(base.place));
                    self.require(
                        Equation {
                            allocated,
                            input,
                            ty: base.ty,
                        },
                        reader,
                    );
                }
                if is_first_visit {
                    self.require_operands(input, allocated);
                }
                Ok(())
            }
        }
    }

    /// Steps back over what a kept operation does to memory. Gives the guess that this relies on.
    fn access_memory(
        &mut self,
        input: &'a Op,
        allocated: &Op,
    ) -> Result<Option<(Guess<'a>, Reader<'a>)>, Fault<'a>> {
        let is_load = matches!(input.opcode, Opcode::Load(Access::Whole, _));
        let writes = input.effects().writes && !matches!(input.opcode, Opcode::SetGlobal(_));
        if !is_load && !writes {
            return Ok(None);
        }
        let (guess, mut relying) = (self.addresses.guess(input), None);
        for (equation, reader) in self.take([Cell::Memory].into_iter()) {
            let Term::Memory(address) = equation.allocated else {
                continue;
            };
            let read = u64::from(address)..u64::from(address) + u64::from(equation.ty.bytes());
            let touched = guess.as_ref().map(|guess| &guess.bytes);
            let is_apart = touched.is_some_and(|at| at.end <= read.start || read.end <= at.start);
            if writes && !is_apart {
                return Err(reader.fails(format!("`{}` may write its memory", print_op(allocated))));
            }
            let is_discharged = is_load
                && touched == Some(&read)
                && equation.ty == input.defs[0].ty
                && [Term::Place(input.defs[0].place), equation.allocated].contains(&equation.input);
            if writes || is_discharged {
                relying = Some(reader);
            }
            if !is_discharged {
                self.require(equation, reader);
            }
        }
        Ok(guess.zip(relying))
    }

    fn require_operands(&mut self, input: &'a Op, allocated: &'a Op) {
        for (&place, value) in allocated.uses.iter().zip(&input.uses) {
            let reader = Reader {
                allocated,
                place,
                value: Some(value),
            };
            self.require(Equation::between(place, *value), reader);
        }
        if !input.opcode.returns() {
            return;
        }
        for place in self.at_risk.clone() {
            if let Place::Register(reg) = place.place {
                let equation = Equation {
                    input: Term::Entry(reg),
                    ..Equation::between(place, place)
                };
                self.require(
                    equation,
                    Reader {
                        allocated,
                        place,
                        value: None,
                    },
                );
            }
        }
    }

    /// Steps back over a copy, constant or reread, which clobbers what the `clobbering` operations do.
    fn substitute(&mut self, op: &Op, clobbering: &[&Op]) -> Result<(), Fault<'a>> {
        let to = op.defs[0];
        let source = match op.opcode {
            Opcode::Const(bits) => Term::Constant(bits),
            Opcode::Reread(address) => Term::Memory(address),
            _ => Term::Place(op.uses[0].place),
        };
        let affected = self.take(cells(to, self.machine));
        // A deleted operation clobbers nothing.
        if to.vreg().is_none() {
            self.clobber(op, clobbering)?;
        }
        for (mut equation, reader) in affected {
            let term = match to.place {
                Place::Virtual(_) => &mut equation.input,
                _ => &mut equation.allocated,
            };
            if *term != Term::Place(to.place) || equation.ty != to.ty {
                return Err(reader.fails(format!("`{}` overwrites it", print_op(op))));
            }
            *term = source;
            match (equation.allocated, equation.input) {
                (Term::Constant(held), Term::Constant(wanted)) if held == wanted => {}
                (Term::Constant(held), Term::Constant(wanted)) => {
                    return Err(reader.fails(format!("its bits are {held:#x}, not {wanted:#x}")));
                }
                _ => self.require(equation, reader),
            }
        }
        Ok(())
    }

    /// Steps back over the results of a kept operation.
    fn discharge(&mut self, input: &Op, allocated: &Op) -> Result<(), Fault<'a>> {
        let machine = self.machine;
        for (&place, &value) in allocated.defs.iter().zip(&input.defs) {
            self.readers.remove(&Equation::between(place, value));
        }
        let overwritten = allocated.defs.iter().flat_map(|&def| cells(def, machine));
        self.refute(overwritten, || {
            format!("`{}` overwrites it", print_op(allocated))
        })?;
        let redefined = input.defs.iter().flat_map(|&def| cells(def, machine));
        self.refute(redefined, || {
            format!("`{}` leaves that value elsewhere", print_op(allocated))
        })
    }

    fn clobber(&mut self, op: &Op, clobbering: &[&Op]) -> Result<(), Fault<'a>> {
        let because = || format!("`{}` clobbers it", print_op(op));
        for lost in clobbering.iter().map(|op| self.machine.clobbers(op)) {
            for class in Class::ALL {
                let cells = lost[class].iter().map(|reg| Cell::Register(class, reg));
                self.refute(cells, because)?;
            }
        }
        // The callee owns the arguments that it gets on the stack.
        let passed = op
            .uses
            .iter()
            .filter(|used| used.is_slot() && op.passes_on_stack());
        self.refute(passed.map(|used| Cell::Named(used.place)), because)
    }

    /// Fails if any equation mentions one of the cells.
    fn refute(
        &mut self,
        cells: impl Iterator<Item = Cell>,
        because: impl FnOnce() -> String,
    ) -> Result<(), Fault<'a>> {
        match self.take(cells).first() {
            Some((_, reader)) => Err(reader.fails(because())),
            None => Ok(()),
        }
    }
}

fn is_move(op: &Op) -> bool {
    matches!(op.opcode, Opcode::Copy | Opcode::Const(_))
}

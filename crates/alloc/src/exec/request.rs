//! A routine as a command is sent it: what a Rust plug-in can ask, and each operation's constraints.

use serde::Serialize;
use spillway_ir::limits::TooManyInterferences;
use spillway_ir::{
    self as ir, Class, Constraint, EntityRef, Machine, Op, OpId, Origin, RegSet, SecondaryMap,
};

use crate::plugged::{Block, Operation, Register, Routine, Value};

#[derive(Serialize)]
pub(super) struct Allocate {
    classes: Vec<ValueClass>,
    values: Vec<SentValue>,
    blocks: Vec<SentBlock>,
}

/// The values that can take the same registers.
#[derive(PartialEq, Serialize)]
struct ValueClass {
    file: &'static str,
    width: u32,
    registers: Vec<usize>,
    colours: Vec<usize>,
    temporaries: Vec<usize>,
}

#[derive(Serialize)]
struct SentValue {
    class: usize,
    is_constant: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    neighbours: Option<Vec<usize>>,
}

#[derive(Serialize)]
struct SentBlock {
    loop_depth: u32,
    successors: Vec<usize>,
    predecessors: Vec<usize>,
    live_in: Vec<usize>,
    live_out: Vec<usize>,
    operations: Vec<SentOperation>,
}

#[derive(Serialize)]
struct SentOperation {
    text: String,
    reads: Vec<usize>,
    writes: Vec<usize>,
    is_copy: bool,
    is_call: bool,
    takes_memory: bool,
    constraints: Vec<SentConstraint>,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum SentConstraint {
    Read {
        value: usize,
        registers: Vec<usize>,
    },
    Write {
        value: usize,
        registers: Vec<usize>,
    },
    Tie {
        read: usize,
        write: usize,
    },
    Clobber {
        file: &'static str,
        registers: Vec<usize>,
    },
}

fn file(class: Class) -> &'static str {
    match class {
        Class::Int => "int",
        Class::Float => "float",
    }
}

fn numbers(values: impl Iterator<Item = Value>) -> Vec<usize> {
    values.map(Value::index).collect()
}

fn members(registers: RegSet) -> Vec<usize> {
    registers.iter().map(|it| it.index()).collect()
}

impl Allocate {
    /// `input` is the routine before lowering.
    pub(super) fn new(
        routine: &Routine,
        input: &ir::Routine,
        has_neighbours: bool,
    ) -> Result<Self, TooManyInterferences> {
        let graph = has_neighbours.then(|| routine.interference()).transpose()?;
        let (mut classes, mut values) = (Vec::new(), Vec::new());
        for value in routine.values() {
            let class = ValueClass::of(routine, value);
            let known = classes.iter().position(|known| *known == class);
            classes.extend(known.is_none().then_some(class));
            let neighbours = graph.as_ref().map(|graph| graph.neighbours(value.0).iter());
            values.push(SentValue {
                class: known.unwrap_or(classes.len() - 1),
                is_constant: routine.is_constant(value),
                neighbours: neighbours.map(|all| all.map(|it| it.index()).collect()),
            });
        }
        let mut originals = SecondaryMap::<OpId, Option<&Op>>::new();
        for op in input.ops() {
            if let Origin::Input(id) = op.origin {
                originals[id] = Some(op);
            }
        }
        let mut places = vec![0; routine.code.blocks.len()];
        (routine.blocks().enumerate()).for_each(|(nth, block)| places[block.index()] = nth);
        let places = |blocks: Vec<Block>| blocks.iter().map(|it| places[it.index()]).collect();
        let operation = |operation: Operation| {
            let original = match operation.op().origin {
                Origin::Input(id) => originals[id],
                _ => None,
            };
            SentOperation::new(routine, operation, original)
        };
        let blocks = routine.blocks().map(|block| SentBlock {
            loop_depth: block.loop_depth(),
            successors: places(block.successors()),
            predecessors: places(block.predecessors()),
            live_in: numbers(block.live_in()),
            live_out: numbers(block.live_out()),
            operations: block.operations().map(operation).collect(),
        });
        Ok(Self {
            blocks: blocks.collect(),
            classes,
            values,
        })
    }
}

impl ValueClass {
    fn of(routine: &Routine, value: Value) -> Self {
        let firsts = |all: &[Register]| all.iter().map(|it| it.first.index()).collect();
        let temporaries = routine.temporaries(value);
        Self {
            file: file(temporaries[0].class),
            width: temporaries[0].width,
            registers: firsts(&routine.registers(value)),
            colours: firsts(&routine.colours(value)),
            temporaries: firsts(&temporaries),
        }
    }
}

impl SentOperation {
    fn new(routine: &Routine, operation: Operation, original: Option<&Op>) -> Self {
        let op = operation.op();
        // Lowering kept the calling convention's constraints, and left the others to the repair.
        let stating = original.filter(|_| op.constraints.is_none()).unwrap_or(op);
        let stated = constraints(stating, &routine.machine);
        let (reads, writes) = (numbers(operation.reads()), numbers(operation.writes()));
        let applies = |constraint: &SentConstraint| match constraint {
            SentConstraint::Read { value, .. } => reads.contains(value),
            SentConstraint::Write { value, .. } => writes.contains(value),
            SentConstraint::Tie { read, write } => reads.contains(read) && writes.contains(write),
            SentConstraint::Clobber { registers, .. } => !registers.is_empty(),
        };
        Self {
            text: format!("{operation:?}"),
            is_copy: operation.as_copy().is_some(),
            is_call: operation.is_call(),
            takes_memory: operation.takes_memory(),
            constraints: stated.into_iter().filter(applies).collect(),
            reads,
            writes,
        }
    }
}

fn constraints(op: &Op, machine: &Machine) -> Vec<SentConstraint> {
    let (all, clobbers) = (
        machine.constraints(op).unwrap_or_default(),
        machine.clobbers(op),
    );
    let operands = op.operands().zip(all.iter()).enumerate();
    let of_operands = operands.filter_map(|(nth, (operand, constraint))| {
        let value = operand.vreg()?.index();
        let registers = match constraint {
            Constraint::Fixed(register) => vec![register.index()],
            Constraint::Subset(registers) => members(registers),
            Constraint::Tied(result) => {
                let write = op.defs[usize::from(result)].vreg()?.index();
                return Some(SentConstraint::Tie { read: value, write });
            }
            Constraint::Register | Constraint::RegisterOrSlot | Constraint::Stack => return None,
        };
        Some(match nth < op.uses.len() {
            true => SentConstraint::Read { value, registers },
            false => SentConstraint::Write { value, registers },
        })
    });
    let clobbers = Class::ALL.map(|class| SentConstraint::Clobber {
        file: file(class),
        registers: members(clobbers[class]),
    });
    of_operands.chain(clobbers).collect()
}

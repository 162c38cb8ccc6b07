//! A plugged-in allocator's decisions, and the code that they stand for.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use spillway_ir::analysis::EdgeRef;
use spillway_ir::{self as ir, BlockId, EntityRef, Op, Opcode, Operand, Reason, Slot, text};
use spillway_opt::edges::insert_on_edges;
use spillway_opt::parallel_copy::sequence;

use super::{Block, Operation, Register, Routine, Value};

/// Where a value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Place {
    /// One of [`Routine::registers`].
    Register(Register),
    /// The value's own spill slot.
    Memory,
}

/// An operation to insert.
#[derive(Clone, Copy, Debug)]
pub struct Move {
    value: Value,
    /// `None` for a constant.
    from: Option<Place>,
    to: Place,
}

impl Move {
    /// Takes a value from one place to another. If both are the same, it is nothing.
    pub fn new(value: Value, from: Place, to: Place) -> Self {
        Self {
            value,
            from: Some(from),
            to,
        }
    }

    /// From memory.
    pub fn load(value: Value, to: Register) -> Self {
        Self::new(value, Place::Memory, Place::Register(to))
    }

    /// To memory.
    pub fn store(value: Value, from: Register) -> Self {
        Self::new(value, Place::Register(from), Place::Memory)
    }

    /// Makes a [constant](Routine::is_constant) again.
    pub fn recompute(value: Value, to: Register) -> Self {
        Self {
            value,
            from: None,
            to: Place::Register(to),
        }
    }
}

/// Where each value is at each operation, and the moves that get it there.
///
/// Code whose result nothing reads is removed afterwards, as is a copy of a register to itself.
#[derive(Debug, Default)]
pub struct Allocation {
    homes: BTreeMap<Value, Place>,
    local: BTreeMap<(BlockId, usize), Local>,
    edges: BTreeMap<(BlockId, BlockId), Vec<Move>>,
}

/// What was decided for one operation.
#[derive(Debug, Default)]
struct Local {
    reads: BTreeMap<Value, Place>,
    writes: BTreeMap<Value, Place>,
    before: Vec<Move>,
    after: Vec<Move>,
}

impl Allocation {
    /// One in which nothing has a place yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Puts a value in one place, wherever [`Self::read`] and [`Self::write`] do not name another.
    pub fn assign(&mut self, value: Value, place: Place) {
        self.homes.insert(value, place);
    }

    /// What [`Self::assign`] last said of a value.
    pub fn assigned(&self, value: Value) -> Option<Place> {
        self.homes.get(&value).copied()
    }

    /// Makes one operation read a value from this place.
    pub fn read(&mut self, operation: Operation, value: Value, place: Place) {
        self.at(operation).reads.insert(value, place);
    }

    /// Makes one operation write a value to this place.
    pub fn write(&mut self, operation: Operation, value: Value, place: Place) {
        self.at(operation).writes.insert(value, place);
    }

    /// Inserts a move just before an operation, behind any that are there.
    ///
    /// # Panics
    /// If the operation is the routine's first.
    #[track_caller]
    pub fn before(&mut self, operation: Operation, inserted: Move) {
        assert!(
            operation.op().opcode != Opcode::Enter,
            "nothing can come before `{operation:?}`"
        );
        self.at(operation).before.push(inserted);
    }

    /// Inserts a move just after an operation, behind any that are there.
    ///
    /// # Panics
    /// If the operation is its block's last.
    #[track_caller]
    pub fn after(&mut self, operation: Operation, inserted: Move) {
        let is_last = operation.op().opcode.is_terminator();
        assert!(
            !is_last,
            "nothing can come after `{operation:?}`; use `on_edge`"
        );
        self.at(operation).after.push(inserted);
    }

    /// Inserts a move where control passes from one block to another. An edge's moves happen at
    /// once, so they may swap registers. Of several to one register, the first is made. On a critical edge they cost a jump too.
    ///
    /// # Panics
    /// If there is no such edge.
    #[track_caller]
    pub fn on_edge(&mut self, from: Block, to: Block, inserted: Move) {
        let moves = self.edges.entry((from.id, to.id)).or_default();
        let exists = !moves.is_empty() || from.successors().iter().any(|next| next.id == to.id);
        assert!(exists, "{from:?} does not lead to {to:?}");
        moves.push(inserted);
    }

    fn at(&mut self, operation: Operation) -> &mut Local {
        self.local
            .entry((operation.block().id, operation.position))
            .or_default()
    }

    /// The error says what cannot be written down at all. Whether the rest is right is for the checker.
    pub(crate) fn apply(self, routine: &Routine) -> Result<ir::Routine, String> {
        let first_slot = routine.code.slot_count();
        let mut writer = Writer {
            routine,
            first_slot,
            next_slot: first_slot + routine.code.vregs.len(),
        };
        let (mut code, nothing, mut on_edges) =
            (routine.code.clone(), Local::default(), Vec::new());
        for (id, block) in code.blocks.iter_mut() {
            for (position, op) in std::mem::take(&mut block.ops).iter().enumerate() {
                let local = self.local.get(&(id, position)).unwrap_or(&nothing);
                (writer.operation(op, local, &self.homes, &mut block.ops))
                    .map_err(|why| format!("at `{}`: {why}", text::print_op(op)))?;
            }
            for (index, to) in (0..).zip(block.targets()) {
                if let Some(moves) = self.edges.get(&(id, to)) {
                    let ops = writer
                        .parallel(moves)
                        .map_err(|why| format!("from {id} to {to}: {why}"))?;
                    on_edges.push((EdgeRef { from: id, index }, ops));
                }
            }
        }
        insert_on_edges(&mut code, on_edges);
        code.vregs.clear();
        Ok(code)
    }
}

struct Writer<'a> {
    routine: &'a Routine<'a>,
    /// That of value 0. Those before it are for the calling convention.
    first_slot: usize,
    next_slot: usize,
}

impl Writer<'_> {
    fn operand(&self, value: Value, place: Place) -> Result<Operand, String> {
        let named = self.routine.code.operand(value.0);
        let kind = (named.ty.class(), self.routine.machine.width(named.ty));
        let place = match place {
            Place::Memory => ir::Place::Slot(Slot::new(self.first_slot + value.index())),
            Place::Register(it) if (it.class, it.width) == kind => ir::Place::Register(it.first),
            Place::Register(_) => {
                return Err(format!(
                    "{named} is given a register of another kind; choose from `Routine::registers` for that value"
                ));
            }
        };
        Ok(Operand::new(place, named.ty))
    }

    fn operation(
        &self,
        op: &Op,
        local: &Local,
        homes: &BTreeMap<Value, Place>,
        ops: &mut Vec<Op>,
    ) -> Result<(), String> {
        let mut placed = op.clone();
        for (operands, own) in [
            (&mut placed.uses, &local.reads),
            (&mut placed.defs, &local.writes),
        ] {
            for operand in operands {
                let Some(value) = operand.vreg().map(Value) else {
                    continue;
                };
                *operand = match own.get(&value).or(homes.get(&value)) {
                    None => {
                        return Err(format!(
                            "{operand} has no place; give it a register, or memory"
                        ));
                    }
                    Some(Place::Memory) if !op.opcode.takes_slots() => {
                        return Err(format!(
                            "{operand} is in memory; this operation needs it in a register, and a move to or from there"
                        ));
                    }
                    Some(&place) => self.operand(value, place)?,
                };
            }
        }
        self.in_order(&local.before, ops)?;
        ops.push(placed);
        self.in_order(&local.after, ops)
    }

    fn in_order(&self, moves: &[Move], ops: &mut Vec<Op>) -> Result<(), String> {
        for &inserted in moves {
            ops.extend(
                self.single(inserted)?
                    .map(|op| op.inserted(Reason::Spilled)),
            );
        }
        Ok(())
    }

    fn single(&self, Move { value, from, to }: Move) -> Result<Option<Op>, String> {
        let target = self.operand(value, to)?;
        match (from, self.routine.constant(value)) {
            (Some(from), _) if from == to => Ok(None),
            (Some(from), _) => Ok(Some(Op::copy(self.operand(value, from)?, target))),
            (None, Some(bits)) => Ok(Some(Op::constant(bits, target))),
            (None, None) => Err(format!(
                "{} is not a constant; load it",
                self.routine.code.operand(value.0)
            )),
        }
    }

    fn parallel(&mut self, moves: &[Move]) -> Result<Vec<Op>, String> {
        let (mut copies, mut constants) = (Vec::new(), Vec::new());
        let mut written = FxHashSet::default();
        for &inserted in moves {
            let Some(op) = self.single(inserted)? else {
                continue;
            };
            // Copies of one value may share a register, and one move then brings them all.
            if !written.insert((op.defs[0].ty.class(), op.defs[0].place)) {
                continue;
            }
            match op.as_copy() {
                Some(copy) => copies.push(copy),
                None => constants.push(op),
            }
        }
        let ordered = sequence(
            &copies,
            |ty| self.routine.machine.width(ty),
            |ty| {
                self.next_slot += 1;
                Some(Operand::new(
                    ir::Place::Slot(Slot::new(self.next_slot - 1)),
                    ty,
                ))
            },
        );
        let copies = ordered
            .into_iter()
            .flatten()
            .map(|(from, to)| Op::copy(from, to));
        Ok(copies
            .chain(constants)
            .map(|op| op.inserted(Reason::Boundary))
            .collect())
    }
}

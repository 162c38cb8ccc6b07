//! Plants single faults in a correct allocation, to show that the checker can fail.
//!
//! A mutant is still well formed and uses only legal registers, so rejecting it takes reasoning
//! about values. Not every mutant is wrong: a dropped store may have been redundant.

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use spillway_ir::{
    BlockId, Insertion, Machine, Op, Opcode, Operand, Origin, Place, Reason, Reg, RegSet, Routine,
    Type,
};

/// A kind of fault. The last two need a machine with a calling convention.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mutation {
    /// An operand or result names the next register of its file.
    WrongRegister,
    DroppedStore,
    DroppedReload,
    /// Two neighbouring copies, loads or stores change places.
    SwappedCopies,
    /// An f32 is written to either half of a pair that is about to be read.
    HalfPairOverwritten,
    /// One bit of a constant or an immediate is flipped.
    WrongConstant,
    /// A callee-saved register is not restored at one return.
    DroppedRestore,
    /// A value is not reloaded after a call that clobbers its register.
    KeptAcrossCall,
}

impl Mutation {
    pub const ALL: [Mutation; 8] = [
        Mutation::WrongRegister,
        Mutation::DroppedStore,
        Mutation::DroppedReload,
        Mutation::SwappedCopies,
        Mutation::HalfPairOverwritten,
        Mutation::WrongConstant,
        Mutation::DroppedRestore,
        Mutation::KeptAcrossCall,
    ];
}

/// The mutants of one kind, for every place where the fault can be planted.
pub fn all<'a>(
    allocated: &'a Routine,
    machine: &Machine,
    kind: Mutation,
) -> impl ExactSizeIterator<Item = Routine> + use<'a> {
    let edits = edits(allocated, machine, kind);
    edits.into_iter().map(|edit| edit.apply(allocated))
}

/// One of [`all`], chosen by the seed, if there is any.
pub fn draw(allocated: &Routine, machine: &Machine, kind: Mutation, seed: u64) -> Option<Routine> {
    let edits = edits(allocated, machine, kind);
    let edit = edits.choose(&mut ChaCha8Rng::seed_from_u64(seed))?;
    Some(edit.apply(allocated))
}

/// Replaces `removed` operations, from `start` on.
struct Edit {
    block: BlockId,
    start: usize,
    removed: usize,
    added: Vec<Op>,
}

impl Edit {
    fn apply(&self, routine: &Routine) -> Routine {
        let mut mutant = routine.clone();
        let range = self.start..self.start + self.removed;
        mutant.blocks[self.block]
            .ops
            .splice(range, self.added.iter().cloned());
        mutant
    }
}

fn edits(routine: &Routine, machine: &Machine, kind: Mutation) -> Vec<Edit> {
    let (mut edits, reload) = (Vec::new(), |reason| {
        Origin::Inserted(Insertion::Load, reason)
    });
    for (block, contents) in &routine.blocks {
        for (start, op) in contents.ops.iter().enumerate() {
            let mut edit = |removed, added| {
                edits.push(Edit {
                    block,
                    start,
                    removed,
                    added,
                })
            };
            match (kind, op.as_copy()) {
                (Mutation::WrongRegister, _) => {
                    wrong_registers(op, machine).for_each(|wrong| edit(1, vec![wrong]));
                }
                (Mutation::DroppedStore, Some((_, to))) if to.is_slot() => edit(1, vec![]),
                (Mutation::DroppedReload, Some((from, _))) if from.is_slot() => edit(1, vec![]),
                (Mutation::DroppedRestore, _) if op.origin == reload(Reason::CalleeSaved) => {
                    edit(1, vec![])
                }
                (Mutation::KeptAcrossCall, _) if op.origin == reload(Reason::CallerSaved) => {
                    edit(1, vec![])
                }
                (Mutation::SwappedCopies, Some(_)) => {
                    if let Some(next) = contents.ops.get(start + 1)
                        && next.opcode == Opcode::Copy
                        && next != op
                    {
                        edit(2, vec![next.clone(), op.clone()]);
                    }
                }
                (Mutation::HalfPairOverwritten, _) => {
                    half_writes(op, machine).for_each(|write| edit(0, vec![write]));
                }
                (Mutation::WrongConstant, _) => {
                    wrong_constant(op)
                        .into_iter()
                        .for_each(|wrong| edit(1, vec![wrong]));
                }
                _ => {}
            }
        }
    }
    edits
}

fn wrong_registers(op: &Op, machine: &Machine) -> impl Iterator<Item = Op> {
    op.operands().enumerate().filter_map(|(index, operand)| {
        let Place::Register(right) = operand.place else {
            return None;
        };
        let class = operand.ty.class();
        let mut free = machine.allocatable(class);
        // An operation may not write one register twice.
        for result in op
            .defs
            .iter()
            .filter(|result| index >= op.uses.len() && result.ty.class() == class)
        {
            if let Place::Register(first) = result.place {
                free = free - RegSet::span(first, machine.width(result.ty));
            }
        }
        let legal = free.starts(machine.width(operand.ty));
        let wrong = legal.iter().find(|&reg| reg > right).or(legal.lowest())?;
        let mut mutant = op.clone();
        mutant.operands_mut().nth(index)?.place = Place::Register(wrong);
        (wrong != right).then_some(mutant)
    })
}

fn half_writes(op: &Op, machine: &Machine) -> impl Iterator<Item = Op> {
    let pairs = op.uses.iter().filter_map(|operand| match operand.place {
        Place::Register(first) if machine.width(operand.ty) == 2 => Some(first),
        _ => None,
    });
    pairs
        .flat_map(|first| [first, Reg(first.0 | 1)])
        .map(|half| {
            let half = Operand::new(Place::Register(half), Type::F32);
            Op::constant(1.5f32.to_bits().into(), half).inserted(Reason::Spilled)
        })
}

fn wrong_constant(op: &Op) -> Option<Op> {
    let opcode = match (op.opcode, op.defs.first()?.ty) {
        // The lowest bit of the exponent, which rounding cannot hide.
        (Opcode::Const(bits), Type::F32) => Opcode::Const(bits ^ (1 << 23)),
        (Opcode::Const(bits), Type::F64) => Opcode::Const(bits ^ (1 << 52)),
        (Opcode::Const(bits), _) => Opcode::Const(bits ^ 1),
        (Opcode::BinaryImm(binary, bits), _) => Opcode::BinaryImm(binary, bits ^ 1),
        _ => return None,
    };
    Some(Op {
        opcode,
        ..op.clone()
    })
}

/// A faulty schedule, most likely: one operation is moved up past a few others of its block.
pub fn hoisted(routine: &Routine, seed: u64) -> Option<Routine> {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    // The entry and the terminator stay, so that the mutant is well formed.
    let is_movable = |op: &Op| op.opcode != Opcode::Enter && !op.opcode.is_terminator();
    let mut moves = Vec::new();
    for (block, contents) in &routine.blocks {
        for length in 2..6 {
            let windows = contents.ops.windows(length).enumerate();
            let movable = windows.filter(|(_, ops)| ops.iter().all(is_movable));
            moves.extend(movable.map(|(start, _)| (block, start..start + length)));
        }
    }
    let (block, range) = moves.choose(rng)?.clone();
    let mut mutant = routine.clone();
    mutant.blocks[block].ops[range].rotate_right(1);
    Some(mutant)
}

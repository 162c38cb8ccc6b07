//! The walk over one routine, and the rules for its blocks.

use super::{Defect, Location, VerifyError, places, signatures};
use crate::text::print_op;
use crate::{Block, BlockId, Machine, Op, Opcode, Program, Routine};

/// The routine's errors, in block order.
pub(crate) fn errors(
    routine: &Routine,
    program: Option<&Program>,
    machine: Option<&Machine>,
) -> Vec<VerifyError> {
    let name = || routine.name.clone();
    let mut errors = Vec::new();
    let mut report = |location, problem| errors.push(VerifyError::new(location, problem));
    let mut places = places::Places::new(routine, machine);
    for (id, block) in routine.blocks.iter() {
        if block.ops.is_empty() {
            report(Location::Block(name(), id), Defect::MissingTerminator);
        }
        for (index, op) in block.ops.iter().enumerate() {
            let checks = [
                check_position(routine, id, index),
                signatures::check(op, routine, program),
                places.check(op),
            ];
            for problem in checks.into_iter().filter_map(Result::err) {
                let location = Location::Op {
                    routine: name(),
                    block: id,
                    index,
                    text: print_op(op),
                };
                report(location, problem);
            }
        }
    }
    if routine.blocks.is_empty() {
        report(Location::Routine(name()), Defect::NoBlocks);
    } else if places.all_allocated() && !routine.vregs.is_empty() {
        report(Location::Routine(name()), Defect::LeftoverVRegs);
    }
    errors
}

fn check_position(routine: &Routine, id: BlockId, index: usize) -> Result<(), Defect> {
    let block = &routine.blocks[id];
    let op = &block.ops[index];
    let is_first = id == routine.entry() && index == 0;
    match (is_first, op.opcode == Opcode::Enter) {
        (true, false) => return Err(Defect::MissingEnter),
        (false, true) => return Err(Defect::MisplacedEnter),
        _ => {}
    }
    match (index + 1 == block.ops.len(), op.opcode.is_terminator()) {
        (true, true) => check_successors(routine, block, op),
        (true, false) => Err(Defect::MissingTerminator),
        (false, true) => Err(Defect::EarlyTerminator),
        (false, false) => Ok(()),
    }
}

fn check_successors(routine: &Routine, block: &Block, terminator: &Op) -> Result<(), Defect> {
    let found = block.successors.len();
    let (right, expected) = match terminator.opcode {
        Opcode::Jump | Opcode::Fall => (found == 1, "one target"),
        Opcode::Branch => (found == 2, "two targets"),
        opcode if opcode.is_branch() => (found >= 1, "at least one target"),
        _ => (found == 0, "no targets"),
    };
    if !right {
        return Err(Defect::SuccessorCount { expected, found });
    }
    block.targets().try_for_each(|target| match target {
        _ if target == routine.entry() => Err(Defect::EntryIsTarget),
        _ if !routine.blocks.is_valid(target) => Err(Defect::UnknownBlock(target)),
        _ => Ok(()),
    })
}

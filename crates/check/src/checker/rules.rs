//! What can be checked of each operation alone: its origin and its constraints.
//!
//! The verifier sees to structure and places: register bounds, the frame pointer, aligned pairs,
//! slots only where they may be, and results that do not overlap.

use spillway_ir::text::print_op;
use spillway_ir::verify::verify_alone;
use spillway_ir::{
    Block, EntityRef, Insertion, Machine, Op, OpId, Opcode, Origin, PrimaryMap, Reason, Routine,
    SecondaryMap,
};

use super::error::{Fault, Violation};
use super::placement::Placement;
use super::reachable;

/// Gives the input operations that the allocation keeps.
pub(super) fn check<'a>(
    input: &'a Routine,
    allocated: &'a Routine,
    machine: &Machine,
) -> Result<SecondaryMap<OpId, bool>, Fault<'a>> {
    verify_alone(input, None).map_err(Violation::MalformedInput)?;
    verify_alone(allocated, Some(machine)).map_err(Violation::Malformed)?;
    if allocated.results != input.results {
        return Err(Violation::ChangedResults.into());
    }
    let originals = originals(input)?;
    let reached = reachable(allocated);
    let demands = input.ops().filter_map(|op| machine.constraints(op));
    let outgoing = demands.map(|all| all.outgoing()).max().unwrap_or(0);
    let placement = Placement {
        machine,
        outgoing,
        may_commute: !input.moves_only,
    };
    let mut kept = SecondaryMap::<_, bool>::new();
    for (id, block) in &allocated.blocks {
        if !reached[id] {
            return Err(Violation::Unreachable(id).into());
        }
        for op in &block.ops {
            let verdict = match op.origin {
                _ if op.operands().any(|o| o.vreg().is_some()) => Err(Violation::Unallocated),
                Origin::Inserted(
                    Insertion::Copy | Insertion::Remat | Insertion::Jump,
                    Reason::CalleeSaved,
                ) => Err(Violation::WrongInsertion),
                Origin::Inserted(Insertion::Remat, _) if input.moves_only => {
                    Err(Violation::NotAMove)
                }
                Origin::Inserted(kind, _) if insertion(op) == Some(kind) => Ok(()),
                Origin::Inserted(..) => Err(Violation::WrongInsertion),
                Origin::Input(origin) if originals.is_valid(origin) && !kept[origin] => {
                    kept[origin] = true;
                    let original = originals[origin];
                    unchanged((op, block), original).and_then(|()| placement.check(op, original.0))
                }
                _ => Err(Violation::BadOrigin),
            };
            verdict.map_err(|problem| problem.at(op))?;
        }
    }
    let must_stay = |op: &Op| input.moves_only && op.opcode != Opcode::Copy && !op.opcode.is_jump();
    let mut deleted = originals.iter().filter(|&(id, _)| !kept[id]);
    match deleted.find(|(_, (op, _))| must_stay(op)) {
        Some((_, (op, _))) => Err(Violation::Deleted.at(op)),
        None => Ok(kept),
    }
}

/// The input's operations, each with its block.
fn originals(input: &Routine) -> Result<PrimaryMap<OpId, (&Op, &Block)>, Fault<'_>> {
    let mut originals = vec![None; input.ops().count()];
    for block in input.blocks.values() {
        for op in &block.ops {
            let place = match op.origin {
                Origin::Input(origin) => originals.get_mut(origin.index()),
                _ => None,
            };
            let place = place.filter(|place| place.is_none());
            *place.ok_or_else(|| Violation::UnstampedInput.at(op))? = Some((op, block));
        }
    }
    let mut edges = input
        .blocks
        .values()
        .flat_map(|b| &b.successors)
        .enumerate();
    if edges.any(|(index, edge)| edge.origin.map(EntityRef::index) != Some(index)) {
        return Err(Violation::UnstampedInput.into());
    }
    Ok(originals.into_iter().flatten().collect())
}

/// The kind of insertion that an operation is, if an allocator may add it.
fn insertion(op: &Op) -> Option<Insertion> {
    Some(match (op.opcode, op.as_copy()) {
        (Opcode::Jump, _) => Insertion::Jump,
        (Opcode::Const(_) | Opcode::Reread(_), _) => Insertion::Remat,
        (_, Some((from, _))) if from.is_slot() => Insertion::Load,
        (_, Some((_, to))) if to.is_slot() => Insertion::Store,
        (_, Some(_)) => Insertion::Copy,
        _ => return None,
    })
}

fn unchanged((op, block): (&Op, &Block), (original, home): (&Op, &Block)) -> Result<(), Violation> {
    let same = op.opcode == original.opcode
        && op.uses.len() == original.uses.len()
        && (op.operands().map(|o| o.ty)).eq(original.operands().map(|o| o.ty))
        && (!op.opcode.is_terminator() || block.successors.len() == home.successors.len());
    if same {
        Ok(())
    } else {
        Err(Violation::Changed(print_op(original)))
    }
}

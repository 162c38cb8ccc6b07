//! What can be checked of each operation alone: its origin and its constraints.
//!
//! The verifier sees to structure and places: register bounds, the frame pointer, aligned pairs,
//! slots only where they may be, and results that do not overlap.

use spillway_ir::text::print_op;
use spillway_ir::verify::verify_alone;
use spillway_ir::{
    Block, Constraint, EntityRef, Insertion, Machine, Op, OpId, Opcode, Origin, Place, PrimaryMap,
    Routine, SecondaryMap,
};

use super::error::{Fault, Problem};
use super::reachable;

/// Gives the input operations that the allocation keeps.
pub(super) fn check<'a>(
    input: &'a Routine,
    allocated: &'a Routine,
    machine: &Machine,
) -> Result<SecondaryMap<OpId, bool>, Fault<'a>> {
    verify_alone(input, None).map_err(Problem::MalformedInput)?;
    verify_alone(allocated, Some(machine)).map_err(Problem::Malformed)?;
    if allocated.results != input.results {
        return Err(Problem::ChangedResults.into());
    }
    let originals = originals(input)?;
    let reached = reachable(allocated);
    let mut kept = SecondaryMap::<_, bool>::new();
    for (id, block) in &allocated.blocks {
        if !reached[id] {
            return Err(Problem::Unreachable(id).into());
        }
        for op in &block.ops {
            let verdict = match op.origin {
                _ if op.operands().any(|o| o.vreg().is_some()) => Err(Problem::Unallocated),
                Origin::Inserted(kind, _) if insertion(op) == Some(kind) => Ok(()),
                Origin::Inserted(..) => Err(Problem::WrongInsertion),
                Origin::Input(origin) if originals.is_valid(origin) && !kept[origin] => {
                    kept[origin] = true;
                    let original = originals[origin];
                    unchanged((op, block), original).and_then(|()| constraints(op, original.0))
                }
                _ => Err(Problem::BadOrigin),
            };
            verdict.map_err(|problem| problem.at(op))?;
        }
    }
    Ok(kept)
}

/// The input's operations, each with its block.
fn originals(input: &Routine) -> Result<PrimaryMap<OpId, (&Op, &Block)>, Fault<'_>> {
    let mut originals = PrimaryMap::new();
    for block in input.blocks.values() {
        for op in &block.ops {
            if op.origin != Origin::Input(originals.push((op, block))) {
                return Err(Problem::UnstampedInput.at(op));
            }
        }
    }
    let mut edges = input
        .blocks
        .values()
        .flat_map(|b| &b.successors)
        .enumerate();
    if edges.any(|(index, edge)| edge.origin.map(EntityRef::index) != Some(index)) {
        return Err(Problem::UnstampedInput.into());
    }
    Ok(originals)
}

/// The kind of insertion that an operation is, if an allocator may add it.
fn insertion(op: &Op) -> Option<Insertion> {
    Some(match (op.opcode, op.as_copy()) {
        (Opcode::Jump, _) => Insertion::Jump,
        (Opcode::Const(_), _) => Insertion::Remat,
        (_, Some((from, _))) if from.is_slot() => Insertion::Load,
        (_, Some((_, to))) if to.is_slot() => Insertion::Store,
        (_, Some(_)) => Insertion::Copy,
        _ => return None,
    })
}

fn unchanged((op, block): (&Op, &Block), (original, home): (&Op, &Block)) -> Result<(), Problem> {
    let same = op.opcode == original.opcode
        && op.uses.len() == original.uses.len()
        && (op.operands().map(|o| o.ty)).eq(original.operands().map(|o| o.ty))
        && (!op.opcode.is_terminator() || block.successors.len() == home.successors.len());
    if same {
        Ok(())
    } else {
        Err(Problem::Changed(print_op(original)))
    }
}

/// The constraints are the original's, so an allocator cannot escape them by dropping them.
fn constraints(op: &Op, original: &Op) -> Result<(), Problem> {
    let Some(demands) = &original.constraints else {
        return Ok(());
    };
    let (uses, defs) = (
        op.uses.iter().zip(&demands.uses),
        op.defs.iter().zip(&demands.defs),
    );
    for (&operand, &constraint) in uses.chain(defs) {
        let is_met = match constraint {
            Constraint::Any => true,
            Constraint::Fixed(reg) => operand.place == Place::Register(reg),
            Constraint::Subset(set) => {
                matches!(operand.place, Place::Register(reg) if set.contains(reg))
            }
            Constraint::Tied(result) => operand.place == op.defs[usize::from(result)].place,
        };
        if !is_met {
            return Err(Problem::BrokenConstraint(operand));
        }
    }
    Ok(())
}

//! The input operation that each added operation serves, and whose source line it takes.

use std::collections::BTreeMap;

use spillway_ir::{Insertion, Op, OpId, Operand, Origin, Reason};

use crate::values::{Location, location, origin};

/// An input operation, with its position in the allocated block.
type Found = Option<(usize, OpId)>;

/// One for each operation of a block. An input operation serves itself, a load the operation that
/// reads its value, and a store the one that made its value. The rest serve their nearest neighbour,
/// so only a block without input operations serves none.
pub(crate) fn served(ops: &[Op]) -> Vec<Option<OpId>> {
    let forwards = || ops.iter().enumerate();
    let writers = follow(forwards(), ops.len(), |op| (&op.uses, &op.defs));
    let readers = follow(forwards().rev(), ops.len(), |op| (&op.defs, &op.uses));
    let inputs = Vec::from_iter(forwards().filter_map(|(at, op)| Some((at, origin(op)?))));
    let rank = |at| inputs.partition_point(|input| input.0 < at);
    let serve = |(at, op): (usize, &Op)| {
        let (writer, reader) = (writers[at], readers[at]);
        let is_read_next = reader.is_some_and(|it| rank(it.0) == rank(at));
        let is_just_written = writer.is_some_and(|it| rank(it.0) + 1 == rank(at));
        let found = match op.origin {
            // An argument that goes on the stack is stored for the call.
            Origin::Inserted(Insertion::Store, Reason::Fixed) => reader.or(writer),
            Origin::Inserted(Insertion::Store, _) => writer,
            Origin::Inserted(Insertion::Copy, _) if is_just_written && !is_read_next => writer,
            Origin::Inserted(..) => reader,
            Origin::Input(_) | Origin::New => None,
        };
        let neighbour = inputs.get(rank(at)).or(inputs.last()).copied();
        found.or(neighbour).map(|(_, id)| id)
    };
    forwards().map(serve).collect()
}

/// Traces each added operation's value back along the walk, through other added operations, to an
/// input operation. `sides` gives the operands that face where the walk came from, and then the others.
fn follow<'a>(
    walk: impl Iterator<Item = (usize, &'a Op)>,
    length: usize,
    sides: impl Fn(&'a Op) -> (&'a [Operand], &'a [Operand]),
) -> Vec<Found> {
    let (mut found, mut latest) = (vec![None; length], BTreeMap::<Location, Found>::new());
    for (at, op) in walk {
        let (behind, ahead) = sides(op);
        let inherited = behind.first().and_then(|&it| *latest.get(&location(it))?);
        found[at] = origin(op).map(|id| (at, id)).or(inherited);
        for &written in &op.defs {
            latest.remove(&location(written));
        }
        latest.extend(ahead.iter().map(|&it| (location(it), found[at])));
    }
    found
}

#[cfg(test)]
mod tests {
    use spillway_ir::{EntityRef, Place, Reg, Slot, Type};

    use super::*;

    #[test]
    fn a_load_serves_its_reader_and_a_store_its_writer_however_far() {
        let register = |number| Operand::new(Place::Register(Reg(number)), Type::I32);
        let slot = |number| Operand::new(Place::Slot(Slot::new(number)), Type::I32);
        let added = |from, to| Op::copy(from, to).inserted(Reason::Spilled);
        let input = |id, op| Op {
            origin: Origin::Input(OpId::new(id)),
            ..op
        };
        let ops = [
            input(0, Op::constant(1, register(1))),
            added(slot(1), register(2)),
            input(1, Op::constant(2, register(3))),
            added(register(1), slot(0)),
            added(register(2), register(4)),
            input(2, Op::copy(register(4), register(5))),
            added(register(5), register(6)),
            added(slot(2), register(7)),
            input(3, Op::jump()),
        ];
        assert_eq!(
            served(&ops),
            [0, 2, 1, 0, 2, 2, 2, 3, 3].map(|id| Some(OpId::new(id)))
        );
    }
}

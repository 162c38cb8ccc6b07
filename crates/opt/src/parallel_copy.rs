//! Parallel copies: an order in which none overwrites what another has yet to read.
//!
//! This does the job of Peixotto's Algorithm 17. Unlike it, it orders every acyclic set, and it
//! compares both registers of a pair.

use rustc_hash::FxHashMap;
use spillway_ir::{Class, Operand, Place, Reg, Type};

/// A source and its destination.
pub type Move = (Operand, Operand);

/// Orders `moves`, whose destinations must not overlap, and drops the self-copies.
///
/// `width` gives the machine registers that a type takes. A cycle is broken through the place that
/// `scratch` offers, which must be new each time; if it offers none, there is no order.
pub fn sequence(
    moves: &[Move],
    width: impl Fn(Type) -> u32,
    mut scratch: impl FnMut(Type) -> Option<Operand>,
) -> Option<Vec<Move>> {
    let mut moves: Vec<Move> = moves.iter().copied().filter(|(a, b)| a != b).collect();
    if moves.len() < 2 {
        return Some(moves);
    }
    let cells = |operand: Operand| cells(operand, width(operand.ty));
    let writers: FxHashMap<_, _> = (moves.iter().enumerate())
        .flat_map(|(at, &(_, to))| cells(to).map(move |cell| (cell, at)))
        .collect();
    let overwriters = |from: Operand| cells(from).filter_map(|cell| writers.get(&cell).copied());
    // How many reads each move still waits for.
    let mut waiting = vec![0u32; moves.len()];
    for writer in moves.iter().flat_map(|&(from, _)| overwriters(from)) {
        waiting[writer] += 1;
    }
    let mut ready: Vec<usize> = (0..moves.len())
        .rev()
        .filter(|&at| waiting[at] == 0)
        .collect();
    let mut ordered = Vec::with_capacity(moves.len());
    let mut unbroken = 0..moves.len();
    loop {
        let (from, to) = if let Some(at) = ready.pop() {
            moves[at]
        } else if let Some(at) = unbroken.find(|&at| waiting[at] > 0) {
            let saved = scratch(moves[at].0.ty)?;
            (std::mem::replace(&mut moves[at].0, saved), saved)
        } else {
            return Some(ordered);
        };
        ordered.push((from, to));
        for writer in overwriters(from) {
            waiting[writer] -= 1;
            if waiting[writer] == 0 {
                ready.push(writer);
            }
        }
    }
}

/// What an operand occupies. Only machine registers are numbered by class.
fn cells(operand: Operand, width: u32) -> impl Iterator<Item = (Option<Class>, Place)> {
    let (class, second) = match operand.place {
        Place::Register(Reg(first)) => (
            Some(operand.ty.class()),
            (width == 2).then(|| Place::Register(Reg(first + 1))),
        ),
        _ => (None, None),
    };
    let places = std::iter::once(operand.place).chain(second);
    places.map(move |place| (class, place))
}

#[cfg(test)]
mod tests {
    use super::*;

    const REGISTERS: usize = 5;

    fn register(index: usize, ty: Type) -> Operand {
        Operand::new(Place::Register(Reg(index as u8)), ty)
    }

    fn width(ty: Type) -> u32 {
        ty.bytes() / 4
    }

    /// What each register holds after the moves, each starting with its own number.
    fn run(moves: &[Move]) -> Vec<usize> {
        let mut file: Vec<usize> = (0..4 * REGISTERS).collect();
        for &(from, to) in moves {
            let (Place::Register(a), Place::Register(b)) = (from.place, to.place) else {
                unreachable!()
            };
            file.copy_within(a.index()..a.index() + width(to.ty) as usize, b.index());
        }
        file.truncate(REGISTERS);
        file
    }

    #[test]
    fn every_copy_among_five_registers_is_ordered() {
        for code in 0..REGISTERS.pow(REGISTERS as u32) {
            let source = |to: usize| code / REGISTERS.pow(to as u32) % REGISTERS;
            let sources: Vec<_> = (0..REGISTERS).map(source).collect();
            let moves: Vec<_> = (0..REGISTERS)
                .map(|to| (register(source(to), Type::F32), register(to, Type::F32)))
                .collect();
            let mut spare = REGISTERS..;
            let ordered = sequence(&moves, width, |ty| Some(register(spare.next()?, ty)));
            assert_eq!(run(&ordered.unwrap()), sources);

            let cyclic = (0..REGISTERS).any(|start| {
                let mut walk = std::iter::successors(Some(start), |&to| Some(source(to)));
                source(start) != start && walk.by_ref().skip(1).take(5).any(|at| at == start)
            });
            let unaided = sequence(&moves, width, |_| None).map(|ordered| run(&ordered));
            assert_eq!(unaided, (!cyclic).then_some(sources));
        }
    }

    #[test]
    fn a_pair_waits_for_the_reader_of_its_second_half() {
        let double = (register(0, Type::F64), register(2, Type::F64));
        let single = (register(3, Type::F32), register(4, Type::F32));
        let ordered = sequence(&[double, single], width, |_| None).unwrap();
        assert_eq!(run(&ordered), [0, 1, 0, 1, 3]);
    }
}

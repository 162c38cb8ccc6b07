//! The parallel copy on each edge, from where its source left the variables to where its target
//! expects them.
//!
//! Stores come first and loads last, so that the registers of both can serve to break a cycle.

use std::ops::Range;

use spillway_ir::analysis::{EdgeRef, Liveness};
use spillway_ir::{BlockId, EntityRef, Op, Operand, PerClass, Place, Reason, RegSet, Type};
use spillway_opt::parallel_copy::{Move, sequence};

use super::Assignment;

#[derive(Default)]
struct EdgeMoves {
    stores: Vec<Move>,
    copies: Vec<Move>,
    loads: Vec<Move>,
    /// The registers, at either end, of the variables that are in one at both.
    busy: PerClass<RegSet>,
}

impl Assignment<'_> {
    pub(super) fn edge_code(&mut self, liveness: &Liveness) -> Vec<(EdgeRef, Vec<Op>)> {
        let mut code = Vec::new();
        for (from, block) in &self.source.blocks {
            for (target, index) in block.targets().zip(0..) {
                let tail = self.tails[from.index()].clone().unwrap_or(0..0);
                if self.ends[tail.clone()] != self.ends[self.heads[target.index()].clone()] {
                    let moves = self.moves(tail, target, liveness);
                    let ops = self.order(moves);
                    code.extend((!ops.is_empty()).then_some((EdgeRef { from, index }, ops)));
                }
            }
        }
        code
    }

    fn moves(&mut self, tail: Range<usize>, target: BlockId, liveness: &Liveness) -> EdgeMoves {
        let (mut moves, types) = (EdgeMoves::default(), &self.source.vregs);
        self.load_predecessor(tail.clone());
        for at in self.heads[target.index()].clone() {
            let (variable, wanted) = self.ends[at];
            let operand = |place| Operand::new(place, types[variable]);
            let ends = |from| (operand(from), operand(Place::Register(wanted)));
            match self.variables[variable.index()].before.take() {
                Some(held) => {
                    moves.busy[types[variable].class()] |= RegSet::of(held) | RegSet::of(wanted);
                    moves
                        .copies
                        .extend((held != wanted).then(|| ends(Place::Register(held))));
                }
                None => moves.loads.push(ends(Place::Slot(self.slot(variable)))),
            }
        }
        for at in tail {
            let (variable, held) = self.ends[at];
            if self.variables[variable.index()].before.take().is_some()
                && liveness.is_live_in(target, variable)
            {
                let places = [Place::Register(held), Place::Slot(self.slot(variable))];
                let [from, to] = places.map(|place| Operand::new(place, types[variable]));
                moves.stores.push((from, to));
            }
        }
        moves
    }

    /// A cycle goes through a slot only if no register is free.
    fn order(&mut self, moves: EdgeMoves) -> Vec<Op> {
        let scratch = |ty: Type| {
            let free = (self.files[ty.class()].all - moves.busy[ty.class()]).lowest();
            let place = free.map_or_else(|| Place::Slot(self.fresh_slot()), Place::Register);
            Some(Operand::new(place, ty))
        };
        let copies = sequence(&moves.copies, |_| 1, scratch).unwrap_or_default();
        let all = moves.stores.into_iter().chain(copies).chain(moves.loads);
        all.map(|(from, to)| Op::copy(from, to).inserted(Reason::Boundary))
            .collect()
    }
}

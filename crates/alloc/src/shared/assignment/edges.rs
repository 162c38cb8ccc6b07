//! The parallel copy on each edge, from where its source left the variables to where its target
//! expects them.
//!
//! Stores come first and loads last, so that the registers of both can serve to break a cycle.

use std::ops::Range;

use spillway_ir::analysis::{EdgeRef, Liveness};
use spillway_ir::{BlockId, EntityRef, Op, Operand, PerClass, Place, Reason, RegSet};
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
            let ends = |from| {
                (
                    Operand::new(from, types[variable]),
                    Operand::new(Place::Register(wanted), types[variable]),
                )
            };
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
                moves.stores.push(
                    places
                        .map(|place| Operand::new(place, types[variable]))
                        .into(),
                );
            }
        }
        moves
    }

    /// A cycle goes through a slot only if no register is free.
    fn order(&mut self, moves: EdgeMoves) -> Vec<Op> {
        let copies = sequence(
            &moves.copies,
            |_| 1,
            |ty| {
                let free = (self.files[ty.class()].all - moves.busy[ty.class()]).lowest();
                Some(Operand::new(
                    free.map_or_else(|| Place::Slot(self.fresh_slot()), Place::Register),
                    ty,
                ))
            },
        );
        let all = moves
            .stores
            .into_iter()
            .chain(copies.into_iter().flatten())
            .chain(moves.loads);
        all.map(|(from, to)| Op::copy(from, to).inserted(Reason::Boundary))
            .collect()
    }
}

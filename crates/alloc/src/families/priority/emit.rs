//! Rewriting the code (§3.6): joins the two classes' plans into one routine.

use smallvec::SmallVec;
use spillway_ir::{Block, Class, PerClass, Place, Routine};

use super::crossings::BoundaryCode;
use super::shape::{Position, Shape};
use crate::shared::edges;
use crate::shared::spill::Transfer;

/// The allocation of one class.
#[derive(Default)]
pub(super) struct ClassPlan {
    /// One for each operand of the class, by position.
    pub(super) places: Vec<Place>,
    pub(super) local_code: Vec<(Position, Transfer)>,
    pub(super) crossings: BoundaryCode,
}

pub(super) fn emit(shape: &Shape, plans: PerClass<&ClassPlan>) -> Routine {
    let input = shape.routine;
    let mut routine = Routine::new(&input.name, input.results.clone());
    routine.blocks = input.blocks.keys().map(|_| Block::default()).collect();
    let mut places = PerClass::from_fn(|class| plans[class].places.iter());
    // Boundary code belongs to the cut before an operation, and so precedes the operation's own.
    let [int, float] = Class::ALL.map(|class| plans[class]);
    let mut streams = [
        &int.crossings.inside[..],
        &float.crossings.inside,
        &int.local_code,
        &float.local_code,
    ];
    let earliest = |streams: &[&[(Position, Transfer)]; 4]| {
        let firsts = streams.iter().filter_map(|stream| stream.first());
        firsts.fold(Position::MAX, |least, &(at, _)| least.min(at))
    };
    let mut next = earliest(&streams);
    for &id in shape.cfg.order() {
        let (block, positions) = (&input.blocks[id], shape.positions(id));
        let is_inside = |(at, _): &&(Position, Transfer)| *at < positions.end;
        let inserted = streams.map(|stream| stream.iter().take_while(is_inside).count());
        let mut ops = Vec::with_capacity(block.ops.len() + inserted.iter().sum::<usize>());
        for (op, position) in block.ops.iter().zip(positions) {
            if position == next {
                for stream in &mut streams {
                    while let Some((_, transfer)) = stream.first().filter(|(at, _)| *at == position)
                    {
                        ops.push(transfer.op());
                        *stream = &stream[1..];
                    }
                }
                next = earliest(&streams);
            }
            ops.push(op.with_places(|operand| {
                let planned = operand
                    .vreg()
                    .and_then(|_| places[operand.ty.class()].next());
                *planned.unwrap_or(&operand.place)
            }));
        }
        routine.blocks[id] = Block {
            ops,
            successors: SmallVec::from_slice(&block.successors),
            origin: block.origin,
        };
    }
    let on_edges = [int, float].map(|plan| &plan.crossings.on_edges);
    let on_edges = on_edges.into_iter().flatten().map(|it| (it.0, it.1.op()));
    edges::insert(&mut routine, on_edges.collect());
    routine
}

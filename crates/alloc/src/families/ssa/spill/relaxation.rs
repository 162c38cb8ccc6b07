//! Who holds the registers in the hot blocks, by Lagrangian relaxation in place of Belady's rule.

use std::ops::Range;

use spillway_ir::{BlockId, EntityRef, VReg};

use super::callee_saved::CallersValue;
use super::network::{Networks, Room};
use super::{Hold, Problem};
use crate::shared::flow::Weight;
use crate::shared::placement::{Lagrangian, NodeId};

/// The relaxation stops once its gap is within one part in so many of the routine's count.
const PRECISION: Weight = 10_000;

/// How hard `best` tries.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Relaxation {
    pub(crate) rounds: u32,
    /// The least frequency of a hot block.
    pub(crate) threshold: Weight,
}

struct Hot<'a>(&'a Problem<'a>, Weight);

impl Room for Hot<'_> {
    fn fits(&self, _: Range<u32>, _: u8) -> bool {
        true
    }

    fn is_free(&self) -> bool {
        false
    }

    fn includes(&self, block: BlockId) -> bool {
        self.0.context.extents[block].frequency >= self.1
    }
}

impl Relaxation {
    /// Gives the holds of the routine's variables, and those of the caller's values.
    pub(super) fn solve(
        self,
        problem: &Problem,
        callers_value: &mut CallersValue,
    ) -> (Vec<Hold>, Vec<Hold>) {
        let Problem {
            routine,
            context,
            pressure,
            file,
            ..
        } = *problem;
        let (hot, mut networks) = (
            Hot(problem, self.threshold),
            Networks::new(problem, pressure.capacity.clone()),
        );
        for variable in routine
            .vregs
            .keys()
            .filter(|&it| file.has(it) && problem.meets_tight_point(it))
        {
            networks.add(variable, &hot);
        }
        let mut model = networks.model;
        let hot_blocks = context
            .flow
            .order
            .iter()
            .filter(|&&block| hot.includes(block));
        let (mut tolerance, mut idle) = (0, pressure.optional.len() as i32);
        for &block in hot_blocks {
            let extent = context.extents[block];
            tolerance += extent.frequency * context.prices.constant / PRECISION
                * Weight::from(extent.end_op - extent.first_op);
            idle = idle.min(-pressure.blocks[block].excess).max(0);
        }
        model
            .capacity
            .iter_mut()
            .for_each(|capacity| *capacity = (*capacity - idle).max(0));
        let callers = VReg::new(routine.vregs.len());
        let blocks = Vec::from_iter(
            callers_value
                .live
                .iter()
                .copied()
                .filter(|&block| hot.includes(block)),
        );
        for _ in (idle..pressure.optional.len() as i32).filter(|_| !blocks.is_empty()) {
            callers_value.add(&mut model, callers, &blocks, NodeId::IN);
        }
        let (model, _) = model.reduced();
        let mut lagrangian = Lagrangian::new(&model);
        lagrangian.run(self.rounds, tolerance);
        let held = model
            .nodes
            .iter()
            .skip(2)
            .filter(|&(id, node)| lagrangian.incumbent[id].is_held() && !node.span.is_empty());
        let holds = held.map(|(_, node)| Hold {
            variable: node.variable,
            start: node.span.start,
            end: node.span.end,
        });
        holds.partition(|hold| hold.variable != callers)
    }
}

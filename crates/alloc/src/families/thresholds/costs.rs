//! Liu's spill cost: 10^depth for each definition and use.

use spillway_ir::analysis::DepthWeights;
use spillway_ir::{PerClass, PrimaryMap, VReg};

use crate::shared::colouring::{Cost, Rounds};
use crate::shared::spill::TRIPS;

#[derive(Clone, Copy, Default)]
struct References {
    total: f64,
    /// The position of the latest, from 1. Only its class's operations count, so that one class's
    /// copies and spill code cannot change the other's allocation.
    latest: u32,
    /// Whether it lives through such an operation that does not mention it, or out of a block.
    has_gap: bool,
    is_tiny: bool,
}

pub(super) struct Costs(PrimaryMap<VReg, References>);

impl Costs {
    pub(super) fn new(rounds: &Rounds) -> Self {
        let all = rounds.ranges.facts.values().map(|facts| References {
            is_tiny: facts.tiny,
            ..References::default()
        });
        let (mut all, weights) = (
            PrimaryMap::<VReg, _>::from_iter(all),
            DepthWeights::new(TRIPS),
        );
        let mut positions = PerClass::<u32>::default();
        for (id, block) in &rounds.code().blocks {
            let weight = weights.at(rounds.loops.depth(id));
            // The gap sets each block apart from the one before.
            positions = PerClass::from_fn(|class| positions[class] + 1);
            for op in &block.ops {
                let mut mentioned = PerClass::new(op.opcode.is_call(), op.opcode.is_call());
                op.operands()
                    .for_each(|operand| mentioned[operand.ty.class()] = true);
                positions =
                    PerClass::from_fn(|class| positions[class] + u32::from(mentioned[class]));
                for (nth, operand) in op.operands().enumerate() {
                    let Some(range) = operand.vreg() else {
                        continue;
                    };
                    let (own, position) = (&mut all[range], positions[operand.ty.class()]);
                    own.has_gap |= nth < op.uses.len() && own.latest + 1 < position;
                    own.latest = position;
                    own.total += weight;
                }
            }
        }
        Self(all)
    }

    pub(super) fn total(&self, range: VReg) -> f64 {
        self.0[range].total
    }

    /// Infinite if each use directly follows another reference.
    pub(super) fn of(&self, range: VReg) -> Cost {
        match self.0[range] {
            References { latest: 0, .. } => Cost::Absent,
            References { is_tiny: true, .. } => Cost::Tiny,
            References { has_gap: false, .. } => Cost::Infinite,
            References { total, .. } => Cost::Finite(total),
        }
    }
}

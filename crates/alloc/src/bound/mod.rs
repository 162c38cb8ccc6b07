//! A count that no allocation of a routine can go below. `docs/bound.md` has the assumptions.
//!
//! The operations that must stay are counted as they are. The loads, stores and rematerialisations
//! are the cheapest [`placement`](crate::shared::placement) of the routine's [`values`], with free copies.

mod numbering;
mod values;

use serde::{Deserialize, Serialize};
use spillway_ilp::Limits;
use spillway_ir::{
    Class, Machine, Opcode, PerClass, Routine, RoutineProfile, Type, Weights, count,
};

use crate::Lowered;
use crate::shared::flow::{Flow, Frequencies, Weight};
use crate::shared::placement::homes::can_share_constants;
use crate::shared::placement::{Market, Model, Pressure, Problem, Purpose, Rules};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bound {
    /// Executed operations.
    pub ops: u64,
    pub kind: BoundKind,
}

/// How a bound was proved. A sum has the greater of its parts' kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum BoundKind {
    /// It is the model's optimum.
    Optimum,
    /// The optimum is not known, and may be higher.
    Dual,
}

impl std::ops::Add for Bound {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            ops: self.ops + other.ops,
            kind: self.kind.max(other.kind),
        }
    }
}

const ROUNDS: usize = 300;
/// A huge model gets fewer rounds: as many as visit so many nodes, and at least a few.
const WORK: usize = 30_000_000;
const FEWEST_ROUNDS: usize = 16;
const LIMITS: Limits = Limits {
    nodes: 100,
    rows: 1500,
};

pub fn bound(lowered: &Lowered, profile: &RoutineProfile) -> Bound {
    let mut fixed = Bound {
        ops: fixed_operations(lowered, profile),
        kind: BoundKind::Optimum,
    };
    if profile.entries == 0 {
        return fixed;
    }
    let (frequencies, unit) = Frequencies::measured(lowered, profile);
    let (rules, (mut routine, homes)) = (rules(&lowered.machine()), values::in_values(lowered));
    if !can_share_constants(lowered) {
        values::forget_constants(&mut routine, &homes);
        fixed.kind = BoundKind::Dual;
    }
    let callers_values = PerClass::from_fn(|class| {
        let ty = if class == Class::Int {
            Type::I32
        } else {
            Type::F32
        };
        Vec::from_iter((0..rules.preserved[class]).map(|_| routine.vregs.push(ty)))
    });
    let flow = Flow::new(&routine);
    // The caller's values are live everywhere.
    let crowded = Rules {
        registers: PerClass::from_fn(|class| rules.registers[class] - rules.preserved[class]),
        preserved: PerClass::default(),
        ..rules
    };
    let problem = Problem {
        routine: &routine,
        flow: &flow,
        frequencies: &frequencies,
        homes: &homes,
        rules: &rules,
        pressure: &Pressure::new(&routine, &flow, &crowded),
        joined: &vec![false; routine.blocks.len()],
        callers_values: &callers_values,
    };
    let models = Class::ALL
        .into_iter()
        .filter_map(|class| problem.model(class));
    models.fold(fixed, |total, model| {
        total + cheapest(&model.reduced(), unit)
    })
}

fn rules(machine: &Machine) -> Rules {
    let preserved = |class| machine.allocatable(class) & machine.callee_saved(class);
    Rules {
        purpose: Purpose::Bound,
        registers: PerClass::from_fn(|class| machine.allocatable(class).len() as i32),
        preserved: PerClass::from_fn(|class| preserved(class).len() as i32),
        f64_width: machine.width(Type::F64) as u8,
        jump_percent: 0,
        weights: Weights::default(),
    }
}

/// All but constants and copies, and the jumps of blocks that hold nothing else.
fn fixed_operations(lowered: &Routine, profile: &RoutineProfile) -> u64 {
    let mut routine = lowered.clone();
    for block in routine.blocks.values_mut() {
        block
            .ops
            .retain(|op| !matches!(op.opcode, Opcode::Const(_) | Opcode::Copy));
        if block.ops.len() == 1 && block.ends_in_jump() {
            block.ops.clear();
        }
    }
    count(&routine, profile).ops
}

/// Every cost is a whole number of `unit`s, so a dual bound rounds up.
fn cheapest(model: &Model, unit: Weight) -> Bound {
    let mut market = Market::new(model);
    let rounds = (WORK / model.nodes.len()).clamp(FEWEST_ROUNDS, ROUNDS);
    market.run(rounds as u32, unit - 1);
    market.solve(unit, LIMITS);
    let ops = (market.bound as u64).div_ceil(unit as u64);
    let is_optimum = ops == (market.cost / unit) as u64;
    Bound {
        ops,
        kind: if is_optimum {
            BoundKind::Optimum
        } else {
            BoundKind::Dual
        },
    }
}

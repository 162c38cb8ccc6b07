//! A count of executed operations that no allocation of a routine can go below, on one profile.
//!
//! The operations that must stay are counted as they are: all but copies, constants, and the jumps
//! of blocks that hold nothing else. To those are added the least cost of loads, stores and
//! rematerialisations, and the [`copies`] and [`jumps`] that are forced. Values that are equal on every path become one variable ([`numbering`],
//! [`values`]), and [`model`] poses their [placement](crate::shared::placement).
//! That file says why no allocation is below the model's optimum.
//!
//! Lagrangian relaxation then gives a bound on that optimum, in exact integers, and feasible
//! solutions above it. What is reported is always the proved side, and [`BoundKind`] says whether the
//! two met.
//!
//! It holds for an allocation that keeps the branches, and the other operations in their blocks and
//! order, and that adds only copies, spill code, constants and jumps. `docs/bound.md` lists the
//! assumptions in full. The profile must be that of the lowered routine's input.
//!
//! # Example
//!
//! With `enter` and `ret`, these are 12 operations that must stay. With two registers, r1 cannot be
//! in one at either `add`. One store serves both of its loads, so the bound is 15, and `best` reaches
//! it. With three registers the bound is 12 (`tests/files/bound_one_store.iloc`).
//!
//! ```text
//! read => r1                                                      a store
//! read => r2;  read => r3;  add r2, r3 => r2;  write r2
//! write r1                                                        a load
//! read => r2;  read => r3;  add r2, r3 => r2;  write r2
//! write r1                                                        a load
//! ```

mod builder;
mod copies;
mod jumps;
mod model;
mod numbering;
mod pressure;
mod values;

use serde::{Deserialize, Serialize};
use spillway_ir::{Origin, Routine, RoutineProfile, count};

use crate::Lowered;
use crate::shared::flow::{Frequencies, Weight};
use crate::shared::placement::{Lagrangian, Locations, Model};
use builder::Conflict;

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

const ROUNDS: u32 = 300;

pub fn bound(lowered: &Lowered, profile: &RoutineProfile) -> Bound {
    let mut fixed = Bound {
        ops: fixed_operations(lowered, profile),
        kind: BoundKind::Optimum,
    };
    if profile.entries == 0 {
        return fixed;
    }
    let (frequencies, unit) = Frequencies::measured(lowered, profile, 1);
    let unit = unit as Weight;
    let (mut routine, homes) = values::in_values(lowered);
    if !values::has_few_constants(lowered) {
        values::forget_constants(&mut routine, &homes);
        fixed.kind = BoundKind::Dual;
    }
    fixed.ops += (jumps::forced_jumps(&routine, &frequencies) / unit) as u64;
    let models = model::models(routine, &homes, &frequencies, &lowered.machine());
    let spill_code = models
        .into_iter()
        .map(|(model, conflicts)| cheapest(model, conflicts, unit));
    spill_code.fold(fixed, |total, class| total + class)
}

/// All but constants and copies, and the jumps of blocks that hold nothing else.
fn fixed_operations(lowered: &Routine, profile: &RoutineProfile) -> u64 {
    let mut routine = lowered.clone();
    for block in routine.blocks.values_mut() {
        // Lowering may have parted a branch from its operands, and the two count as one.
        block
            .ops
            .retain(|op| !values::may_be_deleted(op) && op.origin != Origin::New);
    }
    // Every allocation is cleaned, and a compiler's own routine may have blocks still to merge.
    spillway_opt::clean(&mut routine);
    for block in routine.blocks.values_mut() {
        if block.ops.len() == 1 && block.ends_in_jump() {
            block.ops.clear();
        }
    }
    count(&routine, profile).ops
}

/// A conflict of one node is that node's cost. A minimum cut cannot price one of several, but its cost
/// is at least that of charging every node and giving all but one back. That is exact while at most
/// one is not held, so it is tried for the conflicts that a good solution has.
fn cheapest(mut model: Model, mut conflicts: Vec<Conflict>, unit: Weight) -> Bound {
    let mut constant = 0;
    for conflict in conflicts.extract_if(.., |conflict| conflict.nodes.len() < 2) {
        constant += charge(&mut model, &conflict);
    }
    let arises = |conflict: &&Conflict, at: &Locations| {
        conflict.nodes.iter().all(|&node| at[node].is_held())
    };
    let cost = |model: &Model, at: &Locations| {
        let arising = conflicts.iter().filter(|conflict| arises(conflict, at));
        model.cost(at) + arising.map(|conflict| conflict.cost).sum::<Weight>()
    };
    let (mut lower, solution) = solve(&model, unit);
    let mut upper = cost(&model, &solution);
    let arising = Vec::from_iter(
        conflicts
            .iter()
            .filter(|conflict| arises(conflict, &solution)),
    );
    if !arising.is_empty() {
        let mut charged = model.clone();
        let returned: Weight = arising
            .iter()
            .map(|conflict| charge(&mut charged, conflict))
            .sum();
        let (bound, solution) = solve(&charged, unit);
        (lower, upper) = (
            lower.max(bound + returned),
            upper.min(cost(&model, &solution)),
        );
    }
    // Every cost is a whole number of units, so a dual bound rounds up.
    let ops = ((constant + lower) as u64).div_ceil(unit as u64);
    let is_optimum = ops == ((constant + upper) / unit) as u64;
    Bound {
        ops,
        kind: if is_optimum {
            BoundKind::Optimum
        } else {
            BoundKind::Dual
        },
    }
}

/// Charges each node of the conflict, and gives the constant that goes with that.
fn charge(model: &mut Model, conflict: &Conflict) -> Weight {
    conflict
        .nodes
        .iter()
        .for_each(|&node| model.nodes[node].hold_cost += conflict.cost);
    conflict.cost * (1 - conflict.nodes.len() as Weight)
}

/// Gives a cost that no locations are below, and the cheapest that it has found.
fn solve(model: &Model, unit: Weight) -> (Weight, Locations) {
    let (reduced, renamed) = model.reduced();
    let mut lagrangian = Lagrangian::new(&reduced);
    lagrangian.run(ROUNDS, unit - 1);
    (
        lagrangian.bound,
        renamed
            .iter()
            .map(|&node| lagrangian.incumbent[node])
            .collect(),
    )
}

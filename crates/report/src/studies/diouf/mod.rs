//! The register-allocation studies of Diouf (2011). All costs are the spill-everywhere model's.

mod inclusion;
mod solve_time;
mod spill_cost;
mod split;

use spillway_alloc::spilling::{PROVEN, SPILL_COST};
use spillway_results::{Observation, Role};

use super::one_machine::Comparisons;
use super::{BuiltIn, report};
use crate::comparison::Comparison;
use crate::output::{PICTURES, ROUTINES, TABLE};
use crate::statistics::geomean;
use crate::{Context, Result};

#[rustfmt::skip]
pub(super) const ALL: &[BuiltIn] = &[
    report("diouf-spill-cost", &[TABLE, PICTURES, ROUTINES], spill_cost::spill_cost),
    report("diouf-solve-time", &[TABLE], solve_time::solve_time),
    report("diouf-inclusion", &[TABLE], inclusion::inclusion),
    report("diouf-split", &[TABLE], split::split),
];

const PUBLISHED_NOTE: &str = "Pub.: as published by Diouf (2011), on SPEC JVM98.";
const COST_NOTE: &str = "Cost: over the optimum, by geometric mean over the routines that must spill and \
    whose optimum is proven. The model charges for a φ and its argument even if both \
    are spilled, when they share a slot.";

fn against_optimal<'a>(context: &Context<'a>) -> Result<Comparisons<'a>> {
    Comparisons::new(context, context.label_of(Role::Optimal)?)
}

fn is_proven(observation: &Observation) -> bool {
    observation.flag(&PROVEN) == Some(true)
}

/// A spiller against the optimum, over the routines that must spill and whose optimum is proven.
fn spilling<'a>(comparison: &Comparison<'a>) -> Comparison<'a> {
    comparison.only(|pair| {
        let must_spill = pair.baseline.count(&SPILL_COST) > 0;
        must_spill && is_proven(pair.baseline) && pair.own.get(&SPILL_COST).is_some()
    })
}

/// By geometric mean.
fn over_optimum(comparison: &Comparison) -> Option<f64> {
    let cost = |it: &Observation| it.count(&SPILL_COST) as f64;
    let pairs = spilling(comparison).pairs;
    geomean(pairs.iter().map(|it| cost(it.own) / cost(it.baseline)))
}

//! The register-allocation studies of Diouf (2011). All costs are the spill-everywhere model's.

mod inclusion;
mod solve_time;
mod spill_cost;
mod split;

use crate::comparison::Comparison;
use crate::results::Results;
use crate::statistics::Geometric;
use crate::{Context, Maker, ReportError, Row, Spilling};

pub(crate) const ALL: &[(&str, Maker)] = &[
    ("diouf-spill-cost", spill_cost::spill_cost),
    ("diouf-solve-time", solve_time::solve_time),
    ("diouf-inclusion", inclusion::inclusion),
    ("diouf-split", split::split),
];

const OPTIMAL: &str = "optimal";
const PUBLISHED_NOTE: &str = "Pub.: as published by Diouf (2011), on SPEC JVM98.";

/// Every series against the optimum.
fn results<'a>(context: &Context<'a>) -> Result<Results<'a>, ReportError> {
    context.rows.first().ok_or(ReportError::NoRows)?;
    if !context.rows.iter().any(|row| row.series == OPTIMAL) {
        return Err(ReportError::MissingSeries(OPTIMAL));
    }
    Results::against(context.rows, OPTIMAL)
}

fn spilling(row: &Row) -> Spilling {
    row.spilling.unwrap_or_default()
}

/// A series' cost and the optimum, for each routine that must spill and whose optimum is proven.
fn costs<'a>(comparison: &'a Comparison) -> impl Iterator<Item = (u64, u64)> + 'a {
    let pairs = comparison
        .pairs
        .iter()
        .filter_map(|pair| pair.row.spilling.zip(pair.baseline.spilling));
    pairs
        .filter(|(_, optimum)| optimum.is_proven() && optimum.cost > 0)
        .map(|(own, optimum)| (own.cost, optimum.cost))
}

/// By geometric mean.
fn over_optimum(comparison: &Comparison) -> Option<f64> {
    Geometric::of(costs(comparison).map(|(own, optimum)| own as f64 / optimum as f64))
        .map(|ratio| ratio.mean)
}

const COST_NOTE: &str = "Cost: over the optimum, by geometric mean over the routines that must spill and \
    whose optimum is proven. The model charges for a φ and its argument even if both \
    are spilled, when they share a slot.";

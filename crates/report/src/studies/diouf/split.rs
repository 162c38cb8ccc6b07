//! Split allocation: how small the annotation is, what it gains, and how it fares at another k.

use spillway_alloc::spilling::{ANNOTATED, OFFLINE_OPTIMAL, OFFLINE_SPILLED, VALUES};

use super::{COST_NOTE, against_optimal, over_optimum};
use crate::comparison::Comparison;
use crate::table::Sheet;
use crate::{Context, Report, Result};

const NOTES: [&str; 5] = [
    COST_NOTE,
    "Executed: operations, relative to the optimal spiller's, by geometric mean.",
    "Annotated: percent of all live ranges. Dropped: the percentage of the offline spill sets that \
     compression leaves out. Both pool the routines, so large ones weigh more. Proven: the routines \
     whose offline solution is proven optimal. All three are at the offline k.",
    "The offline stage solves the scan's intervals, which have no holes, so its optimum may be above the true one.",
    "Published by Diouf (2011), on SPEC JVM98: at most 0.26% annotated, and on average 95.71% dropped.",
];

pub(super) fn split(context: &Context) -> Result<Report> {
    let comparisons = against_optimal(context)?;
    let total = |it: &Comparison, metric| Some(it.total(&[metric])? as f64);
    let annotated = |it: &Comparison| Some(100.0 * total(it, &ANNOTATED)? / total(it, &VALUES)?);
    let dropped = |it: &Comparison| {
        let kept = total(it, &ANNOTATED)? / total(it, &OFFLINE_SPILLED)?;
        Some(100.0 * (1.0 - kept))
    };
    let sheet = Sheet::of(&comparisons.all)
        .titled("Split register allocation")
        .column(("registers", "k"), Comparison::registers)
        .column(("version", "Version"), Comparison::label)
        .column("routines", Comparison::routines)
        .ratio(("cost", "Cost"), over_optimum)
        .ratio(("executed", "Executed"), Comparison::geomean)
        .ratio(("mean_overhead", "Overhead"), Comparison::mean_overhead)
        .real(("annotated_percent", "Annotated"), 2, annotated)
        .real(("dropped_percent", "Dropped"), 2, dropped)
        .column(("proven", "Proven"), |it| it.total(&[&OFFLINE_OPTIMAL]));
    Ok(sheet.report(context, &NOTES))
}

//! The time that the optimum takes, against the iterated heuristic's.

use spillway_data::published::DIOUF_SOLVE_TIME;
use spillway_results::Role;
use spillway_results::standard::MICROS;

use super::{COST_NOTE, PUBLISHED_NOTE, against_optimal, is_proven, over_optimum};
use crate::comparison::Comparison;
use crate::table::Sheet;
use crate::{Context, Report, Result};

const NOTES: [&str; 4] = [
    "Times are of whole allocations, summed over the routines whose optimum is proven, since a limit \
     stops the others. They depend on the computer and its load.",
    COST_NOTE,
    PUBLISHED_NOTE,
    "He timed only the solver. His step is not stated; equal times at 2 registers suggest 2. His counts \
     of registers stand beside k - 1, since the frame pointer takes one.",
];

pub(super) fn solve_time(context: &Context) -> Result<Report> {
    let comparisons = against_optimal(context)?;
    let proven = comparisons
        .others()
        .map(|it| it.only(|pair| is_proven(pair.baseline)));
    let mut rows = Vec::from_iter(proven);
    rows.sort_by_key(Comparison::registers);
    let own = |it: &Comparison| it.total(&[&MICROS]).unwrap_or(0) as f64 / 1e3;
    let optimal = |it: &Comparison| it.baseline_total(&[&MICROS]).unwrap_or(0) as f64 / 1e3;
    let published = |it: &Comparison| {
        let speedup = DIOUF_SOLVE_TIME.get([&it.registers().saturating_sub(1).to_string()]);
        speedup.filter(|_| it.role() == Some(Role::Iterated))
    };
    let sheet = Sheet::of(&rows)
        .titled("Optimal against iterated-optimal")
        .column(("registers", "k"), Comparison::registers)
        .column(("version", "Version"), Comparison::label)
        .column(("routines", "Routines"), Comparison::routines)
        .real(("optimal_ms", "Optimal (ms)"), 1, optimal)
        .real(("own_ms", "Own (ms)"), 1, own)
        .real(("speedup", "Speed-up"), 2, |it| optimal(it) / own(it))
        .real(("published_speedup", "Pub."), 2, published)
        .ratio(("cost", "Cost"), over_optimum);
    Ok(sheet.report(context, &NOTES))
}

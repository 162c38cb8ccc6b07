//! What the thesis left open: tuned priority against a Chaitin-Briggs that is tuned too.

use std::cmp::Reverse;

use spillway_results::Role;
use spillway_results::standard::COST;

use crate::ratios::Ratios;
use crate::studies::INTERVAL_NOTE;
use crate::studies::one_machine::Comparisons;
use crate::table::Sheet;
use crate::{Context, Report, Result, nested};

pub(super) fn tuned_briggs(context: &Context) -> Result<Report> {
    let plain = Comparisons::new(context, context.baseline)?;
    let tuned = Comparisons::new(context, context.label_of(Role::TunedChaitinBriggs)?)?;
    let mut rows = nested([&plain, &tuned], Comparisons::others);
    rows.retain(|(_, it)| it.label() != context.baseline);
    rows.sort_by_key(|(_, it)| Reverse(it.registers()));
    let sheet = Sheet::of(&rows)
        .titled("Both allocators tuned for each routine")
        .column(("registers", "k"), |(_, it)| it.registers())
        .column(("version", "Version"), |(_, it)| it.label())
        .column(("relative_to", "Relative to"), |(to, _)| to.baseline)
        .estimate(|(_, it)| it.estimate())
        .column(("better", "Better"), |(_, it)| it.better(&[&COST]))
        .column(("worse", "Worse"), |(_, it)| it.worse(&[&COST]));
    let note = "Geomean: geometric mean of operations executed. Better, worse: the routines that execute fewer and more.";
    let ratios = [
        Ratios::of_cost(&plain.all),
        Ratios::of_cost(&tuned.all).named("ratio_to_tuned"),
    ];
    let report = sheet.report(context, &[note, INTERVAL_NOTE]);
    Ok(report.with(context.routines_csv(&ratios)))
}

//! How much of the adapted allocator's gain is left on an input that it was not tuned on.

use spillway_results::Role;

use crate::comparison::Comparison;
use crate::ratios::Ratios;
use crate::studies::INTERVAL_NOTE;
use crate::studies::one_machine::Comparisons;
use crate::table::Sheet;
use crate::{Context, Report, Result, distinct, nested};

const NOTES: [&str; 5] = [
    "Every series is measured on one input. AC was tuned on it, and AC-other on the other input.",
    "Geomean: geometric mean of operations executed, relative to the series under Against.",
    INTERVAL_NOTE,
    "Gain: 1 - geomean. Kept: AC-other's gain as a share of AC's. It is empty where AC gains \
     nothing, and unsteady where AC gains little.",
    "Peixotto (2008) reports no such test, so there are no published values.",
];

/// In percent.
fn gain(comparison: &Comparison) -> Option<f64> {
    Some(100.0 * (1.0 - comparison.geomean()?))
}

/// The percentage of the adapted allocator's gain that is left if it is tuned elsewhere.
fn kept(against: &Comparisons, it: &Comparison) -> Option<f64> {
    let own = gain(it)?;
    let whole = gain(against.with_role(Role::Adapted, it.registers())?)?;
    (it.role() == Some(Role::AdaptedElsewhere) && whole > 0.0).then(|| 100.0 * own / whole)
}

pub(super) fn other_input(context: &Context) -> Result<Report> {
    context.label_of(Role::Adapted)?;
    context.label_of(Role::AdaptedElsewhere)?;
    let baselines = distinct([context.baseline, context.label_of(Role::Engineered)?]);
    let all = baselines.iter().map(|it| Comparisons::new(context, it));
    let all: Vec<_> = all.collect::<Result<_>>()?;
    let mut rows = nested(&all, Comparisons::others);
    rows.retain(|(_, it)| it.label() != context.baseline);
    let sheet = Sheet::of(&rows)
        .titled("Tuned on one input and measured on another")
        .column(("against", "Against"), |(against, _)| against.baseline)
        .column(("registers", "k"), |(_, it)| it.registers())
        .column(("version", "Version"), |(_, it)| it.label())
        .estimate(|(_, it)| it.estimate())
        .real(("gain_percent", "Gain %"), 2, |(_, it)| gain(it))
        .real(("kept_percent", "Kept %"), 1, |(against, it)| {
            kept(against, it)
        });
    let named = all.iter().zip(["ratio", "ratio_to_engineered"]);
    let ratios = Vec::from_iter(named.map(|(it, name)| Ratios::of_cost(&it.all).named(name)));
    let report = sheet.report(context, &NOTES);
    Ok(report.with(context.routines_csv(&ratios)))
}

//! Table 6.3 with dearer loads and stores, and whether the search then favours rematerialisation,
//! as Peixotto (2008, §6.3.2) suspects it may.

use std::cmp::Reverse;

use spillway_data::published::TABLE_6_6;
use spillway_ir::Weights;
use spillway_results::standard::{REMATS, TRIALS};
use spillway_results::{Observation, Role};

use super::choices::is_on;
use super::{PUBLISHED_DECIMALS, PUBLISHED_NOTE, published};
use crate::comparison::Comparison;
use crate::studies::INTERVAL_NOTE;
use crate::studies::one_machine::check_one_machine;
use crate::table::Sheet;
use crate::{Context, Report, Result};

const NOTES: [&str; 5] = [
    "Weight: the cost of a spill load or store, where any other operation costs 1.",
    "Geomean: geometric mean of that cost, relative to Chaitin-Briggs under the same weight.",
    INTERVAL_NOTE,
    "Remat: routines for which the search chose remat; ties alone would give about 50%. Used: \
     those for which it chose remat and a rematerialisation was executed.",
    PUBLISHED_NOTE,
];

pub(super) fn memory_weights(context: &Context) -> Result<Report> {
    check_one_machine(context.observations())?;
    let mut comparisons = Comparison::all(context.observations(), context.baseline)?;
    comparisons.retain(|it| it.label() != context.baseline);
    comparisons.sort_by_key(|it| (it.weights(), Reverse(it.registers())));
    let as_published = |it: &Comparison| it.weights() == Weights::default();
    let published_mean = |it: &Comparison| published(it, "geomean").filter(|_| as_published(it));
    let published_remat = |it: &Comparison| {
        let k = it.registers().to_string();
        let count = |setting| TABLE_6_6.get(["rematerialization", setting, &k, "count"]);
        let (on, off) = (count("true")?, count("false")?);
        (as_published(it) && it.role() == Some(Role::Adapted)).then(|| 100.0 * on / (on + off))
    };
    let chosen = |it: &Comparison| with_remat(it, |_| true);
    let used = |it: &Comparison| with_remat(it, |case| case.count(&REMATS) > 0);
    let sheet = Sheet::of(&comparisons)
        .titled("Dearer loads and stores")
        .column(("weights", "Weight"), Comparison::weights)
        .column(("registers", "k"), Comparison::registers)
        .column(("version", "Version"), Comparison::label)
        .estimate(Comparison::estimate)
        .real(
            ("published_geomean", "Pub."),
            PUBLISHED_DECIMALS,
            published_mean,
        )
        .percent(("remat_percent", "Remat %"), chosen)
        .percent(("remat_used_percent", "Used %"), used)
        .real(
            ("published_remat_percent", "Pub. remat %"),
            1,
            published_remat,
        );
    Ok(sheet.report(context, &NOTES))
}

/// How many searched routines have remat on and pass `test`, and how many were searched.
fn with_remat(comparison: &Comparison, test: fn(&Observation) -> bool) -> (usize, usize) {
    let searched = comparison
        .observations()
        .filter(|it| it.get(&TRIALS).is_some());
    let passing = searched.clone().filter(|it| is_on(it, "remat") && test(it));
    (passing.count(), searched.count())
}

//! How far the adapted allocator's geometric mean moves from one seed to the next.

use spillway_results::Role;

use super::{PUBLISHED_DECIMALS, PUBLISHED_NOTE, published};
use crate::comparison::Comparison;
use crate::statistics::extremes;
use crate::studies::INTERVAL_NOTE;
use crate::studies::one_machine::Comparisons;
use crate::table::Sheet;
use crate::{Context, Report, Result};

const NOTES: [&str; 4] = [
    "Geomean: geometric mean of AC's operations executed, relative to Chaitin-Briggs.",
    INTERVAL_NOTE,
    "The interval is the doubt due to the choice of routines, and the range that due to the search.",
    PUBLISHED_NOTE,
];

pub(super) fn seed_spread(context: &Context) -> Result<Report> {
    let comparisons = Comparisons::new(context, context.baseline)?;
    context.label_of(Role::Adapted)?;
    let mut adapted = Vec::from_iter(comparisons.others());
    adapted.retain(|it| it.role() == Some(Role::Adapted));
    let seeds = |k| adapted.iter().filter(move |it| it.registers() == k);
    let ends = |it: &Comparison| extremes(seeds(it.registers()).filter_map(|seed| seed.geomean()));
    let range = |it: &Comparison| {
        let (least, most) = ends(it)?;
        (seeds(it.registers()).count() > 1).then_some(most - least)
    };
    let mut firsts = adapted.clone();
    firsts.dedup_by_key(|it| it.registers());
    let each = Sheet::of(&adapted)
        .titled("AC under each seed")
        .column(("registers", "k"), |it| it.registers())
        .column(("seed", "Seed"), |it| it.first.key.series.seed)
        .estimate(|it| it.estimate())
        .ratio("min", |it| Some(ends(it)?.0))
        .ratio("max", |it| Some(ends(it)?.1))
        .ratio("range", |it| range(it))
        .real("published_geomean", PUBLISHED_DECIMALS, |it| {
            published(it, "geomean")
        });
    // People see all four decimals here, since seeds differ by so little.
    let spread = Sheet::of(&firsts)
        .column("k", |it| it.registers())
        .column("Seeds", |it| seeds(it.registers()).count())
        .ratio("Min", |it| Some(ends(it)?.0))
        .ratio("Max", |it| Some(ends(it)?.1))
        .ratio("Range", |it| range(it))
        .real("Pub.", PUBLISHED_DECIMALS, |it| published(it, "geomean"));
    let spread = spread.data.with_title("AC's geometric mean over the seeds");
    Ok(context.tables(each.data, vec![each.shown, spread], &NOTES))
}

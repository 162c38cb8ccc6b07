//! Table 6.3 with dearer loads and stores, and whether the search then favours rematerialisation,
//! as Peixotto (2008, §6.3.2) suspects it may.

use std::cmp::Reverse;

use spillway_data::published::{TABLE_6_3, TABLE_6_6};

use crate::comparison::{Comparison, PUBLISHED_DECIMALS};
use crate::results::{ADAPTED, check_one_machine};
use crate::sheet::{INTERVAL_NOTE, PUBLISHED_NOTE, Sheet, percent};
use crate::thesis::printed::Printed;
use crate::{Cell, Context, Report, ReportError, Weights};

const NOTES: [&str; 5] = [
    "Weight: the cost of a spill load or store, where any other operation costs 1.",
    "Geomean: geometric mean of that cost, relative to Chaitin-Briggs under the same weight.",
    INTERVAL_NOTE,
    "Remat: routines for which the search chose remat; ties alone would give about 50%. Used: \
     those for which it chose remat and a rematerialisation was executed.",
    PUBLISHED_NOTE,
];

pub(super) fn memory_weights(context: &Context) -> Result<Report, ReportError> {
    check_one_machine(context.rows)?;
    let (means, choices) = (
        Printed::<3>::parse(TABLE_6_3)?,
        Printed::<4>::parse(TABLE_6_6)?,
    );
    let mut comparisons = Comparison::all(context.rows, context.baseline)?;
    comparisons.retain(|comparison| comparison.series != context.baseline);
    comparisons.sort_by_key(|comparison| (comparison.weights, Reverse(comparison.registers)));
    let mut sheet = Sheet::new(
        "Dearer loads and stores",
        "weights=Weight,registers=k,version=Version,routines=Routines,geomean=Geomean,\
         ci_low=95% from,ci_high=95% to,published_geomean=Pub.,remat_percent=Remat %,\
         remat_used_percent=Used %,published_remat_percent=Pub. remat %",
    );
    for comparison in comparisons {
        let (k, series) = (comparison.registers.to_string(), comparison.series);
        let as_published = comparison.weights == Weights::default();
        let mean = means.get([&k, series, "geomean"]).filter(|_| as_published);
        let count = |setting| choices.get(["rematerialization", setting, &k, "count"]);
        let counts = count("true")
            .zip(count("false"))
            .filter(|_| as_published && series == ADAPTED);

        let weights = comparison.weights.to_string();
        let mut cells = vec![weights.into(), comparison.registers.into(), series.into()];
        cells.extend(comparison.estimate().cells());
        cells.push(Cell::optional_real(mean, PUBLISHED_DECIMALS));
        cells.extend(remat_shares(&comparison));
        cells.push(Cell::optional_real(
            counts.map(|(on, off)| 100.0 * on / (on + off)),
            1,
        ));
        sheet.push(cells);
    }
    Ok(sheet.report(context, "memory-weights", &NOTES))
}

/// Empty unless a search chose the settings.
fn remat_shares(comparison: &Comparison) -> [Cell; 2] {
    let rows = comparison.pairs.iter().map(|pair| pair.row);
    let searched = rows.filter(|row| row.trials.is_some());
    let chosen = searched
        .clone()
        .filter(|row| row.setting("remat") == Some("on"));
    let used = chosen.clone().filter(|row| row.remats > 0);
    let whole = searched.count();
    [chosen.count(), used.count()].map(|part| percent(part, whole))
}

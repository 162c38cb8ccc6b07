//! The inclusion property: whether what is best spilled with more registers is also spilled with
//! fewer.

use std::collections::BTreeMap;

use super::{OPTIMAL, PUBLISHED_NOTE, results, spilling};
use crate::sheet::{Sheet, percent};
use crate::{Cell, Context, Report, ReportError};

const PUBLISHED_PERCENT: f64 = 99.83;

const NOTES: [&str; 3] = [
    "At k, a routine nests if some optimum with one more register spills only what some optimum with \
     k does. It is open if the solver's limits leave that undecided. Nesting: percent of the decided.",
    "Spilling: the routines that must spill at k; the others nest trivially. All: those that nest at every \
     k here, fail at some k, or neither. Diouf went on until nothing spilled, which can only add failures.",
    PUBLISHED_NOTE,
];

pub(super) fn inclusion(context: &Context) -> Result<Report, ReportError> {
    let results = results(context)?;
    let mut sheet = Sheet::new(
        "Routines whose optimal spill sets nest",
        "registers=k,routines=Routines,spilling=Spilling,nest=Nest,fail=Fail,open=Open,percent=Nesting,published_percent=Pub.",
    );
    let mut line = |k: Cell, spilling: Cell, verdicts: Vec<Option<bool>>, published| {
        let [nest, fail, open] = [Some(true), Some(false), None]
            .map(|kind| verdicts.iter().filter(|&&it| it == kind).count());
        let counts = [nest, fail, open].map(Cell::from);
        sheet.push(
            [
                &[k, verdicts.len().into(), spilling],
                &counts[..],
                &[
                    percent(nest, nest + fail),
                    Cell::optional_real(published, 2),
                ],
            ]
            .concat(),
        );
    };
    let mut overall = BTreeMap::new();
    for &k in results.registers.iter().rev() {
        let rows = || {
            context
                .rows
                .iter()
                .filter(|row| row.registers == k && row.series == OPTIMAL)
        };
        let must_spill = rows().filter(|row| spilling(row).cost > 0).count();
        line(
            k.into(),
            must_spill.into(),
            rows().map(|row| spilling(row).nests).collect(),
            None,
        );
        for row in rows() {
            let verdict = overall.entry(row.name()).or_insert(Some(true));
            if *verdict != Some(false) && spilling(row).nests != Some(true) {
                *verdict = spilling(row).nests;
            }
        }
    }
    line(
        "All".into(),
        Cell::Empty,
        overall.into_values().collect(),
        Some(PUBLISHED_PERCENT),
    );
    Ok(sheet.report(context, "diouf-inclusion", &NOTES))
}

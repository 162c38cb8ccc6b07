//! Split allocation: how small the annotation is, what it gains, and how it fares at another k.

use super::{COST_NOTE, over_optimum, results, spilling};
use crate::sheet::{Sheet, ratio};
use crate::{Cell, Context, Offline, Report, ReportError};

const NOTES: [&str; 5] = [
    COST_NOTE,
    "Executed: operations, relative to the optimal spiller's, by geometric mean.",
    "Annotated: percent of all live ranges. Dropped: the percentage of the offline spill sets that \
     compression leaves out. Both pool the routines, so large ones weigh more. Proven: the routines \
     whose offline solution is proven optimal. All three are at the offline k.",
    "The offline stage solves the scan's intervals, which have no holes, so its optimum may be above the true one.",
    "Published by Diouf (2011), on SPEC JVM98: at most 0.26% annotated, and on average 95.71% dropped.",
];

pub(super) fn split(context: &Context) -> Result<Report, ReportError> {
    let mut sheet = Sheet::new(
        "Split register allocation",
        "registers=k,version=Version,routines,cost=Cost,executed=Executed,mean_overhead=Overhead,\
         annotated_percent=Annotated,dropped_percent=Dropped,proven=Proven",
    );
    for comparison in &results(context)?.comparisons {
        let all = || comparison.pairs.iter().map(|pair| spilling(pair.row));
        let sum = |count: fn(Offline) -> u32| {
            all()
                .map(|it| it.offline.map(count).map(f64::from))
                .sum::<Option<f64>>()
        };
        let (annotated, values) = (
            sum(|it| it.annotated),
            all().map(|it| f64::from(it.values)).sum::<f64>(),
        );
        let dropped = annotated
            .zip(sum(|it| it.spilled))
            .map(|(kept, spilled)| 1.0 - kept / spilled);
        sheet.push(vec![
            comparison.registers.into(),
            comparison.series.into(),
            comparison.routines().into(),
            ratio(over_optimum(comparison)),
            ratio(comparison.geomean()),
            ratio(comparison.mean_overhead()),
            Cell::optional_real(annotated.map(|count| 100.0 * count / values), 2),
            Cell::optional_real(dropped.map(|share| 100.0 * share), 2),
            Cell::optional_real(sum(|it| it.is_optimal.into()), 0),
        ]);
    }
    Ok(sheet.report(context, "diouf-split", &NOTES))
}

//! The time that the optimum takes, against the iterated heuristic's.

use spillway_data::published::DIOUF_SOLVE_TIME;

use super::{COST_NOTE, PUBLISHED_NOTE, over_optimum, results, spilling};
use crate::sheet::{Sheet, ratio};
use crate::thesis::printed::Printed;
use crate::{Cell, Context, Report, ReportError};

const NOTES: [&str; 4] = [
    "Times are of whole allocations, summed over the routines whose optimum is proven, since a limit \
     stops the others. They depend on the computer and its load.",
    COST_NOTE,
    PUBLISHED_NOTE,
    "He timed only the solver. His step is not stated; equal times at 2 registers suggest 2. His counts \
     of registers stand beside k - 1, since the frame pointer takes one.",
];

pub(super) fn solve_time(context: &Context) -> Result<Report, ReportError> {
    let (results, printed) = (results(context)?, Printed::<1>::parse(DIOUF_SOLVE_TIME)?);
    let mut sheet = Sheet::new(
        "Optimal against iterated-optimal",
        "registers=k,version=Version,routines=Routines,optimal_ms=Optimal (ms),own_ms=Own (ms),\
         speedup=Speed-up,published_speedup=Pub.,cost=Cost",
    );
    for &k in results.registers.iter().rev() {
        for comparison in results.at(k) {
            let proven = || {
                comparison
                    .pairs
                    .iter()
                    .filter(|pair| spilling(pair.baseline).is_proven())
            };
            let optimal = proven().map(|pair| pair.baseline.micros).sum::<u64>() as f64 / 1e3;
            let own = proven().map(|pair| pair.row.micros).sum::<u64>() as f64 / 1e3;
            let theirs = printed.get([&k.saturating_sub(1).to_string()]);
            sheet.push(vec![
                k.into(),
                comparison.series.into(),
                proven().count().into(),
                Cell::real(optimal, 1),
                Cell::real(own, 1),
                Cell::real(optimal / own, 2),
                Cell::optional_real(
                    theirs.filter(|_| comparison.first.setting("step") == Some("2")),
                    2,
                ),
                ratio(over_optimum(comparison)),
            ]);
        }
    }
    Ok(sheet.report(context, "diouf-solve-time", &NOTES))
}

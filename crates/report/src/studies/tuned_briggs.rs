//! What the thesis left open: tuned priority against a Chaitin-Briggs that is tuned too.

use crate::results::Results;
use crate::sheet::{INTERVAL_NOTE, Sheet};
use crate::{Context, Report, ReportError};

const TUNED: &str = "CB-tuned";

pub(super) fn tuned_briggs(context: &Context) -> Result<Report, ReportError> {
    let plain = Results::new(context)?;
    if !context.rows.iter().any(|row| row.series == TUNED) {
        return Err(ReportError::MissingSeries(TUNED));
    }
    let tuned = Results::against(context.rows, TUNED)?;
    let mut sheet = Sheet::new(
        "Both allocators tuned for each routine",
        "registers=k,version=Version,relative_to=Relative to,routines=Routines,geomean=Geomean,\
         ci_low=95% from,ci_high=95% to,better=Better,worse=Worse",
    );
    for &k in &plain.registers {
        for (results, baseline) in [(&plain, context.baseline), (&tuned, TUNED)] {
            for comparison in results.at(k).filter(|it| it.series != context.baseline) {
                let mut cells = vec![k.into(), comparison.series.into(), baseline.into()];
                cells.extend(comparison.estimate().cells());
                cells.extend([u64::lt, u64::gt].map(|relation| comparison.count(relation).into()));
                sheet.push(cells);
            }
        }
    }
    let note = "Geomean: geometric mean of operations executed. Better, worse: the routines that execute fewer and more.";
    Ok(sheet.report(context, "tuned-briggs", &[note, INTERVAL_NOTE]))
}

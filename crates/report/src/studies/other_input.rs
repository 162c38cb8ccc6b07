//! How much of the adapted allocator's gain is left on an input that it was not tuned on.

use crate::comparison::Comparison;
use crate::results::{ADAPTED, Results};
use crate::sheet::{INTERVAL_NOTE, Sheet};
use crate::{Cell, Context, Report, ReportError};

const TUNED_ELSEWHERE: &str = "AC-other";
const ENGINEERED: &str = "EC";

const NOTES: [&str; 5] = [
    "Every series is measured on one input. AC was tuned on it, and AC-other on the other input.",
    "Geomean: geometric mean of operations executed, relative to the series under Against.",
    INTERVAL_NOTE,
    "Gain: 1 - geomean. Kept: AC-other's gain as a share of AC's. It is empty where AC gains \
     nothing, and unsteady where AC gains little.",
    "Peixotto (2008) reports no such test, so there are no published values.",
];

pub(super) fn other_input(context: &Context) -> Result<Report, ReportError> {
    for series in [ADAPTED, TUNED_ELSEWHERE] {
        if !context.rows.iter().any(|row| row.series == series) {
            return Err(ReportError::MissingSeries(series));
        }
    }
    let mut sheet = Sheet::new(
        "Tuned on one input and measured on another",
        "against=Against,registers=k,version=Version,routines=Routines,geomean=Geomean,\
         ci_low=95% from,ci_high=95% to,gain_percent=Gain %,kept_percent=Kept %",
    );
    let gain = |comparison: &Comparison| comparison.geomean().map(|mean| 100.0 * (1.0 - mean));
    let mut baselines = vec![context.baseline, ENGINEERED];
    baselines.dedup();
    for against in baselines {
        let results = Results::against(context.rows, against)?;
        for &k in &results.registers {
            let whole = results
                .get(ADAPTED, k)
                .and_then(gain)
                .filter(|&gain| gain > 0.0);
            for comparison in results.at(k).filter(|c| c.series != context.baseline) {
                let gain = gain(comparison);
                let both = gain
                    .zip(whole)
                    .filter(|_| comparison.series == TUNED_ELSEWHERE);
                let kept = both.map(|(gain, whole)| 100.0 * gain / whole);
                let mut cells = vec![against.into(), k.into(), comparison.series.into()];
                cells.extend(comparison.estimate().cells());
                cells.extend([Cell::optional_real(gain, 2), Cell::optional_real(kept, 1)]);
                sheet.push(cells);
            }
        }
    }
    Ok(sheet.report(context, "other-input", &NOTES))
}

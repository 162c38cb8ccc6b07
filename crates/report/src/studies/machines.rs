//! The thesis's comparison, and regalloc2, on machines with calling conventions. Peixotto (2008,
//! chapter 7) asks how other architectures would change the result.

use crate::comparison::Comparison;
use crate::sheet::{INTERVAL_NOTE, Sheet, ratio};
use crate::{Cell, Context, Report, ReportError, Row};

const NOTES: [&str; 4] = [
    "Geomean: geometric mean of operations executed, relative to Chaitin-Briggs on the same machine.",
    INTERVAL_NOTE,
    "Overhead: operations added for each of the routine's own, as a mean over routines. The next \
     three are parts of it: spill code and stack arguments, copies, and callee-saved registers.",
    "Frame: the mean number of slots.",
];

pub(super) fn machines(context: &Context) -> Result<Report, ReportError> {
    context.rows.first().ok_or(ReportError::NoRows)?;
    let mut sheet = Sheet::new(
        "Real machines",
        "machine=Machine,registers=k,version=Version,routines,geomean=Geomean,ci_low=95% from,\
         ci_high=95% to,mean_overhead=Overhead,memory=Memory,copies=Copies,saves=Saves,frame=Frame",
    );
    let parts: [fn(&Row) -> u64; 3] = [|row| row.loads + row.stores, |row| row.copies, Row::saves];
    for comparison in Comparison::all(context.rows, context.baseline)? {
        let mut cells = vec![
            comparison.machine.into(),
            comparison.registers.into(),
            comparison.series.into(),
        ];
        cells.extend(comparison.estimate().cells());
        cells.push(ratio(comparison.mean_overhead()));
        cells.extend(
            parts.map(|part| ratio(comparison.mean(|row| part(row) as f64 / row.base as f64))),
        );
        let slots = comparison.mean(|row| row.frame.unwrap_or_default().slots as f64);
        cells.push(Cell::optional_real(comparison.first.frame.and(slots), 1));
        sheet.push(cells);
    }
    Ok(sheet.report(context, "machines", &NOTES))
}

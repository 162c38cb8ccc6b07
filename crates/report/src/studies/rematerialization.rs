//! Briggs's rematerialisation against Chaitin's (Briggs, Cooper and Torczon, "Rematerialization").

use crate::results::Results;
use crate::row::routines_file;
use crate::sheet::{INTERVAL_NOTE, Sheet};
use crate::{Cell, Context, Report, ReportError, Row};

const NAME: &str = "rematerialization";

const NOTES: [&str; 5] = [
    "Geomean: geometric mean of operations executed, relative to the baseline. Better, worse: the \
     routines that execute fewer and more.",
    INTERVAL_NOTE,
    "Loads, stores, copies and remats: executed in all routines. A value loaded again from memory is a load, \
     and a remat may replace the routine's own load-immediate.",
    "Time: to allocate all routines, relative to the baseline. Faster: the routines that took less. \
     Both depend on the computer and its load.",
    "Published, for Briggs's against Chaitin's on 70 other routines: 28 better and 2 worse, and \
     typically slightly slower to allocate.",
];

pub(super) fn rematerialization(context: &Context) -> Result<Report, ReportError> {
    let mut sheet = Sheet::new(
        &format!("Rematerialisation, against {}", context.baseline),
        "registers=k,version=Version,routines=Routines,geomean=Geomean,ci_low=95% from,ci_high=95% to,\
         better=Better,worse=Worse,loads=Loads,stores=Stores,copies=Copies,remats=Remats,time=Time,faster=Faster",
    );
    let kinds: [fn(&Row) -> u64; 4] = [
        |row| row.loads,
        |row| row.stores,
        |row| row.copies,
        |row| row.remats,
    ];
    for comparison in Results::new(context)?.comparisons {
        let pairs = || comparison.pairs.iter();
        let mut cells = vec![comparison.registers.into(), comparison.series.into()];
        cells.extend(comparison.estimate().cells());
        cells.extend([u64::lt, u64::gt].map(|relation| comparison.count(relation).into()));
        cells.extend(
            kinds.map(|kind| Cell::Integer(pairs().map(|pair| i128::from(kind(pair.row))).sum())),
        );
        let time: u64 = pairs().map(|pair| pair.row.micros).sum();
        let baseline: u64 = pairs().map(|pair| pair.baseline.micros).sum();
        cells.push(Cell::real(time as f64 / baseline as f64, 2));
        cells.push(
            pairs()
                .filter(|pair| pair.row.micros < pair.baseline.micros)
                .count()
                .into(),
        );
        sheet.push(cells);
    }
    let mut report = sheet.report(context, NAME, &NOTES);
    report.files.push(routines_file(NAME, context.rows));
    Ok(report)
}

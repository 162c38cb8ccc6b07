//! Table 6.7: allocation time. It is the one table that differs from run to run.

use spillway_data::published::TABLE_6_7;
use statrs::statistics::{Data, Median, Statistics};

use super::printed::Printed;
use crate::frame::{Key, group_by, join_baseline};
use crate::results::check_uniform;
use crate::sheet::{PUBLISHED_NOTE, report};
use crate::{Cell, Context, Report, ReportError, Row, Table};

const NOTES: [&str; 5] = [
    "Median, mean and sample standard deviation (σ), over routines, of the time to allocate one.",
    "Faster: the routines that took less time than under the baseline.",
    "CC-0, CC-1: classic, with unlimited blocks and blocks of one operation. AC: the time to \
     allocate with the best settings found, without the search for them.",
    PUBLISHED_NOTE,
    "Times depend on the computer and its load. Compare the relative figures, not the absolute.",
];

/// The median, mean and standard deviation, in seconds.
type Times = [Option<f64>; 3];

fn times<'a>(rows: impl Iterator<Item = &'a Row>) -> Times {
    let seconds = Vec::from_iter(rows.map(|row| row.micros as f64 / 1e6));
    let (mean, deviation) = (seconds.iter().mean(), seconds.iter().std_dev());
    [Data::new(seconds).median(), mean, deviation].map(|time| time.is_finite().then_some(time))
}

fn cells(times: Times, scale: f64, decimals: usize) -> Vec<Cell> {
    let cell = |time: Option<f64>| Cell::optional_real(time.map(|time| time * scale), decimals);
    times.map(cell).into()
}

fn relative(times: Times, baseline: Times) -> Vec<Cell> {
    let divide = |at: usize| Some(times[at]? / baseline[at].filter(|&time| time > 0.0)?);
    cells(std::array::from_fn(divide), 1.0, 2)
}

pub(super) fn table_6_7(context: &Context) -> Result<Report, ReportError> {
    let rows = context.rows;
    check_uniform(rows)?;
    let printed = Printed::<3>::parse(TABLE_6_7)?;
    let baselines = join_baseline(rows, context.baseline)?;
    let mut groups = group_by(rows, &[Key::Registers, Key::Series])?;
    groups.sort_by_key(|group| std::cmp::Reverse(rows[group[0]].registers));

    let columns = "registers,version,routines,faster,median_seconds,mean_seconds,stddev_seconds,\
                   relative_median,relative_mean,relative_stddev,published_median_seconds,\
                   published_mean_seconds,published_stddev_seconds,published_relative_median,\
                   published_relative_mean,published_relative_stddev";
    let mut data = Table::new(columns.split(','));
    let shown = |count: &str, title: &str| {
        let columns = format!("k,Version,{count},Median,Mean,σ,Pub. median,Pub. mean,Pub. σ");
        Table::new(columns.split(',')).with_title(format!("Table 6.7, allocation time {title}"))
    };
    let mut absolute = shown("Routines", "in milliseconds");
    let mut ratios = shown("Faster", &format!("relative to {}", context.baseline));
    for group in groups {
        let first = &rows[group[0]];
        let k = first.registers.to_string();
        let published = |series| ["median", "mean", "stddev"].map(|m| printed.get([&k, series, m]));
        let theirs = published(&first.series);
        let ours = times(group.iter().map(|&at| &rows[at]));
        let our_ratios = relative(ours, times(group.iter().map(|&at| baselines[at])));
        let their_ratios = relative(theirs, published(context.baseline));
        let faster = group
            .iter()
            .filter(|&&at| rows[at].micros < baselines[at].micros);
        let (routines, faster) = (vec![group.len().into()], vec![faster.count().into()]);

        let labels = [first.registers.into(), Cell::from(&first.series)];
        let line = |parts: &[&[Cell]]| [&labels[..], &parts.concat()].concat();
        absolute.push(line(&[
            &routines,
            &cells(ours, 1e3, 3),
            &cells(theirs, 1e3, 1),
        ]));
        ratios.push(line(&[&faster, &our_ratios, &their_ratios]));
        let (ours, theirs) = (cells(ours, 1.0, 6), cells(theirs, 1.0, 4));
        data.push(line(&[
            &routines,
            &faster,
            &ours,
            &our_ratios,
            &theirs,
            &their_ratios,
        ]));
    }
    Ok(report(
        context,
        "table-6.7",
        data,
        vec![absolute, ratios],
        &NOTES,
    ))
}

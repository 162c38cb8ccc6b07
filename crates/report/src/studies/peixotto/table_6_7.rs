//! Table 6.7: allocation time. It is the one table that differs from run to run.

use std::cmp::Reverse;

use spillway_data::published::TABLE_6_7;
use spillway_results::standard::MICROS;
use spillway_results::{Observation, Role};
use statrs::statistics::{Data, Median, Statistics};

use super::{PUBLISHED_NOTE, published_name};
use crate::frame::{Pair, pairs};
use crate::studies::one_machine::register_counts;
use crate::table::{Sheet, heading};
use crate::{Context, Report, Result};

const NOTES: [&str; 5] = [
    "Median, mean and sample standard deviation (σ), over routines, of the time to allocate one.",
    "Faster: the routines that took less time than under the baseline.",
    "CC-0, CC-1: classic, with unlimited blocks and blocks of one operation. AC: the time to \
     allocate with the best settings found, without the search for them.",
    PUBLISHED_NOTE,
    "Times depend on the computer and its load. Compare the relative figures, not the absolute.",
];

/// As the published table names them.
const STATISTICS: [&str; 3] = ["median", "mean", "stddev"];
const OURS: [&str; 3] = ["Median", "Mean", "σ"];
const THEIRS: [&str; 3] = ["Pub. median", "Pub. mean", "Pub. σ"];

/// Each of [`STATISTICS`].
type Times = [Option<f64>; 3];

fn seconds<'a>(observations: impl Iterator<Item = &'a Observation>) -> Times {
    let seconds = Vec::from_iter(observations.map(|it| it.count(&MICROS) as f64 / 1e6));
    let (mean, deviation) = (seconds.iter().mean(), seconds.iter().std_dev());
    [Data::new(seconds).median(), mean, deviation].map(|time| time.is_finite().then_some(time))
}

fn published_seconds(observation: &Observation) -> Times {
    // This table alone tells the classic allocator's block sizes apart.
    let name = match observation.key.series.role {
        Some(Role::Unextended) => Some("CC-0"),
        Some(Role::Classic) => Some("CC-1"),
        role => published_name(role),
    };
    let k = observation.registers().to_string();
    STATISTICS.map(|statistic| TABLE_6_7.get([&k, name?, statistic]))
}

fn relative(times: Times, baseline: Times) -> Times {
    std::array::from_fn(|at| Some(times[at]? / baseline[at].filter(|&time| time > 0.0)?))
}

fn in_milliseconds(times: Times) -> Times {
    times.map(|time| Some(time? * 1e3))
}

/// A series at one register count. Routines that never ran are allocated too, so they count.
type Row<'a> = Vec<Pair<'a>>;

impl Sheet<'_, Row<'_>> {
    /// A column for each statistic, whose name takes the place of the `*` in `pattern`.
    fn times(
        self,
        pattern: &str,
        headings: [&str; 3],
        decimals: usize,
        times: impl Fn(&Row) -> Times,
    ) -> Self {
        self.each(0..STATISTICS.len(), |sheet, at| {
            let name = pattern.replace('*', STATISTICS[at]);
            sheet.real((&*name, headings[at]), decimals, |row| times(row)[at])
        })
    }
}

pub(super) fn table_6_7(context: &Context) -> Result<Report> {
    register_counts(context.observations())?;
    let mut rows = pairs(context.observations(), context.baseline)?;
    rows.sort_by_key(|row| Reverse(row[0].own.registers()));
    let ours = |row: &Row| seconds(row.iter().map(|pair| pair.own));
    let our_ratios = |row: &Row| relative(ours(row), seconds(row.iter().map(|it| it.baseline)));
    let theirs = |row: &Row| published_seconds(row[0].own);
    let their_ratios = |row: &Row| relative(theirs(row), published_seconds(row[0].baseline));
    let is_faster = |pair: &&Pair| pair.own.count(&MICROS) < pair.baseline.count(&MICROS);
    let faster = |row: &Row| row.iter().filter(is_faster).count();
    let labelled = |title: &str| {
        Sheet::of(&rows)
            .titled(format!("Table 6.7, allocation time {title}"))
            .column(("registers", "k"), |row| row[0].own.registers())
            .column(("version", "Version"), |row| row[0].own.label())
    };
    let data = labelled("in seconds")
        .column("routines", Vec::len)
        .column("faster", faster)
        .times("*_seconds", OURS, 6, ours)
        .times("relative_*", OURS, 2, our_ratios)
        .times("published_*_seconds", THEIRS, 4, theirs)
        .times("published_relative_*", THEIRS, 2, their_ratios);
    let absolute = labelled("in milliseconds")
        .column(heading("Routines"), Vec::len)
        .times("*_ms", OURS, 3, |row| in_milliseconds(ours(row)))
        .times("published_*_ms", THEIRS, 1, |row| {
            in_milliseconds(theirs(row))
        });
    let ratios = labelled(&format!("relative to {}", context.baseline))
        .column(heading("Faster"), faster)
        .times("relative_*", OURS, 2, our_ratios)
        .times("published_relative_*", THEIRS, 2, their_ratios);
    Ok(context.tables(data.data, vec![absolute.shown, ratios.shown], &NOTES))
}

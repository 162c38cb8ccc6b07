//! The bundled reports whose shape is too peculiar for a `[[table]]` or a `[[figure]]`.

mod diouf;
mod leaderboard;
mod liu;
mod one_machine;
mod peixotto;
mod scheduling;
mod scratchpad;
mod search_efficiency;
mod time;

pub use self::scratchpad::{Placed, draw_placement};
use crate::output::{PICTURES, ROUTINES, TABLE};
use crate::{Context, Report, Result};

const INTERVAL_NOTE: &str = "95%: percentile bootstrap interval of the geometric mean, from 2000 resamples of the routines.";

type Make = fn(&Context) -> Result<Report>;

/// How a report is made. What it measures, and its description, are in its experiment file.
pub(crate) struct BuiltIn {
    name: &'static str,
    /// What follows its name in the names of its files.
    pub(crate) files: &'static [&'static [&'static str]],
    pub(crate) make: Make,
}

const fn report(
    name: &'static str,
    files: &'static [&'static [&'static str]],
    make: Make,
) -> BuiltIn {
    BuiltIn { name, files, make }
}

#[rustfmt::skip]
const OURS: &[BuiltIn] = &[
    report("leaderboard", &[TABLE, leaderboard::DETAILS, PICTURES, &["-times.csv"]], leaderboard::with_times),
    report("best-other-input", &[TABLE, leaderboard::DETAILS], leaderboard::tables),
    report("search-efficiency", &[TABLE, PICTURES], search_efficiency::search_efficiency),
    report("scheduling", &[TABLE, ROUTINES, PICTURES, scheduling::SPILLS], scheduling::scheduling),
];

fn all() -> impl Iterator<Item = &'static BuiltIn> {
    let studies = [
        peixotto::ALL,
        liu::ALL,
        diouf::ALL,
        scratchpad::ALL,
        time::ALL,
        OURS,
    ];
    studies.into_iter().flatten()
}

pub(crate) fn built_in(name: &str) -> Option<&'static BuiltIn> {
    all().find(|report| report.name == name)
}

/// The names of the reports that are written in Rust.
pub fn built_in_names() -> impl Iterator<Item = &'static str> {
    all().map(|report| report.name)
}

//! The studies that set counts beside measured time.

mod fit;
mod prediction;
mod ranking;

use spillway_ir::Counts;
use spillway_results::standard::{COPIES, JUMPS, LOADS, OPS, SAVES, STORES};
use spillway_results::{Key, Observation};

use super::{BuiltIn, report};
use crate::output::{PICTURES, TABLE};

pub(super) const ALL: &[BuiltIn] = &[
    report(
        "counts-and-time",
        &[TABLE, PICTURES, prediction::DETAILS],
        prediction::counts_and_time,
    ),
    report(
        "table-6.3-timed",
        &[TABLE, &["-programs.csv"]],
        ranking::table_6_3_timed,
    ),
];

/// What the program of `key` executes in all, under the series with that label.
pub(super) fn total(all: &[Observation], key: &Key, label: &str) -> Counts {
    let is_part = |it: &&Observation| {
        (&it.key.program, it.label(), it.key.machine, it.key.weights)
            == (&key.program, label, key.machine, key.weights)
    };
    let sum = |metric| {
        all.iter()
            .filter(is_part)
            .map(|it| it.count(metric))
            .sum::<u64>()
    };
    // Nearly every register that is saved is restored.
    let (both, restores) = (sum(&SAVES), sum(&SAVES) / 2);
    Counts {
        ops: sum(&OPS),
        loads: sum(&LOADS),
        stores: sum(&STORES),
        copies: sum(&COPIES),
        jumps: sum(&JUMPS),
        saves: both - restores,
        restores,
        remats: 0,
    }
}

//! The local-memory studies of Diouf (2011), and the drawing of a placement.

mod drawing;
mod fragmentation;
mod latency;

use spillway_results::{Metric, Observation};

pub use self::drawing::{Placed, draw_placement};
use super::{BuiltIn, report};
use crate::Context;
use crate::output::{PICTURES, TABLE};

#[rustfmt::skip]
pub(super) const ALL: &[BuiltIn] = &[
    report("scratchpad-latency", &[TABLE, PICTURES], latency::latency),
    report("scratchpad-fragmentation", &[TABLE, PICTURES], fragmentation::fragmentation),
];

/// The placements of which `metric` was measured.
fn placements<'a>(context: &Context<'a>, metric: &Metric) -> Vec<&'a Observation> {
    let all = context.results.placements.iter();
    all.filter(|it| it.get(metric).is_some()).collect()
}

/// One of the values that name a placement's case.
fn case<'a>(placement: &'a Observation, key: &str) -> &'a str {
    placement.key.series.value_of(key).unwrap_or_default()
}

fn numeric_case(placement: &Observation, key: &str) -> u32 {
    case(placement, key).parse().unwrap_or_default()
}

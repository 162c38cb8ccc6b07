//! The tables and figures of Peixotto (2008), with the published values beside ours; the test of
//! its claims; and studies of what it could not tell.

mod chance;
mod choices;
mod claims;
mod descent;
mod figure_6_8;
mod frequencies;
mod headline;
mod local_registers;
mod memory_weights;
mod namesakes;
mod other_input;
mod parameter_effects;
mod search_space;
mod seed_spread;
mod subset;
mod table_6_1;
mod table_6_2;
mod table_6_4;
mod table_6_7;
mod tuned_briggs;

use spillway_data::published::TABLE_6_3;
use spillway_results::Role;

use super::{BuiltIn, report};
use crate::comparison::Comparison;
use crate::output::{FIGURE, ROUTINES, TABLE};

#[rustfmt::skip]
pub(super) const ALL: &[BuiltIn] = &[
    report("table-5.1", &[TABLE], search_space::table_5_1),
    report("table-5.2", &[TABLE], search_space::table_5_2),
    report("table-6.1", &[TABLE], table_6_1::table_6_1),
    report("table-6.2", &[TABLE], table_6_2::table_6_2),
    report("table-6.3", &[TABLE, ROUTINES], headline::table_6_3),
    report("table-6.4", &[TABLE], table_6_4::table_6_4),
    report("table-6.5", &[TABLE], frequencies::table_6_5),
    report("table-6.6", &[TABLE], frequencies::table_6_6),
    report("table-6.7", &[TABLE], table_6_7::table_6_7),
    report("figure-6.4", &[FIGURE], headline::figure_6_4),
    report("figure-6.5", &[FIGURE], local_registers::figure_6_5),
    report("figure-6.6", &[FIGURE], descent::figure_6_6),
    report("figure-6.7", &[FIGURE], descent::figure_6_7),
    report("figure-6.8", &[FIGURE], figure_6_8::figure_6_8),
    report("claims", &[TABLE], claims::claims),
    report("seed-spread", &[TABLE], seed_spread::seed_spread),
    report("other-input", &[TABLE, ROUTINES], other_input::other_input),
    report("parameter-effects", &[TABLE], parameter_effects::parameter_effects),
    report("memory-weights", &[TABLE], memory_weights::memory_weights),
    report("tuned-briggs", &[TABLE, ROUTINES], tuned_briggs::tuned_briggs),
];

/// The decimals of a ratio in the thesis.
const PUBLISHED_DECIMALS: usize = 2;
const PUBLISHED_NOTE: &str = "Pub.: as published by Peixotto (2008), who measured other programs.";

/// What the thesis's tables call the series with that role.
fn published_name(role: Option<Role>) -> Option<&'static str> {
    match role? {
        Role::ChaitinBriggs => Some("CB"),
        Role::Adapted => Some("AC"),
        Role::Engineered => Some("EC"),
        Role::Classic => Some("CC"),
        _ => None,
    }
}

/// What Table 6.3 prints for the same allocator and register count.
fn published(comparison: &Comparison, measure: &str) -> Option<f64> {
    let k = comparison.registers().to_string();
    TABLE_6_3.get([&k, published_name(comparison.role())?, measure])
}

//! A spill choice for `briggs`, and a priority function for `priority`.

use std::process::ExitCode;

use spillway::{LiveRange, Plugin, SpillCandidate};

/// The least is spilled first.
fn per_area(range: &SpillCandidate) -> f64 {
    range.cost / range.area
}

/// The greatest is coloured first.
fn per_root(range: &LiveRange) -> f64 {
    range.savings / range.blocks.sqrt()
}

fn main() -> ExitCode {
    spillway::main_with([
        Plugin::spill_choice("per-area", "Briggs, by cost over area", per_area),
        Plugin::priority("per-root", "Engineered, kinder to long ranges", per_root),
    ])
}

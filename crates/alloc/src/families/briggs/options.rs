//! The parameters of `briggs` and `chaitin`.

use crate::shared::colouring::{Remat, Sharing, SpillMetric};
use crate::{Parameter, Settings};

pub(super) const OF_BRIGGS: &[Parameter] = &[
    REMATERIALISE,
    CLOSE_REFERENCES,
    OPTIMISTIC,
    COALESCING,
    BIAS,
    LOOKAHEAD,
    METRIC,
];
pub(super) const OF_CHAITIN: &[Parameter] = &[CLOSE_REFERENCES, METRIC];

const REMATERIALISE: Parameter = Parameter::choice(
    "remat",
    "Which values are recomputed instead of stored and loaded",
    &["none", "briggs", "chaitin", "loads"],
    1,
);
const CLOSE_REFERENCES: Parameter = Parameter::flag(
    "close-references",
    "References to a spilled range share a register if no range dies between them",
    true,
);
const OPTIMISTIC: Parameter = Parameter::flag(
    "optimistic",
    "A spill candidate is spilled only if select finds it no colour",
    true,
);
const COALESCING: Parameter = Parameter::choice(
    "coalescing",
    "Which copies are removed",
    &["aggressive", "conservative", "iterated"],
    0,
);
const BIAS: Parameter = Parameter::flag(
    "bias",
    "A range takes the colour at the other end of a copy, if it can",
    true,
);
const LOOKAHEAD: Parameter = Parameter::flag(
    "lookahead",
    "A range avoids colours that the other end of a copy cannot take",
    true,
);
const METRIC_NAMES: [&str; 6] = {
    let [a, b, c, d, e] = SpillMetric::NAMES;
    [a, b, c, d, e, "best-of-three"]
};
const METRIC: Parameter = Parameter::choice(
    "metric",
    "The spill candidate has the least of this",
    &METRIC_NAMES,
    1,
);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Coalescing {
    /// Except of splits, which it would undo.
    Aggressive,
    Conservative,
    Iterated,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Options {
    pub(super) remat: Remat,
    pub(super) sharing: Sharing,
    pub(super) optimistic: bool,
    pub(super) coalescing: Coalescing,
    pub(super) bias: bool,
    pub(super) lookahead: bool,
    /// Each round tries them all.
    pub(super) metrics: &'static [SpillMetric],
}

impl Options {
    pub(super) fn chaitin(settings: &Settings) -> Self {
        let all: &[SpillMetric] = &SpillMetric::ALL;
        let metrics = [
            &all[0..1],
            &all[1..2],
            &all[2..3],
            &all[3..4],
            &all[4..5],
            &all[2..5],
        ];
        Self {
            remat: Remat::Chaitin,
            sharing: if settings.flag(&CLOSE_REFERENCES) {
                Sharing::All
            } else {
                Sharing::Nothing
            },
            optimistic: false,
            coalescing: Coalescing::Aggressive,
            bias: false,
            lookahead: false,
            metrics: settings
                .optional_choice(&METRIC, &metrics)
                .unwrap_or(&[SpillMetric::Degree]),
        }
    }

    pub(super) fn briggs(settings: &Settings) -> Self {
        use Coalescing::*;
        let remats = [Remat::None, Remat::Briggs, Remat::Chaitin, Remat::Loads];
        Self {
            remat: settings.choice(&REMATERIALISE, &remats),
            optimistic: settings.flag(&OPTIMISTIC),
            coalescing: settings.choice(&COALESCING, &[Aggressive, Conservative, Iterated]),
            bias: settings.flag(&BIAS),
            lookahead: settings.flag(&LOOKAHEAD),
            ..Self::chaitin(settings)
        }
    }
}

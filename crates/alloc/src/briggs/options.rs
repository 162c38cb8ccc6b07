//! The parameters of `briggs` and `chaitin`.

use crate::colouring::{Metric, Remat, Sharing};
use crate::plugged::SpillChoice;
use crate::{Domain, Parameter, Settings, Value};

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

const fn refinement(name: &'static str, description: &'static str) -> Parameter {
    Parameter {
        name,
        letter: None,
        description,
        domain: Domain::Flag,
        default: Value::Flag(true),
    }
}

const REMATERIALISE: Parameter = Parameter {
    name: "remat",
    letter: None,
    description: "Which values are recomputed instead of stored and loaded",
    domain: Domain::Choice(&["none", "briggs", "chaitin", "loads"]),
    default: Value::Choice(1),
};
const CLOSE_REFERENCES: Parameter = refinement(
    "close-references",
    "References to a spilled range share a register if no range dies between them",
);
const OPTIMISTIC: Parameter = refinement(
    "optimistic",
    "A spill candidate is spilled only if select finds it no colour",
);
const COALESCING: Parameter = Parameter {
    name: "coalescing",
    letter: None,
    description: "Which copies are removed",
    domain: Domain::Choice(&["aggressive", "conservative", "iterated"]),
    default: Value::Choice(0),
};
const BIAS: Parameter = refinement(
    "bias",
    "A range takes the colour at the other end of a copy, if it can",
);
const LOOKAHEAD: Parameter = refinement(
    "lookahead",
    "A range avoids colours that the other end of a copy cannot take",
);
pub(crate) const METRIC: Parameter = Parameter {
    name: "metric",
    letter: None,
    description: "The spill candidate has the least of this",
    domain: Domain::Choice(&{
        let [a, b, c, d, e] = Metric::NAMES;
        [a, b, c, d, e, "best-of-three"]
    }),
    default: Value::Choice(1),
};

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
    pub(super) metrics: &'static [Metric],
    /// Ranks the ranges of finite cost in their place.
    pub(super) spill_choice: Option<SpillChoice>,
}

impl Options {
    pub(super) fn chaitin(settings: &Settings) -> Self {
        let all: &[Metric] = &Metric::ALL;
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
                .unwrap_or(&[Metric::Degree]),
            spill_choice: None,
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

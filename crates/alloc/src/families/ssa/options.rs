//! The constants of `ssa`, as parameters.

use super::assign::Effort;
use super::estimate::LoopHeuristics;
use super::spill::Relaxation;
use crate::{Parameter, Settings};

const LOOP_WEIGHT: Parameter = Parameter::integer(
    "loop-weight",
    "How many times a loop is taken to run",
    (1, 16, 1000),
    &[4, 8, 16, 32],
);
const LOOP_ODDS: Parameter = Parameter::integer(
    "loop-odds",
    "How many times likelier a branch is to enter a loop than to pass it by",
    (1, 4, 1000),
    &[1, 4, 16],
);
const LOOP_EXIT: Parameter = Parameter::integer(
    "loop-exit",
    "What leaving a loop adds to a next-use distance, where an operation adds 2",
    (0, 100, 1_000_000),
    &[0, 100, 100_000],
);
const REMAT_DISTANCE: Parameter = Parameter::integer(
    "remat-distance",
    "The percentage of its distance that a value counts for if it can be recomputed",
    (1, 150, 1_000_000),
    &[100, 150, 300],
);
const STORE_WEIGHT: Parameter = Parameter::integer(
    "store-weight",
    "A value that needs a store here counts for its distance divided by one more than this",
    (0, 2, 1000),
    &[0, 1, 2, 4],
);
const SPAN: Parameter = Parameter::integer(
    "span",
    "The most blocks that a spilled value's minimum cut covers, for each of its references",
    (1, 64, 1_000_000),
    &[4, 16, 64, 1000],
);
const JOIN: Parameter = Parameter::integer(
    "join",
    "A block starts with the values that are in registers on this percentage of the ways in",
    (0, 50, 100),
    &[1, 50, 100],
);
const JUMP: Parameter = Parameter::integer(
    "jump",
    "The percentage of a critical edge's jump that each load or store there is charged",
    (0, 50, 100),
    &[0, 50, 100],
);
const THRIFT: Parameter = Parameter::integer(
    "thrift",
    "The percentage of its cost that saving and restoring a callee-saved register counts for",
    (0, 100, 10_000),
    &[0, 50, 100, 200],
);
const SWEEPS: Parameter = Parameter::integer(
    "sweeps",
    "How often each spilled variable is placed again by minimum cut; with 0, only its stores are",
    (0, 1, 100),
    &[0, 1, 3],
);
const RECOLOUR: Parameter = Parameter::integer(
    "recolour",
    "The most live segments that are recoloured to remove one copy",
    (0, 32, 100_000),
    &[0, 32, 512],
);
const REMAT: Parameter = Parameter::choice(
    "remat",
    "What is recomputed: nothing, constants, also constant loads, or also constants wherever that is cheapest",
    &["none", "constants", "loads", "anywhere"],
    1,
);

const SINK: Parameter = Parameter::flag(
    "sink",
    "First sink the copies and constants that only later blocks read",
    true,
);

const HOIST: Parameter = Parameter::flag(
    "hoist",
    "Then move them before a branch, where that empties its likelier way",
    true,
);

pub(super) const PARAMETERS: &[Parameter] = &[
    LOOP_WEIGHT,
    LOOP_ODDS,
    LOOP_EXIT,
    SINK,
    HOIST,
    REMAT,
    REMAT_DISTANCE,
    STORE_WEIGHT,
    SPAN,
    JOIN,
    JUMP,
    THRIFT,
    SWEEPS,
    RECOLOUR,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Remat {
    None,
    /// Variables that hold one constant throughout, anywhere below their definitions.
    Constants,
    /// Also values whose memory is not written while they live.
    Loads,
    /// Also every use of a constant, from one variable for each that is live from the entry.
    Anywhere,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Options {
    pub(crate) heuristics: LoopHeuristics,
    pub(crate) loop_exit: u32,
    pub(crate) sink: bool,
    pub(crate) hoist: bool,
    pub(crate) remat: Remat,
    pub(crate) remat_percent: u32,
    pub(crate) store_weight: u32,
    pub(crate) span: u32,
    pub(crate) join_percent: u32,
    pub(crate) jump_percent: u32,
    pub(crate) callee_saved_percent: u32,
    pub(crate) sweeps: u32,
    pub(crate) recolouring: Effort,
    /// It is no parameter, and only `best` has one.
    pub(crate) relaxation: Option<Relaxation>,
}

impl Options {
    pub(super) fn new(settings: &Settings) -> Self {
        Self {
            heuristics: LoopHeuristics {
                trips: settings.integer(&LOOP_WEIGHT).into(),
                entering: settings.integer(&LOOP_ODDS).into(),
            },
            loop_exit: settings.integer(&LOOP_EXIT),
            sink: settings.flag(&SINK),
            hoist: settings.flag(&HOIST),
            remat: settings.choice(
                &REMAT,
                &[Remat::None, Remat::Constants, Remat::Loads, Remat::Anywhere],
            ),
            remat_percent: settings.integer(&REMAT_DISTANCE),
            store_weight: settings.integer(&STORE_WEIGHT),
            span: settings.integer(&SPAN),
            join_percent: settings.integer(&JOIN),
            jump_percent: settings.integer(&JUMP),
            callee_saved_percent: settings.integer(&THRIFT),
            sweeps: settings.integer(&SWEEPS),
            recolouring: Effort {
                segments: settings.integer(&RECOLOUR),
                visits: 4,
                reach: 16,
                sweeps: 2,
                indirect_from: None,
            },
            relaxation: None,
        }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::new(&Settings::defaults(PARAMETERS))
    }
}

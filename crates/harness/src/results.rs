//! What an experiment finds.

use std::time::Duration;

use spillway_alloc::Spec;
use spillway_ir::{Counts, Machine, Weights};
use spillway_search::Improvement;

/// One routine under one series, on one machine and with one pair of weights.
#[derive(Clone, Debug)]
pub struct Measurement {
    pub program: String,
    pub routine: String,
    pub series: String,
    pub group: String,
    pub varied: Vec<(String, String)>,
    /// The search's seed, if the series is tuned.
    pub seed: Option<u64>,
    pub weights: Weights,
    /// Text that replays the allocation.
    pub allocator: String,
    pub spec: Spec,
    pub machine: Machine,
    pub size: u64,
    pub base: u64,
    /// Whether `base` and `counts` come from loop depth, not from a run.
    pub estimated: bool,
    pub counts: Counts,
    /// The slots of its frame.
    pub frame: u64,
    /// The mean of the timing runs. Without those, the time taken when it was first built.
    pub time: Duration,
    /// Evaluations over all runs, if the series is tuned.
    pub trials: Option<u32>,
    /// One for each run, in costs on the input that was tuned on.
    pub descents: Vec<Vec<Improvement>>,
    pub effects: Vec<Effect>,
    /// Whether the thesis would have kept the routine at this k.
    pub in_subset: bool,
}

/// The cost with one parameter changed from the reported settings.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Effect {
    pub parameter: &'static str,
    pub setting: String,
    pub cost: u64,
}

/// Each allocation was checked. Those of routines that run were also executed.
#[derive(Clone, Debug, Default)]
pub struct Results {
    /// By machine, k, weights, series, program and routine.
    pub measurements: Vec<Measurement>,
}

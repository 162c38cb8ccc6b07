//! What an experiment finds.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use spillway_alloc::{Bound, Spec, Spilling};
use spillway_ir::{Counts, Machine, Weights};
use spillway_search::Improvement;

use crate::{Ending, Series};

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
    /// How the run ended, if not with status 0.
    pub ending: Option<Ending>,
    pub counts: Counts,
    /// If the experiment asks for them.
    pub cycles: Option<u64>,
    /// If the experiment asks for it, and the allocator keeps the order that it is given.
    pub bound: Option<Bound>,
    /// The slots of its frame.
    pub frame: u64,
    pub spilling: Option<Spilling>,
    /// The mean of the timing runs. Without those, the time taken when it was first built.
    pub time: Duration,
    /// Evaluations over all runs, if the series is tuned.
    pub trials: Option<u32>,
    /// One for each run of the routine's own search, in costs on the input that was tuned on.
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
    /// Of the series that record their trials, in the same order.
    pub surveys: Vec<Surveyed>,
}

/// Every trial of the searches for one setting to serve a whole program.
#[derive(Clone, Debug)]
pub struct Surveyed {
    pub program: String,
    pub series: Series,
    pub machine: Machine,
    pub weights: Weights,
    /// Those that were searched.
    pub parameters: Vec<&'static str>,
    pub runs: Vec<Vec<Visit>>,
}

/// One such trial. Its allocations were checked, but not executed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Visit {
    /// Of [`Surveyed::parameters`].
    pub settings: Vec<String>,
    pub cost: u64,
    /// As in [`spillway_search::Stage`].
    pub path: u32,
    pub step: u32,
    pub trace: Option<ProgramTrace>,
}

/// Each routine's [`spillway_alloc::Trace`], with the ranges numbered through the program.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProgramTrace {
    /// How many ranges have each degree.
    pub degrees: Vec<u32>,
    pub floats: u32,
    pub spilled: Vec<u32>,
    pub coalesced: Vec<u32>,
    pub loads: u32,
    pub stores: u32,
    pub spill_cost: u64,
}

//! The one record of a result, and all that an experiment finds.

use std::sync::Arc;

use spillway_ir::{Machine, Program, Weights};

use crate::{Ending, Improvement, Metrics, TrialLog};

/// Which series a result belongs to.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SeriesKey {
    /// Unique in its experiment: the group, and whatever sets this series apart within it.
    pub label: String,
    /// The label of the `[[series]]` that this one was crossed from.
    pub group: String,
    /// What sets it apart within its group: parameters, `strategy` or `seed`, each with its value.
    pub varied: Vec<(String, String)>,
    /// The seed of its search, if it is tuned.
    pub seed: Option<u64>,
    /// Whether its allocator reads the profile.
    pub is_guided: bool,
}

/// What was measured.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Key {
    pub program: String,
    /// [`Key::WHOLE_PROGRAM`] if the result is not of one routine.
    pub routine: String,
    pub series: Arc<SeriesKey>,
    /// With its register count.
    pub machine: Machine,
    pub weights: Weights,
}

impl Key {
    pub const WHOLE_PROGRAM: &str = "*";
}

/// One result. The allocation behind it was checked, and executed if its routine runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Observation {
    pub key: Key,
    /// The allocator with its settings, as text that replays this allocation. Under a tuned series it
    /// differs from routine to routine.
    pub allocator: String,
    pub basis: Basis,
    pub metrics: Metrics,
    /// One for each run of the routine's own search, in costs on the input that was tuned on.
    pub descents: Vec<Vec<Improvement>>,
    /// If the series asks for them.
    pub effects: Vec<Effect>,
}

/// What counts rest on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    Run(Ending),
    /// The program was not run, and frequencies come from loop depth.
    Estimate,
}

impl Basis {
    /// How the run ended, if that was not with status 0.
    pub fn unusual_ending(self) -> Option<Ending> {
        match self {
            Basis::Run(Ending::SUCCESS) | Basis::Estimate => None,
            Basis::Run(ending) => Some(ending),
        }
    }
}

/// The cost of an observation's allocation with one parameter changed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Effect {
    pub parameter: &'static str,
    pub setting: String,
    pub cost: u64,
}

#[derive(Clone, Debug)]
pub struct MeasuredProgram {
    pub name: String,
    /// What the allocators received.
    pub code: Arc<Program>,
    pub basis: Basis,
    /// Of all that its run printed and wrote.
    pub output_hash: Option<u128>,
}

/// All that an experiment finds.
#[derive(Clone, Debug, Default)]
pub struct Results {
    pub programs: Vec<MeasuredProgram>,
    /// Of register allocations: by machine, k, weights, series, program and routine.
    pub observations: Vec<Observation>,
    /// Of arrays in a local memory. Their series' `varied` names the case.
    pub placements: Vec<Observation>,
    /// Of the series that record their trials, in the order of the observations.
    pub trial_logs: Vec<TrialLog>,
}

//! The one record of a result, and all that an experiment finds.

use std::sync::Arc;

use spillway_ir::{Machine, Program, Weights};

use crate::standard::{BASE, COST};
use crate::{Ending, Improvement, Metric, Metrics, Role, TrialLog, Unit};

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
    pub role: Option<Role>,
    /// What figures call it, if not by its label.
    pub legend: Option<String>,
}

impl SeriesKey {
    /// Its value of a key that is varied within its group.
    pub fn value_of(&self, key: &str) -> Option<&str> {
        let found = self.varied.iter().find(|(name, _)| name == key);
        found.map(|(_, value)| value.as_str())
    }

    pub fn legend(&self) -> &str {
        self.legend.as_ref().unwrap_or(&self.label)
    }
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

impl Observation {
    pub fn get(&self, metric: &Metric) -> Option<u64> {
        self.metrics.get(metric)
    }

    /// 0 if the metric has no value.
    pub fn count(&self, metric: &Metric) -> u64 {
        self.get(metric).unwrap_or(0)
    }

    /// The word that the value of a [choice](Unit::Choice) stands for.
    pub fn word(&self, metric: &Metric) -> Option<&'static str> {
        let Unit::Choice(words) = metric.unit else {
            return None;
        };
        words.get(self.get(metric)? as usize).copied()
    }

    /// Of a choice between `false` and `true`.
    pub fn flag(&self, metric: &Metric) -> Option<bool> {
        self.word(metric)?.parse().ok()
    }

    pub fn cost(&self) -> u64 {
        self.count(&COST)
    }

    pub fn ran(&self) -> bool {
        self.count(&BASE) > 0
    }

    /// The program and the routine, which together tell the routine from every other.
    pub fn name(&self) -> (&str, &str) {
        (&self.key.program, &self.key.routine)
    }

    /// That of its series.
    pub fn label(&self) -> &str {
        &self.key.series.label
    }

    pub fn has_role(&self, role: Role) -> bool {
        self.key.series.role == Some(role)
    }

    pub fn registers(&self) -> u32 {
        self.key.machine.k()
    }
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

/// A whole program's running time under one series, beside the baseline's. Unlike a count, it
/// belongs to one computer and one day.
#[derive(Clone, Debug, PartialEq)]
pub struct RunTime {
    /// Under the baseline's own key stands the control: the baseline against itself.
    pub key: Key,
    /// One for each layout of the code.
    pub samples: Vec<TimeSample>,
    /// For each number of copies that were run at once, the seconds of each run, all in one layout.
    pub simultaneous: Vec<(u32, Vec<f64>)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimeSample {
    /// Of one run.
    pub seconds: f64,
    /// To the baseline's.
    pub ratio: f64,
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
    /// If the experiment asks for them.
    pub run_times: Vec<RunTime>,
    /// The processor that they were measured on.
    pub processor: Option<String>,
}

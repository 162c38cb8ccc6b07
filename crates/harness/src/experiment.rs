//! What an experiment measures.

use std::fmt;
use std::path::PathBuf;

use spillway_alloc::Spec;
use spillway_ir::MachineKind;
use spillway_search::StrategyKind;

use crate::Input;

/// Every series, on every routine of the programs, at every register count.
#[derive(Clone, Debug)]
pub struct Experiment {
    pub description: String,
    /// Files, bundled programs and groups.
    pub programs: Vec<PathBuf>,
    pub input: Input,
    pub optimise: bool,
    pub machine: MachineKind,
    pub registers: Vec<u32>,
    pub seed: u64,
    pub series: Vec<Series>,
    /// The tables and figures to make, by name.
    pub reports: Vec<String>,
}

impl Default for Experiment {
    fn default() -> Self {
        Self {
            description: String::new(),
            programs: Vec::new(),
            input: Input::default(),
            optimise: true,
            machine: MachineKind::default(),
            registers: Vec::new(),
            seed: 1,
            series: Vec::new(),
            reports: Vec::new(),
        }
    }
}

/// One allocator, as it is or tuned for each routine.
#[derive(Clone, Debug)]
pub struct Series {
    pub label: String,
    pub spec: Spec,
    pub search: Option<Search>,
}

impl From<Spec> for Series {
    fn from(spec: Spec) -> Self {
        Self {
            label: spec.to_string(),
            spec,
            search: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Search {
    pub strategy: StrategyKind,
    /// Evaluations in each run.
    pub budget: u32,
    /// Independent runs, of which the best counts.
    pub runs: u32,
    /// The percentage of a point's neighbours that a climber tries before it restarts.
    pub patience: u32,
}

impl Default for Search {
    fn default() -> Self {
        Self {
            strategy: StrategyKind::HillClimb,
            budget: 1000,
            runs: 1,
            patience: 20,
        }
    }
}

impl fmt::Display for Search {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (strategy, patience, budget) = (self.strategy.name(), self.patience, self.budget);
        write!(f, "{strategy}, patience {patience}%, {budget} evaluations")?;
        if self.runs > 1 {
            write!(f, ", best of {} runs", self.runs)?;
        }
        Ok(())
    }
}

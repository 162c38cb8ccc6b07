//! How a series is tuned.

use std::fmt;

use spillway_ir::Weights;
use spillway_search::StrategyKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Search {
    pub strategy: StrategyKind,
    /// Evaluations in each run.
    pub budget: u32,
    /// Independent runs, of which the best counts.
    pub runs: u32,
    /// The percentage of a point's neighbours that a climber tries before it restarts.
    pub patience: u32,
    pub seed: u64,
    pub scope: Scope,
    pub objective: Objective,
}

/// What a search minimises.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Objective {
    /// With spill code weighted.
    Ops,
    Cycles,
    /// Measured, so that no two searches need agree.
    Time,
}

impl Objective {
    pub const ALL: [(&str, Objective); 3] = [
        ("ops", Objective::Ops),
        ("cycles", Objective::Cycles),
        ("time", Objective::Time),
    ];
}

/// What one setting serves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Routine,
    Program(Record),
}

/// What a search over a whole program reports. Whatever is reported is also checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Record {
    Best,
    /// Every trial.
    Costs,
    /// Every trial, with what became of the live ranges.
    Traces,
}

impl Search {
    pub const MOST_RUNS: u32 = 1000;

    pub(crate) fn record(self) -> Record {
        match self.scope {
            Scope::Routine => Record::Best,
            Scope::Program(record) => record,
        }
    }

    /// Whether each routine's search can run without the others.
    pub(crate) fn is_by_routine(self) -> bool {
        self.scope == Scope::Routine && self.objective == Objective::Ops
    }

    /// All that the `nth` run's course depends on, besides the code and the allocator.
    pub(crate) fn conditions(self, nth: u32, weights: Weights) -> String {
        let Self {
            strategy,
            budget,
            patience,
            seed,
            scope,
            objective,
            runs: _,
        } = self;
        let scope = match scope {
            Scope::Routine => String::new(),
            Scope::Program(record) => format!(" record={record:?}").to_lowercase(),
        };
        let objective = match objective {
            Objective::Ops => "",
            Objective::Cycles => " cycles",
            Objective::Time => " time",
        };
        format!(
            "{} budget={budget} patience={patience} seed={seed} run={nth} weights={}{scope}{objective}",
            strategy.name(),
            weights.spelt_out()
        )
    }
}

impl Default for Search {
    fn default() -> Self {
        Self {
            strategy: StrategyKind::HillClimb,
            budget: 1000,
            runs: 1,
            patience: 20,
            seed: 1,
            scope: Scope::Routine,
            objective: Objective::Ops,
        }
    }
}

impl fmt::Display for Search {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.strategy.name())?;
        if self.strategy.has_patience() {
            write!(f, ", patience {}%", self.patience)?;
        }
        let budget = if self.strategy == StrategyKind::Grid {
            "up to "
        } else {
            ""
        };
        write!(f, ", {budget}{} evaluations", self.budget)?;
        if self.scope != Scope::Routine {
            f.write_str(" of whole programs")?;
        }
        f.write_str(match self.objective {
            Objective::Ops => "",
            Objective::Cycles => ", for cycles",
            Objective::Time => ", for time",
        })?;
        if self.runs > 1 {
            write!(f, ", best of {} runs", self.runs)?;
        }
        Ok(())
    }
}

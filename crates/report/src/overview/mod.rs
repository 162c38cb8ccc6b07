//! What `compare`, `tune` and `sweep` tell people: the programs' totals, the ranking that follows from
//! them, and the routines that make the difference.

mod differences;
mod programs;
mod ranking;

use spillway_ir::{Machine, Weights};
use spillway_results::standard::CYCLES;
use spillway_results::{Metric, Observation};

pub use self::differences::Difference;
use crate::comparison::Comparison;
use crate::table::{Sheet, is_weighted};
use crate::{Result, Table, distinct};

/// Of a terminal.
const LINE_WIDTH: usize = 100;

pub struct Overview<'a> {
    observations: &'a [Observation],
    comparisons: Vec<Comparison<'a>>,
    baseline: &'a str,
    /// What is totalled and ranked.
    metric: &'static Metric,
    /// Those in which a measured routine ran.
    programs: Vec<&'a str>,
}

impl<'a> Overview<'a> {
    pub fn new(
        observations: &'a [Observation],
        baseline: &'a str,
        metric: &'static Metric,
    ) -> Result<Self> {
        let ran = observations.iter().filter(|it| it.ran());
        Ok(Self {
            observations,
            comparisons: Comparison::all(observations, baseline)?,
            baseline,
            metric,
            programs: distinct(ran.map(|it| it.key.program.as_str())),
        })
    }

    /// Each program's totals, if there are several programs, and then the ranking.
    pub fn totals(&self) -> Vec<Table> {
        let mut tables = Vec::new();
        if self.programs.len() > 1 {
            tables.extend(self.targets().flat_map(|field| self.by_program(field)));
        }
        tables.push(self.ranking());
        tables
    }

    /// The series on each machine, with each register count and weights.
    fn targets(&self) -> impl Iterator<Item = &[Comparison<'a>]> {
        self.comparisons.chunk_by(|a, b| a.target() == b.target())
    }

    fn quantity(&self) -> &'static str {
        match self.metric == &CYCLES {
            true => "Cycles",
            false if is_weighted(self.observations) => "Weighted cost",
            false => "Operations executed",
        }
    }

    fn varies<T: PartialEq>(&self, part: fn((Machine, Weights)) -> T) -> bool {
        let mut pairs = self.comparisons.windows(2);
        pairs.any(|pair| part(pair[0].target()) != part(pair[1].target()))
    }

    fn has_machines(&self) -> bool {
        self.varies(|(machine, _)| machine.name())
    }

    fn has_weightings(&self) -> bool {
        self.varies(|(_, weights)| weights)
    }

    /// Such as `thesis, k = 8`.
    fn describe_target(&self, observation: &Observation) -> String {
        let key = &observation.key;
        let text = format!("{}, k = {}", key.machine.name(), key.machine.k());
        match self.has_weightings() {
            true => format!("{text}, weights {}", key.weights),
            false => text,
        }
    }

    /// Adds k, and the machine and the weights if they vary.
    fn with_target<'s, T>(
        &self,
        sheet: Sheet<'s, T>,
        of: impl Fn(&T) -> &'a Observation,
    ) -> Sheet<'s, T> {
        sheet
            .column(self.has_machines().then_some("Machine"), |it| {
                of(it).key.machine.name()
            })
            .column("k", |it| of(it).registers())
            .column(self.has_weightings().then_some("Weights"), |it| {
                of(it).key.weights
            })
    }
}

//! Searches for one setting to serve a whole program, trial by trial.

use crate::{Cell, Context, OutputFile, Report, Table, Weights};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Survey {
    pub program: String,
    /// As in [`crate::Row`].
    pub series: String,
    pub group: String,
    pub machine: String,
    pub registers: u32,
    pub weights: Weights,
    /// In percent, if the strategy is a climber.
    pub patience: Option<u32>,
    /// Every parameter, with its setting before the search.
    pub settings: Vec<(String, String)>,
    /// The parameters that the search changes.
    pub searched: Vec<String>,
    pub runs: Vec<Vec<Visit>>,
}

/// One trial.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Visit {
    /// Of [`Survey::searched`].
    pub settings: Vec<String>,
    /// Over all measured routines.
    pub cost: u64,
    /// Under Liu's climber: counted from 1, and within that from 0. Otherwise both are 0.
    pub path: u32,
    pub step: u32,
    pub trace: Option<Trace>,
}

/// What became of the program's live ranges, which have the same numbers in every trial.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Trace {
    /// How many ranges have each degree to begin with.
    pub degrees: Vec<u32>,
    /// How many are floating-point.
    pub floats: u32,
    pub spilled: Vec<u32>,
    pub coalesced: Vec<u32>,
    /// Written, not executed.
    pub loads: u32,
    pub stores: u32,
    /// As the allocator estimates it.
    pub spill_cost: u64,
}

/// A column's name, a heading, and how to find it.
pub(crate) type Statistic = (&'static str, &'static str, fn(&Trace) -> u64);

pub(crate) const STATISTICS: [Statistic; 5] = [
    ("coalesced", "Coalesced ranges", |trace| {
        trace.coalesced.len() as u64
    }),
    ("spilled", "Spilled ranges", |trace| {
        trace.spilled.len() as u64
    }),
    ("static_loads", "Loads added", |trace| trace.loads.into()),
    ("static_stores", "Stores added", |trace| trace.stores.into()),
    ("spill_cost", "Estimated spill cost", |trace| {
        trace.spill_cost
    }),
];

impl Survey {
    pub(crate) fn visits(&self) -> impl Iterator<Item = &Visit> {
        self.runs.iter().flatten()
    }

    /// A parameter's setting in one trial.
    pub(crate) fn setting<'a>(&'a self, visit: &'a Visit, parameter: &str) -> Option<&'a str> {
        let searched = self.searched.iter().zip(&visit.settings);
        let mut all = searched.chain(self.settings.iter().map(|(name, setting)| (name, setting)));
        all.find(|(name, _)| *name == parameter)
            .map(|(_, setting)| setting.as_str())
    }
}

/// `NAME-trials.csv`: every recorded trial.
pub fn raw_trials(context: &Context, name: &str) -> Report {
    let columns = "program,series,machine,registers,weights,run,trial,path,step,settings,cost";
    let mut data = Table::new(
        columns
            .split(',')
            .chain(STATISTICS.map(|statistic| statistic.0)),
    );
    for survey in context.surveys {
        for (run, visits) in (1u32..).zip(&survey.runs) {
            for (trial, visit) in (1..).zip(visits) {
                let labels = [&survey.program, &survey.series, &survey.machine].map(Cell::from);
                let settings = survey.searched.iter().zip(&visit.settings);
                let settings =
                    Vec::from_iter(settings.map(|(name, setting)| format!("{name}={setting}")));
                let mut cells = Vec::from(labels);
                cells.extend([survey.registers.into(), survey.weights.to_string().into()]);
                cells.extend([run, trial, visit.path, visit.step].map(Cell::from));
                cells.extend([settings.join(",").into(), visit.cost.into()]);
                cells.extend(STATISTICS.map(|(.., find)| visit.trace.as_ref().map(find).into()));
                data.push(cells);
            }
        }
    }
    Report {
        text: String::new(),
        files: vec![OutputFile::new(format!("{name}-trials.csv"), data.to_csv())],
        data,
    }
}

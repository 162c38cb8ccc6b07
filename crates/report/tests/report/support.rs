//! Made-up observations, and reports of them.

use std::collections::BTreeSet;
use std::sync::Arc;

use spillway_ir::{Machine, MachineKind, Weights, text};
use spillway_report::{Context, FigureStyle, Provenance, Report, ReportError};
use spillway_results::standard::*;
use spillway_results::*;

pub(crate) type Made = Result<Report, ReportError>;

pub(crate) fn thesis(k: u32) -> Machine {
    Machine::new(MachineKind::thesis(), k).unwrap()
}

/// A routine of program `p` that executes 100 operations before allocation, at 8 registers. Its
/// series has the role that the bundled studies give that label.
pub(crate) fn row(label: &str, routine: &str, ops: u64) -> Observation {
    let role = match label {
        "CB" => Some(Role::ChaitinBriggs),
        "CB-tuned" => Some(Role::TunedChaitinBriggs),
        "AC" => Some(Role::Adapted),
        "AC-other" => Some(Role::AdaptedElsewhere),
        "EC" => Some(Role::Engineered),
        "CC" => Some(Role::Classic),
        _ => Role::ALL.iter().find(|it| it.0 == label).map(|it| it.1),
    };
    let series = SeriesKey {
        label: label.into(),
        group: label.into(),
        role,
        ..SeriesKey::default()
    };
    let mut metrics = Metrics::default()
        .with(&BASE, 100)
        .with(&OPS, ops)
        .with(&COST, ops);
    for metric in [&SIZE, &LOADS, &STORES, &COPIES, &REMATS, &JUMPS, &MICROS] {
        metrics.set(metric, 0);
    }
    Observation {
        key: Key {
            program: "p".into(),
            routine: routine.into(),
            series: Arc::new(series),
            machine: thesis(8),
            weights: Weights::default(),
        },
        allocator: format!("{label}:for={routine}"),
        basis: Basis::Run(Ending::SUCCESS),
        metrics,
        descents: Vec::new(),
        effects: Vec::new(),
    }
}

/// One of the adapted allocator, whose search chose `settings`.
pub(crate) fn tuned(routine: &str, ops: u64, settings: &str) -> Observation {
    let row = row("AC", routine, ops).with(&TRIALS, 2000);
    row.edit(|it| it.allocator = format!("priority:{settings}"))
}

pub(crate) trait Edit: Sized {
    fn edit(self, change: impl FnOnce(&mut Observation)) -> Observation;

    fn with(self, metric: &Metric, value: impl Into<Option<u64>>) -> Observation {
        self.edit(|it| it.metrics.set(metric, value))
    }

    fn k(self, k: u32) -> Observation {
        self.edit(|it| it.key.machine = thesis(k))
    }

    fn program(self, name: &str) -> Observation {
        self.edit(|it| it.key.program = name.into())
    }

    fn weights(self, load: u32, store: u32) -> Observation {
        self.edit(|it| it.key.weights = Weights::of_memory(load, store))
    }

    fn series(self, change: impl FnOnce(&mut SeriesKey)) -> Observation {
        self.edit(|it| change(Arc::make_mut(&mut it.key.series)))
    }

    /// Makes it one of its group's series.
    fn varied(self, key: &str, value: impl ToString) -> Observation {
        self.series(|series| {
            series.label += &format!(" {key}={}", value.to_string());
            series.varied.push((key.into(), value.to_string()));
        })
    }

    /// Each run is the trials that improved, with their costs.
    fn descents(self, runs: &[&[(u32, u64)]]) -> Observation {
        let step = |&(trial, cost): &(u32, u64)| Improvement { trial, cost };
        let runs = runs.iter().map(|run| run.iter().map(step).collect());
        self.edit(|it| it.descents = runs.collect())
    }
}

impl Edit for Observation {
    fn edit(mut self, change: impl FnOnce(&mut Observation)) -> Observation {
        change(&mut self);
        self
    }
}

/// What a [`Context`] refers to.
pub(crate) struct Study {
    pub(crate) results: Results,
    pub(crate) baseline: &'static str,
    pub(crate) provenance: Provenance,
    pub(crate) style: FigureStyle,
}

impl Study {
    /// A routine called `wide_N` takes N parameters, which decides whether the thesis's subset has it.
    pub(crate) fn of(rows: &[Observation]) -> Self {
        let mut iloc = String::from(".iloc 1\n");
        for name in BTreeSet::from_iter(rows.iter().map(|it| &it.key.routine)) {
            let count = name.strip_prefix("wide_").map_or(1, |n| n.parse().unwrap());
            let parameters = Vec::from_iter((1..=count).map(|n| format!("r{n}"))).join(", ");
            iloc += &format!(".routine {name}\nL0: enter => {parameters}\nret\n");
        }
        let programs = BTreeSet::from_iter(rows.iter().map(|it| &it.key.program));
        let programs = programs.into_iter().map(|name| MeasuredProgram {
            output_hash: None,
            name: name.clone(),
            code: Arc::new(text::parse(&iloc).unwrap()),
            basis: Basis::Run(Ending::SUCCESS),
        });
        Self {
            results: Results {
                programs: programs.collect(),
                observations: rows.to_vec(),
                ..Results::default()
            },
            baseline: "CB",
            provenance: Provenance {
                version: "1.2.3".into(),
                ..Provenance::default()
            },
            style: FigureStyle {
                width: 108.0,
                font_size: 4.0,
            },
        }
    }

    /// Whatever is made writes only the files that were announced.
    pub(crate) fn request(&self, name: &str, kind: ReportKind) -> Made {
        let request = &ReportRequest::new(name, kind);
        let context = Context {
            request,
            results: &self.results,
            machines: &[thesis(8)],
            baseline: self.baseline,
            provenance: &self.provenance,
            style: &self.style,
        };
        let (report, mut announced) = (context.make()?, spillway_report::file_names(request));
        // A leaderboard has these only if bounds were measured.
        announced.retain(|file| !file.ends_with("-bounds.csv"));
        let written = BTreeSet::from_iter(report.files.iter().map(|file| &file.name));
        assert_eq!(written, BTreeSet::from_iter(&announced));
        Ok(report)
    }

    pub(crate) fn make(&self, name: &str) -> Made {
        self.request(name, ReportKind::BuiltIn)
    }
}

pub(crate) fn make(name: &str, rows: &[Observation]) -> Made {
    Study::of(rows).make(name)
}

pub(crate) fn bytes<'a>(report: &'a Report, ending: &str) -> &'a [u8] {
    let file = report.files.iter().find(|file| file.name.ends_with(ending));
    &file.unwrap().bytes
}

/// The lines of the report's first file with that ending.
pub(crate) fn lines<'a>(report: &'a Report, ending: &str) -> Vec<&'a str> {
    str::from_utf8(bytes(report, ending))
        .unwrap()
        .lines()
        .collect()
}

/// The lines of the main CSV file, without the header.
pub(crate) fn records(made: Made) -> Vec<String> {
    let report = made.unwrap();
    let records = lines(&report, ".csv").into_iter().skip(1);
    records.map(String::from).collect()
}

pub(crate) fn csv(name: &str, rows: &[Observation]) -> Vec<String> {
    records(make(name, rows))
}

//! Measures experiments, and makes and writes each of their reports once.

use std::collections::BTreeMap;
use std::fmt::Display;

use spillway_experiments::STUDIES;
use spillway_harness::{
    self as harness, Experiment, FigureRequest, Record, Scope, Search, TableRequest,
};
use spillway_report::{
    Axis, Context, FigureKind, FigureSpec, FigureStyle, Indexed, Measure, Provenance, Report,
    ReportError, TableKind, bundled, bundled_files, custom_figure, custom_table, figure_files,
    raw_rows, raw_trials, table_files,
};

use super::facts::facts;
use super::replay::Replay;
use crate::commands::distinct;
use crate::console::tell;
use crate::failure::Failure;
use crate::flags::Shared;
use crate::measure::{Announce, Bench, Measured};
use crate::out_folder::OutFolder;

/// The report that `sweep` prints. No file can ask for an output with a space in its name.
pub(super) const SUMMARY: &str = "the summary";

type Make<'a> = Box<dyn Fn(&Context) -> Result<Report, ReportError> + 'a>;

/// A report to make.
pub(super) struct Wanted<'a> {
    name: String,
    /// Those that it will write.
    pub(super) files: Vec<String>,
    make: Make<'a>,
}

impl<'a> Wanted<'a> {
    fn new(
        name: impl Into<String>,
        files: Vec<String>,
        make: impl Fn(&Context) -> Result<Report, ReportError> + 'a,
    ) -> Self {
        Self {
            name: name.into(),
            files,
            make: Box::new(make),
        }
    }

    /// `name` is one of an experiment's `reports`.
    pub(super) fn bundled(name: &str) -> Self {
        Self::new(
            name,
            bundled_files(name),
            bundled(name).expect("files name only bundled reports"),
        )
    }

    /// All that a user's file gives. The raw rows come first, so that no later failure loses them.
    pub(super) fn all(name: &'a str, experiment: &'a Experiment) -> Vec<Self> {
        let mut wanted = Vec::new();
        if !experiment.series.is_empty() {
            wanted.push(Self::new(
                format!("{name}-rows"),
                vec![format!("{name}-rows.csv")],
                move |context| raw_rows(context, name),
            ));
            wanted.push(Self::new(SUMMARY, Vec::new(), move |context| {
                let summary = custom_table(context, name, TableKind::Summary)?;
                Ok(Report {
                    files: Vec::new(),
                    ..summary
                })
            }));
        }
        let mut searches = experiment.series.iter().filter_map(|series| series.search);
        if searches
            .any(|search| matches!(search.scope, Scope::Program(Record::Costs | Record::Traces)))
        {
            wanted.push(Self::new(
                format!("{name}-trials"),
                vec![format!("{name}-trials.csv")],
                move |context| Ok(raw_trials(context, name)),
            ));
        }
        wanted.extend(experiment.tables.iter().map(Self::table));
        wanted.extend(experiment.figures.iter().map(Self::figure));
        wanted.extend(experiment.reports.iter().map(|name| Self::bundled(name)));
        wanted
    }

    fn table(table: &'a TableRequest) -> Self {
        let kind = match table.kind {
            harness::TableKind::Summary => TableKind::Summary,
            harness::TableKind::Totals => TableKind::Totals,
            harness::TableKind::Routines => TableKind::Routines,
        };
        Self::new(&table.name, table_files(&table.name), move |context| {
            custom_table(context, &table.name, kind)
        })
    }

    fn figure(figure: &'a FigureRequest) -> Self {
        let spec = FigureSpec {
            kind: match figure.kind {
                harness::FigureKind::Bars => FigureKind::Bars,
                harness::FigureKind::Lines => FigureKind::Lines,
            },
            x: figure.x.clone().map_or(Axis::Registers, Axis::Varied),
            y: match figure.y {
                harness::Measure::Geomean => Measure::Geomean,
                harness::Measure::Overhead => Measure::Overhead,
            },
        };
        Self::new(&figure.name, figure_files(&figure.name), move |context| {
            custom_figure(context, &figure.name, &spec)
        })
    }
}

pub(super) struct Session<'a> {
    shared: &'a Shared,
    quick: bool,
    replay: Replay,
    style: FigureStyle,
    bench: Bench,
    out: OutFolder,
    /// Each report that was tried, and what came of it.
    reports: BTreeMap<String, Option<Report>>,
}

impl<'a> Session<'a> {
    pub(super) fn open(
        shared: &'a Shared,
        quick: bool,
        experiments: &[&Experiment],
        replay: Replay,
        out: OutFolder,
        files: &[String],
    ) -> Result<Self, Failure> {
        let style = shared.printing.style()?;
        let programs = Vec::from_iter(experiments.iter().flat_map(|it| &it.programs).cloned());
        let mut bench = Bench::open(
            shared.files.store(quick),
            &programs,
            shared.printing.console(),
        )?;
        bench.load(experiments.iter().copied())?;
        // Only now are all the inputs known.
        out.check(files)?;
        Ok(Self {
            shared,
            quick,
            replay,
            style,
            bench,
            out,
            reports: BTreeMap::new(),
        })
    }

    /// A report that cannot be made is told of at once, and does not stop the others.
    pub(super) fn run(
        &mut self,
        name: &str,
        experiment: &Experiment,
        wanted: &[Wanted],
    ) -> Result<(), Failure> {
        let wanted: Vec<_> = wanted
            .iter()
            .filter(|wanted| !self.reports.contains_key(&wanted.name))
            .collect();
        if wanted.is_empty() {
            return Ok(());
        }
        let (parameters, spaces) = facts(experiment)?;
        let measured = if experiment.measures() {
            self.bench.measure(experiment, Announce::As(name))?
        } else {
            Measured::default()
        };
        let mut written = Vec::new();
        for Wanted { name, make, .. } in wanted {
            let provenance = &self.provenance(name, experiment, &measured);
            let made = make(&Context {
                rows: &measured.rows,
                surveys: &measured.surveys,
                local: &measured.local,
                baseline: experiment.baseline_label().unwrap_or_default(),
                provenance,
                style: &self.style,
                parameters: &parameters,
                spaces: &spaces,
            });
            match made {
                Ok(mut report) => {
                    report.mark_endings(provenance);
                    written.extend((!report.files.is_empty()).then(|| Indexed {
                        name: name.clone(),
                        description: describe(name, experiment),
                        command: self.replay.command(name),
                        files: report.files.iter().map(|file| file.name.clone()).collect(),
                    }));
                    // It is kept even if the disk is full, since it can still be printed.
                    self.reports.insert(name.clone(), Some(report));
                }
                Err(error) => self.give_up(name, error),
            }
        }
        if !written.is_empty() {
            let reports = written.iter().filter_map(|it| self.report(&it.name));
            let files = Vec::from_iter(reports.flat_map(|report| &report.files));
            let names = Vec::from_iter(written.iter().map(|it| it.name.as_str())).join(", ");
            self.out.write_reports(written, &files)?;
            self.shared
                .printing
                .console()
                .note(format!("Wrote {names} to {}", self.out.path.display()));
        }
        Ok(())
    }

    pub(super) fn give_up(&mut self, report: &str, why: impl Display) {
        tell(format!("error: {report}: {why}"));
        self.reports.insert(report.to_owned(), None);
    }

    pub(super) fn report(&self, name: &str) -> Option<&Report> {
        self.reports.get(name)?.as_ref()
    }

    /// Fails if any report was given up.
    pub(super) fn finish(self) -> Result<(), Failure> {
        let unmade = self
            .reports
            .into_iter()
            .filter(|(_, report)| report.is_none());
        let unmade: Vec<_> = unmade.map(|(name, _)| name).collect();
        if unmade.is_empty() {
            return Ok(());
        }
        Err(Failure::Unmade(unmade.join(", ")))
    }

    fn provenance(&self, report: &str, experiment: &Experiment, measured: &Measured) -> Provenance {
        let searches: Vec<Search> = experiment
            .series
            .iter()
            .filter_map(|series| series.search)
            .collect();
        let described = distinct(searches.iter().map(Search::to_string), String::clone);
        let mut seeds = distinct(searches.iter().map(|search| search.seed), u64::clone);
        if seeds.is_empty() {
            seeds.push(self.shared.seed());
        }
        let machines: Vec<_> = experiment
            .machines
            .iter()
            .map(|machine| machine.name())
            .collect();
        let guided = experiment
            .series
            .iter()
            .filter(|series| series.spec.entry().is_profile_guided());
        Provenance {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            programs: measured.programs.clone(),
            machine: match measured.local.latencies.len() + measured.local.fragmentation.len() {
                1.. if measured.rows.is_empty() => "with a local memory".to_owned(),
                _ => machines.join(", "),
            },
            seeds,
            search: if described.is_empty() {
                "none".to_owned()
            } else {
                described.join("; ")
            },
            quick: self.quick,
            unusual_endings: measured.unusual_endings.clone(),
            estimated: measured.rows.iter().any(|row| row.estimated),
            checked: (measured.rows.len() + measured.local.latencies.len()) as u64,
            executed: measured
                .rows
                .iter()
                .filter(|row| row.base > 0 && !row.estimated)
                .count() as u64
                + measured.local.latencies.len() as u64,
            guided: guided.map(|series| series.label.clone()).collect(),
            command: self.replay.command(report),
        }
    }
}

/// A bundled report has its own file's description, whichever file made it.
fn describe(report: &str, experiment: &Experiment) -> String {
    let study = STUDIES
        .iter()
        .find(|study| study.name == report && experiment.reports.iter().any(|it| it == report));
    let own = study.and_then(|study| super::parse(study, None).ok());
    own.as_ref().unwrap_or(experiment).description.clone()
}

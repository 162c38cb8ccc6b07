//! Measures experiments, and makes and writes each of their reports once.

use std::collections::BTreeMap;
use std::fmt::Display;

use spillway_harness::{Experiment, Record, Scope, Search};
use spillway_report::{Context, FigureStyle, Indexed, Provenance, Report};
use spillway_results::{ReportKind, ReportRequest, Results};

use super::replay::Replay;
use crate::commands::distinct;
use crate::console::tell;
use crate::failure::Failure;
use crate::flags::Shared;
use crate::out_folder::{OutFolder, described};
use crate::runner::{Announce, Runner};

/// All that a user's file gives. The raw rows come first, so that no later failure loses them.
pub(super) fn sweep_reports(name: &str, experiment: &Experiment) -> Vec<ReportRequest> {
    let request = |name: String, kind| ReportRequest {
        description: experiment.description.clone(),
        ..ReportRequest::new(name, kind)
    };
    let mut reports = Vec::new();
    if !experiment.series.is_empty() {
        reports.push(request(format!("{name}-rows"), ReportKind::Rows));
    }
    let records_trials =
        |search: Search| matches!(search.scope, Scope::Program(Record::Costs | Record::Traces));
    if searches(experiment).any(records_trials) {
        reports.push(request(format!("{name}-trials"), ReportKind::Trials));
    }
    reports.extend(experiment.reports.iter().cloned());
    reports
}

fn searches(experiment: &Experiment) -> impl Iterator<Item = Search> {
    experiment.series.iter().filter_map(|series| series.search)
}

pub(super) struct Session<'a> {
    shared: &'a Shared,
    quick: bool,
    replay: Replay,
    style: FigureStyle,
    runner: Runner,
    out: OutFolder,
    /// Each report that was tried, and what came of it.
    reports: BTreeMap<String, Option<Report>>,
    /// Of the last experiment that was measured, even if its reports could not be written.
    pub(super) last_results: Option<Results>,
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
        let mut runner = Runner::open(shared.files.store(quick), shared.printing.console())?;
        runner.load(experiments.iter().copied())?;
        // Only now are all the inputs known.
        out.check(files)?;
        Ok(Self {
            shared,
            quick,
            replay,
            style,
            runner,
            out,
            reports: BTreeMap::new(),
            last_results: None,
        })
    }

    /// A report that cannot be made is told of at once, and does not stop the others.
    pub(super) fn run(
        &mut self,
        name: &str,
        experiment: &Experiment,
        wanted: &[ReportRequest],
    ) -> Result<(), Failure> {
        let wanted: Vec<_> = wanted
            .iter()
            .filter(|wanted| !self.reports.contains_key(&wanted.name))
            .collect();
        if wanted.is_empty() {
            return Ok(());
        }
        let machines = experiment.targets()?;
        let results = if experiment.measures() {
            self.runner.measure(experiment, Announce::As(name))?
        } else {
            Results::default()
        };
        let mut written = Vec::new();
        for request in wanted {
            let name = &request.name;
            let context = Context {
                request,
                results: &results,
                machines: &machines,
                baseline: experiment.baseline_label().unwrap_or_default(),
                provenance: &self.provenance(name, experiment, &results),
                style: &self.style,
            };
            match context.make() {
                Ok(report) => {
                    written.extend((!report.files.is_empty()).then(|| Indexed {
                        name: name.clone(),
                        description: request.description.clone(),
                        command: self.replay.command(name),
                        files: report.files.iter().map(|file| file.name.clone()).collect(),
                        allocators: described(&experiment.series),
                    }));
                    // It is kept even if the disk is full, since it can still be printed.
                    self.reports.insert(name.clone(), Some(report));
                }
                Err(error) => self.give_up(name, error),
            }
        }
        self.last_results = Some(results);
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

    pub(super) fn provenance(
        &self,
        report: &str,
        experiment: &Experiment,
        results: &Results,
    ) -> Provenance {
        let described = distinct(searches(experiment).map(|it| it.to_string()), String::clone);
        let mut seeds = distinct(searches(experiment).map(|search| search.seed), u64::clone);
        if seeds.is_empty() {
            seeds.push(self.shared.seed());
        }
        let machines = Vec::from_iter(experiment.machines.iter().map(|machine| machine.name()));
        let only_places = results.observations.is_empty() && !results.placements.is_empty();
        Provenance {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            machine: match only_places {
                true => "with a local memory".to_owned(),
                false => machines.join(", "),
            },
            seeds,
            search: match described.is_empty() {
                true => "none".to_owned(),
                false => described.join("; "),
            },
            quick: self.quick,
            command: self.replay.command(report),
            ..Provenance::of(results)
        }
    }
}

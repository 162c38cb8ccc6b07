//! What a report is made from, and what each kind of request gives.

use spillway_ir::Machine;
use spillway_results::{Observation, ReportKind, ReportRequest, Results, Role, RunTime};

use crate::output::{FIGURE, ROUTINES, TABLE};
use crate::studies::built_in;
use crate::{FigureStyle, Provenance, Report, ReportError, Result, figure, table};

/// An experiment's results, and one report that is wanted of them.
#[derive(Clone, Copy, Debug)]
pub struct Context<'a> {
    pub request: &'a ReportRequest,
    pub results: &'a Results,
    /// Each of the experiment's machines with each register count, even if nothing was measured.
    pub machines: &'a [Machine],
    /// The label of the series that ratios are relative to.
    pub baseline: &'a str,
    pub provenance: &'a Provenance,
    pub style: &'a FigureStyle,
}

/// The files that a report may write, which a command checks before it starts on the work.
pub fn file_names(request: &ReportRequest) -> Vec<String> {
    let endings: &[&[&str]] = match &request.kind {
        ReportKind::Rows | ReportKind::Trials => &[&[".csv"]],
        ReportKind::Table(table) if table.with_routines => &[TABLE, ROUTINES],
        ReportKind::Table(_) => &[TABLE],
        ReportKind::Figure(_) => &[FIGURE],
        ReportKind::BuiltIn => built_in(&request.name).map_or(&[], |report| report.files),
    };
    let name = |ending| format!("{}{ending}", request.name);
    endings.concat().into_iter().map(name).collect()
}

impl<'a> Context<'a> {
    pub fn make(&self) -> Result<Report> {
        let name = &self.request.name;
        let mut report = match &self.request.kind {
            ReportKind::Rows => self.data_only(table::rows_table(self.observations())),
            ReportKind::Trials => self.data_only(table::trials_table(&self.results.trial_logs)),
            ReportKind::Table(request) => table::declared(self, name, request)?,
            ReportKind::Figure(request) => figure::declared(self, request)?,
            ReportKind::BuiltIn => (built_in(name).ok_or(ReportError::Unknown)?.make)(self)?,
        };
        report.data = self.provenance.with_endings(report.data);
        let is_declared = |name| file_names(self.request).contains(name);
        debug_assert!(report.files.iter().all(|file| is_declared(&file.name)));
        Ok(report)
    }

    pub(crate) fn observations(&self) -> &'a [Observation] {
        &self.results.observations
    }

    pub(crate) fn run_times(&self) -> Result<&'a [RunTime]> {
        let times = Some(&self.results.run_times[..]).filter(|times| !times.is_empty());
        times.ok_or(ReportError::NoTimes)
    }

    /// What to say under running times.
    pub(crate) fn processor_note(&self) -> String {
        table::run_times::processor_note(self.results.processor.as_deref())
    }

    /// The label of the first series that has the role.
    pub(crate) fn label_of(&self, role: Role) -> Result<&'a str> {
        self.observations().first().ok_or(ReportError::NoRows)?;
        let found = self.observations().iter().find(|it| it.has_role(role));
        Ok(found.ok_or(ReportError::MissingRole(role))?.label())
    }

    /// What figures call the series with that label.
    pub(crate) fn legend(&self, label: &str) -> String {
        let found = self.observations().iter().find(|it| it.label() == label);
        found.map_or(label, |it| it.key.series.legend()).to_owned()
    }
}

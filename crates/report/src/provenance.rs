//! What made a report, so that a reader can judge it and make it again.

use spillway_results::standard::local_memory::LATENCY;
use spillway_results::{Basis, MeasuredProgram, Results};

use crate::table::ENDING;
use crate::{Table, distinct};

const ESTIMATE_WARNING: &str = "STATIC ESTIMATE: weighed by loop depth, not run";
const ENDING_WARNING: &str = "COUNTED UP TO AN EXPECTED FAILURE";
const QUICK_WARNING: &str = "QUICK RUN: a small search budget, not the thesis's protocol";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Provenance {
    /// Spillway's version.
    pub version: String,
    pub programs: Vec<String>,
    pub machine: String,
    pub seeds: Vec<u64>,
    /// The strategy and its budget, such as "hill-climb, 1000 evaluations, best of 2 runs".
    pub search: String,
    /// Whether the budget was cut down from the published one.
    pub quick: bool,
    /// Whether the counts come from loop depth, not from runs.
    pub estimated: bool,
    /// Each program whose run did not end with status 0, and how it did end.
    pub unusual_endings: Vec<(String, String)>,
    /// Allocations that the checker proved equal to their input.
    pub checked: usize,
    /// Allocations that were also executed.
    pub executed: usize,
    /// The series whose allocators read the profile.
    pub guided: Vec<String>,
    /// The command that makes the report again.
    pub command: String,
}

impl Provenance {
    /// What the results themselves tell.
    pub fn of(results: &Results) -> Self {
        let observations = || results.observations.iter();
        let runs = observations().filter(|it| it.ran() && it.basis != Basis::Estimate);
        // Each plan for a local memory is checked, and replayed too.
        let placements = results.placements.iter();
        let plans = placements.filter(|it| it.get(&LATENCY).is_some()).count();
        let ending =
            |it: &MeasuredProgram| Some((it.name.clone(), it.basis.unusual_ending()?.label()));
        Self {
            programs: results.programs.iter().map(|it| it.name.clone()).collect(),
            unusual_endings: results.programs.iter().filter_map(ending).collect(),
            estimated: observations().any(|it| it.basis == Basis::Estimate),
            guided: distinct(
                observations()
                    .filter(|it| it.key.series.is_guided)
                    .map(|it| it.label().to_owned()),
            ),
            checked: observations().len() + plans,
            executed: runs.count() + plans,
            ..Self::default()
        }
    }

    pub(crate) fn warning(&self) -> Option<String> {
        let warnings = [
            self.quick.then(|| QUICK_WARNING.to_owned()),
            self.estimated.then(|| ESTIMATE_WARNING.to_owned()),
            self.endings()
                .map(|endings| format!("{ENDING_WARNING}: {endings}")),
        ];
        let warnings: Vec<_> = warnings.into_iter().flatten().collect();
        (!warnings.is_empty()).then(|| warnings.join("; "))
    }

    /// Such as `a (trap), b (exit 3)`.
    pub(crate) fn endings(&self) -> Option<String> {
        let each = self
            .unusual_endings
            .iter()
            .map(|(program, ending)| format!("{program} ({ending})"));
        Some(Vec::from_iter(each).join(", ")).filter(|list| !list.is_empty())
    }

    /// Adds the column `ending` if a run did not end with status 0. Titles say so too, but a data
    /// file has none.
    pub fn with_endings(&self, mut table: Table) -> Table {
        let is_marked = table.columns().iter().any(|column| column == ENDING);
        if let Some(endings) = self.endings().filter(|_| !is_marked) {
            table.add_column(ENDING, |_| endings.as_str().into());
        }
        table
    }

    /// `title`, with the warning if there is one, since a table may be quoted without its notes.
    pub fn title(&self, title: &str) -> String {
        match self.warning() {
            Some(warning) => format!("{title} ({warning})"),
            None => title.to_owned(),
        }
    }

    pub fn guidance(&self) -> Option<String> {
        (!self.guided.is_empty())
            .then(|| format!("These are profile-guided: {}.", self.guided.join(", ")))
    }

    pub(crate) fn notes(&self) -> Vec<String> {
        self.guidance().into_iter().chain(self.making()).collect()
    }

    /// Lines that say what was measured, and by which command.
    pub fn making(&self) -> Vec<String> {
        let seeds: Vec<_> = self.seeds.iter().map(u64::to_string).collect();
        let plural = if seeds.len() > 1 { "s" } else { "" };
        let measured = [
            format!("Programs: {}.", self.programs.join(", ")),
            format!(
                "Search: {}; seed{plural} {}.",
                self.search,
                seeds.join(", ")
            ),
            format!(
                "Allocations: {} checked, {} executed.",
                self.checked, self.executed
            ),
        ];
        // Tables 5.1 and 5.2 measure nothing.
        let measured = measured.into_iter().filter(|_| !self.programs.is_empty());
        let made = [
            format!("Spillway {}, machine {}.", self.version, self.machine),
            format!("Command: {}", self.command),
        ];
        measured.chain(made).collect()
    }
}

//! The recorded trials of searches over whole programs.

use spillway_results::{Trace, Trial, TrialLog};

use super::Sheet;
use crate::Table;

/// A number that a trial's trace gives.
pub(crate) struct TraceCount {
    pub(crate) name: &'static str,
    pub(crate) heading: &'static str,
    pub(crate) of: fn(&Trace) -> u64,
}

const fn count(name: &'static str, heading: &'static str, of: fn(&Trace) -> u64) -> TraceCount {
    TraceCount { name, heading, of }
}

pub(crate) const TRACE_COUNTS: [TraceCount; 5] = [
    count("coalesced", "Coalesced ranges", |it| {
        it.coalesced.len() as u64
    }),
    count("spilled", "Spilled ranges", |it| it.spilled.len() as u64),
    count("static_loads", "Loads added", |it| it.loads.into()),
    count("static_stores", "Stores added", |it| it.stores.into()),
    count("spill_cost", "Estimated spill cost", |it| it.spill_cost),
];

impl<'a, T> Sheet<'a, T> {
    /// The trial's `cost`, and the counts of its trace if it has one.
    pub(crate) fn outcome(self, trial: impl Fn(&'a T) -> &'a Trial) -> Self {
        let sheet = self.column("cost", |row| trial(row).cost);
        sheet.each(&TRACE_COUNTS, |sheet, count| {
            sheet.column(count.name, |row| trial(row).trace.as_ref().map(count.of))
        })
    }
}

pub(crate) fn trials_table(logs: &[TrialLog]) -> Table {
    let mut rows = Vec::new();
    for log in logs {
        for (run, trials) in (1u32..).zip(&log.runs) {
            rows.extend(
                (1u32..)
                    .zip(trials)
                    .map(|(nth, trial)| (log, run, nth, trial)),
            );
        }
    }
    let settings = |log: &TrialLog, trial: &Trial| {
        let settings = log.searched.iter().zip(&trial.settings);
        Vec::from_iter(settings.map(|(name, setting)| format!("{name}={setting}"))).join(",")
    };
    Sheet::of(&rows)
        .column("program", |(log, ..)| &log.key.program)
        .column("series", |(log, ..)| &log.key.series.label)
        .column("machine", |(log, ..)| log.key.machine.name())
        .column("registers", |(log, ..)| log.key.machine.k())
        .column("weights", |(log, ..)| log.key.weights)
        .column("run", |&(_, run, ..)| run)
        .column("trial", |&(.., nth, _)| nth)
        .column("path", |(.., trial)| trial.path)
        .column("step", |(.., trial)| trial.step)
        .column("settings", |(log, .., trial)| settings(log, trial))
        .outcome(|(.., trial)| trial)
        .data
}

//! The tables and figures of Liu (2009), nearly all with operations executed in place of his running
//! times.

mod changes;
mod climbs;
mod goals;
mod histogram;
mod independence;
mod meshes;
mod paths;
mod probes;
mod programs;
mod ranges;
mod surface;
mod timed;

use spillway_results::{Trace, Trial, TrialLog};

use self::changes::Set::{Coalesced, Spilled};
use self::changes::Threshold::{Coalescing, Simplifying};
use self::changes::changes;
use self::meshes::HEAT;
use super::one_machine::register_counts;
use super::{BuiltIn, report};
use crate::output::{FIGURE, Plot, TABLE};
use crate::{Context, Report, ReportError, Result};

#[rustfmt::skip]
pub(super) const ALL: &[BuiltIn] = &[
    report("liu-table-2.1", &[TABLE], programs::table_2_1),
    report("liu-table-2.2", &[TABLE], timed::timing_errors),
    report("liu-table-2.3", &[TABLE], timed::timing_errors),
    report("liu-figure-4.1-timed", &[FIGURE, HEAT], timed::timed_surface),
    report("liu-table-4.1", &[TABLE], ranges::ranges),
    report("liu-table-4.2", &[TABLE], ranges::ranges),
    report("liu-table-4.3", &[TABLE], ranges::table_4_3),
    report("liu-table-5.1", &[TABLE], |context| climbs::climbs(context, climbs::STEPS)),
    report("liu-table-5.2", &[TABLE], |context| climbs::climbs(context, 110)),
    report("liu-table-5.3", &[TABLE], goals::goals),
    report("liu-table-5.4", &[TABLE], goals::goals),
    report("liu-table-5.5", &[TABLE], |context| changes(context, Spilled, Coalescing)),
    report("liu-table-5.6", &[TABLE], |context| changes(context, Spilled, Simplifying)),
    report("liu-table-5.7", &[TABLE], |context| changes(context, Coalesced, Coalescing)),
    report("liu-table-5.8", &[TABLE], |context| changes(context, Coalesced, Simplifying)),
    report("liu-table-5.9", &[TABLE], |context| changes(context, Spilled, Coalescing)),
    report("liu-table-5.10", &[TABLE], |context| changes(context, Spilled, Simplifying)),
    report("liu-table-5.11", &[TABLE], |context| changes(context, Coalesced, Coalescing)),
    report("liu-table-5.12", &[TABLE], |context| changes(context, Coalesced, Simplifying)),
    report("liu-figure-4.1", &[FIGURE, HEAT], meshes::surfaces),
    report("liu-figure-4.2", &[FIGURE, HEAT], meshes::surfaces),
    report("liu-figure-4.3", &[FIGURE, HEAT], meshes::surfaces),
    report("liu-figure-4.4", &[FIGURE, HEAT], meshes::surfaces),
    report("liu-figure-4.5", &[FIGURE, HEAT], meshes::surfaces),
    report("liu-figure-4.6", &[FIGURE, HEAT], meshes::surfaces),
    report("liu-figure-4.7", &[FIGURE, HEAT], meshes::surfaces),
    report("liu-figure-4.8", &[FIGURE, HEAT], meshes::surfaces),
    report("liu-figure-4.9", &[FIGURE, HEAT], meshes::figure_4_9),
    report("liu-figure-4.10", &[FIGURE, HEAT], independence::independence),
    report("liu-figure-4.11", &[FIGURE, HEAT], independence::independence),
    report("liu-figure-5.2", &[FIGURE], paths::figure_5_2),
    report("liu-figure-5.3", &[FIGURE], paths::figure_5_3),
    report("liu-figure-5.4", &[FIGURE], paths::figure_5_4),
    report("liu-figure-5.5", &[FIGURE], paths::figure_5_5),
    report("liu-figure-5.6", &[FIGURE], probes::probes),
    report("liu-figure-5.7", &[FIGURE], probes::probes),
    report("liu-figure-5.8", &[FIGURE], probes::probes),
    report("liu-figure-5.9", &[FIGURE], goals::figure_5_9),
    report("liu-figure-5.10", &[FIGURE], programs::figure_5_10),
];

const PUBLISHED_NOTE: &str = "Pub.: from the running times that Liu (2009) measured, on other \
                              programs. applu and doduc stand in for his nasa and spice.";
const OVER_LEAST: &str = "Operations over the least found";
const TRACES: &str = "a search of `thresholds` with `record = \"traces\"`";

/// A report's name gives its number in Liu's thesis.
fn title(context: &Context, subject: &str) -> String {
    let number = (context.request.name)
        .replace("liu-table-", "Table ")
        .replace("liu-figure-", "Figure ");
    format!("Liu's {number}, {subject}")
}

fn draw(context: &Context, subject: &str, mut plot: Plot) -> Result<Report> {
    plot.figure = plot.figure.with_notes(context.weights_note());
    context.figure(&title(context, subject), plot)
}

/// The program of Liu's that one of ours stands in for.
fn namesake(program: &str) -> &str {
    match program {
        "applu" => "nasa",
        "doduc" => "spice",
        other => other,
    }
}

/// What `read` makes of the recorded searches, by program. `needs` describes them, if there are none.
fn searches<'a, T>(
    context: &Context<'a>,
    needs: &'static str,
    read: impl Fn(&'a TrialLog) -> Option<T>,
) -> Result<Vec<T>> {
    if let [most, next, ..] = register_counts(context.observations())?[..] {
        return Err(ReportError::MixedRegisters(most, next));
    }
    let mut logs = Vec::from_iter(&context.results.trial_logs);
    logs.retain(|log| log.trials().all(|trial| trial.cost > 0));
    let programs = &context.results.programs;
    logs.sort_by_key(|log| programs.iter().position(|it| it.name == log.key.program));
    let found = Vec::from_iter(logs.into_iter().filter_map(read));
    found.first().ok_or(ReportError::MissingSearch(needs))?;
    Ok(found)
}

fn trace(trial: &Trial) -> Result<&Trace> {
    (trial.trace.as_ref()).ok_or(ReportError::MissingSearch(TRACES))
}

/// The least cost that any search of the program met.
fn least(context: &Context, program: &str) -> f64 {
    let logs = context.results.trial_logs.iter();
    let own = logs.filter(|log| log.key.program == program);
    let costs = own.flat_map(TrialLog::trials).map(|trial| trial.cost);
    costs.min().unwrap_or(1) as f64
}

//! The tables and figures of Liu (2009), with operations executed in place of his running times.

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

use self::Exhibit::{Figure, Table};
use self::changes::Set::{Coalesced, Spilled};
use self::changes::changes;
use self::independence::independence;
use self::surface::Threshold::{Coalescing, Simplifying};
use crate::draft::Draft;
use crate::results::{check_uniform, register_counts};
use crate::sheet::weights_note;
use crate::{Context, Maker, Report, ReportError, Survey, Trace, Visit};

#[rustfmt::skip]
pub(crate) const ALL: &[(&str, Maker)] = &[
    ("liu-table-2.1", programs::table_2_1),
    ("liu-table-4.1", |context| ranges::ranges(context, Table("4.1"))),
    ("liu-table-4.2", |context| ranges::ranges(context, Table("4.2"))),
    ("liu-table-4.3", ranges::table_4_3),
    ("liu-table-5.1", |context| climbs::climbs(context, Table("5.1"), climbs::STEPS)),
    ("liu-table-5.2", |context| climbs::climbs(context, Table("5.2"), 110)),
    ("liu-table-5.3", |context| goals::goals(context, Table("5.3"))),
    ("liu-table-5.4", |context| goals::goals(context, Table("5.4"))),
    ("liu-table-5.5", |context| changes(context, Table("5.5"), Spilled, Coalescing)),
    ("liu-table-5.6", |context| changes(context, Table("5.6"), Spilled, Simplifying)),
    ("liu-table-5.7", |context| changes(context, Table("5.7"), Coalesced, Coalescing)),
    ("liu-table-5.8", |context| changes(context, Table("5.8"), Coalesced, Simplifying)),
    ("liu-table-5.9", |context| changes(context, Table("5.9"), Spilled, Coalescing)),
    ("liu-table-5.10", |context| changes(context, Table("5.10"), Spilled, Simplifying)),
    ("liu-table-5.11", |context| changes(context, Table("5.11"), Coalesced, Coalescing)),
    ("liu-table-5.12", |context| changes(context, Table("5.12"), Coalesced, Simplifying)),
    ("liu-figure-4.1", |context| meshes::surfaces(context, Figure("4.1"))),
    ("liu-figure-4.2", |context| meshes::surfaces(context, Figure("4.2"))),
    ("liu-figure-4.3", |context| meshes::surfaces(context, Figure("4.3"))),
    ("liu-figure-4.4", |context| meshes::surfaces(context, Figure("4.4"))),
    ("liu-figure-4.5", |context| meshes::surfaces(context, Figure("4.5"))),
    ("liu-figure-4.6", |context| meshes::surfaces(context, Figure("4.6"))),
    ("liu-figure-4.7", |context| meshes::surfaces(context, Figure("4.7"))),
    ("liu-figure-4.8", |context| meshes::surfaces(context, Figure("4.8"))),
    ("liu-figure-4.9", meshes::figure_4_9),
    ("liu-figure-4.10", |context| independence(context, Figure("4.10"))),
    ("liu-figure-4.11", |context| independence(context, Figure("4.11"))),
    ("liu-figure-5.2", paths::figure_5_2),
    ("liu-figure-5.3", paths::figure_5_3),
    ("liu-figure-5.4", paths::figure_5_4),
    ("liu-figure-5.5", paths::figure_5_5),
    ("liu-figure-5.6", |context| probes::probes(context, Figure("5.6"))),
    ("liu-figure-5.7", |context| probes::probes(context, Figure("5.7"))),
    ("liu-figure-5.8", |context| probes::probes(context, Figure("5.8"))),
    ("liu-figure-5.9", goals::figure_5_9),
    ("liu-figure-5.10", programs::figure_5_10),
];

const PUBLISHED_NOTE: &str = "Pub.: from the running times that Liu (2009) measured, on other \
                              programs. applu and doduc stand in for his nasa and spice.";

/// By Liu's number.
#[derive(Clone, Copy)]
enum Exhibit {
    Table(&'static str),
    Figure(&'static str),
}

impl Exhibit {
    fn parts(self) -> (&'static str, &'static str) {
        match self {
            Table(number) => ("Table", number),
            Figure(number) => ("Figure", number),
        }
    }

    fn name(self) -> String {
        let (kind, number) = self.parts();
        format!("liu-{}-{number}", kind.to_lowercase())
    }

    fn title(self, subject: &str) -> String {
        let (kind, number) = self.parts();
        format!("Liu's {kind} {number}, {subject}")
    }

    fn draw(
        self,
        context: &Context,
        subject: &str,
        mut draft: Draft,
    ) -> Result<Report, ReportError> {
        draft
            .figure
            .notes
            .extend(weights_note(context.rows).map(String::from));
        draft.report(context, &self.name(), &self.title(subject))
    }
}

/// The program of Liu's that one of ours stands in for.
fn namesake(program: &str) -> &str {
    match program {
        "applu" => "nasa",
        "doduc" => "spice",
        other => other,
    }
}

/// The surveys that `read` can make something of. `needs` describes them, if there are none.
fn surveys<'a, T>(
    context: &Context<'a>,
    needs: &'static str,
    read: impl Fn(&'a Survey) -> Option<T>,
) -> Result<Vec<T>, ReportError> {
    check_uniform(context.rows)?;
    if let [most, next, ..] = register_counts(context.rows)[..] {
        return Err(ReportError::MixedRegisters(most, next));
    }
    let ran = context
        .surveys
        .iter()
        .filter(|survey| survey.visits().all(|visit| visit.cost > 0));
    let mut ran = Vec::from_iter(ran);
    let programs = &context.provenance.programs;
    ran.sort_by_key(|survey| programs.iter().position(|name| *name == survey.program));
    let found = Vec::from_iter(ran.into_iter().filter_map(read));
    if found.is_empty() {
        return Err(ReportError::MissingSurvey(needs));
    }
    Ok(found)
}

fn trace(visit: &Visit) -> Result<&Trace, ReportError> {
    visit
        .trace
        .as_ref()
        .ok_or(ReportError::MissingSurvey(TRACES))
}

const TRACES: &str = "a search of `thresholds` with `record = \"traces\"`";

/// The least cost that any of the program's surveys met.
fn least(context: &Context, program: &str) -> f64 {
    let own = context
        .surveys
        .iter()
        .filter(|survey| survey.program == program);
    own.flat_map(Survey::visits)
        .map(|visit| visit.cost)
        .min()
        .unwrap_or(1) as f64
}

const OVER_LEAST: &str = "Operations over the least found";

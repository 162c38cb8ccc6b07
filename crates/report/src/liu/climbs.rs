//! Tables 5.1 and 5.2: climbs of a fixed number of steps.

use spillway_data::published::LIU_TABLE_5_1;

use super::{Exhibit, PUBLISHED_NOTE, namesake, surveys};
use crate::sheet::{Sheet, report};
use crate::thesis::printed::Printed;
use crate::{Cell, Context, Report, ReportError, Survey, Table, Visit};

/// A climb ends with the path that brings it to so many steps, in all but Table 5.2.
pub(super) const STEPS: u32 = 100;

const TIE_NOTE: &str =
    "A tie counts as a step up, of which a path may take three in a row. Liu's times never tied.";

/// From a random start to the restart.
#[derive(Clone, Copy)]
pub(super) struct Path<'a>(pub(super) &'a [Visit]);

impl Path<'_> {
    pub(super) fn steps(self) -> u32 {
        self.0.last().map_or(0, |visit| visit.step)
    }

    pub(super) fn best(self) -> u64 {
        self.0.iter().map(|visit| visit.cost).min().unwrap_or(0)
    }
}

/// The runs at one patience.
pub(super) struct Climbs<'a> {
    pub(super) survey: &'a Survey,
    pub(super) patience: u32,
    pub(super) runs: Vec<Vec<Path<'a>>>,
}

impl<'a> Climbs<'a> {
    pub(super) fn all(context: &Context<'a>, length: u32) -> Result<Vec<Self>, ReportError> {
        surveys(context, "a recorded search by `liu-climb`", |survey| {
            survey.visits().find(|visit| visit.path > 0)?;
            let runs = survey.runs.iter().map(|visits| {
                let paths = visits.chunk_by(|a, b| a.path == b.path);
                let mut paths = Vec::from_iter(paths.filter(|path| path[0].path > 0));
                // The budget cut the last one short.
                paths.truncate(paths.len().saturating_sub(1).max(1));
                let mut steps = 0;
                let is_begun_in_time = |path: &Path| {
                    steps += path.steps();
                    steps - path.steps() < length
                };
                paths
                    .into_iter()
                    .map(Path)
                    .take_while(is_begun_in_time)
                    .collect()
            });
            Some(Self {
                survey,
                patience: survey.patience?,
                runs: runs.collect(),
            })
        })
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = Path<'a>> {
        self.runs.iter().flatten().copied()
    }

    pub(super) fn title(&self) -> String {
        format!("{}, patience {}%", self.survey.program, self.patience)
    }
}

/// Restarts, steps and evaluations.
fn tally<'a>(paths: impl Iterator<Item = Path<'a>>) -> [usize; 3] {
    paths.fold([0; 3], |[restarts, steps, evaluations], path| {
        [
            restarts + 1,
            steps + path.steps() as usize,
            evaluations + path.0.len(),
        ]
    })
}

pub(super) fn climbs(
    context: &Context,
    exhibit: Exhibit,
    length: u32,
) -> Result<Report, ReportError> {
    let printed = Printed::<3>::parse(LIU_TABLE_5_1)?;
    let mut sheet = Sheet::new(
        &exhibit.title("hill climbing"),
        "program=Program,patience=Patience,run=Run,best=Best,restarts=Restarts,steps=Steps,evaluations=Evaluations",
    );
    let headings = [
        "Program",
        "Patience",
        "Mean best",
        "Restarts",
        "Pub.",
        "Steps/restart",
        "Pub. s/r",
        "Evals/restart",
        "Pub. e/r",
        "Evals/step",
        "Pub. e/s",
    ];
    let mut means = Table::new(headings).with_title("Over all runs");
    for climbs in Climbs::all(context, length)? {
        let (program, runs) = (&climbs.survey.program, climbs.runs.len() as f64);
        let labels = [Cell::from(program), climbs.patience.into()];
        let mut total = 0.0;
        for (run, paths) in (1u32..).zip(&climbs.runs) {
            let best = paths.iter().map(|path| path.best()).min();
            total += best.unwrap_or(0) as f64;
            let counts = tally(paths.iter().copied()).map(Cell::from);
            sheet.push([&labels[..], &[run.into(), best.into()], &counts].concat());
        }
        let [restarts, steps, evaluations] = tally(climbs.paths()).map(|count| count as f64);
        let measures = [
            ("restarts", restarts / runs),
            ("steps_per_restart", steps / restarts),
            ("evaluations_per_restart", evaluations / restarts),
            ("evaluations_per_step", evaluations / steps),
        ];
        let patience = climbs.patience.to_string();
        let beside = |(measure, value)| {
            [
                Cell::real(value, 2),
                printed.cell([namesake(program), &patience, measure], 2),
            ]
        };
        means.push(
            labels
                .into_iter()
                .chain([Cell::real(total / runs, 0)])
                .chain(measures.into_iter().flat_map(beside)),
        );
    }
    let note = format!(
        "Each run counts up to the end of the path that brings it to {length} steps, or of the last \
 that its budget let it finish. Best: operations executed."
    );
    let shown = vec![sheet.shown, means];
    Ok(report(
        context,
        &exhibit.name(),
        sheet.data,
        shown,
        &[&note, TIE_NOTE, PUBLISHED_NOTE],
    ))
}

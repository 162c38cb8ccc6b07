//! Tables 5.1 and 5.2: climbs of a fixed number of steps.

use spillway_data::published::LIU_TABLE_5_1;
use spillway_results::Trial;

use super::{PUBLISHED_NOTE, namesake, searches, title};
use crate::statistics::mean;
use crate::table::{Sheet, heading};
use crate::{Context, Report, Result, nested};

/// A climb ends with the path that brings it to so many steps, in all but Table 5.2.
pub(super) const STEPS: u32 = 100;

const TIE_NOTE: &str =
    "A tie counts as a step up, of which a path may take three in a row. Liu's times never tied.";

/// From a random start to the restart.
#[derive(Clone, Copy)]
pub(super) struct Path<'a>(pub(super) &'a [Trial]);

impl Path<'_> {
    pub(super) fn steps(self) -> u32 {
        self.0.last().map_or(0, |trial| trial.step)
    }

    pub(super) fn best(self) -> u64 {
        self.0.iter().map(|trial| trial.cost).min().unwrap_or(0)
    }
}

/// The runs at one patience.
pub(super) struct Climbs<'a> {
    pub(super) program: &'a str,
    pub(super) patience: u32,
    pub(super) runs: Vec<Vec<Path<'a>>>,
}

impl<'a> Climbs<'a> {
    pub(super) fn all(context: &Context<'a>, length: u32) -> Result<Vec<Self>> {
        let needs = "a recorded search by `liu-climb`";
        searches(context, needs, |log| {
            log.trials().find(|trial| trial.path > 0)?;
            let runs = log.runs.iter().map(|trials| {
                let paths = trials.chunk_by(|a, b| a.path == b.path);
                let mut paths = Vec::from_iter(paths.filter(|path| path[0].path > 0));
                // The budget cut the last one short.
                paths.truncate(paths.len().saturating_sub(1).max(1));
                let mut steps = 0;
                let is_begun_in_time = |path: &Path| {
                    steps += path.steps();
                    steps - path.steps() < length
                };
                let paths = paths.into_iter().map(Path);
                paths.take_while(is_begun_in_time).collect()
            });
            Some(Self {
                program: &log.key.program,
                patience: log.patience?,
                runs: runs.collect(),
            })
        })
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = Path<'a>> {
        self.runs.iter().flatten().copied()
    }

    pub(super) fn title(&self) -> String {
        format!("{}, patience {}%", self.program, self.patience)
    }
}

/// What some paths add up to.
struct Effort {
    restarts: usize,
    steps: usize,
    evaluations: usize,
}

impl Effort {
    fn of(paths: &[Path]) -> Self {
        Self {
            restarts: paths.len(),
            steps: paths.iter().map(|path| path.steps() as usize).sum(),
            evaluations: paths.iter().map(|path| path.0.len()).sum(),
        }
    }
}

fn best(run: &[Path]) -> Option<u64> {
    run.iter().map(|path| path.best()).min()
}

/// A quotient over all runs: its name in the published table, its headings, and its two terms.
type Rate = (
    &'static str,
    [&'static str; 2],
    fn(Effort, usize) -> [usize; 2],
);

#[rustfmt::skip]
const RATES: [Rate; 4] = [
    ("restarts", ["Restarts", "Pub."], |all, runs| [all.restarts, runs]),
    ("steps_per_restart", ["Steps/restart", "Pub. s/r"], |all, _| [all.steps, all.restarts]),
    ("evaluations_per_restart", ["Evals/restart", "Pub. e/r"], |all, _| [all.evaluations, all.restarts]),
    ("evaluations_per_step", ["Evals/step", "Pub. e/s"], |all, _| [all.evaluations, all.steps]),
];

pub(super) fn climbs(context: &Context, length: u32) -> Result<Report> {
    let all = Climbs::all(context, length)?;
    let runs = nested(&all, |climbs| (1u32..).zip(&climbs.runs));
    let sheet = Sheet::of(&runs)
        .titled(title(context, "hill climbing"))
        .column(("program", "Program"), |(climbs, _)| climbs.program)
        .column(("patience", "Patience"), |(climbs, _)| climbs.patience)
        .column(("run", "Run"), |&(_, (nth, _))| nth)
        .column(("best", "Best"), |(_, (_, run))| best(run))
        .column(("restarts", "Restarts"), |(_, (_, run))| {
            Effort::of(run).restarts
        })
        .column(("steps", "Steps"), |(_, (_, run))| Effort::of(run).steps)
        .column(("evaluations", "Evaluations"), |(_, (_, run))| {
            Effort::of(run).evaluations
        });
    let mean_best = |it: &Climbs| mean(it.runs.iter().map(|run| best(run).unwrap_or(0) as f64));
    let means = Sheet::of(&all)
        .titled("Over all runs")
        .column(heading("Program"), |it| it.program)
        .column(heading("Patience"), |it| it.patience)
        .real(heading("Mean best"), 0, mean_best)
        .each(RATES, |sheet, (name, [ours, theirs], terms)| {
            let sheet = sheet.real(heading(ours), 2, |it| {
                let [dividend, divisor] = terms(Effort::of(&it.runs.concat()), it.runs.len());
                dividend as f64 / divisor as f64
            });
            sheet.real(heading(theirs), 2, |it| {
                LIU_TABLE_5_1.get([namesake(it.program), &it.patience.to_string(), name])
            })
        });
    let note = format!(
        "Each run counts up to the end of the path that brings it to {length} steps, or of the last \
         that its budget let it finish. Best: operations executed."
    );
    let notes = [&note, TIE_NOTE, PUBLISHED_NOTE];
    Ok(context.tables(sheet.data, vec![sheet.shown, means.shown], &notes))
}

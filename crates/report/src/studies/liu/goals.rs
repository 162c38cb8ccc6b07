//! Tables 5.3 and 5.4, and Figure 5.9: how many tries each strategy needs to reach a goal.

use spillway_data::published::LIU_TABLE_5_3;
use spillway_results::{Role, TrialLog};

use super::surface::Surface;
use super::{PUBLISHED_NOTE, draw, namesake, searches, title};
use crate::figure::{Chart, Panel, Point, Scale, Series};
use crate::output::Plot;
use crate::statistics::mean;
use crate::table::{Sheet, heading};
use crate::{Context, Figure, Report, ReportError, Result, nested};

/// In percent of the best count on the surface.
const GOALS: [u32; 3] = [105, 100, 95];

const NOTES: [&str; 3] = [
    "Goal: in percent of the fewest operations on the surface, where only the integer thresholds vary.",
    "Tries: the mean over the runs that reach the goal, with its standard error (±). Missed: the \
     percentage of runs that do not.",
    PUBLISHED_NOTE,
];

fn over_all_thresholds<'a>(context: &Context<'a>) -> Result<Vec<&'a TrialLog>> {
    let needs = "a recorded search over all four thresholds";
    searches(context, needs, |log| {
        (log.searched.len() > 2).then_some(log)
    })
}

/// A search's runs towards one goal.
struct Attempts<'a> {
    log: &'a TrialLog,
    goal: f64,
    /// Of each run that reaches the goal.
    tries: Vec<f64>,
}

impl<'a> Attempts<'a> {
    fn new(log: &'a TrialLog, goal: f64) -> Self {
        let runs = log.runs.iter();
        let firsts = runs.filter_map(|run| run.iter().position(|it| it.cost as f64 <= goal));
        let tries = firsts.map(|first| first as f64 + 1.0).collect();
        Self { log, goal, tries }
    }

    fn mean(&self) -> Option<f64> {
        mean(self.tries.iter().copied())
    }

    fn standard_error(&self) -> Option<f64> {
        let centre = self.mean().filter(|_| self.tries.len() > 1)?;
        let squares = self.tries.iter().map(|it| (it - centre) * (it - centre));
        Some(libm::sqrt(mean(squares)? / (self.tries.len() - 1) as f64))
    }

    /// The share of the runs that reach the goal in so many tries.
    fn reached_within(&self, most: f64) -> f64 {
        let reached = self.tries.iter().filter(|&&tries| tries <= most);
        reached.count() as f64 / self.log.runs.len() as f64
    }

    fn published(&self, percent: u32, measure: &str) -> Option<f64> {
        let search = match (self.log.patience, self.log.key.series.role) {
            (Some(patience), _) => patience.to_string(),
            (None, Some(Role::RandomProbing)) => "random".to_owned(),
            (None, _) => return None,
        };
        let program = namesake(&self.log.key.program);
        LIU_TABLE_5_3.get([program, &percent.to_string(), &search, measure])
    }
}

pub(super) fn goals(context: &Context) -> Result<Report> {
    let (logs, mut rows) = (over_all_thresholds(context)?, Vec::new());
    for surface in Surface::all(context)? {
        for percent in GOALS {
            let goal = (surface.best().cost as f64 * f64::from(percent) / 100.0).floor();
            let own = logs.iter().filter(|log| log.key.program == surface.program);
            rows.extend(own.map(|log| (percent, Attempts::new(log, goal))));
        }
    }
    let sheet = Sheet::of(&rows)
        .titled(title(context, "hill climbing against random probing"))
        .column(("program", "Program"), |(_, it)| &it.log.key.program)
        .column(("goal_percent", "Goal"), |&(percent, _)| percent)
        .real("goal", 0, |(_, it)| it.goal)
        .column(("series", "Search"), |(_, it)| &it.log.key.series.label)
        .column(("runs", "Runs"), |(_, it)| it.log.runs.len())
        .real(("tries", "Tries"), 2, |(_, it)| it.mean())
        .real(("tries_error", "±"), 2, |(_, it)| it.standard_error())
        .real(("published_tries", "Pub. tries"), 2, |(goal, it)| {
            it.published(*goal, "tries")
        })
        .percent(("missed", "Missed"), |(_, it)| {
            (it.log.runs.len() - it.tries.len(), it.log.runs.len())
        })
        .real(("published_missed", "Pub. missed"), 1, |(goal, it)| {
            Some(100.0 * it.published(*goal, "unsuccessful")? / it.published(*goal, "runs")?)
        });
    Ok(sheet.report(context, &NOTES))
}

pub(super) fn figure_5_9(context: &Context) -> Result<Report> {
    const MOST_TRIES: u32 = 40;
    let curve = |label: &str, reached: &dyn Fn(f64) -> f64| {
        let tries = (1..=MOST_TRIES).map(f64::from);
        Series::new(label, tries.map(|it| Point::new(it, 100.0 * reached(it))))
    };
    let logs = over_all_thresholds(context)?;
    let (mut all, mut curves, mut panels) = (Vec::new(), Vec::new(), Vec::new());
    for logs in logs.chunk_by(|a, b| a.key.program == b.key.program) {
        let program = &logs[0].key.program;
        let probes = logs.iter().filter(|log| log.patience.is_none());
        let mut costs = Vec::from_iter(probes.flat_map(|log| log.trials()).map(|it| it.cost));
        costs.sort_unstable();
        let missing = ReportError::MissingSearch("a recorded search by `random`");
        let &goal = costs.get(costs.len() / 10).ok_or(missing)?;
        // Ties can make it far more than a tenth.
        let top = costs.partition_point(|&cost| cost <= goal) as f64 / costs.len() as f64;
        let by_chance = |tries| 1.0 - libm::pow(1.0 - top, tries);
        let mut series = vec![curve("1 - (1 - t)^tries", &by_chance)];
        for log in logs {
            let attempts = Attempts::new(log, goal as f64);
            series.push(curve(&log.key.series.label, &|it| {
                attempts.reached_within(it)
            }));
            all.push(attempts);
        }
        curves.extend(series.iter().map(|curve| (program, curve.clone())));
        let x = Scale::whole(0.0, f64::from(MOST_TRIES + 1));
        let y = Scale::linear([0.0, 100.0]);
        panels.push(Panel::new(format!("{program}, t = {top:.3}"), x, y, series));
    }
    let points = nested(&curves, |(_, curve)| &curve.points);
    let data = Sheet::of(&points)
        .column("program", |((program, _), _)| *program)
        .column("series", |((_, curve), _)| &curve.label)
        .real("tries", 0, |(_, point)| point.x)
        .real("percent", 2, |(_, point)| point.y);
    let summary = Sheet::of(&all)
        .column(heading("Program"), |it| &it.log.key.program)
        .column(heading("Search"), |it| &it.log.key.series.label)
        .real(heading("Mean tries"), 2, Attempts::mean);
    let y_label = "Runs that have reached the best tenth of random points (%)";
    let figure = Figure::new(Chart::Lines, "Tries", y_label)
        .with_panels(panels)
        .with_notes(["t: the share of random points in the best tenth, or tied with it."]);
    let plot = Plot::new(figure, data.data, summary.shown);
    draw(context, "reaching the top 10%", plot)
}

//! Figures 6.6 and 6.7: a search's best cost so far, over the best that any of its runs found.

use std::cmp::Reverse;

use super::facet::{Facet, place, placed_table};
use super::{Draft, distinct};
use crate::comparison::DATA_DECIMALS;
use crate::figure::{Chart, Panel, Point, Scale, Series};
use crate::{Cell, Context, Figure, Report, ReportError, Row, Step, Table};

/// As many as there are shapes of dot.
const MAX_ROUTINES: usize = 14;

/// The trial by which the thesis finds its searches close to their best (§6.3).
const EARLY_TRIALS: u32 = 200;

/// The least that a panel shows above 1.
const MIN_EXCESS: f64 = 0.01;

pub(super) fn figure_6_6(context: &Context) -> Result<Report, ReportError> {
    figure(
        context,
        "figure-6.6",
        "Figure 6.6, the search's descent",
        None,
    )
}

pub(super) fn figure_6_7(context: &Context) -> Result<Report, ReportError> {
    figure(
        context,
        "figure-6.7",
        "Figure 6.7, the search's early descent",
        Some(EARLY_TRIALS),
    )
}

/// A program, and one of its routines.
type Name<'a> = (&'a str, &'a str);

/// The first run of one routine's search.
struct Descent<'a> {
    row: &'a Row,
    /// Never empty.
    steps: &'a [Step],
    best: u64,
}

impl<'a> Descent<'a> {
    fn of(row: &'a Row) -> Option<Self> {
        let best = row.descents.iter().flatten().map(|step| step.cost).min()?;
        let steps = &row.descents[0];
        (best > 0 && !steps.is_empty()).then_some(Self { row, steps, best })
    }

    fn routine(&self) -> Name<'a> {
        (&self.row.program, &self.row.routine)
    }

    /// Rows count the trials of all their runs together, so this takes an equal share.
    fn length(&self) -> u32 {
        let share = self.row.trials.unwrap_or(0) / self.row.descents.len() as u32;
        self.steps
            .iter()
            .map(|step| step.trial)
            .fold(share, u32::max)
    }

    fn ratio(&self, step: &Step) -> f64 {
        step.cost as f64 / self.best as f64
    }

    fn ratio_at(&self, trial: u32) -> f64 {
        let held = self.steps.iter().rfind(|step| step.trial <= trial);
        self.ratio(held.unwrap_or(&self.steps[0]))
    }

    fn points(&self, horizon: u32) -> Vec<Point> {
        let trials = self
            .steps
            .iter()
            .map(|step| step.trial)
            .filter(|&trial| trial < horizon);
        trials
            .chain([horizon])
            .map(|trial| Point::new(trial.into(), self.ratio_at(trial)))
            .collect()
    }
}

/// The greatest ratio worth showing. A search starts at a random point, often so bad that the rest
/// would look flat beside it. So the scale holds every line's end, and most lines from early on.
fn ceiling(descents: &[&Descent], horizon: u32) -> f64 {
    let excesses = |trial| {
        descents
            .iter()
            .map(move |descent| descent.ratio_at(trial) - 1.0)
    };
    let worst = |trial| excesses(trial).fold(0.0, f64::max);
    let mut early = Vec::from_iter(excesses(horizon / 10));
    early.sort_by(f64::total_cmp);
    let quartile = early.get(early.len() * 3 / 4).unwrap_or(&0.0);
    let wanted = (1.5 * quartile).max(1.5 * worst(horizon));
    1.0 + (wanted.min(1.06 * worst(0))).max(MIN_EXCESS)
}

/// The routines to draw, from the largest down, with their labels; and a note if there are more.
fn largest<'a>(descents: &[Descent<'a>]) -> (Vec<(Name<'a>, String)>, Option<String>) {
    let mut by_size = Vec::from_iter(descents);
    by_size.sort_by_key(|descent| Reverse(descent.row.size));
    let all = distinct(by_size.into_iter().map(Descent::routine));
    let one_program = all.iter().all(|routine| routine.0 == all[0].0);
    let label = |&(program, routine): &Name<'a>| {
        let label = if one_program {
            routine.to_owned()
        } else {
            format!("{program}/{routine}")
        };
        ((program, routine), label)
    };
    let note = (all.len() > MAX_ROUTINES).then(|| {
        format!(
            "The {MAX_ROUTINES} largest of {} routines are drawn.",
            all.len()
        )
    });
    (all.iter().take(MAX_ROUTINES).map(label).collect(), note)
}

fn figure(
    context: &Context,
    name: &'static str,
    title: &str,
    limit: Option<u32>,
) -> Result<Report, ReportError> {
    let facets = Facet::by_registers(context.rows)?;
    let mut descents = Vec::from_iter(context.rows.iter().filter_map(Descent::of));
    let searches = distinct(descents.iter().map(|descent| &descent.row.series));
    let needs = "a search on a routine that runs";
    let &search = searches.first().ok_or(ReportError::NothingToPlot {
        figure: name,
        needs,
    })?;
    let data = data_table(&descents);
    descents.retain(|descent| descent.row.series == *search);
    let longest = descents.iter().map(Descent::length).fold(1, u32::max);
    let horizon = longest.min(limit.unwrap_or(longest));

    let (routines, note) = largest(&descents);
    let mut notes = Vec::from_iter(note);
    notes.extend((searches.len() > 1).then(|| format!("Only the series {search} is drawn.")));
    let mut summary = placed_table("routines,trial,within_1_percent,within_2_percent,worst");
    let mut panels = Vec::new();
    for facet in &facets {
        let own = Vec::from_iter(descents.iter().filter(|descent| facet.holds(descent.row)));
        summarise(&own, horizon.min(EARLY_TRIALS), &mut summary);
        let drawn = Vec::from_iter(routines.iter().filter_map(|(routine, label)| {
            Some((
                *own.iter().find(|descent| descent.routine() == *routine)?,
                label.clone(),
            ))
        }));
        panels.push(panel(facet, drawn, horizon));
    }
    if panels.iter().any(is_cut_off) {
        notes.push("Early values above a panel's scale are cut off.".into());
    }
    let figure = Figure {
        chart: Chart::Steps,
        x_label: "Trials (first run)".into(),
        y_label: "Best cost so far / best in any run".into(),
        panels,
        notes,
        ..Figure::default()
    };
    Draft {
        figure,
        data,
        summary: Some(summary),
    }
    .report(context, name, title)
}

fn panel(facet: &Facet, drawn: Vec<(&Descent, String)>, horizon: u32) -> Panel {
    let high = ceiling(&Vec::from_iter(drawn.iter().map(|pair| pair.0)), horizon);
    let series = drawn.into_iter().map(|(descent, label)| Series {
        label,
        points: descent.points(horizon),
    });
    Panel {
        level: None,
        relief: None,
        title: facet.title(None),
        x: Scale::Whole {
            low: 0.0,
            high: horizon.into(),
        },
        y: Scale::Linear {
            low: 1.0 - 0.06 * (high - 1.0),
            high,
        },
        series: series.collect(),
    }
}

fn is_cut_off(panel: &Panel) -> bool {
    let mut points = panel.series.iter().flat_map(|series| &series.points);
    points.any(|point| matches!(panel.y, Scale::Linear { high, .. } if point.y > high))
}

/// Every step of every routine, drawn or not.
fn data_table(descents: &[Descent]) -> Table {
    let mut table = placed_table("program,routine,trial,cost,best,ratio");
    for descent in descents {
        let (program, routine) = descent.routine();
        for step in descent.steps {
            table.push(place(descent.row).chain([
                program.into(),
                routine.into(),
                step.trial.into(),
                step.cost.into(),
                descent.best.into(),
                Cell::real(descent.ratio(step), DATA_DECIMALS),
            ]));
        }
    }
    table
}

fn summarise(descents: &[&Descent], trial: u32, table: &mut Table) {
    let Some(first) = descents.first() else {
        return;
    };
    let ratios = || descents.iter().map(|descent| descent.ratio_at(trial));
    let within = |limit| ratios().filter(|&ratio| ratio <= limit).count().into();
    let worst = Cell::real(ratios().fold(1.0, f64::max), DATA_DECIMALS);
    table.push(place(first.row).chain([
        descents.len().into(),
        trial.into(),
        within(1.01),
        within(1.02),
        worst,
    ]));
}

//! Figures 6.6 and 6.7: a search's best cost so far, over the best that any of its runs found.

use std::cmp::Reverse;

use spillway_results::standard::{SIZE, TRIALS};
use spillway_results::{Improvement, Observation};

use crate::figure::{Chart, Facet, Panel, Point, Scale, Series};
use crate::output::Plot;
use crate::table::Sheet;
use crate::{Context, Figure, Report, ReportError, Result, Table, distinct, nested};

/// As many as there are shapes of dot.
const MAX_ROUTINES: usize = 14;

/// The trial by which the thesis finds its searches close to their best (§6.3).
pub(super) const EARLY_TRIALS: u32 = 200;

/// The least that a panel shows above 1.
const MIN_EXCESS: f64 = 0.01;

pub(super) fn figure_6_6(context: &Context) -> Result<Report> {
    context.figure("Figure 6.6, the search's descent", plot(context, u32::MAX)?)
}

pub(super) fn figure_6_7(context: &Context) -> Result<Report> {
    let title = "Figure 6.7, the search's early descent";
    context.figure(title, plot(context, EARLY_TRIALS)?)
}

/// A program, and one of its routines.
type Name<'a> = (&'a str, &'a str);

/// The first run of one routine's search.
struct Descent<'a> {
    case: &'a Observation,
    /// Never empty.
    steps: &'a [Improvement],
    best: u64,
}

impl<'a> Descent<'a> {
    fn of(case: &'a Observation) -> Option<Self> {
        let best = case.descents.iter().flatten().map(|step| step.cost).min()?;
        let steps = &case.descents[0];
        (best > 0 && !steps.is_empty()).then_some(Self { case, steps, best })
    }

    /// An observation counts the trials of all its runs together, so this takes an equal share.
    fn length(&self) -> u32 {
        let share = self.case.count(&TRIALS) / self.case.descents.len() as u64;
        let trials = self.steps.iter().map(|step| step.trial);
        trials.fold(share as u32, u32::max)
    }

    fn ratio(&self, step: &Improvement) -> f64 {
        step.cost as f64 / self.best as f64
    }

    fn ratio_at(&self, trial: u32) -> f64 {
        let held = self.steps.iter().rfind(|step| step.trial <= trial);
        self.ratio(held.unwrap_or(&self.steps[0]))
    }

    fn points(&self, horizon: u32) -> Vec<Point> {
        let trials = self.steps.iter().map(|step| step.trial);
        let trials = trials.filter(|&trial| trial < horizon).chain([horizon]);
        let point = |trial: u32| Point::new(trial.into(), self.ratio_at(trial));
        trials.map(point).collect()
    }
}

/// The greatest ratio worth showing. A search starts at a random point, often so bad that the rest
/// would look flat beside it. So the scale holds every line's end, and most lines from early on.
fn ceiling(descents: &[&Descent], horizon: u32) -> f64 {
    let excesses = |trial| descents.iter().map(move |it| it.ratio_at(trial) - 1.0);
    let worst = |trial| excesses(trial).fold(0.0, f64::max);
    let mut early = Vec::from_iter(excesses(horizon / 10));
    early.sort_by(f64::total_cmp);
    let quartile = early.get(early.len() * 3 / 4).unwrap_or(&0.0);
    let wanted = (1.5 * quartile).max(1.5 * worst(horizon));
    1.0 + (wanted.min(1.06 * worst(0))).max(MIN_EXCESS)
}

/// The routines, from the largest down.
fn by_size<'a>(descents: &[Descent<'a>]) -> Vec<Name<'a>> {
    let mut cases = Vec::from_iter(descents.iter().map(|descent| descent.case));
    cases.sort_by_key(|case| Reverse(case.count(&SIZE)));
    distinct(cases.into_iter().map(Observation::name))
}

fn plot(context: &Context, most_trials: u32) -> Result<Plot> {
    let facets = Facet::by_registers(context.observations())?;
    let mut descents = Vec::from_iter(context.observations().iter().filter_map(Descent::of));
    let searches = distinct(descents.iter().map(|descent| descent.case.label()));
    let needs = "a search on a routine that runs";
    let &search = searches.first().ok_or(ReportError::NothingToPlot(needs))?;
    let data = data_table(&descents);
    descents.retain(|descent| descent.case.label() == search);
    let longest = descents.iter().map(Descent::length).fold(1, u32::max);
    let horizon = longest.min(most_trials);

    let routines = by_size(&descents);
    let (mut panels, mut by_panel) = (Vec::new(), Vec::new());
    for facet in facets {
        let own = Vec::from_iter(descents.iter().filter(|it| facet.holds(it.case)));
        panels.push(panel(facet, &own, &routines, horizon));
        by_panel.extend((!own.is_empty()).then_some(own));
    }
    let count = routines.len();
    let notes = [
        (count > MAX_ROUTINES)
            .then(|| format!("The {MAX_ROUTINES} largest of {count} routines are drawn.")),
        (searches.len() > 1).then(|| format!("Only the series {search} is drawn.")),
        (panels.iter().any(is_cut_off))
            .then(|| "Early values above a panel's scale are cut off.".into()),
    ];
    let y_label = "Best cost so far / best in any run";
    let figure = Figure::new(Chart::Steps, "Trials (first run)", y_label)
        .with_panels(panels)
        .with_notes(notes.into_iter().flatten());
    let summary = summary(&by_panel, horizon.min(EARLY_TRIALS));
    Ok(Plot::new(figure, data, summary))
}

fn panel(facet: Facet, descents: &[&Descent], routines: &[Name], horizon: u32) -> Panel {
    let of_routine = |&name: &Name| descents.iter().find(|it| it.case.name() == name).copied();
    let drawn = Vec::from_iter(routines.iter().take(MAX_ROUTINES).filter_map(of_routine));
    let is_one_program = routines.iter().all(|routine| routine.0 == routines[0].0);
    let series = drawn.iter().map(|descent| match descent.case.name() {
        (_, routine) if is_one_program => Series::new(routine, descent.points(horizon)),
        (program, routine) => Series::new(format!("{program}/{routine}"), descent.points(horizon)),
    });
    let high = ceiling(&drawn, horizon);
    let low = 1.0 - 0.06 * (high - 1.0);
    let x = Scale::whole(0.0, horizon.into());
    let y = Scale::Linear { low, high };
    Panel::new(facet.title, x, y, series.collect())
}

fn is_cut_off(panel: &Panel) -> bool {
    let mut points = panel.series.iter().flat_map(|series| &series.points);
    points.any(|point| matches!(panel.y, Scale::Linear { high, .. } if point.y > high))
}

/// Every step of every routine, drawn or not.
fn data_table(descents: &[Descent]) -> Table {
    let steps = nested(descents, |descent| descent.steps);
    Sheet::of(&steps)
        .keyed(|(descent, _)| &descent.case.key)
        .column("program", |(descent, _)| &descent.case.key.program)
        .column("routine", |(descent, _)| &descent.case.key.routine)
        .column("trial", |(_, step)| step.trial)
        .column("cost", |(_, step)| step.cost)
        .column("best", |(descent, _)| descent.best)
        .ratio("ratio", |(descent, step)| descent.ratio(step))
        .data
}

/// How near each panel's routines are to their best after `trial`.
fn summary(panels: &[Vec<&Descent>], trial: u32) -> Table {
    let ratios =
        |all: &[&Descent]| Vec::from_iter(all.iter().map(|it| it.ratio_at(trial))).into_iter();
    let within = |all: &[&Descent], limit| ratios(all).filter(|&ratio| ratio <= limit).count();
    Sheet::of(panels)
        .keyed(|all| &all[0].case.key)
        .column("routines", Vec::len)
        .column("trial", |_| trial)
        .column("within_1_percent", |all| within(all, 1.01))
        .column("within_2_percent", |all| within(all, 1.02))
        .ratio("worst", |all| ratios(all).fold(1.0, f64::max))
        .data
}

//! Figures 5.2 to 5.5: the paths of the climbs in Table 5.1.

use std::cmp::Ordering;

use super::climbs::{Climbs, Path, STEPS};
use super::histogram::{Bins, Histogram, plot};
use super::{OVER_LEAST, draw, least};
use crate::figure::{Chart, Panel, Point, Scale, Series};
use crate::output::Plot;
use crate::statistics::{correlation, mean};
use crate::table::{Sheet, heading};
use crate::{Context, Figure, Report, Result, Table, distinct};

const STEPS_LABEL: &str = "Steps in the path";

/// Gives every panel one pair of scales.
fn figure(chart: Chart, x_label: &str, plots: Vec<(String, Vec<Series>)>) -> Figure {
    let points = || plots.iter().flat_map(|it| &it.1).flat_map(|it| &it.points);
    let high = points().map(|point| point.x).fold(1.0, f64::max);
    let x = Scale::whole(-0.5, high + 0.5);
    let y = Scale::linear(points().map(|point| point.y));
    let panel = |(title, series)| Panel::new(Some(title), x.clone(), y.clone(), series);
    Figure::new(chart, x_label, OVER_LEAST).with_panels(plots.into_iter().map(panel))
}

/// The best cost that each step found, after that of the start.
fn values(path: Path) -> Vec<u64> {
    let steps = path.0.chunk_by(|a, b| a.step == b.step);
    steps.map(|step| Path(step).best()).collect()
}

/// How the steps of each patience go, in percent.
fn kinds_of_step(all: &[Climbs]) -> Table {
    let share = |climbs: &Climbs, kind: Ordering| {
        let paths = Vec::from_iter(climbs.paths().map(values));
        let steps = || paths.iter().flat_map(|values| values.windows(2));
        let of_kind = steps().filter(|step| step[1].cmp(&step[0]) == kind);
        (of_kind.count(), steps().count())
    };
    let sheet = Sheet::of(all)
        .column(heading("Climbs"), Climbs::title)
        .percent(heading("Down"), |it| share(it, Ordering::Less))
        .percent(heading("Even"), |it| share(it, Ordering::Equal))
        .percent(heading("Up"), |it| share(it, Ordering::Greater))
        .ratio(heading("Correlation"), |it| {
            let steps = Vec::from_iter(it.paths().map(|path| f64::from(path.steps())));
            let bests = Vec::from_iter(it.paths().map(|path| path.best() as f64));
            correlation(&steps, &bests)
        });
    sheet.shown.with_notes([
        "Down, even, up: the percentage of steps whose best neighbour is lower, equal and higher.",
        "Correlation: between a path's steps and its best count.",
    ])
}

pub(super) fn figure_5_2(context: &Context) -> Result<Report> {
    let all = Climbs::all(context, STEPS)?;
    let (mut steps, mut plots) = (Vec::new(), Vec::new());
    for climbs in &all {
        let (least, mut series, mut x) = (least(context, climbs.program), Vec::new(), 0.0);
        for (number, &path) in (1u32..).zip(&climbs.runs[0]) {
            let mut points = Vec::new();
            for (step, cost) in (0u32..).zip(values(path)) {
                steps.push((climbs, number, step, cost));
                points.push(Point::new(x, cost as f64 / least));
                x += 1.0;
            }
            series.push(Series::new("", points));
        }
        plots.push((climbs.title(), series));
    }
    let sheet = Sheet::of(&steps)
        .column("program", |(climbs, ..)| climbs.program)
        .column("patience", |(climbs, ..)| climbs.patience)
        .column("path", |&(_, path, ..)| path)
        .column("step", |&(.., step, _)| step)
        .column("cost", |&(.., cost)| cost);
    let x_label = "Starts and steps of the first run; each line is a path";
    let figure = figure(Chart::Lines, x_label, plots);
    let plot = Plot::new(figure, sheet.data, kinds_of_step(&all));
    draw(context, "the value at each step", plot)
}

pub(super) fn figure_5_3(context: &Context) -> Result<Report> {
    let all = Climbs::all(context, STEPS)?;
    let (mut paths, mut plots) = (Vec::new(), Vec::new());
    for climbs in &all {
        paths.extend(climbs.paths().map(|path| (climbs, path)));
        let least = least(context, climbs.program);
        let point = |path: Path| Point::new(path.steps().into(), path.best() as f64 / least);
        let mean_at = |steps: u32| {
            let alike = climbs.paths().filter(|path| path.steps() == steps);
            Some(Point::new(steps.into(), mean(alike.map(|it| point(it).y))?))
        };
        let lengths = distinct(climbs.paths().map(Path::steps));
        let bests = Series::new("A path's best", climbs.paths().map(point));
        let means = Series::new("Mean", lengths.into_iter().filter_map(mean_at));
        plots.push((climbs.title(), vec![bests, means]));
    }
    let sheet = Sheet::of(&paths)
        .column("program", |(climbs, _)| climbs.program)
        .column("patience", |(climbs, _)| climbs.patience)
        .column("steps", |(_, path)| path.steps())
        .column("best", |(_, path)| path.best());
    let figure = figure(Chart::Scatter, STEPS_LABEL, plots);
    let plot = Plot::new(figure, sheet.data, kinds_of_step(&all));
    draw(context, "each path's length and best value", plot)
}

/// `measure` is given a path and its program's least cost.
fn histograms(
    context: &Context,
    x_label: &str,
    decimals: usize,
    measure: fn(Path, f64) -> f64,
) -> Result<Plot> {
    let all = Climbs::all(context, STEPS)?;
    let values = |climbs: &Climbs| {
        let least = least(context, climbs.program);
        Vec::from_iter(climbs.paths().map(|path| (measure(path, least), 1)))
    };
    let bins = Bins::new(all.iter().flat_map(values).map(|it| it.0), decimals);
    let histogram = |it: &Climbs| Histogram::new(it.title(), bins, values(it).into_iter());
    let histograms = Vec::from_iter(all.iter().map(histogram));
    Ok(plot(&histograms, x_label, "Paths (%)"))
}

pub(super) fn figure_5_4(context: &Context) -> Result<Report> {
    let over_least = |path: Path, least| path.best() as f64 / least;
    let plot = histograms(context, OVER_LEAST, 2, over_least)?;
    draw(context, "the best values of paths", plot)
}

pub(super) fn figure_5_5(context: &Context) -> Result<Report> {
    let plot = histograms(context, STEPS_LABEL, 0, |path, _| path.steps().into())?;
    draw(context, "the lengths of paths", plot)
}

//! Figures 5.2 to 5.5: the paths of the climbs in Table 5.1.

use super::climbs::{Climbs, Path, STEPS};
use super::histogram::{Bins, Histograms};
use super::{Exhibit, OVER_LEAST, least};
use crate::draft::{Draft, distinct};
use crate::figure::{Chart, Panel, Point, Scale, Series};
use crate::sheet::{Sheet, ratio};
use crate::statistics::{correlation, mean};
use crate::{Cell, Context, Figure, Report, ReportError, Table};

const STEPS_LABEL: &str = "Steps in the path";

/// Gives every panel one pair of scales.
fn figure(chart: Chart, x_label: &str, plots: Vec<(String, Vec<Series>)>) -> Figure {
    let points = || {
        plots
            .iter()
            .flat_map(|plot| &plot.1)
            .flat_map(|series| &series.points)
    };
    let high = points().map(|point| point.x).fold(1.0, f64::max);
    let (x, y) = (
        Scale::Whole {
            low: -0.5,
            high: high + 0.5,
        },
        Scale::linear(points().map(|point| point.y)),
    );
    let panel = |(title, series)| Panel {
        title: Some(title),
        x: x.clone(),
        y: y.clone(),
        series,
        level: None,
        relief: None,
    };
    Figure {
        chart,
        x_label: x_label.into(),
        y_label: OVER_LEAST.into(),
        panels: plots.into_iter().map(panel).collect(),
        ..Figure::default()
    }
}

/// How the steps of each patience go, in percent.
fn kinds_of_step(context: &Context) -> Result<Table, ReportError> {
    let mut sheet = Sheet::new(
        "",
        "climbs=Climbs,down=Down,even=Even,up=Up,correlation=Correlation",
    );
    for climbs in Climbs::all(context, STEPS)? {
        let moves = climbs.paths().flat_map(|path| {
            Vec::from_iter(values(path).windows(2).map(|pair| pair[1].cmp(&pair[0])))
        });
        let moves = Vec::from_iter(moves);
        let share = |kind: i8| {
            crate::sheet::percent(
                moves.iter().filter(|&&each| each as i8 == kind).count(),
                moves.len(),
            )
        };
        let (steps, bests): (Vec<_>, Vec<_>) = climbs
            .paths()
            .map(|path| (f64::from(path.steps()), path.best() as f64))
            .unzip();
        sheet.push(vec![
            climbs.title().into(),
            share(-1),
            share(0),
            share(1),
            ratio(correlation(&steps, &bests)),
        ]);
    }
    Ok(sheet.shown.with_notes([
        "Down, even, up: the percentage of steps whose best neighbour is lower, equal and higher.",
        "Correlation: between a path's steps and its best count.",
    ]))
}

/// The best cost that each step found, after that of the start.
fn values(path: Path) -> Vec<u64> {
    path.0
        .chunk_by(|a, b| a.step == b.step)
        .map(|step| Path(step).best())
        .collect()
}

pub(super) fn figure_5_2(context: &Context) -> Result<Report, ReportError> {
    let (mut data, mut plots) = (
        Table::new(["program", "patience", "path", "step", "cost"]),
        Vec::new(),
    );
    for climbs in Climbs::all(context, STEPS)? {
        let (program, mut series, mut x) = (&climbs.survey.program, Vec::new(), 0.0);
        let least = least(context, program);
        for (number, &path) in (1..).zip(&climbs.runs[0]) {
            let mut points = Vec::new();
            for (step, cost) in (0..).zip(values(path)) {
                let place = [climbs.patience, number, step].map(Cell::from);
                data.push(
                    [Cell::from(program)]
                        .into_iter()
                        .chain(place)
                        .chain([cost.into()]),
                );
                points.push(Point::new(x, cost as f64 / least));
                x += 1.0;
            }
            series.push(Series {
                label: String::new(),
                points,
            });
        }
        plots.push((climbs.title(), series));
    }
    let figure = figure(
        Chart::Lines,
        "Starts and steps of the first run; each line is a path",
        plots,
    );
    let draft = Draft {
        figure,
        data,
        summary: Some(kinds_of_step(context)?),
    };
    Exhibit::Figure("5.2").draw(context, "the value at each step", draft)
}

pub(super) fn figure_5_3(context: &Context) -> Result<Report, ReportError> {
    let (mut data, mut plots) = (
        Table::new(["program", "patience", "steps", "best"]),
        Vec::new(),
    );
    for climbs in Climbs::all(context, STEPS)? {
        let (program, mut points) = (&climbs.survey.program, Vec::new());
        let least = least(context, program);
        for path in climbs.paths() {
            data.push([
                program.into(),
                climbs.patience.into(),
                path.steps().into(),
                path.best().into(),
            ]);
            points.push(Point::new(path.steps().into(), path.best() as f64 / least));
        }
        let means = distinct(climbs.paths().map(Path::steps))
            .into_iter()
            .filter_map(|steps| {
                let alike = points.iter().filter(|point| point.x == f64::from(steps));
                Some(Point::new(
                    steps.into(),
                    mean(&Vec::from_iter(alike.map(|point| point.y)))?,
                ))
            });
        let means = Series {
            label: "Mean".into(),
            points: means.collect(),
        };
        plots.push((
            climbs.title(),
            vec![
                Series {
                    label: "A path's best".into(),
                    points,
                },
                means,
            ],
        ));
    }
    let figure = figure(Chart::Scatter, STEPS_LABEL, plots);
    let draft = Draft {
        figure,
        data,
        summary: Some(kinds_of_step(context)?),
    };
    Exhibit::Figure("5.3").draw(context, "each path's length and best value", draft)
}

/// `measure` is given a path and its program's least cost.
fn histograms(
    context: &Context,
    decimals: usize,
    measure: fn(Path, f64) -> f64,
) -> Result<Histograms, ReportError> {
    let all = Climbs::all(context, STEPS)?;
    let values = Vec::from_iter(all.iter().map(|climbs| {
        let least = least(context, &climbs.survey.program);
        Vec::from_iter(climbs.paths().map(|path| measure(path, least)))
    }));
    let (bins, mut histograms) = (
        Bins::new(values.iter().flatten().copied(), decimals),
        Histograms::new(),
    );
    for (climbs, values) in all.iter().zip(values) {
        histograms.add(
            climbs.title(),
            &bins,
            &bins.shares(values.into_iter().map(|value| (value, 1))),
        );
    }
    Ok(histograms)
}

pub(super) fn figure_5_4(context: &Context) -> Result<Report, ReportError> {
    let histograms = histograms(context, 2, |path, least| path.best() as f64 / least)?;
    Exhibit::Figure("5.4").draw(
        context,
        "the best values of paths",
        histograms.draft(OVER_LEAST, "Paths (%)"),
    )
}

pub(super) fn figure_5_5(context: &Context) -> Result<Report, ReportError> {
    let histograms = histograms(context, 0, |path, _| path.steps().into())?;
    Exhibit::Figure("5.5").draw(
        context,
        "the lengths of paths",
        histograms.draft(STEPS_LABEL, "Paths (%)"),
    )
}

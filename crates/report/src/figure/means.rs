//! Series' means side by side: a `[[figure]]`, and the layout that other such figures share.

use spillway_results::{FigureKind, FigureRequest, Measure, Observation};

use super::{Chart, Facet, Figure, Panel, Point, Scale, Series};
use crate::comparison::Comparison;
use crate::output::Plot;
use crate::table::{Sheet, is_weighted};
use crate::{Context, Report, ReportError, Result, Table, distinct};

/// One bar, or one point of a line.
pub(crate) struct Mean {
    /// The title of its panel.
    pub(crate) panel: Option<String>,
    pub(crate) legend: String,
    /// Its place along the horizontal axis. With none, it is shown in every group.
    pub(crate) group: Option<String>,
    /// Its x is ignored. There is none if no routine ran.
    pub(crate) point: Option<Point>,
}

/// A panel for each title, all on one scale that holds `origin`. Groups are evenly spaced.
pub(crate) fn panels(
    titles: impl IntoIterator<Item = Option<String>>,
    groups: &[String],
    means: &[Mean],
    origin: f64,
) -> Vec<Panel> {
    let points = means.iter().filter_map(|mean| mean.point.as_ref());
    let y = Scale::linear(points.flat_map(Point::heights).chain([origin]));
    let legends = distinct(means.iter().map(|mean| &mean.legend));
    let series = |title: &Option<String>, legend: &String| {
        let is_own = |mean: &&Mean| mean.legend == *legend && mean.panel == *title;
        let own = Vec::from_iter(means.iter().filter(is_own));
        let point = |(at, group): (u32, &String)| {
            let is_there = |mean: &&&Mean| mean.group.as_ref().is_none_or(|own| own == group);
            let (x, point) = (at.into(), own.iter().find(is_there)?.point?);
            Some(Point { x, ..point })
        };
        Series::new(legend, (0..).zip(groups).filter_map(point))
    };
    let panel = |title: Option<String>| {
        let series = Vec::from_iter(legends.iter().map(|legend| series(&title, legend)));
        Panel::new(title, Scale::Groups(groups.to_vec()), y.clone(), series)
    };
    titles.into_iter().map(panel).collect()
}

/// An empty figure for geometric means of the cost, with a line for the baseline.
pub(crate) fn relative_to(context: &Context, baseline: &str) -> Figure {
    let quantity = match is_weighted(context.observations()) {
        true => "cost",
        false => "operations",
    };
    let y_label = format!("Relative {quantity} (geometric mean)");
    Figure::new(Chart::Bars, "Registers", y_label).with_origin(1.0, context.legend(baseline))
}

/// The value of the varied key along the horizontal axis, or else the register count.
fn group(x: Option<&str>, observation: &Observation) -> Option<String> {
    match x {
        Some(key) => observation.key.series.value_of(key).map(str::to_owned),
        None => Some(observation.registers().to_string()),
    }
}

/// What the series is called, less what the horizontal axis shows.
fn legend(x: Option<&str>, observation: &Observation) -> String {
    let series = &observation.key.series;
    let Some(shown) = x.filter(|key| series.value_of(key).is_some()) else {
        return series.legend().to_owned();
    };
    let others = series.varied.iter().filter(|(key, _)| key != shown);
    series.group.clone() + &String::from_iter(others.map(|(key, value)| format!(" {key}={value}")))
}

/// Bars keep the experiment's order. Lines join numbers from least to greatest.
fn groups(request: &FigureRequest, all: &[Observation]) -> Result<Vec<String>> {
    let mut groups = distinct(all.iter().filter_map(|it| group(request.x.as_deref(), it)));
    if let (Some(key), []) = (&request.x, &groups[..]) {
        let varied = all.iter().flat_map(|it| &it.key.series.varied);
        let keys = varied.map(|(key, _)| key.as_str());
        let choices = distinct(["registers"].into_iter().chain(keys)).join("`, `");
        let key = key.clone();
        return Err(ReportError::NotVaried { key, choices });
    }
    if request.kind == FigureKind::Lines {
        groups.sort_by_key(|group| group.parse().unwrap_or(u64::MAX));
    }
    Ok(groups)
}

fn point(y: Measure, comparison: &Comparison) -> Option<Point> {
    match y {
        Measure::Geomean => Point::of_estimate(comparison.estimate()),
        Measure::Overhead => Some(Point::new(0.0, 100.0 * comparison.mean_overhead()?)),
        Measure::Mean(metric) => Some(Point::new(0.0, comparison.mean_of(&[metric])?)),
    }
}

fn data(request: &FigureRequest, comparisons: &[Comparison]) -> Table {
    let sheet = Sheet::of(comparisons)
        .keyed(|it| &it.first.key)
        .column("x", |it| group(request.x.as_deref(), it.first))
        .column("routines", Comparison::routines);
    let sheet = match request.y {
        Measure::Geomean => sheet
            .ratio("geomean", Comparison::geomean)
            .interval(|it| it.estimate().interval),
        Measure::Overhead => sheet.ratio("mean_overhead", Comparison::mean_overhead),
        Measure::Mean(metric) => {
            let name = format!("mean_{}", metric.name);
            sheet.ratio(name.as_str(), |it| it.mean_of(&[metric]))
        }
    };
    sheet.data
}

/// A panel for each machine and weighting, and for each register count unless that is the axis.
pub(crate) fn declared(context: &Context, request: &FigureRequest) -> Result<Report> {
    let (all, x) = (context.observations(), request.x.as_deref());
    let facets = match x {
        Some(_) => Facet::by_registers(all)?,
        None => Facet::across_registers(all)?,
    };
    let groups = groups(request, all)?;
    let mut comparisons = Comparison::all(all, context.baseline)?;
    let mut figure = relative_to(context, context.baseline);
    match request.y {
        Measure::Geomean => {
            // The origin's line stands for the baseline, unless that would leave a gap in a sweep.
            let is_swept = |it: &Comparison| x.is_some() && group(x, it.first).is_some();
            comparisons.retain(|it| it.label() != context.baseline || is_swept(it));
            let has_whiskers = comparisons
                .iter()
                .any(|it| it.estimate().interval.is_some());
            figure.whisker_label = has_whiskers.then(|| "Bootstrap 95% interval".into());
        }
        Measure::Overhead => figure = Figure::new(Chart::Bars, "", "Mean overhead (%)"),
        Measure::Mean(metric) => {
            comparisons.retain(|it| it.observations().any(|it| it.get(metric).is_some()));
            if comparisons.is_empty() {
                return Err(ReportError::NotMeasured(metric.name));
            }
            let y_label = format!("{} (mean over routines)", metric.name);
            figure = Figure::new(Chart::Bars, "", y_label);
        }
    }
    let means = Vec::from_iter(comparisons.iter().map(|comparison| {
        let facet = facets.iter().find(|facet| facet.holds(comparison.first));
        Mean {
            panel: facet.and_then(|facet| facet.title.clone()),
            legend: legend(x, comparison.first),
            group: group(x, comparison.first),
            point: point(request.y, comparison),
        }
    }));
    let titles = facets.into_iter().map(|facet| facet.title);
    figure.panels = panels(titles, &groups, &means, figure.origin);
    figure.x_label = x.unwrap_or("Registers").into();
    figure.chart = match request.kind {
        FigureKind::Bars => Chart::Bars,
        FigureKind::Lines => Chart::Lines,
    };
    let title = request.caption.as_ref().unwrap_or(&context.request.name);
    context.figure(title, Plot::new(figure, data(request, &comparisons), None))
}

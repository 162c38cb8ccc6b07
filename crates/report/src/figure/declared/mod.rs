//! A `[[figure]]`: each series' mean at each register count, varied value or program.

mod quantity;

use spillway_results::standard::COST;
use spillway_results::{Axis, FigureKind, FigureRequest, Measure, Observation};

use self::quantity::Quantity;
use super::means::{Mean, panels};
use super::{Chart, Facet, Panel, Point, Scale, strips};
use crate::comparison::Comparison;
use crate::output::Plot;
use crate::statistics::extremes;
use crate::table::Sheet;
use crate::{Context, Report, ReportError, Result, distinct};

/// The group of the mean over programs. No program has this name.
const ALL_PROGRAMS: &str = "";

/// Programs' bars that are further apart than this factor get a logarithmic scale.
const WIDEST_LINEAR_SPAN: f64 = 30.0;

/// One series at one place along the horizontal axis: a bar, or a point of a line.
struct Case<'a> {
    /// With none, it is shown in every group.
    group: Option<String>,
    comparison: Comparison<'a>,
    is_one_program: bool,
}

/// Where an observation lies along the horizontal axis.
fn group(x: &Axis, observation: &Observation) -> Option<String> {
    match x {
        Axis::Registers => Some(observation.registers().to_string()),
        Axis::Program => Some(observation.key.program.clone()),
        Axis::Varied(key) => observation.key.series.value_of(key).map(str::to_owned),
    }
}

/// What the series is called, less what the horizontal axis shows.
fn legend(x: &Axis, observation: &Observation) -> String {
    let series = &observation.key.series;
    match x {
        Axis::Varied(shown) if series.value_of(shown).is_some() => {
            let others = series.varied.iter().filter(|(key, _)| key != shown);
            let others = others.map(|(key, value)| format!(" {key}={value}"));
            series.group.clone() + &String::from_iter(others)
        }
        _ => series.legend().to_owned(),
    }
}

fn require_varied(x: &Axis, all: &[Observation]) -> Result<()> {
    match x {
        Axis::Varied(key) if all.iter().all(|it| group(x, it).is_none()) => {
            let varied = all.iter().flat_map(|it| &it.key.series.varied);
            let keys = varied.map(|(key, _)| key.as_str());
            let choices = distinct(["registers", "program"].into_iter().chain(keys)).join("`, `");
            let key = key.clone();
            Err(ReportError::NotVaried { key, choices })
        }
        _ => Ok(()),
    }
}

/// A panel's own. Bars keep the experiment's order, and lines join numbers from least to greatest.
fn groups(request: &FigureRequest, facet: &Facet, all: &[Observation]) -> Vec<String> {
    let of = |it: &Observation| group(&request.x, it);
    let mut groups = match request.x {
        Axis::Varied(_) => distinct(all.iter().filter_map(of)),
        _ => distinct(facet.observations.iter().copied().filter_map(of)),
    };
    if request.kind == FigureKind::Lines {
        groups.sort_by_key(|group| group.parse().unwrap_or(u64::MAX));
    }
    if request.x == Axis::Program && groups.len() > 1 {
        groups.push(ALL_PROGRAMS.into());
    }
    groups
}

/// The series that are drawn.
fn comparisons<'a>(context: &Context<'a>, quantity: &Quantity) -> Result<Vec<Comparison<'a>>> {
    let (all, FigureRequest { x, y, .. }) = (context.observations(), quantity.request);
    let mut comparisons = match quantity.counts_every_routine() {
        true => Comparison::of_every_routine(all, context.baseline)?,
        false => Comparison::all(all, context.baseline)?,
    };
    // Every series has a cost, even if none of its routines ran.
    if let Some(metric) = y.metric().filter(|&metric| metric != &COST) {
        comparisons.retain(|it| it.observations().any(|it| it.get(metric).is_some()));
        if comparisons.is_empty() {
            return Err(ReportError::NotMeasured(metric.name));
        }
    }
    if let Measure::Relative(_) = y {
        // The origin's line stands for the baseline, unless that would leave a gap in a sweep.
        let is_swept =
            |it: &Comparison| matches!(x, Axis::Varied(_)) && group(x, it.first).is_some();
        comparisons.retain(|it| it.label() != context.baseline || is_swept(it));
    }
    Ok(comparisons)
}

fn cases<'a>(x: &Axis, comparison: Comparison<'a>) -> Vec<Case<'a>> {
    let of_program = |name: &str| Case {
        group: Some(name.to_owned()),
        comparison: comparison.only(|pair| pair.own.key.program == name),
        is_one_program: true,
    };
    let (mut cases, group) = match x {
        Axis::Program => {
            let programs = comparison.programs().map(|it| of_program(it.name()));
            (programs.collect(), Some(ALL_PROGRAMS.into()))
        }
        _ => (Vec::new(), group(x, comparison.first)),
    };
    cases.push(Case {
        group,
        comparison,
        is_one_program: false,
    });
    cases
}

/// Names the group of the mean, and sets it apart from the programs.
fn mark_mean(panel: &mut Panel, name: &str) {
    if let Scale::Groups(groups) = &mut panel.x
        && let [programs @ .., last] = &mut groups[..]
        && last == ALL_PROGRAMS
    {
        name.clone_into(last);
        panel.divider = Some(programs.len() as f64 - 0.5);
    }
}

/// If a linear scale would flatten most programs' bars.
fn log_scale(request: &FigureRequest, points: &[Point]) -> Option<Scale> {
    let heights = || points.iter().flat_map(Point::heights);
    let (low, high) = match request.y {
        // A total of 0 has no bar on either scale.
        Measure::Mean(_) => extremes(heights().filter(|&height| height > 0.0))?,
        Measure::Relative(_) => extremes(heights().chain([1.0]))?,
        Measure::Overhead | Measure::SpillCode => return None,
    };
    let is_wide = low > 0.0 && high > WIDEST_LINEAR_SPAN * low;
    (request.x == Axis::Program && is_wide).then(|| Scale::log([low, high]))
}

/// A panel for each machine and weighting, and for each register count unless that is the axis.
pub(crate) fn declared(context: &Context, request: &FigureRequest) -> Result<Report> {
    let (all, x) = (context.observations(), &request.x);
    let facets = match x {
        Axis::Registers => Facet::across_registers(all)?,
        _ => Facet::by_registers(all)?,
    };
    require_varied(x, all)?;
    let quantity = Quantity::new(request, all);
    let comparisons = comparisons(context, &quantity)?;
    let cases = Vec::from_iter(comparisons.into_iter().flat_map(|it| cases(x, it)));
    let mut means = Vec::new();
    for case in &cases {
        let first = case.comparison.first;
        let facet = facets.iter().find(|facet| facet.holds(first));
        means.extend(quantity.points(case).into_iter().map(|point| Mean {
            panel: facet.and_then(|facet| facet.title.clone()),
            legend: legend(x, first),
            group: case.group.clone(),
            point,
        }));
    }

    let points = Vec::from_iter(means.iter().filter_map(|mean| mean.point));
    let mut figure = quantity.figure(context, &cases, &points);
    // A machine may lack the metric, as `flat` has no frames.
    let is_drawn =
        |facet: &&Facet| means.is_empty() || means.iter().any(|it| it.panel == facet.title);
    for facet in facets.iter().filter(is_drawn) {
        let (title, groups) = (facet.title.clone(), groups(request, facet, all));
        figure
            .panels
            .extend(panels([title], &groups, &means, figure.origin));
    }
    figure.x_label = match x {
        Axis::Registers => "Registers".into(),
        Axis::Program => "Program".into(),
        Axis::Varied(key) => key.clone(),
    };
    if let Some(scale) = log_scale(request, &points) {
        figure.y_label += ", logarithmic";
        (figure.panels.iter_mut()).for_each(|panel| panel.y = scale.clone());
    }
    if *x == Axis::Program {
        (figure.panels.iter_mut()).for_each(|panel| mark_mean(panel, quantity.mean_name()));
    }
    if *x == Axis::Program || figure.chart == Chart::Stacks {
        strips::divide(&mut figure, context.style);
    }

    let sheet = Sheet::of(&cases)
        .keyed(|case| &case.comparison.first.key)
        .column("x", |case| {
            case.group
                .clone()
                .filter(|it| it != ALL_PROGRAMS || *x != Axis::Program)
        });
    let title = request.caption.as_ref().unwrap_or(&context.request.name);
    context.figure(title, Plot::new(figure, quantity.columns(sheet).data, None))
}

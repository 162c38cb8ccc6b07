//! How far each strategy is from the best known count after so many trials.

use std::collections::BTreeMap;

use spillway_results::Observation;
use spillway_results::standard::TRIALS;

use super::one_machine::register_counts;
use crate::figure::{Chart, Panel, Point, Scale, Series};
use crate::statistics::{extremes, geomean, mean};
use crate::table::{Sheet, heading};
use crate::{Context, Figure, Report, Result, distinct, nested};

const CHECKPOINTS: [u32; 8] = [10, 20, 50, 100, 200, 500, 1000, 2000];

const NOTES: [&str; 2] = [
    "Distance: by how many percent the best count so far exceeds the least that any of these searches \
     found, as a geometric mean over routines and then a mean over seeds.",
    "A strategy has no distance beyond its budget.",
];

/// By routine, the least cost that any search found.
type BestKnown<'a> = BTreeMap<(&'a str, &'a str), u64>;

fn strategy(search: &Observation) -> &str {
    let series = &search.key.series;
    series.value_of("strategy").unwrap_or(&series.group)
}

/// The least cost in the first `trials` of any run.
fn cost_after(search: &Observation, trials: u32) -> Option<u64> {
    let steps = search.descents.iter().flatten();
    steps
        .filter(|it| it.trial <= trials)
        .map(|it| it.cost)
        .min()
}

/// For each checkpoint that the strategy reached, its distance, with the least and the greatest of any seed.
fn curve(searches: &[&Observation], best: &BestKnown) -> Vec<Point> {
    let run_length = |it: &&Observation| it.count(&TRIALS) / it.descents.len() as u64;
    let budget = searches.iter().map(run_length).max().unwrap_or(0) as u32;
    let seeds = distinct(searches.iter().map(|it| it.key.series.seed));
    let at = |trials: u32| {
        let ratio =
            |it| Some(cost_after(it, trials)?.max(1) as f64 / best[&it.name()].max(1) as f64);
        let distances = Vec::from_iter(seeds.iter().filter_map(|&seed| {
            let own = searches.iter().filter(|it| it.key.series.seed == seed);
            Some(100.0 * (geomean(own.copied().filter_map(ratio))? - 1.0))
        }));
        Some(Point {
            whisker: extremes(distances.iter().copied()),
            ..Point::new(trials.into(), mean(distances)?)
        })
    };
    let checkpoints = distinct(CHECKPOINTS.map(|trials| trials.min(budget)));
    checkpoints.into_iter().filter_map(at).collect()
}

fn panel(all: &[Observation], k: u32) -> Panel {
    let is_searched = |it: &&Observation| it.registers() == k && !it.descents.is_empty();
    let searches = || all.iter().filter(is_searched);
    let mut best = BestKnown::new();
    for search in searches() {
        let known = best.entry(search.name()).or_insert(u64::MAX);
        *known = cost_after(search, u32::MAX).unwrap_or(u64::MAX).min(*known);
    }
    let line = |name: &str| {
        let own = Vec::from_iter(searches().filter(|it| strategy(it) == name));
        Series::new(name, curve(&own, &best))
    };
    let series = Vec::from_iter(distinct(searches().map(strategy)).into_iter().map(line));
    let points = || series.iter().flat_map(|series| &series.points);
    let x = Scale::log(points().map(|point| point.x));
    let y = Scale::linear(points().flat_map(Point::heights).chain([0.0]));
    Panel::new(format!("{k} registers"), x, y, series)
}

pub(super) fn search_efficiency(context: &Context) -> Result<Report> {
    let registers = register_counts(context.observations())?;
    let panels = Vec::from_iter(registers.iter().map(|&k| panel(context.observations(), k)));
    let curves = nested(registers.iter().zip(&panels), |(_, panel)| &panel.series);
    let curves = Vec::from_iter(curves.into_iter().map(|((&k, _), curve)| (k, curve)));
    let points = nested(&curves, |(_, curve)| &curve.points);
    let data = Sheet::of(&points)
        .column("registers", |((k, _), _)| *k)
        .column("strategy", |((_, curve), _)| &curve.label)
        .column("trials", |(_, point)| point.x as u32)
        .real("distance_percent", 3, |(_, point)| point.y)
        .real("least_percent", 3, |(_, point)| Some(point.whisker?.0))
        .real("most_percent", 3, |(_, point)| Some(point.whisker?.1));
    let mut checkpoints = distinct(points.iter().map(|(_, point)| point.x as u32));
    checkpoints.sort_unstable();
    let shown = Sheet::of(&curves)
        .titled("Distance from the best known (%), by trials")
        .column(heading("k"), |&(k, _)| k)
        .column(heading("Strategy"), |(_, curve)| &curve.label)
        .each(checkpoints, |sheet, trials| {
            sheet.real(heading(&trials.to_string()), 2, |(_, curve)| {
                Some(curve.points.iter().find(|it| it.x as u32 == trials)?.y)
            })
        });
    let report = context.tables(data.data, vec![shown.shown], &NOTES);
    let figure = Figure::new(Chart::Lines, "Trials", "Distance from the best known (%)")
        .with_whiskers("range over the seeds")
        .with_panels(panels);
    Ok(report.with(context.pictures("", figure)?))
}

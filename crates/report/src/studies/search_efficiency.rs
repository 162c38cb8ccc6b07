//! How far each strategy is from the best known count after so many trials.

use std::collections::BTreeMap;

use crate::draft::distinct;
use crate::figure::{Chart, Panel, Point, Scale, Series};
use crate::results::{check_uniform, register_counts};
use crate::sheet::report;
use crate::statistics::{Geometric, extremes, mean};
use crate::{Cell, Context, Figure, Report, ReportError, Row, Table};

const CHECKPOINTS: [u32; 8] = [10, 20, 50, 100, 200, 500, 1000, 2000];

const NOTES: [&str; 2] = [
    "Distance: by how many percent the best count so far exceeds the least that any of these searches \
     found, as a geometric mean over routines and then a mean over seeds.",
    "A strategy has no distance beyond its budget.",
];

type Least<'a> = BTreeMap<(&'a str, &'a str), u64>;

fn strategy(row: &Row) -> &str {
    let varied = row.varied.iter().find(|(key, _)| key == "strategy");
    varied.map_or(&row.group, |(_, name)| name)
}

/// The least cost in the first `trials` of any run.
fn cost_after(row: &Row, trials: u32) -> Option<u64> {
    row.descents
        .iter()
        .flatten()
        .filter(|step| step.trial <= trials)
        .map(|step| step.cost)
        .min()
}

/// For each checkpoint that the strategy reached, its distance, with the least and the greatest of any seed.
fn curve(rows: &[&Row], least: &Least) -> Vec<Point> {
    let runs = |row: &&Row| row.trials.unwrap_or(0) / row.descents.len() as u32;
    let budget = rows.iter().map(runs).max().unwrap_or(0);
    let seeds = distinct(rows.iter().map(|row| row.seed));
    let at = |trials: u32| {
        let distances = Vec::from_iter(seeds.iter().filter_map(|&seed| {
            let own = rows.iter().filter(|row| row.seed == seed);
            let ratios = own.filter_map(|row| {
                Some(cost_after(row, trials)?.max(1) as f64 / least[&row.name()].max(1) as f64)
            });
            Geometric::of(ratios).map(|ratio| 100.0 * (ratio.mean - 1.0))
        }));
        Some(Point {
            whisker: extremes(distances.iter().copied()),
            ..Point::new(trials.into(), mean(&distances)?)
        })
    };
    distinct(CHECKPOINTS.map(|trials| trials.min(budget)))
        .into_iter()
        .filter_map(at)
        .collect()
}

fn panel(rows: &[Row], registers: u32) -> Panel {
    let searched = Vec::from_iter(
        rows.iter()
            .filter(|row| row.registers == registers && !row.descents.is_empty()),
    );
    let mut least = Least::new();
    for row in &searched {
        let known = least.entry(row.name()).or_insert(u64::MAX);
        *known = cost_after(row, u32::MAX).unwrap_or(u64::MAX).min(*known);
    }
    let series = Vec::from_iter(
        distinct(searched.iter().map(|row| strategy(row)))
            .into_iter()
            .map(|name| {
                let own =
                    Vec::from_iter(searched.iter().copied().filter(|row| strategy(row) == name));
                Series {
                    label: name.to_owned(),
                    points: curve(&own, &least),
                }
            }),
    );
    let points = || series.iter().flat_map(|series| &series.points);
    Panel {
        title: Some(format!("{registers} registers")),
        x: Scale::log(points().map(|point| point.x)),
        y: Scale::linear(points().flat_map(Point::heights).chain([0.0])),
        level: None,
        relief: None,
        series,
    }
}

pub(super) fn search_efficiency(context: &Context) -> Result<Report, ReportError> {
    check_uniform(context.rows)?;
    let registers = register_counts(context.rows);
    let panels = Vec::from_iter(registers.iter().map(|&k| panel(context.rows, k)));
    let points = panels
        .iter()
        .flat_map(|panel| &panel.series)
        .flat_map(|series| &series.points);
    let mut checkpoints = distinct(points.map(|point| point.x as u32));
    checkpoints.sort_unstable();

    let mut data = Table::new(
        "registers,strategy,trials,distance_percent,least_percent,most_percent".split(','),
    );
    let headings = ["k", "Strategy"]
        .map(String::from)
        .into_iter()
        .chain(checkpoints.iter().map(u32::to_string));
    let mut shown = Table::new(headings).with_title("Distance from the best known (%), by trials");
    for (&k, panel) in registers.iter().zip(&panels) {
        for Series { label, points } in &panel.series {
            let names = [Cell::from(k), label.into()];
            for point in points {
                let (least, most) = point.whisker.unzip();
                let figures =
                    [Some(point.y), least, most].map(|value| Cell::optional_real(value, 3));
                data.push([&names[..], &[(point.x as u32).into()], &figures].concat());
            }
            let at = |&trials: &u32| {
                points
                    .iter()
                    .find(|point| point.x as u32 == trials)
                    .map(|point| point.y)
            };
            shown.push(
                names.into_iter().chain(
                    checkpoints
                        .iter()
                        .map(|trials| Cell::optional_real(at(trials), 2)),
                ),
            );
        }
    }
    let figure = Figure {
        chart: Chart::Lines,
        x_label: "Trials".into(),
        y_label: "Distance from the best known (%)".into(),
        whisker_label: Some("range over the seeds".into()),
        warning: context.provenance.warning(),
        panels,
        ..Figure::default()
    };
    let mut report = report(context, "search-efficiency", data, vec![shown], &NOTES);
    report
        .files
        .extend(figure.files("search-efficiency", context.style)?);
    Ok(report)
}

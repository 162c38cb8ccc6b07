//! Scheduling with allocation: the evaluation that Barany and Krall's poster promises.

use crate::comparison::Comparison;
use crate::draft::distinct;
use crate::figure::{Panel, Point, Scale, Series};
use crate::row::routines_file;
use crate::sheet::{INTERVAL_NOTE, Sheet, ratio, report};
use crate::{Cell, Context, Figure, Report, ReportError, Row};

const NAME: &str = "scheduling";

const COLUMNS: &str = "machine,registers,version=Version,allocator,routines,cycles=Cycles,ci_low=95% from,\
    ci_high=95% to,cycles_per_op=Per op,spills_percent=Spills %,geomean=Operations";

const NOTES: [&str; 4] = [
    "Cycles and operations: geometric means over routines, relative to the baseline. `none`, `latency`, \
     `pressure` and `ips` name the scheduler before linear scan.",
    INTERVAL_NOTE,
    "Per op: cycles for each of the routine's own operations, as a mean over routines.",
    "Spills: spill loads and stores executed for each 100 of those, likewise.",
];

pub(super) fn scheduling(context: &Context) -> Result<Report, ReportError> {
    context.rows.first().ok_or(ReportError::NoRows)?;
    let comparisons = Comparison::all(context.rows, context.baseline)?;
    let fields = Vec::from_iter(comparisons.chunk_by(|a, b| title(a) == title(b)));
    let (mut all, mut shown) = (Sheet::new("", COLUMNS), Vec::new());
    for field in &fields {
        let mut sheet = Sheet::new(
            &format!("{}, against {}", title(&field[0]), context.baseline),
            COLUMNS,
        );
        for line in field.iter().map(cells) {
            sheet.push(line.clone());
            all.push(line);
        }
        shown.push(sheet.shown);
    }
    let mut report = report(context, NAME, all.data, shown, &NOTES);
    report.files.push(routines_file(NAME, context.rows));
    let cycles = Figure {
        y_label: "Relative cycles (geometric mean)".into(),
        origin: 1.0,
        origin_label: Some("No scheduling".into()),
        whisker_label: Some("95% interval".into()),
        ..bars(context, &fields, 1.0, |comparison| {
            let estimate = comparison.cycles();
            let whisker = estimate.interval.map(|it| (it.low, it.high));
            Some(Point {
                whisker,
                ..Point::new(0.0, estimate.geomean?)
            })
        })
    };
    let spills = Figure {
        y_label: "Spill operations for each 100 of the routine's (mean)".into(),
        ..bars(context, &fields, 0.0, |comparison| {
            Some(Point::new(0.0, spills(comparison)?))
        })
    };
    report.files.extend(cycles.files(NAME, context.style)?);
    report
        .files
        .extend(spills.files(&format!("{NAME}-spills"), context.style)?);
    Ok(report)
}

fn title(comparison: &Comparison) -> String {
    format!("{}, k = {}", comparison.machine, comparison.registers)
}

fn spills(comparison: &Comparison) -> Option<f64> {
    comparison.mean(|row| 100.0 * (row.loads + row.stores) as f64 / row.base as f64)
}

fn cells(comparison: &Comparison) -> Vec<Cell> {
    let Comparison {
        machine,
        registers,
        series,
        first,
        ..
    } = *comparison;
    let mut cells = vec![
        machine.into(),
        registers.into(),
        series.into(),
        Cell::from(&first.allocator),
    ];
    cells.extend(comparison.cycles().cells());
    cells.push(ratio(
        comparison.mean(|row| row.cycles.unwrap_or(0) as f64 / row.base as f64),
    ));
    cells.push(Cell::optional_real(spills(comparison), 1));
    cells.push(ratio(comparison.geomean()));
    cells
}

/// Whether the series is scheduled after allocation, if it is one of a pair that differ in that.
fn post_schedule(row: &Row) -> Option<&str> {
    let found = row.varied.iter().find(|(key, _)| key == "post-schedule");
    found.map(|(_, setting)| setting.as_str())
}

/// A panel for each field, with a pair of bars for each such pair.
fn bars(
    context: &Context,
    fields: &[&[Comparison]],
    origin: f64,
    point: impl Fn(&Comparison) -> Option<Point>,
) -> Figure {
    let paired = || {
        fields
            .iter()
            .copied()
            .flatten()
            .filter(|it| post_schedule(it.first).is_some())
    };
    let groups = distinct(paired().map(|it| it.first.group.clone()));
    let y = Scale::linear(
        paired()
            .filter_map(&point)
            .flat_map(|it| it.heights())
            .chain([origin]),
    );
    let panel = |field: &&[Comparison]| {
        let series = |(setting, label): (&str, &str)| {
            let bar = |(at, group): (usize, &String)| {
                let is_it = |it: &&Comparison| {
                    it.first.group == *group && post_schedule(it.first) == Some(setting)
                };
                Some(Point {
                    x: at as f64,
                    ..point(field.iter().find(is_it)?)?
                })
            };
            Series {
                label: label.to_owned(),
                points: groups.iter().enumerate().filter_map(bar).collect(),
            }
        };
        Panel {
            title: Some(title(&field[0])),
            x: Scale::Groups(groups.clone()),
            y: y.clone(),
            series: [
                ("off", "As allocated"),
                ("on", "Scheduled again afterwards"),
            ]
            .map(series)
            .into(),
            level: None,
            relief: None,
        }
    };
    // With two panels to a row, the two latencies then stand side by side.
    let mut fields = fields.to_vec();
    fields.sort_by_key(|field| field[0].registers);
    Figure {
        x_label: "Scheduling before or within linear scan".into(),
        panels: fields.iter().map(panel).collect(),
        warning: context.provenance.warning(),
        ..Figure::default()
    }
}

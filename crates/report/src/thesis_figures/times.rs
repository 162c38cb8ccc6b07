//! Figure 6.8: allocation time against routine size, each version beside the baseline.

use super::facet::{Facet, place, placed_table};
use super::means::baseline_label;
use super::{Draft, distinct};
use crate::figure::{Chart, Panel, Point, Scale, Series};
use crate::frame::{Key, group_by};
use crate::{Context, Figure, Report, ReportError, Row, Table};

const MICROS_PER_MILLI: f64 = 1000.0;

/// Zero has no logarithm, so a time too short to measure is drawn as a microsecond.
fn point(row: &Row) -> Point {
    Point::new(
        row.size.max(1) as f64,
        row.micros.max(1) as f64 / MICROS_PER_MILLI,
    )
}

pub(super) fn figure_6_8(context: &Context) -> Result<Report, ReportError> {
    let (rows, baseline) = (context.rows, context.baseline);
    let x = Scale::log(rows.iter().map(|row| point(row).x));
    let y = Scale::log(rows.iter().map(|row| point(row).y));
    let mut versions = distinct(rows.iter().map(|row| row.series.as_str()));
    if versions.len() > 1 {
        versions.retain(|&version| version != baseline);
    }
    let mut panels = Vec::new();
    for facet in Facet::across_registers(rows)? {
        let series = |version: &str| {
            let own = facet.rows.iter().filter(|row| row.series == version);
            let points = Vec::from_iter(own.map(|row| point(row)));
            (!points.is_empty()).then(|| Series {
                label: baseline_label(version),
                points,
            })
        };
        panels.extend(versions.iter().map(|&version| {
            Panel {
                level: None,
                relief: None,
                title: facet.title(Some(version)),
                x: x.clone(),
                y: y.clone(),
                series: distinct([baseline, version])
                    .into_iter()
                    .filter_map(series)
                    .collect(),
            }
        }));
    }
    let counts = distinct(rows.iter().map(|row| row.registers.to_string()));
    let figure = Figure {
        chart: Chart::Scatter,
        x_label: "Routine size (operations)".into(),
        y_label: "Allocation time (ms)".into(),
        panels,
        notes: vec![format!(
            "A point for each routine at each register count ({}).",
            counts.join(", ")
        )],
        ..Figure::default()
    };
    let draft = Draft {
        figure,
        data: data_table(rows),
        summary: Some(summary(rows)?),
    };
    draft.report(
        context,
        "figure-6.8",
        "Figure 6.8, allocation time against routine size",
    )
}

fn data_table(rows: &[Row]) -> Table {
    let mut table = placed_table("program,routine,size,micros");
    for row in rows {
        table.push(place(row).chain([
            (&row.program).into(),
            (&row.routine).into(),
            row.size.into(),
            row.micros.into(),
        ]));
    }
    table
}

fn summary(rows: &[Row]) -> Result<Table, ReportError> {
    let mut table = placed_table("routines,least_micros,most_micros");
    for group in group_by(
        rows,
        &[Key::Machine, Key::Weights, Key::Registers, Key::Series],
    )? {
        let times = || group.iter().map(|&at| rows[at].micros);
        table.push(place(&rows[group[0]]).chain([
            group.len().into(),
            times().min().into(),
            times().max().into(),
        ]));
    }
    Ok(table)
}

//! Allocation time against overhead. Times differ from run to run, so they have a file of their own.

use super::standings::{Field, Standing};
use crate::figure::{Chart, Panel, Point, Scale, Series};
use crate::row::GUIDANCE;
use crate::sheet::ratio;
use crate::{Context, Figure, OutputFile, ReportError, Table};

const CLIPPED: &str = "A point on the top edge of its panel lies above the scale.";

/// Zero has no logarithm, so a time too short to measure is drawn as a microsecond.
fn micros(standing: &Standing) -> u64 {
    standing
        .comparison
        .pairs
        .iter()
        .map(|pair| pair.row.micros)
        .sum::<u64>()
        .max(1)
}

fn point(standing: &Standing) -> Option<Point> {
    Some(Point::new(
        micros(standing) as f64 / 1e6,
        100.0 * standing.overhead?,
    ))
}

/// A few allocators are so far above the rest that they would hide the differences.
fn heights(field: &Field, level: Option<f64>) -> Scale {
    const MOST_MEDIANS: f64 = 3.0;
    let rising = Vec::from_iter(
        field
            .standings
            .iter()
            .filter_map(point)
            .map(|point| point.y),
    );
    let median = rising.get(rising.len() / 2);
    let top = median.zip(level).map_or(f64::MAX, |(median, floor)| {
        floor + MOST_MEDIANS * (median - floor)
    });
    Scale::linear(
        rising
            .into_iter()
            .filter(|&height| height <= top)
            .chain(level),
    )
}

pub(super) fn files(context: &Context, fields: &[Field]) -> Result<Vec<OutputFile>, ReportError> {
    let all = || fields.iter().flat_map(|field| &field.standings);
    let x = Scale::log(all().filter_map(point).map(|point| point.x));
    let panel = |field: &Field| {
        let series = field.standings.iter().map(|standing| Series {
            label: standing.comparison.series.to_owned(),
            points: Vec::from_iter(point(standing)),
        });
        let level = field.bound().map(|bound| 100.0 * bound);
        Panel {
            title: Some(field.title()),
            x: x.clone(),
            y: heights(field, level),
            series: series.collect(),
            level,
            relief: None,
        }
    };
    let figure = Figure {
        chart: Chart::Points,
        x_label: "Time to allocate all routines that ran (s)".into(),
        y_label: "Mean overhead (%)".into(),
        panels: fields.iter().map(panel).collect(),
        origin_label: fields[0].bound().map(|_| "lower bound".into()),
        warning: context.provenance.warning(),
        notes: [CLIPPED.to_owned()]
            .into_iter()
            .chain(context.provenance.guidance())
            .collect(),
        ..Figure::default()
    };
    let mut times = Table::new([
        "machine",
        "registers",
        "allocator",
        "guidance",
        "mean_overhead",
        "micros",
    ]);
    for standing @ Standing {
        comparison,
        overhead,
        ..
    } in all()
    {
        times.push([
            comparison.machine.into(),
            comparison.registers.into(),
            comparison.series.into(),
            GUIDANCE.1(comparison.first),
            ratio(*overhead),
            micros(standing).into(),
        ]);
    }
    let mut files = figure.files("leaderboard", context.style)?;
    files.push(OutputFile::new("leaderboard-times.csv", times.to_csv()));
    Ok(files)
}

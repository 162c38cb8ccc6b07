//! Allocation time against overhead. Times differ from run to run, so they have a file of their own.

use spillway_results::standard::MICROS;

use super::standings::Standings;
use crate::comparison::Comparison;
use crate::figure::{Chart, Panel, Point, Scale, Series};
use crate::table::{Sheet, guidance};
use crate::{Context, Figure, OutputFile, Result};

const CLIPPED: &str = "A point on the top edge of its panel lies above the scale.";

/// Zero has no logarithm, so a time too short to measure is drawn as a microsecond.
fn micros(entry: &Comparison) -> i128 {
    entry.total(&[&MICROS]).unwrap_or(0).max(1)
}

fn point(entry: &Comparison) -> Option<Point> {
    let seconds = micros(entry) as f64 / 1e6;
    Some(Point::new(seconds, 100.0 * entry.mean_overhead()?))
}

/// A few allocators are so far above the rest that they would hide the differences.
fn heights(series: &[Series], level: Option<f64>) -> Scale {
    const MOST_MEDIANS: f64 = 3.0;
    let mut rising = Vec::from_iter(series.iter().flat_map(|it| &it.points).map(|it| it.y));
    if let Some((&median, floor)) = rising.get(rising.len() / 2).zip(level) {
        rising.retain(|&height| height <= floor + MOST_MEDIANS * (median - floor));
    }
    Scale::linear(rising.into_iter().chain(level))
}

pub(super) fn files(context: &Context, all: &[Standings]) -> Result<Vec<OutputFile>> {
    let entries = Vec::from_iter(all.iter().flat_map(|standings| &standings.entries));
    let x = Scale::log(entries.iter().filter_map(|it| Some(point(it)?.x)));
    let panel = |standings: &Standings| {
        let entries = standings.entries.iter();
        let series = Vec::from_iter(entries.map(|it| Series::new(it.label(), point(it))));
        let level = standings.bound().map(|bound| 100.0 * bound);
        let y = heights(&series, level);
        let panel = Panel::new(standings.title(), x.clone(), y, series);
        Panel { level, ..panel }
    };
    let x_label = "Time to allocate all routines that ran (s)";
    let mut figure = Figure::new(Chart::Points, x_label, "Mean overhead (%)")
        .with_panels(all.iter().map(panel))
        .with_notes([CLIPPED])
        .with_notes(context.provenance.guidance());
    figure.origin_label = all[0].bound().map(|_| "lower bound".into());
    let times = Sheet::of(&entries)
        .column("machine", |it| it.machine())
        .column("registers", |it| it.registers())
        .column("allocator", |it| it.label())
        .column("guidance", |it| guidance(it.first))
        .ratio("mean_overhead", |it| it.mean_overhead())
        .column("micros", |it| micros(it));
    let mut files = context.pictures("", figure)?;
    files.push(context.csv("-times", times.data));
    Ok(files)
}

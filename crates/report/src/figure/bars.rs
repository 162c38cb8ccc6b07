//! Grouped bar charts.

use std::ops::Range;

use plotters::coord::Shift;
use plotters::prelude::*;

use super::axes::Axes;
use super::symbol::{Canvas, Drawn, Pixel, Symbol};
use super::{Bar, BarChart};

/// The share of a group's width that its bars take.
const GROUP_FILL: f64 = 0.8;

/// A row for the series, and one for the other symbols.
pub(super) fn legend(chart: &BarChart) -> [Vec<(Symbol, &str)>; 2] {
    let series = chart.series.iter().enumerate();
    let others = [
        (Symbol::Line, &chart.origin_label),
        (Symbol::Whisker, &chart.whisker_label),
        (Symbol::Marker, &chart.marker_label),
    ];
    [
        series
            .map(|(at, series)| (Symbol::Bar(at), series.label.as_str()))
            .collect(),
        others
            .iter()
            .filter_map(|&(symbol, label)| Some((symbol, label.as_deref()?)))
            .collect(),
    ]
}

/// A range that holds the origin and every mark, with some room to spare.
fn value_range(chart: &BarChart) -> Range<f64> {
    let (mut low, mut high) = (chart.origin, chart.origin);
    for bar in chart
        .series
        .iter()
        .flat_map(|series| series.bars.iter().flatten())
    {
        let (from, to) = bar.whisker.unzip();
        for value in [Some(bar.value), from, to, bar.marker]
            .into_iter()
            .flatten()
        {
            (low, high) = (low.min(value), high.max(value));
        }
    }
    let room = (0.06 * (high - low)).max(0.02);
    // Counts stand on the axis.
    let below = if low == 0.0 { 0.0 } else { room };
    low - below..high + room
}

pub(super) fn draw<B: DrawingBackend>(
    chart: &BarChart,
    canvas: &Canvas<B>,
    area: &DrawingArea<B, Shift>,
) -> Drawn<B> {
    let values = value_range(chart);
    let groups = chart.groups.len().max(1) as f64;
    let axes = Axes {
        x_label: &chart.x_label,
        y_label: &chart.y_label,
        groups: &chart.groups,
        values,
    };
    let plane = axes.draw(canvas, area)?;
    let pixel = |x: f64, y: f64| plane.translate(&(x, y));
    canvas.symbol(
        Symbol::Line,
        pixel(0.0, chart.origin),
        pixel(groups, chart.origin),
    )?;
    draw_series(chart, canvas, &pixel)
}

fn draw_series<B: DrawingBackend>(
    chart: &BarChart,
    canvas: &Canvas<B>,
    pixel: &dyn Fn(f64, f64) -> Pixel,
) -> Drawn<B> {
    let width = GROUP_FILL / chart.series.len() as f64;
    // Later symbols go on top, so that no bar hides its neighbour's whisker or marker.
    let mut marks = Vec::new();
    for (at, series) in chart.series.iter().enumerate() {
        for (group, bar) in series.bars.iter().enumerate() {
            let Some(Bar {
                value,
                whisker,
                marker,
            }) = *bar
            else {
                continue;
            };
            let left = group as f64 + (1.0 - GROUP_FILL) / 2.0 + at as f64 * width;
            let span = |from, to| (pixel(left, from), pixel(left + width, to));
            let (from, to) = span(chart.origin, value);
            canvas.symbol(Symbol::Bar(at), from, to)?;
            marks.extend(whisker.map(|(low, high)| (Symbol::Whisker, span(low, high))));
            // Off centre, to leave a short whisker visible.
            let beside = marker.map(|marker| pixel(left + 0.77 * width, marker));
            marks.extend(beside.map(|at| (Symbol::Marker, (at, at))));
        }
    }
    marks
        .into_iter()
        .try_for_each(|(symbol, (from, to))| canvas.symbol(symbol, from, to))
}

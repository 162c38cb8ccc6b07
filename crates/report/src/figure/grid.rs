//! Panels in rows, with one label for their horizontal axes and one for their vertical axes.

use plotters::prelude::DrawingBackend;
use plotters::style::text_anchor::{HPos, VPos};

use super::axes::{Axes, LINE_HEIGHT, gutter};
use super::canvas::{Canvas, Drawn, Pixel};
use super::{Chart, Figure, FigureStyle, chart, font};

// Lengths in ems.
const GAP: f64 = 0.5;
/// Right of a plot, for half of its last tick's label.
const OVERHANG: f64 = 1.0;
/// The least width for two columns; a crowd of panels takes less, or the page would be too long.
const PAIR_WIDTH: f64 = 32.0;
const CROWD_WIDTH: f64 = 25.0;
const MIN_LONE_HEIGHT: f64 = 13.5;
const MIN_HEIGHT: f64 = 6.5;

// A plot's height, as a share of the page's width.
const LONE_HEIGHT: f64 = 0.46;
const PAIR_HEIGHT: f64 = 0.3;
const STRIP_HEIGHT: f64 = 0.2;
const CROWD_HEIGHT: f64 = 0.17;

pub(super) struct Grid<'a> {
    figure: &'a Figure,
    plots: Vec<Axes<'a>>,
    /// The lines of each label, at the middle of their top edges.
    x_label: Vec<(String, Pixel)>,
    y_label: Vec<(String, Pixel)>,
    pub(super) bottom: i32,
}

/// The number of columns, and the height of a plot.
fn shape(figure: &Figure, width: i32, style: &FigureStyle) -> (usize, i32) {
    let (two_from, share, least) = match figure.panels.len() {
        0 | 1 => (None, LONE_HEIGHT, MIN_LONE_HEIGHT),
        _ if matches!(figure.chart, Chart::Mesh | Chart::Heat) => {
            (Some(PAIR_WIDTH), PAIR_HEIGHT, MIN_LONE_HEIGHT)
        }
        _ if figure.is_one_column => (None, STRIP_HEIGHT, MIN_HEIGHT),
        2..=4 => (Some(PAIR_WIDTH), PAIR_HEIGHT, MIN_HEIGHT),
        _ => (Some(CROWD_WIDTH), CROWD_HEIGHT, MIN_HEIGHT),
    };
    let two = two_from.is_some_and(|ems| width >= style.ems(ems));
    let height = (share * f64::from(width)) as i32;
    (if two { 2 } else { 1 }, height.max(style.ems(least)))
}

impl<'a> Grid<'a> {
    pub(super) fn new(
        figure: &'a Figure,
        (left, top): Pixel,
        right: i32,
        style: &FigureStyle,
    ) -> Self {
        let (em, line, gap) = (style.ems(1.0), style.ems(LINE_HEIGHT), style.ems(GAP));
        let (columns, height) = shape(figure, right - left, style);
        let rows = figure.panels.len().div_ceil(columns).max(1) as i32;
        let y_label = font::wrap(&figure.y_label, em, rows * height + (rows - 1) * 2 * line);
        let inner = left + line * y_label.len() as i32 + gap;
        let cell = (right - inner) / columns as i32;
        let gutters = figure
            .panels
            .iter()
            .map(|panel| gutter(panel, height, style));
        let gutter = gutters.max().unwrap_or(0);
        let reliefs = figure
            .panels
            .iter()
            .filter_map(|panel| panel.relief.as_ref());
        let keys = reliefs
            .filter(|_| figure.chart == Chart::Heat)
            .map(|relief| relief.key_width(style));
        let width = (cell - gutter - keys.max().unwrap_or(0) - style.ems(OVERHANG)).max(em);

        let (mut plots, mut y) = (Vec::new(), top);
        for row in figure.panels.chunks(columns) {
            let titles = Vec::from_iter(row.iter().map(|panel| match &panel.title {
                Some(title) => font::wrap(title, em, width + 2 * em),
                None => Vec::new(),
            }));
            let plot_top = y + gap + line * titles.iter().map(Vec::len).max().unwrap_or(0) as i32;
            for ((column, panel), title) in (0..).zip(row).zip(titles) {
                let corner = (inner + column * cell + gutter, plot_top);
                let axes = Axes::new(figure.chart, panel, title, corner, (width, height), style);
                y = y.max(axes.foot(style) + gap);
                plots.push(axes);
            }
        }

        let x_label = font::wrap(&figure.x_label, em, right - inner - gutter);
        let centre = (
            (inner + gutter).midpoint(right - style.ems(OVERHANG)),
            top.midpoint(y - line),
        );
        Self {
            figure,
            plots,
            bottom: y + line * x_label.len() as i32,
            x_label: (0..)
                .zip(x_label)
                .map(|(at, text)| (text, (centre.0, y + at * line)))
                .collect(),
            y_label: (0..)
                .zip(y_label)
                .map(|(at, text)| (text, (left + at * line, centre.1)))
                .collect(),
        }
    }

    pub(super) fn draw<B: DrawingBackend>(&self, canvas: &Canvas<B>) -> Drawn<B> {
        for (line, at) in &self.x_label {
            canvas.text(line, *at, HPos::Center, VPos::Top)?;
        }
        for (line, at) in &self.y_label {
            canvas.turned_text(line, *at, HPos::Center, VPos::Top)?;
        }
        let looks = self.figure.labels().into_iter().zip(0..).collect();
        for axes in &self.plots {
            axes.draw_title(canvas)?;
            if self.figure.chart != Chart::Mesh {
                axes.draw(canvas)?;
            }
            chart::draw(self.figure, axes, &looks, canvas)?;
        }
        Ok(())
    }
}

//! Each kind of chart: its entries in the legend, and its marks inside a panel's axes.

use std::collections::BTreeMap;

use plotters::prelude::DrawingBackend;

use super::axes::Axes;
use super::canvas::{Canvas, Drawn};
use super::symbol::{LINE_DOT, SCATTER_DOT, Symbol};
use super::{Chart, Figure, Point};

/// The share of a group's width that its bars take.
const GROUP_FILL: f64 = 0.8;

/// The share of a group's width that lines' points are spread over, so that whiskers stay apart.
const WHISKER_SPREAD: f64 = 0.35;

const DOTS_PER_STAIR: usize = 3;

/// A row for the series, and one for the other symbols.
pub(super) fn legend(figure: &Figure) -> [Vec<(Symbol, &str)>; 2] {
    let symbol = match figure.chart {
        Chart::Bars | Chart::Histogram | Chart::Boxes => Symbol::Bar,
        Chart::Lines | Chart::Steps => Symbol::Curve,
        Chart::Scatter | Chart::Points | Chart::Mesh | Chart::Heat => Symbol::Dot,
    };
    let series = (0..).map(symbol).zip(figure.labels());
    let others = [
        (Symbol::Origin, &figure.origin_label),
        (Symbol::Whisker(None), &figure.whisker_label),
        (Symbol::Marker, &figure.marker_label),
    ];
    [
        series.filter(|(_, label)| !label.is_empty()).collect(),
        others
            .iter()
            .filter_map(|&(symbol, label)| Some((symbol, label.as_deref()?)))
            .collect(),
    ]
}

/// `looks` has the position in the legend of every series of the figure.
pub(super) fn draw<B: DrawingBackend>(
    figure: &Figure,
    axes: &Axes,
    looks: &BTreeMap<&str, usize>,
    canvas: &Canvas<B>,
) -> Drawn<B> {
    if figure.origin_label.is_some() {
        let (left, right) = axes.panel.x.ends();
        let [from, to] =
            [left, right].map(|x| axes.pixel(x, axes.panel.level.unwrap_or(figure.origin)));
        canvas.symbol(Symbol::Origin, from, to)?;
    }
    let pens = Vec::from_iter(
        axes.panel
            .series
            .iter()
            .enumerate()
            .map(|(place, series)| Pen {
                canvas,
                axes,
                points: &series.points,
                look: looks[series.label.as_str()],
                place,
            }),
    );
    let each = |draw: &dyn Fn(&Pen<B>) -> Drawn<B>| pens.iter().try_for_each(draw);
    // Whiskers go over all the bars and dots over all the lines, so that neighbours hide none.
    match figure.chart {
        Chart::Bars => {
            each(&|pen| pen.bars(GROUP_FILL, figure.origin))?;
            each(&|pen| pen.whiskers(GROUP_FILL, None))
        }
        Chart::Histogram => each(&|pen| pen.bars(1.0, figure.origin)),
        Chart::Boxes => each(&|pen| pen.boxes()),
        Chart::Lines => {
            let spread = figure
                .whisker_label
                .as_ref()
                .map_or(0.0, |_| WHISKER_SPREAD);
            each(&|pen| pen.whiskers(spread, Some(pen.look)))?;
            each(&|pen| pen.line(spread))?;
            each(&|pen| pen.dots(spread, LINE_DOT))
        }
        Chart::Steps => {
            each(&|pen| pen.stair())?;
            each(&|pen| pen.stair_dots())
        }
        Chart::Scatter => each(&|pen| pen.dots(0.0, SCATTER_DOT)),
        Chart::Points => each(&|pen| pen.dots(0.0, LINE_DOT)),
        Chart::Mesh => axes
            .panel
            .relief
            .iter()
            .try_for_each(|relief| relief.mesh(axes, canvas)),
        Chart::Heat => axes
            .panel
            .relief
            .iter()
            .try_for_each(|relief| relief.heat(axes, canvas)),
    }
}

/// Draws one series of one panel.
struct Pen<'a, B: DrawingBackend> {
    canvas: &'a Canvas<'a, B>,
    axes: &'a Axes<'a>,
    points: &'a [Point],
    look: usize,
    /// Among the panel's series.
    place: usize,
}

impl<B: DrawingBackend> Pen<'_, B> {
    /// The series share a width of `fill` around each x. This is the pixel at height `y` that is
    /// `across` of the way over this series' part.
    fn pixel(&self, point: &Point, fill: f64, across: f64, y: f64) -> (i32, i32) {
        let share = (self.place as f64 + across) / self.axes.panel.series.len() as f64;
        self.axes.pixel(point.x + fill * (share - 0.5), y)
    }

    fn span(&self, symbol: Symbol, point: &Point, fill: f64, (low, high): (f64, f64)) -> Drawn<B> {
        self.canvas.symbol(
            symbol,
            self.pixel(point, fill, 0.0, low),
            self.pixel(point, fill, 1.0, high),
        )
    }

    fn bars(&self, fill: f64, origin: f64) -> Drawn<B> {
        self.points
            .iter()
            .try_for_each(|point| self.span(Symbol::Bar(self.look), point, fill, (origin, point.y)))
    }

    fn boxes(&self) -> Drawn<B> {
        let mut corners = self
            .points
            .as_chunks()
            .0
            .iter()
            .map(|pair: &[Point; 2]| pair.map(|it| self.axes.pixel(it.x, it.y)));
        corners.try_for_each(|[from, to]| self.canvas.symbol(Symbol::Box(self.place), from, to))
    }

    fn whiskers(&self, fill: f64, look: Option<usize>) -> Drawn<B> {
        for point in self.points {
            if let Some(ends) = point.whisker {
                self.span(Symbol::Whisker(look), point, fill, ends)?;
            }
            if let Some(marker) = point.marker {
                // Off centre, to leave a short whisker visible.
                let at = self.pixel(point, fill, 0.77, marker);
                self.canvas.symbol(Symbol::Marker, at, at)?;
            }
        }
        Ok(())
    }

    fn centres(&self, fill: f64) -> impl Iterator<Item = (i32, i32)> {
        self.points
            .iter()
            .map(move |point| self.pixel(point, fill, 0.5, point.y))
    }

    fn line(&self, fill: f64) -> Drawn<B> {
        self.canvas
            .curve(self.look, &Vec::from_iter(self.centres(fill)))
    }

    fn dots(&self, fill: f64, radius: f64) -> Drawn<B> {
        self.centres(fill)
            .try_for_each(|at| self.canvas.dot(self.look, at, radius))
    }

    fn is_shown(&self, point: &Point) -> bool {
        point.y <= self.axes.panel.y.ends().1
    }

    fn stair(&self) -> Drawn<B> {
        let mut path = Vec::new();
        for (at, point) in self.points.iter().enumerate() {
            if self.is_shown(point) {
                let before = &self.points[at.saturating_sub(1)];
                path.extend([before.y, point.y].map(|y| self.axes.pixel(point.x, y)));
            }
        }
        path.dedup();
        self.canvas.curve(self.look, &path)
    }

    /// Stairs often coincide, so each series has its dots at places of its own.
    fn stair_dots(&self) -> Drawn<B> {
        let (left, right) = self.axes.panel.x.ends();
        let offset = (self.place as f64 + 0.5) / self.axes.panel.series.len() as f64;
        for at in 0..DOTS_PER_STAIR {
            let x = left + (right - left) * (at as f64 + offset) / DOTS_PER_STAIR as f64;
            let held = self.points.iter().rfind(|point| point.x <= x);
            if let Some(point) = held.filter(|point| self.is_shown(point)) {
                self.canvas
                    .dot(self.look, self.axes.pixel(x, point.y), LINE_DOT)?;
            }
        }
        Ok(())
    }
}

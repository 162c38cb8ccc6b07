//! Each kind of chart: its entries in the legend, and its marks inside a panel's axes.

use std::collections::BTreeMap;

use plotters::prelude::DrawingBackend;

use super::axes::{Axes, LINE_HEIGHT};
use super::canvas::{Canvas, Drawn};
use super::symbol::{LINE_DOT, SCATTER_DOT, Symbol};
use super::{Chart, Figure, Panel, Point};

/// The share of a group's width that its bars take.
pub(super) const GROUP_FILL: f64 = 0.8;

// Lengths in ems.
const WIDEST_BAR: f64 = 4.0;
/// The room for one letter under a stack.
pub(super) const TAG_WIDTH: f64 = 0.9;

/// The share of a group's width that lines' points are spread over, so that whiskers stay apart.
const WHISKER_SPREAD: f64 = 0.35;

const DOTS_PER_STAIR: usize = 3;

/// The letter of a series of stacks: A to Z, then AA and so on.
pub(super) fn tag(look: usize) -> String {
    let before = (look / 26).checked_sub(1).map(tag).unwrap_or_default();
    format!("{before}{}", char::from(b'A' + (look % 26) as u8))
}

/// A row for the layers of stacks, one for the series, and one for the other symbols.
pub(super) fn legend(figure: &Figure) -> [Vec<(Symbol, &str)>; 3] {
    let symbol = match figure.chart {
        Chart::Bars | Chart::Rows | Chart::Histogram | Chart::Boxes => Symbol::Bar,
        Chart::Stacks => Symbol::Tag,
        Chart::Lines | Chart::Steps => Symbol::Curve,
        Chart::Scatter | Chart::Mesh | Chart::Heat => Symbol::Dot,
    };
    let layers = (0..)
        .map(Symbol::Box)
        .zip(figure.layers.iter().map(String::as_str));
    let series = (0..).map(symbol).zip(figure.labels());
    let is_cut = |panel: &Panel| {
        let mut points = panel.series.iter().flat_map(|series| &series.points);
        figure.chart == Chart::Rows && points.any(|point| point.x > panel.x.ends().1)
    };
    let cut_label = figure
        .panels
        .iter()
        .any(is_cut)
        .then_some("cut short: see its number");
    let others = [
        (Symbol::Origin, figure.origin_label.as_deref()),
        (Symbol::Whisker(None), figure.whisker_label.as_deref()),
        (Symbol::Marker, figure.marker_label.as_deref()),
        (Symbol::CutBar(0), cut_label),
    ];
    let others = others
        .into_iter()
        .filter_map(|(symbol, label)| Some((symbol, label?)));
    [
        layers.collect(),
        series.filter(|(_, label)| !label.is_empty()).collect(),
        others.collect(),
    ]
}

/// `looks` has the position in the legend of every series of the figure.
pub(super) fn draw<B: DrawingBackend>(
    figure: &Figure,
    axes: &Axes,
    looks: &BTreeMap<&str, usize>,
    canvas: &Canvas<B>,
) -> Drawn<B> {
    let (left, right) = axes.panel.x.ends();
    if figure.origin_label.is_some() {
        let [from, to] = [left, right].map(|x| axes.pixel(x, figure.origin));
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
    let widest_bars = f64::from(canvas.style.ems(WIDEST_BAR)) * pens.len() as f64;
    let fill = GROUP_FILL.min(widest_bars * (right - left) / f64::from(axes.size.0));
    // Whiskers go over all the bars and dots over all the lines, so that neighbours hide none.
    match figure.chart {
        Chart::Bars => {
            each(&|pen| pen.bars(fill, figure.origin))?;
            each(&|pen| pen.whiskers(fill, None))
        }
        Chart::Stacks => each(&|pen| pen.stacks(fill)),
        Chart::Rows => unreachable!("rows have a layout of their own, with no axes"),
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

    fn stacks(&self, fill: f64) -> Drawn<B> {
        for stack in self.points.chunk_by(|a, b| a.x == b.x) {
            let mut bottom = 0.0;
            for (layer, top) in stack.iter().enumerate() {
                if top.y > bottom {
                    self.span(Symbol::Box(layer), top, fill, (bottom, top.y))?;
                }
                bottom = top.y;
            }
            let centre = |y| self.pixel(&stack[0], fill, 0.5, y);
            if let Some(at) = stack[0].marker.map(centre) {
                self.canvas.symbol(Symbol::Marker, at, at)?;
            }
            let (x, axis) = centre(self.axes.panel.y.ends().0);
            let below = (x, axis + self.canvas.style.ems(LINE_HEIGHT) * 2 / 3);
            self.canvas.symbol(Symbol::Tag(self.look), below, below)?;
        }
        Ok(())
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

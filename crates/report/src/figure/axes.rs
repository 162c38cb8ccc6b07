//! One panel's title, grid lines, axes and ticks, and the map from its values to pixels.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, VPos};

use super::canvas::{Canvas, Drawn, Pixel};
use super::tick_labels::TickLabels;
use super::{Chart, FigureStyle, Panel, font};

pub(super) const GRID_COLOUR: RGBColor = RGBColor(215, 215, 215);
pub(super) const MAX_TICKS: i32 = 10;

// Lengths in ems.
pub(super) const LINE_HEIGHT: f64 = 1.2;
pub(super) const TICK_LENGTH: f64 = 0.25;
pub(super) const LABEL_GAP: f64 = 0.5;
const Y_TICK_SPACING: f64 = 1.2;
const DIVIDER_DASHES: [f64; 2] = [0.3, 0.3];

type Ticks = Vec<(f64, String)>;

pub(super) fn widest(ticks: &[(f64, String)], style: &FigureStyle) -> i32 {
    let widths = ticks
        .iter()
        .map(|(_, label)| font::width(label, style.ems(1.0)));
    widths.max().unwrap_or(0)
}

fn y_ticks(panel: &Panel, height: i32, style: &FigureStyle) -> Ticks {
    panel
        .y
        .ticks((height / style.ems(Y_TICK_SPACING)).min(MAX_TICKS) as usize)
}

/// The room that the vertical axis's ticks need, left of a plot that is `height` high.
pub(super) fn gutter(panel: &Panel, height: i32, style: &FigureStyle) -> i32 {
    widest(&y_ticks(panel, height, style), style) + style.ems(LABEL_GAP)
}

pub(super) struct Axes<'a> {
    pub(super) panel: &'a Panel,
    /// The plot's top left corner.
    pub(super) corner: Pixel,
    pub(super) size: Pixel,
    title: Vec<String>,
    x_labels: TickLabels,
    /// The room between the axis and its labels for the letters of stacks, if they have any.
    tag_height: i32,
}

impl<'a> Axes<'a> {
    pub(super) fn new(
        chart: Chart,
        panel: &'a Panel,
        title: Vec<String>,
        corner: Pixel,
        size: Pixel,
        style: &FigureStyle,
    ) -> Self {
        Self {
            panel,
            corner,
            size,
            title,
            x_labels: TickLabels::new(&panel.x, size.0, style),
            tag_height: if chart == Chart::Stacks {
                style.ems(LINE_HEIGHT)
            } else {
                0
            },
        }
    }

    fn label_top(&self, style: &FigureStyle) -> i32 {
        self.corner.1 + self.size.1 + style.ems(LABEL_GAP) + self.tag_height
    }

    /// How far down the page the ticks' labels reach.
    pub(super) fn foot(&self, style: &FigureStyle) -> i32 {
        self.label_top(style) + self.x_labels.height(style)
    }

    /// A value beyond a scale goes to its end.
    pub(super) fn pixel(&self, x: f64, y: f64) -> Pixel {
        let along = |share: f64, length| (share * f64::from(length)).round() as i32;
        (
            self.corner.0 + along(self.panel.x.share(x), self.size.0),
            self.corner.1 + along(1.0 - self.panel.y.share(y), self.size.1),
        )
    }

    pub(super) fn draw_title<B: DrawingBackend>(&self, canvas: &Canvas<B>) -> Drawn<B> {
        let (style, (left, top)) = (canvas.style, self.corner);
        (1..)
            .zip(self.title.iter().rev())
            .try_for_each(|(at, line)| {
                let y = top - style.ems(TICK_LENGTH) - at * style.ems(LINE_HEIGHT);
                canvas.text(
                    line,
                    (left.midpoint(left + self.size.0), y),
                    HPos::Center,
                    VPos::Top,
                )
            })
    }

    pub(super) fn draw<B: DrawingBackend>(&self, canvas: &Canvas<B>) -> Drawn<B> {
        let style = canvas.style;
        let (left, top) = self.corner;
        let (right, bottom) = (left + self.size.0, top + self.size.1);
        let (tick, gap) = (style.ems(TICK_LENGTH), style.ems(LABEL_GAP));
        for (value, label) in y_ticks(self.panel, self.size.1, style) {
            let (_, y) = self.pixel(self.panel.x.ends().0, value);
            canvas.rectangle((left, y - 1), (right, y + 1), GRID_COLOUR)?;
            canvas.rule((left - tick, y), (left, y), BLACK)?;
            canvas.text(&label, (left - gap, y), HPos::Right, VPos::Center)?;
        }
        let (label_top, line) = (self.label_top(style), style.ems(LINE_HEIGHT));
        for (value, lines) in &self.x_labels.ticks {
            let (x, _) = self.pixel(*value, self.panel.y.ends().0);
            if self.tag_height == 0 {
                canvas.rule((x, bottom), (x, bottom + tick), BLACK)?;
            }
            for (nth, text) in (0..).zip(lines) {
                if self.x_labels.are_turned {
                    let x = x + (2 * nth + 1 - lines.len() as i32) * line / 2;
                    canvas.turned_text(text, (x, label_top), HPos::Right, VPos::Center)?;
                } else {
                    canvas.text(text, (x, label_top + nth * line), HPos::Center, VPos::Top)?;
                }
            }
        }
        if let Some(divider) = self.panel.divider {
            let (x, _) = self.pixel(divider, self.panel.y.ends().0);
            canvas.line(&[(x, top), (x, bottom)], &DIVIDER_DASHES, BLACK)?;
        }
        canvas.rule((left, top), (left, bottom), BLACK)?;
        canvas.rule((left, bottom), (right, bottom), BLACK)
    }
}

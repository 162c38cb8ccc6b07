//! One panel's title, grid lines, axes and ticks, and the map from its values to pixels.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, VPos};

use super::canvas::{Canvas, Drawn, Pixel};
use super::{FigureStyle, Panel, font};

pub(super) const GRID_COLOUR: RGBColor = RGBColor(215, 215, 215);
const MAX_TICKS: i32 = 10;

// Lengths in ems.
pub(super) const LINE_HEIGHT: f64 = 1.2;
pub(super) const TICK_LENGTH: f64 = 0.25;
pub(super) const LABEL_GAP: f64 = 0.5;
const Y_TICK_SPACING: f64 = 1.2;

type Ticks = Vec<(f64, String)>;

pub(super) fn widest(ticks: &Ticks, style: &FigureStyle) -> i32 {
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
    x_ticks: Ticks,
    /// Whether the labels of `x_ticks` are turned, being too wide to go side by side.
    turned: bool,
}

impl<'a> Axes<'a> {
    pub(super) fn new(
        panel: &'a Panel,
        title: Vec<String>,
        corner: Pixel,
        size: Pixel,
        style: &FigureStyle,
    ) -> Self {
        let fitting =
            |ticks: &Ticks| (size.0 / (widest(ticks, style) + style.ems(LABEL_GAP))) as usize;
        let (x_ticks, turned) = if let super::Scale::Groups(_) = panel.x {
            let ticks = panel.x.ticks((size.0 / style.ems(LINE_HEIGHT)) as usize);
            let turned = fitting(&ticks) < ticks.len();
            (ticks, turned)
        } else {
            let most = MAX_TICKS as usize;
            (
                panel.x.ticks(fitting(&panel.x.ticks(most)).min(most)),
                false,
            )
        };
        Self {
            panel,
            corner,
            size,
            title,
            x_ticks,
            turned,
        }
    }

    /// How far down the page the ticks' labels reach.
    pub(super) fn foot(&self, style: &FigureStyle) -> i32 {
        let labels = if self.turned {
            widest(&self.x_ticks, style)
        } else {
            style.ems(1.0)
        };
        self.corner.1 + self.size.1 + style.ems(LABEL_GAP) + labels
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
        for (value, label) in &self.x_ticks {
            let (x, _) = self.pixel(*value, self.panel.y.ends().0);
            canvas.rule((x, bottom), (x, bottom + tick), BLACK)?;
            if self.turned {
                canvas.turned_text(label, (x, bottom + gap), HPos::Right, VPos::Center)?;
            } else {
                canvas.text(label, (x, bottom + gap), HPos::Center, VPos::Top)?;
            }
        }
        canvas.rule((left, top), (left, bottom), BLACK)?;
        canvas.rule((left, bottom), (right, bottom), BLACK)
    }
}

//! Labelled axes with named groups across and values up. Group `g` spans `g` to `g + 1`.

use std::ops::Range;

use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::font;
use super::symbol::{Canvas, Drawn};
use crate::text::printable;

const GRID_COLOUR: RGBColor = RGBColor(215, 215, 215);
const MAX_TICKS: usize = 10;

// Lengths in ems.
const X_LABELS_HEIGHT: f64 = 3.3;
const Y_LABEL_LINE_HEIGHT: f64 = 1.2;

/// Takes a chart's coordinates to the page's pixels.
pub(super) type Plane = Cartesian2d<RangedCoordf64, RangedCoordf64>;

pub(super) struct Axes<'a> {
    pub(super) x_label: &'a str,
    pub(super) y_label: &'a str,
    pub(super) groups: &'a [String],
    pub(super) values: Range<f64>,
}

impl Axes<'_> {
    /// `value`, with enough decimals to tell the ticks apart.
    fn tick(&self, value: f64) -> String {
        let span = self.values.end - self.values.start;
        let decimals = [10.0, 1.0, 0.1]
            .iter()
            .filter(|&&limit| span < limit)
            .count();
        format!("{value:.decimals$}")
    }

    pub(super) fn draw<B: DrawingBackend>(
        &self,
        canvas: &Canvas<B>,
        area: &DrawingArea<B, Shift>,
    ) -> Drawn<B, Plane> {
        let (style, values) = (canvas.style, self.values.clone());
        let tick_width = |value| font::width(&self.tick(value), style.ems(1.0));
        let widest_tick = tick_width(values.start).max(tick_width(values.end));
        let height = area.dim_in_pixel().1 as i32 - style.ems(X_LABELS_HEIGHT);
        let y_label = font::wrap(self.y_label, style.ems(1.0), height);
        let y_label_width = style.ems(Y_LABEL_LINE_HEIGHT) * y_label.len() as i32;
        let mut context = ChartBuilder::on(area)
            .x_label_area_size(style.ems(X_LABELS_HEIGHT))
            .y_label_area_size(y_label_width + widest_tick + style.ems(1.0))
            .build_cartesian_2d(0.0..self.groups.len().max(1) as f64, values)?;
        context
            .configure_mesh()
            .disable_x_mesh()
            .x_labels(0)
            .x_desc(printable(self.x_label))
            .y_labels(MAX_TICKS)
            .y_max_light_lines(0)
            .y_label_formatter(&|&value| self.tick(value))
            .bold_line_style(GRID_COLOUR.stroke_width(2))
            .axis_style(BLACK.stroke_width(canvas.stroke_width() as u32))
            .set_all_tick_mark_size(style.ems(0.25))
            .label_style(canvas.text_style())
            .axis_desc_style(canvas.text_style())
            .draw()?;
        let plane = context.as_coord_spec().clone();
        self.draw_labels(canvas, &plane, &y_label, area.get_base_pixel().0)?;
        Ok(plane)
    }

    /// Draws what plotters cannot: the groups' names, and a vertical label of several lines.
    fn draw_labels<B: DrawingBackend>(
        &self,
        canvas: &Canvas<B>,
        plane: &Plane,
        y_label: &[String],
        left: i32,
    ) -> Drawn<B> {
        let hanging = canvas.text_style().pos(Pos::new(HPos::Center, VPos::Top));
        let upright = hanging.transform(FontTransform::Rotate270);
        let (_, middle) = plane.translate(&(0.0, self.values.start.midpoint(self.values.end)));
        for (at, line) in (0..).zip(y_label) {
            let x = left + at * canvas.style.ems(Y_LABEL_LINE_HEIGHT);
            canvas.area.draw_text(line, &upright, (x, middle))?;
        }
        for (at, group) in self.groups.iter().enumerate() {
            let (x, y) = plane.translate(&(at as f64 + 0.5, self.values.start));
            canvas
                .area
                .draw_text(&printable(group), &hanging, (x, y + canvas.style.ems(0.5)))?;
        }
        Ok(())
    }
}

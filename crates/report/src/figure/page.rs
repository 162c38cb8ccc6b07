//! A figure's page: warning, legend, chart and notes, from the top down.
//!
//! Each has a band of its own, so the legend never covers data. The page is laid out before any
//! backend exists, because a backend must be given its height.

use std::ops::Range;

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::symbol::{Canvas, Drawn, Pixel, Symbol};
use super::{Chart, Figure, FigureStyle, bars, font};
use crate::ReportError;

const WARNING_COLOUR: RGBColor = RGBColor(176, 0, 32);

// Lengths in ems.
const MARGIN: f64 = 0.6;
const LINE_HEIGHT: f64 = 1.4;
const KEY_WIDTH: f64 = 1.4;
const KEY_GAP: f64 = 0.5;
const ENTRY_GAP: f64 = 1.5;
const MIN_CHART_HEIGHT: f64 = 18.0;

const CHART_HEIGHT_PER_WIDTH: f64 = 0.55;

/// Positions are of the middle of an item's left edge.
pub(super) struct Page<'a> {
    chart: &'a Chart,
    style: &'a FigureStyle,
    lines: Vec<(String, Pixel, RGBColor)>,
    keys: Vec<(Symbol, Pixel)>,
    chart_band: Range<i32>,
    /// How far down the page is filled.
    height: i32,
}

impl<'a> Page<'a> {
    pub(super) fn new(figure: &'a Figure, style: &'a FigureStyle) -> Result<Self, ReportError> {
        style.validate()?;
        let mut page = Self {
            chart: &figure.chart,
            style,
            lines: Vec::new(),
            keys: Vec::new(),
            chart_band: 0..0,
            height: style.ems(MARGIN),
        };
        if let Some(warning) = &figure.warning {
            page.add_paragraph(warning, WARNING_COLOUR);
            page.height += style.ems(MARGIN);
        }
        let legend = match &figure.chart {
            Chart::Bars(chart) => bars::legend(chart),
        };
        for row in legend {
            page.add_legend_row(&row);
        }
        page.add_chart();
        for note in &figure.notes {
            page.height += style.ems(MARGIN);
            page.add_paragraph(note, BLACK);
        }
        page.height += style.ems(MARGIN);
        Ok(page)
    }

    pub(super) fn size(&self) -> (u32, u32) {
        (self.style.pixel_width() as u32, self.height as u32)
    }

    fn right_edge(&self) -> i32 {
        self.style.pixel_width() - self.style.ems(MARGIN)
    }

    /// Sets `text` from `left` to the right edge, starting at `top`, and grows the page to hold it.
    fn add_text(&mut self, text: &str, (left, mut top): Pixel, colour: RGBColor) {
        let line_height = self.style.ems(LINE_HEIGHT);
        for line in font::wrap(text, self.style.ems(1.0), self.right_edge() - left) {
            self.lines
                .push((line, (left, top + line_height / 2), colour));
            top += line_height;
        }
        self.height = self.height.max(top);
    }

    fn add_paragraph(&mut self, text: &str, colour: RGBColor) {
        self.add_text(text, (self.style.ems(MARGIN), self.height), colour);
    }

    /// Sets entries side by side, on as many lines as they need.
    fn add_legend_row(&mut self, entries: &[(Symbol, &str)]) {
        let style = self.style;
        let (mut left, mut top) = (style.ems(MARGIN), self.height);
        for &(symbol, label) in entries {
            let indent = style.ems(KEY_WIDTH + KEY_GAP);
            let width = indent + font::width(&crate::text::printable(label), style.ems(1.0));
            if left + width > self.right_edge() {
                (left, top) = (style.ems(MARGIN), self.height);
            }
            self.keys
                .push((symbol, (left, top + style.ems(LINE_HEIGHT) / 2)));
            self.add_text(label, (left + indent, top), BLACK);
            left += width + style.ems(ENTRY_GAP);
        }
    }

    fn add_chart(&mut self) {
        let height = (f64::from(self.style.pixel_width()) * CHART_HEIGHT_PER_WIDTH) as i32;
        self.chart_band = self.height..self.height + height.max(self.style.ems(MIN_CHART_HEIGHT));
        self.height = self.chart_band.end;
    }

    pub(super) fn draw<B: DrawingBackend>(&self, backend: B) -> Result<(), ReportError> {
        let canvas = Canvas {
            area: backend.into_drawing_area(),
            style: self.style,
        };
        self.draw_on(&canvas)
            .map_err(|error| ReportError::Drawing(error.to_string()))
    }

    fn draw_on<B: DrawingBackend>(&self, canvas: &Canvas<B>) -> Drawn<B> {
        canvas.area.fill(&WHITE)?;
        let text_style = canvas.text_style().pos(Pos::new(HPos::Left, VPos::Center));
        for (line, at, colour) in &self.lines {
            canvas
                .area
                .draw_text(line, &text_style.color(colour), *at)?;
        }
        let (width, reach) = (self.style.ems(KEY_WIDTH), self.style.ems(0.42));
        for &(symbol, (x, y)) in &self.keys {
            canvas.symbol(symbol, (x, y - reach), (x + width, y + reach))?;
        }
        let (above, below) = (self.chart_band.start, self.height - self.chart_band.end);
        let margin = self.style.ems(MARGIN);
        let area = canvas
            .area
            .margin(above + 2 * margin, below, margin, margin);
        match self.chart {
            Chart::Bars(chart) => bars::draw(chart, canvas, &area)?,
        }
        canvas.area.present()
    }
}

//! A figure's page: warning, legend, panels and notes, from the top down.
//!
//! Each has a band of its own, so the legend never covers data. The page is laid out before any
//! backend exists, because a backend must be given its height.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, VPos};

use super::canvas::{Canvas, Drawn, Pixel};
use super::grid::Grid;
use super::rows::Rows;
use super::symbol::Symbol;
use super::{Chart, Figure, FigureStyle, chart, font};
use crate::ReportError;

const WARNING_COLOUR: RGBColor = RGBColor(176, 0, 32);

// Lengths in ems.
const MARGIN: f64 = 0.6;
const LINE_HEIGHT: f64 = 1.4;
const KEY_WIDTH: f64 = 1.4;
/// Long enough to show a line's dashes on both sides of its dot.
const CURVE_KEY_WIDTH: f64 = 2.8;
const KEY_GAP: f64 = 0.5;
const ENTRY_GAP: f64 = 1.0;

/// About a hundred panels. It bounds the memory that the bitmap takes.
const MAX_HEIGHT: f64 = 600.0;

fn key_width(symbol: Symbol) -> f64 {
    match symbol {
        Symbol::Curve(_) => CURVE_KEY_WIDTH,
        _ => KEY_WIDTH,
    }
}

/// Positions are of the middle of an item's left edge.
pub(super) struct Page<'a> {
    style: &'a FigureStyle,
    lines: Vec<(String, Pixel, RGBColor)>,
    keys: Vec<(Symbol, Pixel)>,
    // It has one of the two.
    grid: Option<Grid<'a>>,
    rows: Option<Rows<'a>>,
    /// How far down the page is filled.
    height: i32,
}

impl<'a> Page<'a> {
    pub(super) fn new(figure: &'a Figure, style: &'a FigureStyle) -> Result<Self, ReportError> {
        style.validate()?;
        let mut page = Self {
            style,
            lines: Vec::new(),
            keys: Vec::new(),
            grid: None,
            rows: None,
            height: style.ems(MARGIN),
        };
        if let Some(warning) = &figure.warning {
            page.add_paragraph(warning, WARNING_COLOUR);
            page.height += style.ems(MARGIN);
        }
        for row in chart::legend(figure) {
            page.add_legend_row(&row);
        }
        page.add_panels(figure);
        for note in &figure.notes {
            page.height += style.ems(MARGIN);
            page.add_paragraph(note, BLACK);
        }
        page.height += style.ems(MARGIN);
        if page.height > style.ems(MAX_HEIGHT) {
            return Err(ReportError::Drawing(format!(
                "{} panels of {} series are too many for a page; sweep fewer settings at once",
                figure.panels.len(),
                figure.labels().len()
            )));
        }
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

    /// Sets entries side by side, or in columns if they need more than one line.
    fn add_legend_row(&mut self, entries: &[(Symbol, &str)]) {
        let style = self.style;
        let (margin, gap) = (style.ems(MARGIN), style.ems(ENTRY_GAP));
        let indent = |symbol| style.ems(key_width(symbol) + KEY_GAP);
        let mut widths = Vec::from_iter(entries.iter().map(|&(symbol, label)| {
            indent(symbol) + font::width(&crate::text::printable(label), style.ems(1.0))
        }));
        let total: i32 = widths.iter().map(|width| width + gap).sum();
        if margin + total - gap > self.right_edge() {
            let widest = widths.iter().copied().max().unwrap_or(0);
            widths.fill(widest);
        }
        let (mut left, mut top) = (margin, self.height);
        for (&(symbol, label), width) in entries.iter().zip(widths) {
            if left + width > self.right_edge() {
                (left, top) = (margin, self.height);
            }
            self.keys
                .push((symbol, (left, top + style.ems(LINE_HEIGHT) / 2)));
            self.add_text(label, (left + indent(symbol), top), BLACK);
            left += width + gap;
        }
    }

    fn add_panels(&mut self, figure: &'a Figure) {
        let margin = self.style.ems(MARGIN);
        let (corner, right) = ((margin, self.height + margin), self.right_edge());
        self.height = if figure.chart == Chart::Rows {
            self.rows
                .insert(Rows::new(figure, corner, right, self.style))
                .bottom
        } else {
            self.grid
                .insert(Grid::new(figure, corner, right, self.style))
                .bottom
        };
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
        let text_style = canvas.text_style(HPos::Left, VPos::Center);
        for (line, at, colour) in &self.lines {
            canvas
                .area
                .draw_text(line, &text_style.color(colour), *at)?;
        }
        let reach = self.style.ems(0.42);
        for &(symbol, (x, y)) in &self.keys {
            let width = self.style.ems(key_width(symbol));
            canvas.symbol(symbol, (x, y - reach), (x + width, y + reach))?;
        }
        self.grid.iter().try_for_each(|grid| grid.draw(canvas))?;
        self.rows.iter().try_for_each(|rows| rows.draw(canvas))?;
        canvas.area.present()
    }
}

//! Panels of labelled rows, each with a level bar and some numbers.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, VPos};

use super::axes::{GRID_COLOUR, LABEL_GAP, LINE_HEIGHT};
use super::canvas::{Canvas, Drawn, Pixel};
use super::symbol::Symbol;
use super::{Figure, FigureStyle, Panel, Scale, font};

// Lengths in ems.
const BETWEEN_PANELS: f64 = 1.2;
const BETWEEN_COLUMNS: f64 = 0.8;
const SHORTEST_BARS: f64 = 5.0;
const HALF_BAR: f64 = 0.35;

/// The most that labels take of the page's width.
const LABEL_SHARE: f64 = 0.4;

/// Text that stands beside each row's bar.
#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    pub heading: String,
    pub cells: Vec<String>,
}

/// One panel in its place.
struct Block<'a> {
    panel: &'a Panel,
    corner: Pixel,
    title: Vec<String>,
    /// The lines of each row's label.
    labels: Vec<Vec<String>>,
}

pub(super) struct Rows<'a> {
    figure: &'a Figure,
    blocks: Vec<Block<'a>>,
    // The widths of a block's parts, from the left.
    label_width: i32,
    bar_width: i32,
    column_widths: Vec<i32>,
    pub(super) bottom: i32,
}

impl<'a> Rows<'a> {
    pub(super) fn new(
        figure: &'a Figure,
        (left, top): Pixel,
        right: i32,
        style: &FigureStyle,
    ) -> Self {
        let (em, line, gap) = (style.ems(1.0), style.ems(LINE_HEIGHT), style.ems(LABEL_GAP));
        let between = style.ems(BETWEEN_PANELS);
        let longest_label = (LABEL_SHARE * f64::from(right - left)) as i32;
        let labels = |panel: &Panel| match &panel.y {
            Scale::Groups(names) => {
                Vec::from_iter(names.iter().map(|it| font::wrap(it, em, longest_label)))
            }
            _ => Vec::new(),
        };
        let all_labels = figure.panels.iter().flat_map(labels).flatten();
        let label_width = all_labels.map(|it| font::width(&it, em)).max().unwrap_or(0) + gap;
        let mut column_widths = Vec::new();
        for panel in &figure.panels {
            column_widths.resize(column_widths.len().max(panel.columns.len()), 0);
            for (width, column) in column_widths.iter_mut().zip(&panel.columns) {
                let texts = column.cells.iter().chain([&column.heading]);
                *width = texts
                    .map(|it| font::width(it, em) + style.ems(BETWEEN_COLUMNS))
                    .fold(*width, i32::max);
            }
        }
        let text_width = label_width + column_widths.iter().sum::<i32>();
        let half = (right - left - between) / 2;
        let (across, width) =
            match figure.panels.len() > 1 && half - text_width >= style.ems(SHORTEST_BARS) {
                true => (2, half),
                false => (1, right - left),
            };

        let (mut blocks, mut bottom) = (Vec::new(), top);
        for (nth, row) in figure.panels.chunks(across).enumerate() {
            let top = bottom + if nth == 0 { 0 } else { between };
            for (column, panel) in (0..).zip(row) {
                let block = Block {
                    panel,
                    corner: (left + column * (width + between), top),
                    title: font::wrap(panel.title.as_deref().unwrap_or_default(), em, width),
                    labels: labels(panel),
                };
                let lines = block.title.len() + 1 + block.labels.iter().flatten().count();
                bottom = bottom.max(top + line * lines as i32 + gap);
                blocks.push(block);
            }
        }
        Self {
            figure,
            blocks,
            label_width,
            bar_width: (width - text_width).max(em),
            column_widths,
            bottom,
        }
    }

    pub(super) fn draw<B: DrawingBackend>(&self, canvas: &Canvas<B>) -> Drawn<B> {
        (self.blocks.iter()).try_for_each(|block| self.draw_block(block, canvas))
    }

    fn draw_block<B: DrawingBackend>(&self, block: &Block, canvas: &Canvas<B>) -> Drawn<B> {
        let (panel, (left, mut top)) = (block.panel, block.corner);
        let line = canvas.style.ems(LINE_HEIGHT);
        let bars = left + self.label_width;
        let right = bars + self.bar_width + self.column_widths.iter().sum::<i32>();
        // Sets lines at the left edge, and gives the middle of the first.
        let write = |lines: &[String], top: &mut i32| {
            let first = *top + line / 2;
            for text in lines {
                canvas.text(text, (left, *top + line / 2), HPos::Left, VPos::Center)?;
                *top += line;
            }
            Ok(first)
        };
        let write_cells = |cell: &dyn Fn(&Column) -> &str, y| {
            let mut x = bars + self.bar_width;
            (panel.columns.iter().zip(&self.column_widths)).try_for_each(|(column, width)| {
                x += width;
                canvas.text(cell(column), (x, y), HPos::Right, VPos::Center)
            })
        };
        write(&block.title, &mut top)?;
        canvas.rule((left, top), (right, top), BLACK)?;
        top += canvas.style.ems(LABEL_GAP) / 2;
        canvas.text(
            &self.figure.x_label,
            (bars, top + line / 2),
            HPos::Left,
            VPos::Center,
        )?;
        write_cells(&|column| &column.heading, top + line / 2)?;
        top += line;

        let (first_row, mut middles) = (top, Vec::new());
        for (row, label) in block.labels.iter().enumerate() {
            canvas.rectangle((left, top - 1), (right, top + 1), GRID_COLOUR)?;
            let y = write(label, &mut top)?;
            write_cells(&|column| &column.cells[row], y)?;
            middles.push(y);
        }
        let along = |x| bars + (panel.x.share(x) * f64::from(self.bar_width)).round() as i32;
        let (origin, half) = (along(self.figure.origin), canvas.style.ems(HALF_BAR));
        let labels = self.figure.labels();
        for series in &panel.series {
            let look = labels
                .iter()
                .position(|it| *it == series.label)
                .unwrap_or(0);
            for point in &series.points {
                let y = middles[point.y as usize];
                let symbol = match point.x > panel.x.ends().1 {
                    true => Symbol::CutBar(look),
                    false => Symbol::Bar(look),
                };
                canvas.symbol(symbol, (origin, y - half), (along(point.x), y + half))?;
            }
        }
        canvas.rule((origin, first_row), (origin, top), BLACK)
    }
}

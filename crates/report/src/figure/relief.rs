//! Heights over a square lattice, as a mesh or as a heat map.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, VPos};

use super::axes::{Axes, GRID_COLOUR, LABEL_GAP, TICK_LENGTH, widest};
use super::canvas::{Canvas, Drawn, Pixel};
use super::{FigureStyle, Scale};

/// From low to high. Lightness rises throughout, so the order survives greyscale.
const RAMP: [[f64; 3]; 4] = [
    [46.0, 60.0, 130.0],
    [34.0, 140.0, 150.0],
    [140.0, 200.0, 100.0],
    [252.0, 238.0, 140.0],
];
const WIRE_COLOUR: RGBColor = RGBColor(25, 25, 35);
const TICKS: usize = 5;

/// The colour key's width in ems, and its number of shades.
const KEY_WIDTH: f64 = 0.7;
const KEY_SHADES: i32 = 32;

// The shares of the plot's width and height that a mesh's front, and its depth, take.
const FRONT: (f64, f64) = (0.6, 0.6);
const DEPTH: (f64, f64) = (0.26, 0.4);

#[derive(Clone, Debug, PartialEq)]
pub struct Relief {
    /// The lattice's places along either side: evenly spaced, rising, and at least two.
    pub places: Vec<f64>,
    /// Row by row from the front, and in each from the left.
    pub heights: Vec<f64>,
    pub scale: Scale,
}

fn shade(share: f64) -> RGBColor {
    let along = share * (RAMP.len() - 1) as f64;
    let at = (along as usize).min(RAMP.len() - 2);
    let mix = |channel: usize| {
        let (low, high) = (RAMP[at][channel], RAMP[at + 1][channel]);
        (low + (along - at as f64) * (high - low)).round() as u8
    };
    RGBColor(mix(0), mix(1), mix(2))
}

/// Where a point of the unit cube falls, in an oblique view.
fn project(axes: &Axes, across: f64, deep: f64, up: f64) -> Pixel {
    let along = |share: f64, length| (share * f64::from(length)).round() as i32;
    (
        axes.corner.0 + along(FRONT.0 * across + DEPTH.0 * deep, axes.size.0),
        axes.corner.1 + along(1.0 - FRONT.1 * up - DEPTH.1 * deep, axes.size.1),
    )
}

impl Relief {
    /// A scale for either side, with room beyond its ends for `margin` cells.
    pub(crate) fn side(&self, margin: f64) -> Scale {
        let room = margin * (self.places[1] - self.places[0]);
        Scale::Whole {
            low: self.places[0] - room,
            high: self.places[self.places.len() - 1] + room,
        }
    }

    fn share(&self, column: usize, row: usize) -> f64 {
        self.scale
            .share(self.heights[row * self.places.len() + column])
    }

    /// The room that a heat map needs on its right.
    pub(super) fn key_width(&self, style: &FigureStyle) -> i32 {
        style.ems(KEY_WIDTH + LABEL_GAP) + widest(&self.scale.ticks(TICKS), style)
    }

    pub(super) fn heat<B: DrawingBackend>(&self, axes: &Axes, canvas: &Canvas<B>) -> Drawn<B> {
        let half = (self.places[1] - self.places[0]) / 2.0;
        for (row, &y) in self.places.iter().enumerate() {
            for (column, &x) in self.places.iter().enumerate() {
                let (from, to) = (
                    axes.pixel(x - half, y + half),
                    axes.pixel(x + half, y - half),
                );
                canvas.rectangle(from, to, shade(self.share(column, row)))?;
            }
        }
        let left = axes.corner.0 + axes.size.0 + canvas.style.ems(LABEL_GAP);
        let right = left + canvas.style.ems(KEY_WIDTH);
        let level =
            |share: f64| axes.corner.1 + ((1.0 - share) * f64::from(axes.size.1)).round() as i32;
        for step in (0..KEY_SHADES).map(f64::from) {
            let [low, middle, high] =
                [0.0, 0.5, 1.0].map(|part| (step + part) / f64::from(KEY_SHADES));
            canvas.rectangle((left, level(high)), (right, level(low)), shade(middle))?;
        }
        self.scale
            .ticks(TICKS)
            .into_iter()
            .try_for_each(|(value, label)| {
                let (y, tick) = (
                    level(self.scale.share(value)),
                    canvas.style.ems(TICK_LENGTH),
                );
                canvas.rule((right - tick, y), (right, y), BLACK)?;
                canvas.text(&label, (right + tick, y), HPos::Left, VPos::Center)
            })
    }

    /// Rows are painted from the back, so each hides what lies behind it.
    pub(super) fn mesh<B: DrawingBackend>(&self, axes: &Axes, canvas: &Canvas<B>) -> Drawn<B> {
        self.frame(axes, canvas)?;
        let last = self.places.len() - 1;
        let corner = |(column, row): (usize, usize)| {
            project(
                axes,
                column as f64 / last as f64,
                row as f64 / last as f64,
                self.share(column, row),
            )
        };
        for row in (0..last).rev() {
            let mut wire = Vec::new();
            for column in 0..last {
                let quad = [
                    (column, row + 1),
                    (column, row),
                    (column + 1, row),
                    (column + 1, row + 1),
                ];
                let height = quad
                    .iter()
                    .map(|&(column, row)| self.share(column, row))
                    .sum::<f64>()
                    / 4.0;
                canvas.polygon(quad.map(corner).into(), shade(height))?;
                wire.extend(quad[..3].iter().copied().map(corner));
            }
            wire.extend((0..=last).rev().map(|column| corner((column, row + 1))));
            canvas.hairline(wire, WIRE_COLOUR)?;
        }
        Ok(())
    }

    /// The two far walls, and the three axes.
    fn frame<B: DrawingBackend>(&self, axes: &Axes, canvas: &Canvas<B>) -> Drawn<B> {
        let (tick, gap) = (canvas.style.ems(TICK_LENGTH), canvas.style.ems(LABEL_GAP));
        let at = |across, deep, up| project(axes, across, deep, up);
        for (value, label) in self.scale.ticks(TICKS) {
            let up = self.scale.share(value);
            let (x, y) = at(0.0, 0.0, up);
            canvas.line(
                &[(x - tick, y), (x, y), at(0.0, 1.0, up), at(1.0, 1.0, up)],
                &[],
                GRID_COLOUR,
            )?;
            canvas.text(&label, (x - gap, y), HPos::Right, VPos::Center)?;
        }
        let side = self.side(0.0);
        for (value, label) in side.ticks(TICKS - 1) {
            let share = side.share(value);
            let ((x, bottom), (right, y)) = (at(share, 0.0, 0.0), at(1.0, share, 0.0));
            canvas.rule((x, bottom), (x, bottom + tick), BLACK)?;
            canvas.text(&label, (x, bottom + gap), HPos::Center, VPos::Top)?;
            canvas.rule((right, y), (right + tick, y), BLACK)?;
            if share > 0.0 {
                canvas.text(&label, (right + 2 * gap, y), HPos::Left, VPos::Center)?;
            }
        }
        canvas.line(
            &[
                at(0.0, 0.0, 1.0),
                at(0.0, 0.0, 0.0),
                at(1.0, 0.0, 0.0),
                at(1.0, 1.0, 0.0),
            ],
            &[],
            BLACK,
        )
    }
}

//! The marks that charts and their legends share.
//!
//! Series differ in more than hue, so that they survive greyscale: 15 bars by lightness and
//! hatching, and 14 lines or dots by shape. After that hues and dashes tell them apart.

use std::f64::consts::TAU;

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, VPos};

use super::canvas::{Canvas, Drawn, Pixel};
use super::chart::tag;

/// Each row is far apart in lightness. Black shows on all of them.
const FILLS: [[RGBColor; 3]; 3] = [
    [
        RGBColor(44, 104, 168),
        RGBColor(238, 150, 50),
        RGBColor(232, 236, 212),
    ],
    [
        RGBColor(168, 50, 90),
        RGBColor(100, 196, 150),
        RGBColor(226, 226, 250),
    ],
    [
        RGBColor(30, 124, 70),
        RGBColor(190, 140, 220),
        RGBColor(255, 232, 140),
    ],
];

/// For each lightness. Never black, which would be mistaken for a whisker.
const HATCH_COLOURS: [RGBColor; 3] = [WHITE, WHITE, RGBColor(140, 140, 140)];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Hatch {
    Plain,
    Across,
    Down,
    Crossed,
    Dotted,
}

const HATCHES: [Hatch; 5] = [
    Hatch::Plain,
    Hatch::Across,
    Hatch::Dotted,
    Hatch::Down,
    Hatch::Crossed,
];

/// A bar's fill, its hatching, and the colour of that.
fn bar_look(look: usize) -> (RGBColor, Hatch, RGBColor) {
    let (round, shade) = (look / HATCH_COLOURS.len(), look % HATCH_COLOURS.len());
    let fill = FILLS[round / HATCHES.len() % FILLS.len()][shade];
    (fill, HATCHES[round % HATCHES.len()], HATCH_COLOURS[shade])
}

/// Dark enough for a thin line on white.
const INKS: [RGBColor; 8] = [
    RGBColor(40, 40, 40),
    RGBColor(213, 94, 0),
    RGBColor(0, 114, 178),
    RGBColor(0, 148, 105),
    RGBColor(194, 90, 155),
    RGBColor(175, 135, 0),
    RGBColor(70, 160, 215),
    RGBColor(110, 60, 170),
];

fn ink(look: usize) -> RGBColor {
    INKS[look % INKS.len()]
}

const DASHES: [&[f64]; 5] = [
    &[],
    &[0.6, 0.25],
    &[0.12, 0.2],
    &[0.6, 0.2, 0.12, 0.2],
    &[0.3, 0.3],
];

/// A regular polygon, or a star if every second corner is drawn in.
#[derive(Clone, Copy)]
struct Shape {
    corners: u32,
    /// The share of a turn from the top to the first corner.
    turn: f64,
    /// How far the even and the odd corners are from the centre, chosen for a like area.
    radii: [f64; 2],
}

const fn shape(corners: u32, turn: f64, radii: [f64; 2]) -> Shape {
    Shape {
        corners,
        turn,
        radii,
    }
}

const DIAMOND: Shape = shape(4, 0.0, [1.2; 2]);
const SHAPES: [Shape; 7] = [
    shape(16, 0.0, [0.95; 2]),
    shape(4, 0.125, [1.2; 2]),
    shape(3, 0.0, [1.4; 2]),
    DIAMOND,
    shape(3, 0.5, [1.4; 2]),
    shape(10, 0.0, [1.5, 0.75]),
    shape(3, 0.25, [1.4; 2]),
];

// Radii in ems.
pub(super) const LINE_DOT: f64 = 0.3;
pub(super) const SCATTER_DOT: f64 = 0.17;

/// A number is the series' position in the legend.
#[derive(Clone, Copy)]
pub(super) enum Symbol {
    Bar(usize),
    /// A level bar that is broken, and ends in an arrow, since its value is beyond the scale.
    CutBar(usize),
    /// The letter of a series of stacks.
    Tag(usize),
    /// A bar without hatching.
    Box(usize),
    /// A line with a dot on it.
    Curve(usize),
    Dot(usize),
    /// In the colour of a series' line, or else black.
    Whisker(Option<usize>),
    Marker,
    Origin,
}

impl<B: DrawingBackend> Canvas<'_, B> {
    /// Draws `symbol` to span the box between two corners; a dot or a marker goes at its centre.
    pub(super) fn symbol(&self, symbol: Symbol, from: Pixel, to: Pixel) -> Drawn<B> {
        let (left, right) = (from.0.min(to.0), from.0.max(to.0));
        let (top, bottom) = (from.1.min(to.1), from.1.max(to.1));
        let (x, y) = (left.midpoint(right), top.midpoint(bottom));
        match symbol {
            Symbol::Bar(look) => self.bar(bar_look(look), (left, top), (right, bottom)),
            Symbol::CutBar(look) => {
                let (head, gap) = ((bottom - top) * 3 / 4, (bottom - top) / 3);
                let end = (right - head - gap).max(left);
                self.bar(bar_look(look), (left, top), (end, bottom))?;
                self.polygon(
                    vec![(right - head, top), (right, y), (right - head, bottom)],
                    BLACK,
                )
            }
            Symbol::Tag(look) => self.text(&tag(look), (x, y), HPos::Center, VPos::Center),
            Symbol::Box(look) => self.bar(
                (FILLS[look / 3 % FILLS.len()][look % 3], Hatch::Plain, BLACK),
                (left, top),
                (right, bottom),
            ),
            Symbol::Curve(look) => {
                self.curve(look, &[(left, y), (right, y)])?;
                self.dot(look, (x, y), LINE_DOT)
            }
            Symbol::Dot(look) => self.dot(look, (x, y), LINE_DOT),
            Symbol::Whisker(look) => {
                let (cap, colour) = (self.style.ems(0.22).min(right - x), look.map_or(BLACK, ink));
                self.rule((x, top), (x, bottom), colour)?;
                self.rule((x - cap, top), (x + cap, top), colour)?;
                self.rule((x - cap, bottom), (x + cap, bottom), colour)
            }
            Symbol::Marker => self.shape(DIAMOND, (x, y), LINE_DOT, BLACK, true),
            Symbol::Origin => self.rule((left, y), (right, y), BLACK),
        }
    }

    pub(super) fn curve(&self, look: usize, path: &[Pixel]) -> Drawn<B> {
        self.line(path, DASHES[look % DASHES.len()], ink(look))
    }

    /// The first is solid and the next few are hollow, which sets a baseline apart.
    pub(super) fn dot(&self, look: usize, at: Pixel, radius: f64) -> Drawn<B> {
        let hollow = (1..=SHAPES.len()).contains(&(look % (2 * SHAPES.len())));
        self.shape(SHAPES[look % SHAPES.len()], at, radius, ink(look), hollow)
    }

    fn shape(
        &self,
        shape: Shape,
        (x, y): Pixel,
        radius: f64,
        colour: RGBColor,
        hollow: bool,
    ) -> Drawn<B> {
        let radius = f64::from(self.style.ems(radius));
        let outline = |size: f64| {
            let corner = |at: u32| {
                let (sin, cos) =
                    libm::sincos(TAU * (shape.turn + f64::from(at) / f64::from(shape.corners)));
                let reach = size * radius * shape.radii[at as usize % 2];
                (
                    x + (reach * sin).round() as i32,
                    y - (reach * cos).round() as i32,
                )
            };
            (0..shape.corners).map(corner).collect()
        };
        self.polygon(outline(1.0), colour)?;
        if hollow {
            self.polygon(outline(0.6), WHITE)?;
        }
        Ok(())
    }

    fn bar(
        &self,
        (fill, hatch, ink): (RGBColor, Hatch, RGBColor),
        (left, top): Pixel,
        (right, bottom): Pixel,
    ) -> Drawn<B> {
        self.rectangle((left, top), (right, bottom), fill)?;
        let across = |y, colour| self.rule((left, y), (right, y), colour);
        let down = |x, colour| self.rule((x, top), (x, bottom), colour);
        // Centred, so that even a narrow bar shows its pattern.
        let step = self.style.ems(0.3);
        let spread = |from: i32, to: i32| {
            let count = ((to - from) / step).max(1);
            (0..count).map(move |at| from.midpoint(to) + (2 * at + 1 - count) * step / 2)
        };
        if matches!(hatch, Hatch::Across | Hatch::Crossed) {
            spread(top, bottom).try_for_each(|y| across(y, ink))?;
        }
        if matches!(hatch, Hatch::Down | Hatch::Crossed) {
            spread(left, right).try_for_each(|x| down(x, ink))?;
        }
        if hatch == Hatch::Dotted {
            for x in spread(left, right) {
                spread(top, bottom)
                    .try_for_each(|y| self.rule((x - 1, y - 1), (x + 1, y + 1), ink))?;
            }
        }
        across(top, BLACK)?;
        across(bottom, BLACK)?;
        down(left, BLACK)?;
        down(right, BLACK)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fills_differ_in_greyscale() {
        for fills in FILLS {
            let greys = fills.map(|RGBColor(r, g, b)| {
                0.299 * f64::from(r) + 0.587 * f64::from(g) + 0.114 * f64::from(b)
            });
            assert!(
                greys.windows(2).all(|pair| pair[1] - pair[0] > 60.0),
                "{greys:?}"
            );
        }
    }
}

//! The marks that charts and their legends share, drawn in pixels.

use plotters::coord::Shift;
use plotters::prelude::*;

use super::{FigureStyle, font};

pub(super) type Pixel = (i32, i32);
pub(super) type Drawn<B, T = ()> =
    Result<T, DrawingAreaErrorKind<<B as DrawingBackend>::ErrorType>>;

/// Far apart in lightness, so that they differ in greyscale too. Black shows on all of them.
const FILLS: [RGBColor; 3] = [
    RGBColor(44, 104, 168),
    RGBColor(238, 150, 50),
    RGBColor(232, 236, 212),
];

/// For each fill. Never black, which would be mistaken for a whisker.
const HATCHES: [RGBColor; 3] = [WHITE, WHITE, RGBColor(140, 140, 140)];

#[derive(Clone, Copy)]
pub(super) enum Symbol {
    /// A bar of the series at this position. When the fills run out they return, hatched.
    Bar(usize),
    Whisker,
    Marker,
    Line,
}

pub(super) struct Canvas<'a, B: DrawingBackend> {
    pub(super) area: DrawingArea<B, Shift>,
    pub(super) style: &'a FigureStyle,
}

impl<B: DrawingBackend> Canvas<'_, B> {
    pub(super) fn stroke_width(&self) -> i32 {
        self.style.ems(0.07)
    }

    pub(super) fn text_style(&self) -> TextStyle<'static> {
        font::text_style(self.style.ems(1.0))
    }

    /// Draws `symbol` to span the box between two corners; a marker goes at its centre.
    pub(super) fn symbol(&self, symbol: Symbol, from: Pixel, to: Pixel) -> Drawn<B> {
        let (left, right) = (from.0.min(to.0), from.0.max(to.0));
        let (top, bottom) = (from.1.min(to.1), from.1.max(to.1));
        let (x, y) = (left.midpoint(right), top.midpoint(bottom));
        match symbol {
            Symbol::Bar(series) => self.bar(series, (left, top), (right, bottom)),
            Symbol::Whisker => {
                let cap = self.style.ems(0.22).min(right - x);
                self.rule((x, top), (x, bottom), BLACK)?;
                self.rule((x - cap, top), (x + cap, top), BLACK)?;
                self.rule((x - cap, bottom), (x + cap, bottom), BLACK)
            }
            Symbol::Marker => {
                let radius = self.style.ems(0.36);
                self.diamond((x, y), radius, BLACK)?;
                self.diamond((x, y), radius - 3 * self.stroke_width() / 2, WHITE)
            }
            Symbol::Line => self.rule((left, y), (right, y), BLACK),
        }
    }

    /// A line rightwards or downwards. As a rectangle, it has sharp edges in a bitmap.
    fn rule(&self, from: Pixel, to: Pixel, colour: RGBColor) -> Drawn<B> {
        let before = self.stroke_width() / 2;
        let after = self.stroke_width() - before;
        let corners = [
            (from.0 - before, from.1 - before),
            (to.0 + after, to.1 + after),
        ];
        self.area.draw(&Rectangle::new(corners, colour.filled()))
    }

    fn diamond(&self, (x, y): Pixel, radius: i32, colour: RGBColor) -> Drawn<B> {
        let corners = [
            (x - radius, y),
            (x, y - radius),
            (x + radius, y),
            (x, y + radius),
        ];
        self.area.draw(&Polygon::new(corners, colour))
    }

    fn bar(&self, series: usize, (left, top): Pixel, (right, bottom): Pixel) -> Drawn<B> {
        let (hatching, shade) = (series / FILLS.len(), series % FILLS.len());
        self.area.draw(&Rectangle::new(
            [(left, top), (right, bottom)],
            FILLS[shade].filled(),
        ))?;
        let across = |y, colour| self.rule((left, y), (right, y), colour);
        let down = |x, colour| self.rule((x, top), (x, bottom), colour);
        let step = self.style.ems(0.3) as usize;
        if hatching & 1 != 0 {
            (top..bottom)
                .step_by(step)
                .try_for_each(|y| across(y, HATCHES[shade]))?;
        }
        if hatching & 2 != 0 {
            (left..right)
                .step_by(step)
                .try_for_each(|x| down(x, HATCHES[shade]))?;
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
        let greys = FILLS.map(|RGBColor(r, g, b)| {
            0.299 * f64::from(r) + 0.587 * f64::from(g) + 0.114 * f64::from(b)
        });
        assert!(
            greys.windows(2).all(|pair| pair[1] - pair[0] > 60.0),
            "{greys:?}"
        );
    }
}

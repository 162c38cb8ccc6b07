//! Shapes and text in pixels: all that a figure asks of a backend.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::{FigureStyle, font};

pub(super) type Pixel = (i32, i32);
pub(super) type Drawn<B> = Result<(), DrawingAreaErrorKind<<B as DrawingBackend>::ErrorType>>;

pub(super) struct Canvas<'a, B: DrawingBackend> {
    pub(super) area: DrawingArea<B, Shift>,
    pub(super) style: &'a FigureStyle,
}

pub(super) fn distance(from: Pixel, to: Pixel) -> f64 {
    libm::hypot((to.0 - from.0).into(), (to.1 - from.1).into())
}

/// The pixel that is `share` of the way along a line.
pub(super) fn between(from: Pixel, to: Pixel, share: f64) -> Pixel {
    let along = |from: i32, to: i32| from + (share * f64::from(to - from)).round() as i32;
    (along(from.0, to.0), along(from.1, to.1))
}

/// The pieces of `path` that are drawn. `pattern` has the lengths of dashes and gaps by turns.
fn dashes(path: &[Pixel], pattern: &[f64]) -> Vec<Vec<Pixel>> {
    let mut lengths = pattern.iter().copied().cycle();
    let (Some(mut left), Some(&start)) = (lengths.next(), path.first()) else {
        return vec![path.to_vec()];
    };
    let mut pieces = Vec::new();
    let mut piece = vec![start];
    for pair in path.windows(2) {
        let length = distance(pair[0], pair[1]);
        while left < length {
            let cut = between(pair[0], pair[1], left / length);
            piece.push(cut);
            pieces.push(std::mem::replace(&mut piece, vec![cut]));
            left += lengths.next().unwrap_or(length);
        }
        left -= length;
        piece.push(pair[1]);
    }
    pieces.into_iter().chain([piece]).step_by(2).collect()
}

impl<B: DrawingBackend> Canvas<'_, B> {
    pub(super) fn stroke_width(&self) -> i32 {
        self.style.ems(0.07)
    }

    pub(super) fn text_style(&self, across: HPos, down: VPos) -> TextStyle<'static> {
        font::text_style(self.style.ems(1.0)).pos(Pos::new(across, down))
    }

    pub(super) fn text(&self, text: &str, at: Pixel, across: HPos, down: VPos) -> Drawn<B> {
        self.area
            .draw_text(text, &self.text_style(across, down), at)
    }

    /// Text that reads upwards.
    pub(super) fn turned_text(&self, text: &str, at: Pixel, across: HPos, down: VPos) -> Drawn<B> {
        let style = self
            .text_style(across, down)
            .transform(FontTransform::Rotate270);
        self.area.draw_text(text, &style, at)
    }

    pub(super) fn rectangle(&self, from: Pixel, to: Pixel, colour: RGBColor) -> Drawn<B> {
        self.area.draw(&Rectangle::new([from, to], colour.filled()))
    }

    /// A line rightwards or downwards. As a rectangle, it has sharp edges in a bitmap.
    pub(super) fn rule(&self, from: Pixel, to: Pixel, colour: RGBColor) -> Drawn<B> {
        let before = self.stroke_width() / 2;
        let after = self.stroke_width() - before;
        self.rectangle(
            (from.0 - before, from.1 - before),
            (to.0 + after, to.1 + after),
            colour,
        )
    }

    pub(super) fn polygon(&self, corners: Vec<Pixel>, colour: RGBColor) -> Drawn<B> {
        self.area.draw(&Polygon::new(corners, colour))
    }

    pub(super) fn hairline(&self, path: Vec<Pixel>, colour: RGBColor) -> Drawn<B> {
        let pen = colour.stroke_width(self.style.ems(0.04) as u32);
        self.area.draw(&PathElement::new(path, pen))
    }

    /// `pattern` has the lengths in ems of dashes and gaps by turns, or none for a solid line.
    pub(super) fn line(&self, path: &[Pixel], pattern: &[f64], colour: RGBColor) -> Drawn<B> {
        let pattern = Vec::from_iter(pattern.iter().map(|&ems| f64::from(self.style.ems(ems))));
        let pen = colour.stroke_width(self.style.ems(0.1) as u32);
        dashes(path, &pattern)
            .into_iter()
            .try_for_each(|dash| self.area.draw(&PathElement::new(dash, pen)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dash_goes_on_round_a_corner() {
        assert_eq!(
            dashes(&[(0, 0), (8, 0), (8, 5)], &[4.0, 2.0]),
            [
                vec![(0, 0), (4, 0)],
                vec![(6, 0), (8, 0), (8, 2)],
                vec![(8, 4), (8, 5)]
            ]
        );
    }
}

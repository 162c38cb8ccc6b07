//! A plotters backend that draws into RGB bytes.
//!
//! Plotters' own bitmap backend leaves polygons jagged, drops each glyph's side bearing, and
//! anchors text differently than its SVG backend. This one smooths edges and follows the SVG.

use std::convert::Infallible;

use ab_glyph::Font;
use ab_glyph_rasterizer::{Point, Rasterizer, point};
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind,
};

use super::canvas::distance;
use super::font::{FONT, Line};

/// A polygon costs its bounding box, so a slanted line is drawn in pieces of this many pixels.
const PIECE_LENGTH: f64 = 32.0;

pub(super) struct Raster<'a> {
    pub(super) pixels: &'a mut [u8],
    pub(super) size: (u32, u32),
}

pub(super) type Drawn = Result<(), DrawingErrorKind<Infallible>>;

impl Raster<'_> {
    fn blend(&mut self, (x, y): BackendCoord, (r, g, b): (u8, u8, u8), coverage: f32) {
        let (width, height) = (self.size.0 as i32, self.size.1 as i32);
        let weight = (coverage * 255.0 + 0.5) as u8 as u32;
        if weight == 0 || x < 0 || y < 0 || x >= width || y >= height {
            return;
        }
        let at = 3 * (y as usize * width as usize + x as usize);
        let mix =
            |old: u8, new: u8| ((old as u32 * (255 - weight) + new as u32 * weight) / 255) as u8;
        self.pixels[at] = mix(self.pixels[at], r);
        self.pixels[at + 1] = mix(self.pixels[at + 1], g);
        self.pixels[at + 2] = mix(self.pixels[at + 2], b);
    }

    fn fill(&mut self, corners: &[Point], colour: BackendColor) {
        let Some(&(mut last)) = corners.last() else {
            return;
        };
        let (mut low, mut high) = (last, last);
        for corner in corners {
            low = point(low.x.min(corner.x), low.y.min(corner.y));
            high = point(high.x.max(corner.x), high.y.max(corner.y));
        }
        // A pixel to spare on each side absorbs rounding.
        let low = point(low.x.floor() - 1.0, low.y.floor() - 1.0);
        let mut shape =
            Rasterizer::new((high.x - low.x) as usize + 2, (high.y - low.y) as usize + 2);
        for &corner in corners {
            shape.draw_line(last - low, corner - low);
            last = corner;
        }
        shape.for_each_pixel_2d(|x, y, coverage| {
            self.blend(
                (low.x as i32 + x as i32, low.y as i32 + y as i32),
                colour.rgb,
                coverage,
            );
        });
    }

    /// Each piece runs on a little, to leave no seam and no notch at a corner.
    fn stroke(&mut self, from: BackendCoord, to: BackendCoord, width: f32, colour: BackendColor) {
        let length = distance(from, to);
        let pieces = (length / PIECE_LENGTH).ceil() as u32;
        let [x, y] = [to.0 - from.0, to.1 - from.1].map(|run| (f64::from(run) / length) as f32);
        let at = |along: f32, aside: f32| {
            point(
                from.0 as f32 + along * x - aside * y,
                from.1 as f32 + along * y + aside * x,
            )
        };
        let (step, half) = (length as f32 / pieces as f32, width / 2.0);
        for piece in 0..pieces {
            let (start, end) = (piece as f32 * step - 0.5, (piece + 1) as f32 * step + 0.5);
            self.fill(
                &[
                    at(start, half),
                    at(end, half),
                    at(end, -half),
                    at(start, -half),
                ],
                colour,
            );
        }
    }
}

impl DrawingBackend for Raster<'_> {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        self.size
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, at: BackendCoord, colour: BackendColor) -> Drawn {
        self.blend(at, colour.rgb, colour.alpha as f32);
        Ok(())
    }

    /// Figures have filled rectangles only.
    fn draw_rect<S: BackendStyle>(
        &mut self,
        from: BackendCoord,
        to: BackendCoord,
        style: &S,
        _fill: bool,
    ) -> Drawn {
        let (width, height) = (self.size.0 as usize, self.size.1 as usize);
        let [left, right] = [from.0, to.0].map(|x| (x.max(0) as usize).min(width));
        let [top, bottom] = [from.1, to.1].map(|y| (y.max(0) as usize).min(height));
        let row = <[u8; 3]>::from(style.color().rgb).repeat(right.saturating_sub(left));
        for y in top..bottom {
            self.pixels[3 * (y * width + left)..][..row.len()].copy_from_slice(&row);
        }
        Ok(())
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        path: I,
        style: &S,
    ) -> Drawn {
        for pair in Vec::from_iter(path).windows(2) {
            self.stroke(pair[0], pair[1], style.stroke_width() as f32, style.color());
        }
        Ok(())
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        corners: I,
        style: &S,
    ) -> Drawn {
        let corners = corners.into_iter().map(|(x, y)| point(x as f32, y as f32));
        self.fill(&Vec::from_iter(corners), style.color());
        Ok(())
    }

    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, at: BackendCoord) -> Drawn {
        let Line { glyphs, start, .. } = Line::new(text, style);
        let (turn, colour) = (style.transform(), style.color().rgb);
        for outline in glyphs
            .into_iter()
            .filter_map(|glyph| FONT.outline_glyph(glyph))
        {
            let corner = outline.px_bounds().min;
            let (left, top) = (start.0 + corner.x as i32, start.1 + corner.y as i32);
            outline.draw(|x, y, coverage| {
                let (x, y) = turn.transform(left + x as i32, top + y as i32);
                self.blend((at.0 + x, at.1 + y), colour, coverage);
            });
        }
        Ok(())
    }
}

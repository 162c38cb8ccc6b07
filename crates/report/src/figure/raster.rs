//! Plotters' bitmap backend with better text.
//!
//! Plotters drops each glyph's side bearing, which spaces letters unevenly, and sizes and anchors
//! text differently in bitmaps than in SVG. This backend places text as its SVG backend does.

use ab_glyph::Font;
use plotters::backend::BitMapBackend;
use plotters_backend::text_anchor::{HPos, VPos};
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind,
};

use super::font::{FONT, SIZE_PER_EM, lay_out};

pub(super) struct Raster<'a>(pub(super) BitMapBackend<'a>);

type Error = <BitMapBackend<'static> as DrawingBackend>::ErrorType;
type Drawn = Result<(), DrawingErrorKind<Error>>;

impl DrawingBackend for Raster<'_> {
    type ErrorType = Error;

    fn get_size(&self) -> (u32, u32) {
        self.0.get_size()
    }

    fn ensure_prepared(&mut self) -> Drawn {
        self.0.ensure_prepared()
    }

    fn present(&mut self) -> Drawn {
        self.0.present()
    }

    fn draw_pixel(&mut self, point: BackendCoord, color: BackendColor) -> Drawn {
        self.0.draw_pixel(point, color)
    }

    fn draw_rect<S: BackendStyle>(
        &mut self,
        from: BackendCoord,
        to: BackendCoord,
        style: &S,
        fill: bool,
    ) -> Drawn {
        self.0.draw_rect(from, to, style, fill)
    }

    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, at: BackendCoord) -> Drawn {
        let em = (style.size() / SIZE_PER_EM) as f32;
        let (glyphs, width) = lay_out(text, em);
        let left = match style.anchor().h_pos {
            HPos::Left => 0.0,
            HPos::Center => -width / 2.0,
            HPos::Right => -width,
        };
        // The SVG backend's offsets: 0.76 em, and half the height of an x either way.
        let baseline = match style.anchor().v_pos {
            VPos::Top => 0.76 * em,
            VPos::Center => 0.27 * em,
            VPos::Bottom => -0.27 * em,
        };
        let mut pixels = Vec::new();
        for outline in glyphs
            .into_iter()
            .filter_map(|glyph| FONT.outline_glyph(glyph))
        {
            let corner = outline.px_bounds().min;
            let (x0, y0) = (
                (corner.x + left.round()) as i32,
                (corner.y + baseline.round()) as i32,
            );
            outline.draw(|x, y, coverage| pixels.push((x0 + x as i32, y0 + y as i32, coverage)));
        }
        for (x, y, coverage) in pixels {
            let (x, y) = style.transform().transform(x, y);
            let alpha = style.color().alpha * f64::from(coverage.min(1.0));
            self.draw_pixel(
                (at.0 + x, at.1 + y),
                BackendColor {
                    alpha,
                    ..style.color()
                },
            )?;
        }
        Ok(())
    }
}

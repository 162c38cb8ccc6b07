//! DejaVu Sans, built in so that figures need no system font and lay out alike everywhere.

use std::sync::{LazyLock, Once};

use ab_glyph::{Font, FontRef, Glyph, PxScale, ScaleFont, point};
use plotters::style::{FontDesc, FontFamily, FontStyle, TextStyle, register_font};

/// SVG names its fonts; Verdana has nearly the same widths.
const FAMILY: &str = "DejaVu Sans, Verdana, sans-serif";

/// Plotters' font sizes are this many times the em.
pub(super) const SIZE_PER_EM: f64 = 1.24;

pub(super) static FONT: LazyLock<FontRef<'static>> = LazyLock::new(|| {
    FontRef::try_from_slice(dejavu::sans::regular()).expect("the built-in font is valid")
});

/// Black text, `em` pixels in size.
pub(super) fn text_style(em: i32) -> TextStyle<'static> {
    static REGISTER: Once = Once::new();
    REGISTER.call_once(|| {
        let registered = register_font(FAMILY, FontStyle::Normal, dejavu::sans::regular());
        assert!(registered.is_ok(), "the built-in font is valid");
    });
    FontDesc::new(
        FontFamily::Name(FAMILY),
        f64::from(em) * SIZE_PER_EM,
        FontStyle::Normal,
    )
    .into()
}

/// The glyphs of `text` along a baseline from the origin, and their width in pixels.
pub(super) fn lay_out(text: &str, em: f32) -> (Vec<Glyph>, f32) {
    let units_per_em = FONT.units_per_em().expect("the built-in font is valid");
    let font = FONT.as_scaled(PxScale::from(em * FONT.height_unscaled() / units_per_em));
    let mut glyphs: Vec<Glyph> = Vec::new();
    let mut x = 0.0;
    for c in text.chars() {
        let id = font.glyph_id(c);
        x += glyphs.last().map_or(0.0, |last| font.kern(last.id, id));
        glyphs.push(id.with_scale_and_position(font.scale(), point(x, 0.0)));
        x += font.h_advance(id);
    }
    (glyphs, x)
}

pub(super) fn width(text: &str, em: i32) -> i32 {
    lay_out(text, em as f32).1.ceil() as i32
}

/// Printable lines of at most `limit` pixels, broken after a space or comma where there is one.
pub(super) fn wrap(text: &str, em: i32, limit: i32) -> Vec<String> {
    let mut lines = Vec::new();
    let mut line = String::new();
    for c in crate::text::printable(text).chars() {
        line.push(c);
        if width(line.trim_end(), em) > limit {
            let last = line.len() - c.len_utf8();
            let rest = line.split_off(line[..last].rfind([' ', ',']).map_or(last, |at| at + 1));
            lines.push(std::mem::replace(&mut line, rest).trim_end().to_owned());
        }
    }
    lines.push(line);
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_break_between_words_and_inside_those_that_do_not_fit() {
        // Digits are all of one width.
        let limit = width("00000", 20);
        assert_eq!(
            wrap("12 34 56,7890123", 20, limit),
            ["12 34", "56,", "78901", "23"]
        );
    }
}

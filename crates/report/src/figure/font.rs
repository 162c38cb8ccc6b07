//! DejaVu Sans, built in so that figures need no system font and lay out alike everywhere.

use std::sync::{LazyLock, Once};

use ab_glyph::{Font, FontRef, Glyph, PxScale, ScaleFont, point};
use plotters::style::{FontDesc, FontFamily, FontStyle, TextStyle, register_font};
use plotters_backend::BackendTextStyle;
use plotters_backend::text_anchor::{HPos, VPos};

/// SVG names its fonts; Verdana has nearly the same widths.
const FAMILY: &str = "DejaVu Sans, Verdana, sans-serif";

/// Plotters' font sizes are this many times the em.
const SIZE_PER_EM: f64 = 1.24;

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

pub(super) fn units_per_em() -> f32 {
    FONT.units_per_em().expect("the built-in font is valid")
}

/// Text placed as plotters' SVG backend places it, so that the other formats can match.
pub(super) struct Line {
    /// One for each character.
    pub(super) glyphs: Vec<Glyph>,
    /// From the anchor to the start of the baseline, before the text is turned.
    pub(super) start: (i32, i32),
    pub(super) em: f32,
}

impl Line {
    pub(super) fn new(text: &str, style: &impl BackendTextStyle) -> Self {
        let em = (style.size() / SIZE_PER_EM) as f32;
        let (glyphs, width) = lay_out(text, em);
        let left = match style.anchor().h_pos {
            HPos::Left => 0.0,
            HPos::Center => -width / 2.0,
            HPos::Right => -width,
        };
        // 0.76 em, and half the height of an x either way.
        let baseline = match style.anchor().v_pos {
            VPos::Top => 0.76 * em,
            VPos::Center => 0.27 * em,
            VPos::Bottom => -0.27 * em,
        };
        Self {
            glyphs,
            start: (left.round() as i32, baseline.round() as i32),
            em,
        }
    }
}

/// The glyphs of `text` along a baseline from the origin, and their width in pixels.
fn lay_out(text: &str, em: f32) -> (Vec<Glyph>, f32) {
    let font = FONT.as_scaled(PxScale::from(em * FONT.height_unscaled() / units_per_em()));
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
    wrap_after(&[' ', ','], text, em, limit)
}

/// The same, broken after any of the ASCII characters `breaks`.
pub(super) fn wrap_after(breaks: &[char], text: &str, em: i32, limit: i32) -> Vec<String> {
    let text = crate::text::printable(text);
    if width(&text, em) <= limit {
        return vec![text];
    }
    let mut lines = Vec::new();
    let mut line = String::new();
    for c in text.chars() {
        line.push(c);
        if width(line.trim_end(), em) > limit {
            let last = line.len() - c.len_utf8();
            let rest = line.split_off(line[..last].rfind(breaks).map_or(last, |at| at + 1));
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

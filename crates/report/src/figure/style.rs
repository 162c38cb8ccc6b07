//! The size of a figure on paper, and in the pixels that every backend draws in.

use crate::ReportError;

pub(super) const DOTS_PER_INCH: f64 = 300.0;
pub(super) const PIXELS_PER_POINT: f64 = DOTS_PER_INCH / 72.0;

/// Narrower than this many font sizes, the axes' labels leave no room for the data.
const MIN_WIDTH_IN_EMS: f64 = 20.0;

/// Sizes in points, at 72 to the inch. The height follows from the width and the contents.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FigureStyle {
    pub width: f64,
    pub font_size: f64,
}

impl Default for FigureStyle {
    /// Six inches: the text width of a one-column paper.
    fn default() -> Self {
        Self {
            width: 432.0,
            font_size: 9.0,
        }
    }
}

impl FigureStyle {
    /// Checks the sizes, which a caller may want to do before measuring anything.
    pub fn validate(&self) -> Result<(), ReportError> {
        let check = |what, given: f64, least: f64, most: f64| {
            if (least..=most).contains(&given) {
                return Ok(());
            }
            Err(ReportError::FigureStyle {
                what,
                least,
                most,
                given,
            })
        };
        check("font size", self.font_size, 4.0, 36.0)?;
        check(
            "width",
            self.width,
            MIN_WIDTH_IN_EMS * self.font_size,
            1440.0,
        )
    }

    pub(super) fn pixel_width(&self) -> i32 {
        (self.width * PIXELS_PER_POINT).round() as i32
    }

    /// The pixels in `count` font sizes. Every length but the width is measured so.
    pub(super) fn ems(&self, count: f64) -> i32 {
        ((count * self.font_size * PIXELS_PER_POINT).round() as i32).max(1)
    }
}

//! A constant for a search to choose, written `{LOW..HIGH}`.

/// A range is cut into at least this many steps, and fewer than ten times as many.
const FEWEST_STEPS: f64 = 50.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    low: f64,
    high: f64,
}

impl Range {
    /// Of the text between the braces.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (low, high) = text.split_once("..").filter(|_| !text.contains("..."))?;
        let [low, high]: [f64; 2] = [low.trim().parse().ok()?, high.trim().parse().ok()?];
        ((high - low).is_normal() && low < high).then_some(Self { low, high })
    }

    /// Its ends, and between them the multiples of a power of ten, which are short to write.
    pub fn values(self) -> Vec<f64> {
        let Self { low, high } = self;
        let exponent = libm::floor(libm::log10((high - low) / FEWEST_STEPS));
        let first = libm::floor(low / libm::pow(10.0, exponent)) as i128;
        let multiples = (first..=first + 10 * FEWEST_STEPS as i128 + 1)
            .filter_map(|multiple| format!("{multiple}e{exponent}").parse().ok());
        let between = multiples.filter(|&value| low < value && value < high);
        let mut values = Vec::from_iter([low].into_iter().chain(between).chain([high]));
        values.dedup();
        values
    }

    pub(crate) fn show(self) -> String {
        format!("{{{}..{}}}", show(self.low), show(self.high))
    }
}

/// The fewest digits that read back as the same number.
pub(crate) fn show(number: f64) -> String {
    // Only `Debug` turns to an exponent.
    format!("{number:?}").trim_end_matches(".0").to_owned()
}

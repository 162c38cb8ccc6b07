//! How many registers' worth of ranges each segment holds.
//!
//! A range that touches a *saturated* segment is constrained, whatever its other neighbours are. So
//! its degree need not be kept, and a change among saturated segments need be told to nobody.
//! Pressure only falls, so a range that no longer touches one never will again.
//!
//! The counters are bit-sliced: each word of segments has one mask for each binary digit.

use super::bits::{Segment, Word, members};

#[derive(Debug, Default)]
pub(super) struct Saturation {
    /// For each word, the digits of pressure less the threshold. The last is the sign.
    digits: Vec<u64>,
    places: usize,
    threshold: u32,
}

impl Saturation {
    /// `most` bounds every pressure and threshold.
    pub(super) fn new(words: usize, most: u32) -> Self {
        let places = most.ilog2() as usize + 2;
        Self {
            digits: vec![0; words * places],
            places,
            threshold: 0,
        }
    }

    pub(super) fn reset_to(&mut self, other: &Saturation) {
        self.digits.clone_from(&other.digits);
        (self.places, self.threshold) = (other.places, other.threshold);
    }

    /// Makes a segment saturated if its pressure is at least this.
    pub(super) fn set_threshold(&mut self, threshold: u32) {
        let change =
            i64::from(std::mem::replace(&mut self.threshold, threshold)) - i64::from(threshold);
        for counter in self.digits.chunks_mut(self.places) {
            let mut carry = 0;
            for (place, digit) in counter.iter_mut().enumerate() {
                let addend = (change >> place & 1).wrapping_neg() as u64;
                (*digit, carry) = (
                    *digit ^ addend ^ carry,
                    *digit & addend | carry & (*digit ^ addend),
                );
            }
        }
    }

    #[inline]
    pub(super) fn add(&mut self, word: Word, width: u32) {
        self.ripple(word, width, 0);
    }

    /// Returns whether that left any segment no longer saturated.
    #[inline]
    pub(super) fn remove(&mut self, word: Word, width: u32) -> bool {
        let before = self.unsaturated(word.index());
        self.ripple(word, width, u64::MAX);
        self.unsaturated(word.index()) != before
    }

    /// A borrow is a carry among the inverted digits. A width of 2 starts one place up.
    #[inline]
    fn ripple(&mut self, word: Word, width: u32, invert: u64) {
        let mut carry = word.mask;
        let counter = &mut self.digits[word.index() * self.places..][..self.places];
        for digit in &mut counter[width as usize - 1..] {
            (*digit, carry) = (*digit ^ carry, (*digit ^ invert) & carry);
        }
    }

    /// The segments of a word that are not saturated.
    #[inline]
    pub(super) fn unsaturated(&self, word: usize) -> u64 {
        self.digits[(word + 1) * self.places - 1]
    }

    #[inline]
    pub(super) fn is_saturated(&self, segment: Segment) -> bool {
        self.unsaturated(segment.word()) & segment.bit() == 0
    }

    #[inline]
    pub(super) fn first_saturated(&self, words: &[Word]) -> Option<Segment> {
        let saturated =
            |word: &Word| members(word.index(), word.mask & !self.unsaturated(word.index())).next();
        words.iter().find_map(saturated)
    }
}

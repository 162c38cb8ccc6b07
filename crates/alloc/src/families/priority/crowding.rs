//! How many registers' worth of ranges each segment holds.
//!
//! A range that touches a *crowded* segment is constrained, whatever its other neighbours are. So
//! its degree need not be kept, and a change among crowded segments need be told to nobody.
//! Pressure only falls, so a range that has left the crowd never rejoins it.
//!
//! The counters are bit-sliced: each word of segments has one mask for each binary digit.

use super::bits::{Segment, Word, members};

#[derive(Debug, Default)]
pub(super) struct Crowding {
    /// For each word, the digits of pressure less the threshold. The last is the sign.
    digits: Vec<u64>,
    places: usize,
    threshold: u32,
}

impl Crowding {
    /// `most` bounds every pressure and threshold.
    pub(super) fn new(words: usize, most: u32) -> Self {
        let places = most.ilog2() as usize + 2;
        Self {
            digits: vec![0; words * places],
            places,
            threshold: 0,
        }
    }

    pub(super) fn reset_to(&mut self, other: &Crowding) {
        self.digits.clone_from(&other.digits);
        (self.places, self.threshold) = (other.places, other.threshold);
    }

    /// Makes a segment crowded if its pressure is at least this.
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

    /// Returns whether that left any segment no longer crowded.
    #[inline]
    pub(super) fn remove(&mut self, word: Word, width: u32) -> bool {
        let before = self.calm(word.index());
        self.ripple(word, width, u64::MAX);
        self.calm(word.index()) != before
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

    /// The segments of a word that are not crowded.
    #[inline]
    pub(super) fn calm(&self, word: usize) -> u64 {
        self.digits[(word + 1) * self.places - 1]
    }

    #[inline]
    pub(super) fn is_crowded(&self, segment: Segment) -> bool {
        self.calm(segment.word()) & segment.bit() == 0
    }

    #[inline]
    pub(super) fn first_crowded(&self, words: &[Word]) -> Option<Segment> {
        let crowded =
            |word: &Word| members(word.index(), word.mask & !self.calm(word.index())).next();
        words.iter().find_map(crowded)
    }
}

//! A threshold that remembers what it was compared with.
//!
//! Any other value that would have answered every comparison alike gives the same allocation, which
//! spares a search most of its trials.

use std::ops::RangeInclusive;

#[derive(Clone, Copy, Debug)]
pub(super) struct Threshold {
    value: u32,
    least: u32,
    most: u32,
}

impl Threshold {
    pub(super) fn new(value: u32) -> Self {
        let least = if value == u32::MAX { value } else { 0 };
        Self {
            value,
            least,
            most: u32::MAX,
        }
    }

    /// Then no degree need be counted.
    pub(super) fn is_infinite(&self) -> bool {
        self.value == u32::MAX
    }

    /// Counting a degree may stop here. It goes past the threshold to learn of more equivalents.
    pub(super) fn horizon(&self) -> u32 {
        self.value.max(24)
    }

    #[inline]
    pub(super) fn admits(&mut self, degree: u32) -> bool {
        if degree < self.value {
            self.least = self.least.max(degree + 1);
        } else {
            self.most = self.most.min(degree);
        }
        degree < self.value
    }

    pub(super) fn equivalents(&self) -> RangeInclusive<u32> {
        self.least..=self.most
    }
}

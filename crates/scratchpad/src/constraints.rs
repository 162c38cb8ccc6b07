//! What a buffer may ask of its offset, and the gaps in which it takes less than its size.

use std::ops::Range;

use crate::assignment::gcd;
use crate::{Buffer, Memory};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Constraints {
    /// It divides the offset.
    pub alignment: u64,
    /// A buffer with a fixed offset is always in local memory.
    pub fixed: Option<u64>,
    /// An offset that is taken where that costs nothing.
    pub hint: Option<u64>,
    /// In order, apart, and within the lifetime and the size. In each, the buffer takes only the
    /// window, which may be empty.
    pub gaps: Vec<Rectangle>,
}

impl Constraints {
    /// With the limits of [`Buffer`], these keep every sum within 64 bits.
    pub const MOST_ALIGNMENT: u64 = 1 << 32;
    pub const MOST_OFFSET: u64 = 1 << 60;
    /// Of all buffers together.
    pub const MOST_GAPS: usize = 1_000_000;

    pub const NONE: Self = Self {
        alignment: 1,
        fixed: None,
        hint: None,
        gaps: Vec::new(),
    };
}

/// Some of a buffer's bytes, for some of its lifetime.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rectangle {
    pub time: Range<i64>,
    /// Counted from the buffer's offset.
    pub window: Range<u64>,
}

impl Buffer {
    #[must_use]
    pub fn with(self, constraints: Constraints) -> Self {
        Self {
            constraints: (constraints != Constraints::NONE).then(|| Box::new(constraints)),
            ..self
        }
    }

    pub fn constraints(&self) -> &Constraints {
        static NONE: Constraints = Constraints::NONE;
        self.constraints.as_deref().unwrap_or(&NONE)
    }

    /// The room that it takes, in order of time. None is empty.
    pub fn rectangles(&self) -> impl Iterator<Item = Rectangle> {
        let gaps = &self.constraints().gaps;
        // Whole stretches and gaps alternate.
        let nth = move |nth: usize| {
            let (before, after) = gaps.split_at(nth / 2);
            if nth % 2 == 1 {
                return after[0].clone();
            }
            let start = before.last().map_or(self.lower, |gap| gap.time.end);
            let end = after.first().map_or(self.upper, |gap| gap.time.start);
            Rectangle {
                time: start..end,
                window: 0..self.size,
            }
        };
        (0..2 * gaps.len() + 1)
            .map(nth)
            .filter(|it| !it.time.is_empty() && !it.window.is_empty())
    }

    pub(crate) fn is_fixed(&self) -> bool {
        self.constraints().fixed.is_some()
    }

    /// Whether another buffer could lie beneath its window and yet above its offset.
    pub(crate) fn has_raised_window(&self) -> bool {
        self.constraints()
            .gaps
            .iter()
            .any(|gap| gap.window.start > 0)
    }

    /// Whether it could lie at the offset in an empty memory.
    pub(crate) fn may_lie_at(&self, offset: u64, memory: Memory) -> bool {
        let Constraints {
            alignment, fixed, ..
        } = *self.constraints();
        memory
            .last_offset(self.size)
            .is_some_and(|last| offset <= last)
            && offset.is_multiple_of(alignment)
            && fixed.is_none_or(|fixed| fixed == offset)
    }
}

/// Whether the algorithms that know only lifetimes and sizes solve the problem as it is stated.
/// Their offsets are sums of sizes, less the capacity where they wrap, which may be alignment enough.
pub(crate) fn is_plain(buffers: &[Buffer], memory: Memory) -> bool {
    if buffers.iter().all(|it| it.constraints.is_none()) {
        return true;
    }
    let wrapped = if memory.wraps { memory.capacity } else { 0 };
    let unit = buffers.iter().map(|it| it.size).fold(wrapped, gcd);
    buffers
        .iter()
        .map(Buffer::constraints)
        .all(|it| it.fixed.is_none() && it.gaps.is_empty() && unit.is_multiple_of(it.alignment))
}

/// A number that divides the first address of every rectangle, wherever the buffers lie and
/// whether or not they wrap. So no two rectangles share a slot of that many bytes.
pub(crate) fn common_alignment(buffers: &[Buffer]) -> u64 {
    if buffers.iter().all(Buffer::is_fixed) || buffers.iter().any(Buffer::has_raised_window) {
        return 1;
    }
    let all = buffers.iter().map(Buffer::constraints);
    all.map(|it| it.fixed.unwrap_or(it.alignment)).fold(0, gcd)
}

/// The least number that every alignment divides, if 64 bits hold it.
pub(crate) fn alignment_period(buffers: &[Buffer]) -> Option<u64> {
    let mut alignments = buffers.iter().map(|it| it.constraints().alignment);
    alignments.try_fold(1, |period, own| own.checked_mul(period / gcd(period, own)))
}

//! Sets of segments.
//!
//! A live range is mostly a few runs of consecutive segments, so it is kept as the non-empty words
//! of a bit set. Work on one range spreads it into a dense set, which is wiped afterwards.

use cranelift_entity::entity_impl;
use spillway_ir::EntityRef;

/// A block of the routine after cutting, numbered in reverse postorder.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Segment(u32);
entity_impl!(Segment, "segment");

impl Segment {
    #[inline]
    pub(super) fn word(self) -> usize {
        self.index() / 64
    }

    #[inline]
    pub(super) fn bit(self) -> u64 {
        1 << (self.0 % 64)
    }

    #[inline]
    pub(super) fn next(self) -> Segment {
        Segment(self.0 + 1)
    }

    #[inline]
    pub(super) fn previous(self) -> Segment {
        Segment(self.0 - 1)
    }
}

/// The segments that `mask` picks from the word at `index`, ascending.
#[inline]
pub(super) fn members(index: usize, mut mask: u64) -> impl Iterator<Item = Segment> {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then(|| mask.trailing_zeros())?;
        mask &= mask - 1;
        Some(Segment(index as u32 * 64 + lowest))
    })
}

/// Sixty-four segments of a live range.
#[derive(Clone, Copy, Debug)]
pub(super) struct Word {
    pub(super) mask: u64,
    pub(super) index: u32,
    /// Where [`super::units::Units`] describes these segments for the range's family.
    pub(super) units: u32,
}

impl Word {
    #[inline]
    pub(super) fn index(self) -> usize {
        self.index as usize
    }

    #[inline]
    pub(super) fn members(self) -> impl Iterator<Item = Segment> {
        members(self.index(), self.mask)
    }
}

/// Narrows each word to what `keep` returns for it, and drops those left empty.
#[inline]
pub(super) fn narrow(words: &mut Vec<Word>, mut keep: impl FnMut(Word) -> u64) {
    words.retain_mut(|word| {
        word.mask &= keep(*word);
        word.mask != 0
    });
}

/// A dense set of segments.
#[derive(Clone, Debug, Default)]
pub(super) struct Dense(Vec<u64>);

impl Dense {
    pub(super) fn new(words: usize) -> Self {
        Self(vec![0; words])
    }

    pub(super) fn reset(&mut self, words: usize) {
        self.0.clear();
        self.0.resize(words, 0);
    }

    #[inline]
    pub(super) fn contains(&self, segment: Segment) -> bool {
        self.0[segment.word()] & segment.bit() != 0
    }

    #[inline]
    pub(super) fn insert(&mut self, segment: Segment) {
        self.0[segment.word()] |= segment.bit();
    }

    #[inline]
    pub(super) fn remove(&mut self, segment: Segment) {
        self.0[segment.word()] &= !segment.bit();
    }

    /// Makes an empty set equal to `words`.
    #[inline]
    pub(super) fn spread(&mut self, words: &[Word]) {
        for word in words {
            self.0[word.index()] = word.mask;
        }
    }

    /// Empties a set that lies within the words of `words`.
    #[inline]
    pub(super) fn wipe(&mut self, words: &[Word]) {
        for word in words {
            self.0[word.index()] = 0;
        }
    }

    #[inline]
    pub(super) fn intersects(&self, words: &[Word]) -> bool {
        words
            .iter()
            .any(|word| self.0[word.index()] & word.mask != 0)
    }
}

impl std::ops::Index<usize> for Dense {
    type Output = u64;

    #[inline]
    fn index(&self, word: usize) -> &u64 {
        &self.0[word]
    }
}

impl std::ops::IndexMut<usize> for Dense {
    #[inline]
    fn index_mut(&mut self, word: usize) -> &mut u64 {
        &mut self.0[word]
    }
}

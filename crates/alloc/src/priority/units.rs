//! Live units (§3.2.1): what each family does in each segment, 64 segments at a time.

use std::ops::Range;

use spillway_ir::analysis::Lists;

use super::bits::{Segment, Word};
use super::families::{Families, FamilyId, Span};
use super::segments::Segments;

/// One family's units in one word of segments.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct UnitWord {
    pub(super) index: u32,
    /// Where the family is referenced or live out: the thesis's live range.
    pub(super) present: u64,
    pub(super) live_in: u64,
    pub(super) live_out: u64,
    pub(super) uses: u64,
    pub(super) defs: u64,
    /// Which of the family's references fall in this word.
    references: (u32, u32),
}

impl UnitWord {
    #[inline]
    pub(super) fn referenced(&self) -> u64 {
        self.uses | self.defs
    }
}

pub(super) struct Units(Lists<FamilyId, UnitWord>);

/// Each word that the segments `first..=last` touch, with their bits in it.
pub(super) fn run(first: Segment, last: Segment) -> impl Iterator<Item = (u32, u64)> {
    (first.word()..=last.word()).map(move |index| {
        let from = if index == first.word() {
            !(first.bit() - 1)
        } else {
            u64::MAX
        };
        let to = if index == last.word() {
            last.bit() | (last.bit() - 1)
        } else {
            u64::MAX
        };
        (index as u32, from & to)
    })
}

impl Units {
    pub(super) fn new(families: &Families, segments: &Segments) -> Self {
        let mut words = Vec::new();
        for family in families.list.keys() {
            let mut cursor = words.len();
            for span in &families.spans[family] {
                add_span(&mut words, family, span, segments);
            }
            for (&reference, nth) in families.by_family[family].iter().zip(0..) {
                let reference = &families.references[reference as usize];
                let segment = segments.at(reference.at);
                while words[cursor].1.index as usize != segment.word() {
                    cursor += 1;
                }
                let word = &mut words[cursor].1;
                let first = if word.referenced() == 0 {
                    nth
                } else {
                    word.references.0
                };
                word.references = (first, nth + 1);
                *(if reference.is_def {
                    &mut word.defs
                } else {
                    &mut word.uses
                }) |= segment.bit();
            }
        }
        Self(Lists::group(families.list.len(), &words))
    }

    /// The family's whole range.
    pub(super) fn words(&self, family: FamilyId) -> impl Iterator<Item = Word> {
        let units = self.0[family].iter().zip(self.0.range(family));
        units.map(|(unit, at)| Word {
            mask: unit.present,
            index: unit.index,
            units: at as u32,
        })
    }

    #[inline]
    pub(super) fn of(&self, word: Word) -> &UnitWord {
        &self.0.items()[word.units as usize]
    }

    /// Where the references in a word's 64 segments lie in the family's list of references.
    #[inline]
    pub(super) fn references(&self, word: Word) -> Range<usize> {
        let (first, end) = self.of(word).references;
        first as usize..end as usize
    }
}

fn add_span(
    words: &mut Vec<(FamilyId, UnitWord)>,
    family: FamilyId,
    span: &Span,
    segments: &Segments,
) {
    let (first, last) = (segments.at(span.first), segments.at(span.last));
    for (index, mask) in run(first, last) {
        if !matches!(words.last(), Some((f, word)) if *f == family && word.index == index) {
            words.push((
                family,
                UnitWord {
                    index,
                    ..UnitWord::default()
                },
            ));
        }
        let unless = |segment: Segment, kept: bool| {
            let here = segment.word() == index as usize;
            if here && !kept {
                mask & !segment.bit()
            } else {
                mask
            }
        };
        if let Some((_, word)) = words.last_mut() {
            word.present |= mask;
            word.live_in |= unless(first, span.live_in);
            word.live_out |= unless(last, span.live_out);
        }
    }
}

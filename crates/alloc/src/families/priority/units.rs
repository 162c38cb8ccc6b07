//! Live units (§3.2.1): what each family does in each segment, 64 segments at a time.

use spillway_ir::EntityRef;
use spillway_ir::analysis::Lists;

use super::bits::{Segment, Word};
use super::families::{Families, FamilyId, Span};
use super::segments::Segments;
use crate::AllocError;

/// Of one class. They take about two bytes each.
const MAX_UNITS: u64 = 200_000_000;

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
    /// Which of [`Families::by_family`]'s items fall in this word.
    references: (u32, u32),
}

impl UnitWord {
    #[inline]
    pub(super) fn referenced(&self) -> u64 {
        self.uses | self.defs
    }

    #[inline]
    fn refer(&mut self, nth: u32, segment: Segment, is_def: bool) {
        let first = if self.referenced() == 0 {
            nth
        } else {
            self.references.0
        };
        self.references = (first, nth + 1);
        *(if is_def {
            &mut self.defs
        } else {
            &mut self.uses
        }) |= segment.bit();
    }
}

pub(super) struct Units {
    words: Lists<FamilyId, UnitWord>,
    /// The segment of each of [`Families::by_family`]'s items.
    segments: Vec<Segment>,
}

/// Each word that the segments `first..=last` touch, with their bits in it.
#[inline]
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
    /// Unless `with_locals`, a local family has none.
    pub(super) fn new(
        families: &Families,
        segments: &Segments,
        with_locals: bool,
    ) -> Result<Self, AllocError> {
        require_within_limit(families, segments, with_locals)?;
        let count = families.list.len();
        let mut words = Lists::with_capacity(count, 2 * count);
        let mut at = vec![Segment::new(0); families.references.len()];
        let mut own = Vec::new();
        for (family, facts) in &families.list {
            if facts.is_local && !with_locals {
                words.close();
                continue;
            }
            for span in &families.spans[family] {
                add_span(&mut own, span, segments);
            }
            let mut cursor = 0;
            for (&reference, nth) in families.by_family[family]
                .iter()
                .zip(families.by_family.range(family))
            {
                let reference = &families.references[reference as usize];
                at[nth] = segments.at(reference.at);
                while own[cursor].index as usize != at[nth].word() {
                    cursor += 1;
                }
                own[cursor].refer(nth as u32, at[nth], reference.is_def);
            }
            words.extend(own.drain(..));
            words.close();
        }
        Ok(Self {
            words,
            segments: at,
        })
    }

    /// The family's whole range.
    pub(super) fn words(&self, family: FamilyId) -> impl Iterator<Item = Word> {
        let units = self.words[family].iter().zip(self.words.range(family));
        units.map(|(unit, at)| Word {
            mask: unit.present,
            index: unit.index,
            units: at as u32,
        })
    }

    #[inline]
    pub(super) fn of(&self, word: Word) -> &UnitWord {
        &self.words.items()[word.units as usize]
    }

    /// Hands `each` the references within these segments, in order: its place among the items of
    /// [`Families::by_family`], and its segment.
    #[inline]
    pub(super) fn references(&self, words: &[Word], mut each: impl FnMut(usize, Segment)) {
        for &word in words {
            let unit = self.of(word);
            if unit.referenced() & word.mask == 0 {
                continue;
            }
            let (first, end) = (unit.references.0 as usize, unit.references.1 as usize);
            for (&segment, nth) in self.segments[first..end].iter().zip(first..) {
                if word.mask & segment.bit() != 0 {
                    each(nth, segment);
                }
            }
        }
    }
}

fn require_within_limit(
    families: &Families,
    segments: &Segments,
    with_locals: bool,
) -> Result<(), AllocError> {
    if families.list.len() as u64 * segments.len() as u64 <= MAX_UNITS {
        return Ok(());
    }
    let wanted = (families.list.iter()).filter(|(_, facts)| with_locals || !facts.is_local);
    let spans = wanted.flat_map(|(family, _)| &families.spans[family]);
    let length = |span: &Span| segments.at(span.last).index() - segments.at(span.first).index() + 1;
    let (found, limit) = (spans.map(|span| length(span) as u64).sum(), MAX_UNITS);
    (found <= limit)
        .then_some(())
        .ok_or(AllocError::LiveUnits { found, limit })
}

#[inline]
fn add_span(words: &mut Vec<UnitWord>, span: &Span, segments: &Segments) {
    let (first, last) = (segments.at(span.first), segments.at(span.last));
    for (index, mask) in run(first, last) {
        if words.last().is_none_or(|word| word.index != index) {
            words.push(UnitWord {
                index,
                ..UnitWord::default()
            });
        }
        let unless = |segment: Segment, kept: bool| {
            let here = segment.word() == index as usize;
            if here && !kept {
                mask & !segment.bit()
            } else {
                mask
            }
        };
        if let Some(word) = words.last_mut() {
            word.present |= mask;
            word.live_in |= unless(first, span.live_in);
            word.live_out |= unless(last, span.live_out);
        }
    }
}

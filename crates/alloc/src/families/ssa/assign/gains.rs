//! What each colour would save in copies, while one is being chosen.

use spillway_ir::{EntityRef, Machine, Reg, RegSet};

use super::affinities::Affinities;
use super::segments::SegmentId;
use crate::shared::flow::Weight;

pub(super) struct Gains {
    /// The others save nothing.
    named: RegSet,
    weights: [Weight; Machine::MAX_REGISTERS as usize],
}

impl Default for Gains {
    fn default() -> Self {
        Self {
            named: RegSet::EMPTY,
            weights: [0; _],
        }
    }
}

impl Gains {
    #[inline]
    pub(super) fn clear(&mut self) {
        std::mem::take(&mut self.named)
            .iter()
            .for_each(|reg| self.weights[reg.index()] = 0);
    }

    #[inline]
    pub(super) fn add(&mut self, reg: Reg, weight: Weight) {
        self.named |= RegSet::of(reg);
        self.weights[reg.index()] += weight;
    }

    /// The segment's preferences, and its affinities to those that have `colours`.
    #[inline]
    pub(super) fn add_neighbours(
        &mut self,
        id: SegmentId,
        affinities: &Affinities,
        colours: &[Option<Reg>],
    ) {
        for preference in &affinities.preferences[id] {
            self.add(preference.register, preference.weight);
        }
        for affinity in &affinities.between[id] {
            if let Some(colour) = colours[affinity.other.index()] {
                self.add(colour, affinity.weight);
            }
        }
    }

    #[inline]
    pub(super) fn named(&self) -> RegSet {
        self.named
    }

    #[inline]
    pub(super) fn of(&self, reg: Reg) -> Weight {
        self.weights[reg.index()]
    }

    /// Among those that are named.
    #[inline]
    pub(super) fn best(&self, among: RegSet) -> Option<Reg> {
        (self.named & among).iter().max_by_key(|&reg| self.of(reg))
    }
}

//! A heuristic at work on one allocation.

use std::cell::OnceCell;

use super::{Decision, Feature, Features, Heuristic, LiveRange, SpillCandidate};
use crate::exec::CommandError;
use crate::{AllocError, Settings};

pub(crate) struct Scorer<'a> {
    heuristic: &'a Heuristic,
    decision: Decision,
    /// A bit for each feature that it reads.
    reads: u32,
    /// After it, every score is 0, so that the allocator has no error to handle.
    failure: OnceCell<CommandError>,
}

impl<'a> Scorer<'a> {
    /// Gives `allocate` the scorer of the settings, if they have a heuristic.
    pub(crate) fn with<T>(
        settings: &'a Settings,
        decision: Decision,
        allocate: impl FnOnce(Option<&Self>) -> Result<T, AllocError>,
    ) -> Result<T, AllocError> {
        let Some(heuristic) = &settings.heuristic else {
            return allocate(None);
        };
        if settings.has_ranges() {
            return Err(AllocError::OpenRange);
        }
        let features = decision.features().iter().map(|it| it.0).enumerate();
        let read = features.filter(|&(nth, feature)| match heuristic {
            Heuristic::Formula(formula) => formula.reads(nth),
            Heuristic::Command(_) => true,
            Heuristic::SpillChoice(_) | Heuristic::Priority(_) => {
                matches!((decision, feature), (Decision::Spill, Feature::Area))
            }
        });
        let scorer = Self {
            heuristic,
            decision,
            reads: read.fold(0, |bits, (_, feature)| bits | 1 << feature as u32),
            failure: OnceCell::new(),
        };
        let allocated = allocate(Some(&scorer));
        (scorer.failure.into_inner()).map_or(allocated, |failure| Err(failure.into()))
    }

    /// It is asked only of the features that take work to find.
    #[inline]
    pub(crate) fn reads(&self, feature: Feature) -> bool {
        self.reads & 1 << feature as u32 != 0
    }

    pub(crate) fn is_plugged(&self) -> bool {
        matches!(
            self.heuristic,
            Heuristic::SpillChoice(_) | Heuristic::Priority(_)
        )
    }

    /// Whether it is known never to rise as a feature does.
    pub(crate) fn never_rises_with(&self, feature: Feature) -> bool {
        let (Heuristic::Formula(formula), all) = (self.heuristic, self.decision.features()) else {
            return false;
        };
        let nth = all.iter().position(|it| it.0 == feature);
        nth.is_none_or(|nth| formula.never_rises_with(nth, |nth| all[nth].0.least()))
    }

    /// Hands each item to `scored` in turn, with the score of its features.
    #[inline]
    pub(crate) fn score<T>(
        &self,
        candidates: impl IntoIterator<Item = (T, Features)>,
        mut scored: impl FnMut(T, f64),
    ) {
        let (all, candidates) = (self.decision.features(), candidates.into_iter());
        let Heuristic::Command(command) = self.heuristic else {
            return candidates.for_each(|(item, features)| scored(item, self.compute(&features)));
        };
        let (items, features): (Vec<_>, Vec<_>) = candidates.unzip();
        let mut scores = Vec::new();
        if !items.is_empty() && self.failure.get().is_none() {
            // JSON has no infinity.
            let named = |of: &Features| {
                let values = all
                    .iter()
                    .map(|it| (it.0.name(), of.get(it.0).min(f64::MAX)));
                values.collect()
            };
            match command.scores(self.decision, features.iter().map(named).collect()) {
                Ok(answered) => scores = answered,
                Err(failure) => drop(self.failure.set(failure)),
            }
        }
        scores.resize(items.len(), 0.0);
        for (item, score) in items.into_iter().zip(scores) {
            scored(item, score);
        }
    }

    #[inline]
    fn compute(&self, features: &Features) -> f64 {
        match self.heuristic {
            Heuristic::Formula(formula) => {
                let all = self.decision.features();
                formula.evaluate(|nth| features.get(all[nth].0))
            }
            Heuristic::SpillChoice(choice) => choice(&SpillCandidate {
                cost: features.get(Feature::Cost),
                degree: features.get(Feature::Degree),
                area: features.get(Feature::Area),
            }),
            Heuristic::Priority(priority) => priority(&LiveRange {
                savings: features.get(Feature::Savings),
                blocks: features.get(Feature::Blocks),
                is_constant: features.get(Feature::Recomputable) > 0.0,
            }),
            Heuristic::Command(_) => unreachable!("a command scores whole batches"),
        }
    }
}

/// Bits, above 0 and below the most, that order as the scores do. A NaN has none, since its sign
/// depends on the processor.
#[inline]
pub(crate) fn ordered(score: f64) -> Option<u64> {
    match score {
        _ if score.is_nan() => None,
        ..0.0 => Some(!score.to_bits()),
        _ => Some(score.to_bits() | 1 << 63),
    }
}

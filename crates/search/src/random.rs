//! Seeded draws that are the same on every platform.
//!
//! Only ChaCha's 64-bit words are used. The `rand` crate's ranges are avoided because their values
//! change with its version and with Cargo features that any other crate in a build can turn on.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};
use rustc_hash::FxHashMap;

#[derive(Clone, Debug)]
pub(crate) struct Random(ChaCha8Rng);

impl Random {
    pub(crate) fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    pub(crate) fn chance(&mut self, percent: u64) -> bool {
        self.below(100) < percent
    }

    /// A uniform draw from `0..bound`, which must not be empty.
    pub(crate) fn below(&mut self, bound: u64) -> u64 {
        // Words in the last, partial run of `bound` values would favour small results.
        let limit = u64::MAX - u64::MAX % bound;
        loop {
            let word = self.0.next_u64();
            if word < limit {
                return word % bound;
            }
        }
    }
}

/// A sample of `0..population` without replacement, drawn on demand.
///
/// It is a Fisher-Yates shuffle that stores only the places it has disturbed, so its cost follows
/// the draws made and not the population.
#[derive(Clone, Debug)]
pub(crate) struct Sample {
    population: u64,
    size: u64,
    drawn: u64,
    displaced: FxHashMap<u64, u64>,
}

impl Sample {
    /// `size` must not exceed `population`.
    pub(crate) fn new(population: u64, size: u64) -> Self {
        Self {
            population,
            size,
            drawn: 0,
            displaced: FxHashMap::default(),
        }
    }

    /// Puts everything back, for a fresh sample.
    pub(crate) fn reset(&mut self) {
        self.drawn = 0;
        self.displaced.clear();
    }

    pub(crate) fn draw(&mut self, random: &mut Random) -> Option<u64> {
        if self.drawn == self.size {
            return None;
        }
        let front = self.drawn;
        self.drawn += 1;
        let place = front + random.below(self.population - front);
        let at_front = self.displaced.get(&front).copied().unwrap_or(front);
        Some(self.displaced.insert(place, at_front).unwrap_or(place))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drain(sample: &mut Sample, random: &mut Random) -> Vec<u64> {
        sample.reset();
        std::iter::from_fn(|| sample.draw(random)).collect()
    }

    #[test]
    fn a_full_sample_is_a_permutation() {
        let mut random = Random::new(1);
        for population in 0..40 {
            let mut drawn = drain(&mut Sample::new(population, population), &mut random);
            drawn.sort_unstable();
            assert_eq!(drawn, Vec::from_iter(0..population));
        }
    }

    #[test]
    fn every_ordered_pair_is_equally_likely() {
        let (mut random, mut sample) = (Random::new(2), Sample::new(4, 2));
        let mut counts = FxHashMap::<_, u32>::default();
        for _ in 0..12_000 {
            *counts.entry(drain(&mut sample, &mut random)).or_default() += 1;
        }
        assert_eq!(counts.len(), 12);
        assert!(
            counts.values().all(|n| (850..1150).contains(n)),
            "{counts:?}"
        );
    }
}

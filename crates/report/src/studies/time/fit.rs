//! The prices of a load, a store, a copy and a jump that best predict ratios of running time.

use spillway_ir::{Counts, Price, Weights};

/// In hundredths. The search ends when no step of the last size helps.
const STEPS: [u32; 4] = [64, 16, 4, 1];
/// No single operation costs more than a mispredicted branch.
const MOST_HUNDREDTHS: u32 = 5000;

/// One program under one allocator, against the baseline.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sample {
    pub(super) own: Counts,
    pub(super) baseline: Counts,
    pub(super) time_ratio: f64,
}

impl Sample {
    pub(super) fn predicted(&self, weights: Weights) -> f64 {
        self.own.cost(weights).max(1) as f64 / self.baseline.cost(weights).max(1) as f64
    }
}

/// Least squares in the logarithms of the ratios, by coordinate descent from unit prices. No price
/// is negative.
pub(super) fn fit(samples: &[Sample]) -> Weights {
    let error = |prices: [u32; 4]| {
        let miss = |it: &Sample| libm::log(it.predicted(weights(prices)) / it.time_ratio);
        samples.iter().map(|it| miss(it) * miss(it)).sum::<f64>()
    };
    let mut prices = [Price::ONE.hundredths; 4];
    for step in STEPS {
        // Loads and stores come together, so the search also moves two prices at once.
        let pairs = || (0..4).flat_map(|first| (first..4).map(move |second| (first, second)));
        loop {
            let neighbours = pairs().flat_map(|(first, second)| {
                [(1, 1), (1, -1), (-1, 1), (-1, -1)].map(|(one, other)| {
                    let mut moved = prices;
                    for (nth, sign) in [(first, one), (second, other)] {
                        moved[nth] = prices[nth]
                            .saturating_add_signed(sign * step as i32)
                            .min(MOST_HUNDREDTHS);
                    }
                    (error(moved), moved)
                })
            });
            match neighbours.min_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((least, moved)) if least < error(prices) => prices = moved,
                _ => break,
            }
        }
    }
    weights(prices)
}

fn weights(prices: [u32; 4]) -> Weights {
    Weights::of_prices(prices.map(|hundredths| Price { hundredths }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_prices_that_made_the_times_are_found() {
        let truth: Weights = "2.5/0.8/0/3".parse().unwrap();
        let counts = |seed: u64| {
            let [loads, stores, copies, jumps] = [3, 4, 5, 7].map(|period| seed % period * 30_000);
            Counts {
                ops: 1_000_000 + loads + stores + copies + jumps,
                loads,
                stores,
                copies,
                jumps,
                ..Counts::default()
            }
        };
        let sample = |seed| {
            let sample = Sample {
                own: counts(seed),
                baseline: counts(1),
                time_ratio: 1.0,
            };
            Sample {
                time_ratio: sample.predicted(truth),
                ..sample
            }
        };
        let found = fit(&Vec::from_iter((2..60).map(sample)));
        for (found, truth) in found.prices().into_iter().zip(truth.prices()) {
            assert!(
                found.hundredths.abs_diff(truth.hundredths) <= 2,
                "{found} for {truth}"
            );
        }
    }
}

//! Pearson's chi-square test of the search's choices against uniform chance.
//!
//! The test needs independent cases, and a routine tends to choose alike at every register count.
//! So each routine has one vote, shared among its cases. That is the usual test when it has one
//! case. With several, the votes vary less than single draws would, so the test errs on the safe
//! side.

use spillway_results::Observation;
use statrs::distribution::{ChiSquared, ContinuousCDF};

use crate::frame::setting;

/// Cochran's rule: with fewer votes expected for a setting, the statistic is not chi-square.
const MIN_EXPECTED: f64 = 5.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Test {
    pub(super) statistic: f64,
    /// statrs uses the platform's logarithm, so the last bits can differ. Print few digits.
    pub(super) p: f64,
    /// `p`, raised by [`adjust`] to allow for the other tests.
    pub(super) adjusted: f64,
}

/// Each of `settings`' votes. `routines` holds each routine's cases.
pub(super) fn votes(
    routines: &[Vec<&Observation>],
    parameter: &str,
    settings: &[String],
) -> Vec<f64> {
    let mut votes = vec![0.0; settings.len()];
    for cases in routines {
        for chosen in cases
            .iter()
            .filter_map(|it| setting(&it.allocator, parameter))
        {
            if let Some(at) = settings.iter().position(|setting| *setting == chosen) {
                votes[at] += 1.0 / cases.len() as f64;
            }
        }
    }
    votes
}

/// Gives `None` for too few settings or votes.
pub(super) fn against_uniform(votes: &[f64]) -> Option<Test> {
    let distribution = ChiSquared::new(votes.len() as f64 - 1.0).ok()?;
    // The votes add up to a number of routines, but for the rounding of their shares.
    let expected = votes.iter().sum::<f64>().round() / votes.len() as f64;
    let squares = votes
        .iter()
        .map(|seen| (seen - expected) * (seen - expected));
    let statistic = squares.sum::<f64>() / expected;
    (expected >= MIN_EXPECTED).then(|| {
        let p = distribution.sf(statistic);
        Test {
            statistic,
            p,
            adjusted: p,
        }
    })
}

/// Holm's (1979) step-down adjustment, which holds however the tests depend on each other.
pub(super) fn adjust(mut tests: Vec<&mut Test>) {
    tests.sort_by(|a, b| a.p.total_cmp(&b.p));
    let (count, mut floor) = (tests.len(), 0.0);
    for (rank, test) in tests.into_iter().enumerate() {
        floor = (test.p * (count - rank) as f64).clamp(floor, 1.0);
        test.adjusted = floor;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn with_two_degrees_of_freedom_p_is_exponential() {
        let test = against_uniform(&[20.0, 5.0, 5.0]).unwrap();
        assert_eq!(test.statistic, 15.0);
        assert!((test.p - libm::exp(-7.5)).abs() < 1e-12);
        assert_eq!(against_uniform(&[5.0, 5.0]).unwrap().p, 1.0);
    }

    #[test]
    fn too_little_is_not_tested() {
        for votes in [&[][..], &[50.0], &[9.0, 0.0], &[0.0, 0.0]] {
            assert_eq!(against_uniform(votes), None);
        }
    }

    #[test]
    fn adjusted_values_keep_their_order() {
        let test = |p| Test {
            statistic: 0.0,
            p,
            adjusted: p,
        };
        let mut tests = [0.75, 0.125, 0.0625, 0.15625].map(test);
        adjust(tests.iter_mut().collect());
        assert_eq!(tests.map(|test| test.adjusted), [0.75, 0.375, 0.25, 0.375]);
    }
}

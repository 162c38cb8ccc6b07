//! Means that come out the same, to the bit, everywhere: libm's logarithms, summed in input order.

use std::fmt;

use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::table::SHOWN_DECIMALS;

pub(crate) fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let values = Vec::from_iter(values);
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

/// The ratios must be positive.
pub fn geomean(ratios: impl Iterator<Item = f64>) -> Option<f64> {
    mean(ratios.map(libm::log)).map(libm::exp)
}

/// The least and the greatest.
pub(crate) fn extremes(values: impl IntoIterator<Item = f64>) -> Option<(f64, f64)> {
    let ends = values.into_iter().map(|value| (value, value));
    ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

pub(crate) fn percent(part: usize, whole: usize) -> Option<f64> {
    (whole > 0).then(|| 100.0 * part as f64 / whole as f64)
}

const RESAMPLES: usize = 2000;

/// With fewer, an interval rests on little but the assumption that they are normally distributed.
const FEWEST_FOR_INTERVAL: usize = 5;

/// The ends of a 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Interval {
    pub(crate) low: f64,
    pub(crate) high: f64,
}

impl Interval {
    /// Student's interval for the geometric mean of a few positive ratios, for which the bootstrap's
    /// would be too narrow.
    pub(crate) fn of_few(ratios: impl Iterator<Item = f64>) -> Option<Self> {
        let ratios = Vec::from_iter(ratios);
        let count = Some(ratios.len()).filter(|&count| count >= FEWEST_FOR_INTERVAL)? as f64;
        let Geometric { mean, sigma } = Geometric::of(ratios.into_iter())?;
        let quantile = StudentsT::new(0.0, 1.0, count - 1.0)
            .ok()?
            .inverse_cdf(0.975);
        // statrs uses the platform's logarithm, so its last digits are dropped.
        let quantile = libm::round(quantile * 1e3) / 1e3;
        let factor = libm::pow(sigma, quantile / libm::sqrt(count));
        Some(Self {
            low: mean / factor,
            high: mean * factor,
        })
    }

    /// The percentile bootstrap (Efron 1979) of the geometric mean of some positive ratios.
    ///
    /// Gives `None` for fewer than two, which say nothing about the spread.
    fn of_geomean(ratios: impl Iterator<Item = f64>) -> Option<Self> {
        let mut logs = Vec::from_iter(ratios.map(libm::log));
        if logs.len() < 2 {
            return None;
        }
        // Sorted, so that the order in which programs were named does not matter.
        logs.sort_by(f64::total_cmp);
        let mut state = 0;
        let mut sums = Vec::from_iter((0..RESAMPLES).map(|_| resampled_sum(&logs, &mut state)));
        sums.sort_by(f64::total_cmp);
        let geomean = |at: usize| libm::exp(sums[at] / logs.len() as f64);
        let tail = RESAMPLES / 40;
        Some(Self {
            low: geomean(tail - 1),
            high: geomean(RESAMPLES - tail),
        })
    }
}

impl fmt::Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { low, high } = self;
        write!(f, "{low:.SHOWN_DECIMALS$}-{high:.SHOWN_DECIMALS$}")
    }
}

/// A geometric mean over routines, with its bootstrap 95% interval.
#[derive(Clone, Copy)]
pub(crate) struct Estimate {
    pub(crate) routines: usize,
    pub(crate) geomean: Option<f64>,
    pub(crate) interval: Option<Interval>,
}

impl Estimate {
    /// From one ratio for each routine.
    pub(crate) fn of(ratios: impl Iterator<Item = f64>) -> Self {
        let ratios = Vec::from_iter(ratios);
        Self {
            routines: ratios.len(),
            geomean: geomean(ratios.iter().copied()),
            interval: Interval::of_geomean(ratios.into_iter()),
        }
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(mean) = self.geomean {
            write!(f, "{mean:.SHOWN_DECIMALS$}")?;
        }
        self.interval.map_or(Ok(()), |it| write!(f, " ({it})"))
    }
}

/// The sum of as many draws, with replacement, as there are `values`.
///
/// This crate is built unoptimised, where an iterator or a generic generator would cost many times
/// the draw. Hence a bare loop over the high bits of Knuth's MMIX congruential generator.
fn resampled_sum(values: &[f64], state: &mut u64) -> f64 {
    let count = values.len() as u64;
    let (mut sum, mut left, mut bits) = (0.0, count, *state);
    while left > 0 {
        bits = bits
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        sum += values[(((bits >> 32) * count) >> 32) as usize];
        left -= 1;
    }
    *state = bits;
    sum
}

/// The geometric mean and geometric standard deviation of some ratios (Peixotto 2008, §6.3).
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Geometric {
    pub(crate) mean: f64,
    /// Of a sample, with n - 1 degrees of freedom; 1 for a single ratio.
    pub(crate) sigma: f64,
}

impl Geometric {
    /// The ratios must be positive. Gives `None` if there are none.
    pub(crate) fn of(ratios: impl Iterator<Item = f64>) -> Option<Self> {
        let logs: Vec<_> = ratios.map(libm::log).collect();
        let centre = mean(logs.iter().copied())?;
        let squares: f64 = logs.iter().map(|log| (log - centre) * (log - centre)).sum();
        let variance = squares / (logs.len() - 1).max(1) as f64;
        Some(Self {
            mean: libm::exp(centre),
            sigma: libm::exp(libm::sqrt(variance)),
        })
    }

    pub(crate) fn times_sigma(self) -> f64 {
        self.mean * self.sigma
    }

    pub(crate) fn over_sigma(self) -> f64 {
        self.mean / self.sigma
    }
}

fn centred(values: &[f64]) -> Vec<f64> {
    let centre = mean(values.iter().copied()).unwrap_or(0.0);
    values.iter().map(|value| value - centre).collect()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Pearson's. There is none if either is constant.
pub(crate) fn correlation(a: &[f64], b: &[f64]) -> Option<f64> {
    let (a, b) = (centred(a), centred(b));
    let scale = libm::sqrt(dot(&a, &a) * dot(&b, &b));
    (scale > 0.0).then(|| dot(&a, &b) / scale)
}

/// R² of the least-squares fit of `target` to the predictors and a constant, by Gram-Schmidt.
pub(crate) fn explained(target: &[f64], predictors: &[Vec<f64>]) -> Option<f64> {
    let (target, mut basis) = (centred(target), Vec::<Vec<f64>>::new());
    for predictor in predictors {
        let mut rest = centred(predictor);
        let whole = dot(&rest, &rest);
        for unit in &basis {
            let part = dot(&rest, unit);
            rest.iter_mut()
                .zip(unit)
                .for_each(|(value, unit)| *value -= part * unit);
        }
        // Anything less is rounding, left from a predictor that the others determine.
        let left = dot(&rest, &rest);
        if left > 1e-12 * whole {
            basis.push(rest.iter().map(|value| value / libm::sqrt(left)).collect());
        }
    }
    let parts = Vec::from_iter(basis.iter().map(|unit| dot(&target, unit)));
    let variance = dot(&target, &target);
    (variance > 0.0).then(|| dot(&parts, &parts) / variance)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_few_ratios_get_student_s_interval() {
        // The logarithms have mean 0 and variance 2.5, and t is 2.776 with 4 degrees of freedom.
        let ratios = [-2.0, -1.0, 0.0, 1.0, 2.0].map(libm::exp);
        let Interval { low, high } = Interval::of_few(ratios.into_iter()).unwrap();
        assert!((high.ln() - 1.9629).abs() < 1e-4 && (low * high - 1.0).abs() < 1e-12);
        assert_eq!(Interval::of_few(ratios.into_iter().skip(1)), None);
    }

    #[test]
    fn a_fit_explains_what_its_predictors_span() {
        let (target, x) = ([1.0, 3.0, 2.0], vec![1.0, 2.0, 3.0]);
        let near = |found: Option<f64>, wanted: f64| (found.unwrap() - wanted).abs() < 1e-12;
        assert!(near(correlation(&target, &x), 0.5));
        assert!(near(
            explained(&target, &[x.clone(), vec![2.0, 4.0, 6.0]]),
            0.25
        ));
        assert!(near(
            explained(&target, &[x.clone(), vec![1.0, 4.0, 9.0]]),
            1.0
        ));
        assert_eq!(correlation(&[7.0; 3], &x), None);
    }
}

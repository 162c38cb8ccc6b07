//! Means that come out the same, to the bit, everywhere: libm's logarithms, summed in input order.

pub(crate) fn mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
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
        let centre = mean(&logs)?;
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

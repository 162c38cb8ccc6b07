//! Spill costs, and the metrics that choose a spill candidate by them.

/// The estimated price of spilling a range.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cost {
    /// The code no longer mentions the range.
    Absent,
    /// A constant that is defined more often than it is used.
    Negative,
    Finite(f64),
    /// All references are close, so spilling is a last resort.
    Infinite,
    /// Spilling would give the same code again.
    Tiny,
}

impl Cost {
    pub(crate) fn is_finite(self) -> bool {
        matches!(self, Cost::Negative | Cost::Finite(_))
    }

    /// Roughly that of two ranges once they are one.
    pub(crate) fn plus(self, other: Cost) -> Cost {
        match (self, other) {
            (Cost::Finite(a), Cost::Finite(b)) => Cost::Finite(a + b),
            (_, Cost::Finite(_)) => other,
            _ => self,
        }
    }

    /// Whether spilling would be cheaper than a register at this price.
    pub(crate) fn is_below(self, price: f64) -> bool {
        price > 0.0 && matches!(self, Cost::Finite(cost) if cost < price)
    }

    /// Orders spill candidates, best first. The bits of non-negative floats order as they do.
    #[inline]
    pub(crate) fn per(self, divisor: f64) -> (u8, u64) {
        (self.futility(), (self.weight() / divisor).to_bits())
    }

    /// A range is spilled only after all that are less futile.
    #[inline]
    pub(crate) fn futility(self) -> u8 {
        match self {
            Cost::Absent | Cost::Negative | Cost::Finite(_) => 0,
            Cost::Infinite => 1,
            Cost::Tiny => 2,
        }
    }

    /// The number that a metric divides.
    #[inline]
    pub(crate) fn weight(self) -> f64 {
        match self {
            Cost::Finite(cost) if cost > 0.0 => cost,
            Cost::Absent | Cost::Negative | Cost::Finite(_) => 0.0,
            Cost::Infinite | Cost::Tiny => 1.0,
        }
    }
}

/// What a cost is divided by. The last three are Bernstein's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SpillMetric {
    One,
    Degree,
    DegreeSquared,
    AreaDegree,
    AreaDegreeSquared,
}

impl SpillMetric {
    /// As users write them, in the order of [`Self::ALL`].
    pub(crate) const NAMES: [&str; 5] = [
        "cost",
        "cost-per-degree",
        "cost-per-degree-squared",
        "cost-per-area-degree",
        "cost-per-area-degree-squared",
    ];
    pub(crate) const ALL: [SpillMetric; 5] = [
        SpillMetric::One,
        SpillMetric::Degree,
        SpillMetric::DegreeSquared,
        SpillMetric::AreaDegree,
        SpillMetric::AreaDegreeSquared,
    ];

    pub(crate) fn needs_area(self) -> bool {
        matches!(
            self,
            SpillMetric::AreaDegree | SpillMetric::AreaDegreeSquared
        )
    }

    #[inline]
    pub(crate) fn divisor(self, degree: u32, area: impl Fn() -> f64) -> f64 {
        let degree = f64::from(degree.max(1));
        match self {
            SpillMetric::One => 1.0,
            SpillMetric::Degree => degree,
            SpillMetric::DegreeSquared => degree * degree,
            SpillMetric::AreaDegree => area().max(1.0) * degree,
            SpillMetric::AreaDegreeSquared => area().max(1.0) * degree * degree,
        }
    }
}

//! Which way a formula moves as one of its features rises, by abstract interpretation.

use std::str::FromStr;

use crate::operators::{Arithmetic, Binary, Unary};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Trend {
    pub(crate) may_rise: bool,
    may_fall: bool,
    /// A lower bound on the value.
    least: f64,
}

const UNBOUNDED: f64 = f64::NEG_INFINITY;

impl Trend {
    pub(crate) fn constant(least: f64) -> Self {
        Self::default().at_least(least)
    }

    pub(crate) fn rising(least: f64) -> Self {
        Self {
            may_rise: true,
            ..Self::constant(least)
        }
    }

    fn at_least(self, least: f64) -> Self {
        // `max` turns a NaN into no bound.
        Self {
            least: least.max(UNBOUNDED),
            ..self
        }
    }

    fn reversed(self) -> Self {
        Self {
            may_rise: self.may_fall,
            may_fall: self.may_rise,
            least: UNBOUNDED,
        }
    }

    /// Of a function that rises with both.
    fn with(self, other: Self) -> Self {
        Self {
            may_rise: self.may_rise || other.may_rise,
            may_fall: self.may_fall || other.may_fall,
            least: UNBOUNDED,
        }
    }

    /// Of any function of it.
    fn either_way(self) -> Self {
        self.with(self.reversed())
    }
}

impl Arithmetic for Trend {
    fn unary(operator: Unary, a: Self) -> Self {
        match operator {
            Unary::Negate => a.reversed(),
            Unary::Exp => a.at_least(f64::unary(operator, a.least)),
            _ if a.least >= 0.0 => a.at_least(f64::unary(operator, a.least)),
            _ => a.either_way(),
        }
    }

    fn binary(operator: Binary, a: Self, b: Self) -> Self {
        let rising = a.with(b).at_least(f64::binary(operator, a.least, b.least));
        let are_signless = a.least >= 0.0 && b.least >= 0.0;
        match operator {
            Binary::Add | Binary::Min | Binary::Max => rising,
            Binary::Subtract => a.with(b.reversed()),
            Binary::Less | Binary::AtMost => a.reversed().with(b).at_least(0.0),
            Binary::Multiply if are_signless => rising,
            Binary::Divide if are_signless => a.with(b.reversed()).at_least(0.0),
            Binary::Pow if are_signless && a.least >= 1.0 => rising,
            Binary::Pow if are_signless => a.with(b.either_way()).at_least(0.0),
            Binary::Multiply | Binary::Divide | Binary::Pow => a.with(b).either_way(),
        }
    }
}

/// exmex asks for it, but is given no literals.
impl FromStr for Trend {
    type Err = std::num::ParseFloatError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().map(Self::constant)
    }
}

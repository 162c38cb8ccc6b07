//! Arithmetic expressions over named features, such as `cost/(degree*pow(area,{0..1}))`.
//!
//! exmex orders and evaluates the operations. Its errors have no positions, so [`syntax`] checks the
//! text first. Every operation is either exactly rounded or from `libm`, so that a formula has the
//! same value on every platform.

mod operators;
mod range;
mod syntax;
#[cfg(test)]
mod tests;
mod trend;

use std::fmt;

use exmex::{Express, FlatEx};
use smallvec::SmallVec;

use operators::Operators;
pub use range::Range;
pub use syntax::{FormulaError, MOST_CHARACTERS};
use syntax::{Operand, Syntax};
use trend::Trend;

/// It prints as it was written, without spaces.
#[derive(Debug)]
pub struct Formula {
    syntax: Syntax,
    features: Vec<&'static str>,
    /// The variables of both are the operands, in order.
    value: FlatEx<f64, Operators<f64>>,
    trend: FlatEx<Trend, Operators<Trend>>,
}

impl Formula {
    /// A feature is known from here on by its place among `features`.
    pub fn parse(text: &str, features: &[&'static str]) -> Result<Self, FormulaError> {
        let syntax = Syntax::read(text, features)?;
        Ok(Self {
            value: FlatEx::parse(&syntax.for_exmex).expect("the syntax was checked"),
            trend: FlatEx::parse(&syntax.for_exmex).expect("the syntax was checked"),
            features: features.to_vec(),
            syntax,
        })
    }

    pub fn reads(&self, feature: usize) -> bool {
        self.syntax.operands.contains(&Operand::Feature(feature))
    }

    /// The constants that it leaves to a search.
    pub fn ranges(&self) -> impl Iterator<Item = Range> {
        self.syntax.ranges.iter().map(|&(_, range)| range)
    }

    /// The same with a number in the place of each range.
    pub fn with_constants(&self, constants: impl IntoIterator<Item = f64>) -> Self {
        let mut text = self.syntax.text.clone();
        let chosen = Vec::from_iter(self.syntax.ranges.iter().zip(constants));
        for ((span, _), constant) in chosen.into_iter().rev() {
            text.replace_range(span.clone(), &range::show(constant));
        }
        Self::parse(&text, &self.features).expect("a number can stand wherever a range can")
    }

    /// A range has no value, and gives NaN.
    #[inline]
    pub fn evaluate(&self, feature: impl Fn(usize) -> f64) -> f64 {
        let operands = self.syntax.operands.iter().map(|operand| match *operand {
            Operand::Feature(nth) => feature(nth),
            Operand::Number(number) => number,
        });
        self.apply(&SmallVec::<[f64; 16]>::from_iter(operands))
    }

    fn apply(&self, operands: &[f64]) -> f64 {
        self.value.eval(operands).expect("each operand has a value")
    }

    /// Whether its form shows that it never rises as one feature does, given the least of each.
    pub fn never_rises_with(&self, rising: usize, least: impl Fn(usize) -> f64) -> bool {
        let operands = self.syntax.operands.iter().map(|operand| match *operand {
            Operand::Feature(nth) if nth == rising => Trend::rising(least(nth)),
            Operand::Feature(nth) => Trend::constant(least(nth)),
            Operand::Number(number) => Trend::constant(number),
        });
        let trend = self.trend.eval(&Vec::from_iter(operands));
        !trend.expect("each operand has a trend").may_rise
    }
}

impl PartialEq for Formula {
    fn eq(&self, other: &Self) -> bool {
        self.syntax.text == other.syntax.text
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.syntax.text)
    }
}

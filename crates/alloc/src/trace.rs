//! What an allocator can tell of its last allocation.

use std::ops::RangeInclusive;

use spillway_ir::VReg;

use crate::{Parameter, Settings, Value};

/// What became of the live ranges. They have the same numbers under every setting.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Trace {
    /// Each range's neighbours in the first graph.
    pub degrees: Vec<u32>,
    /// How many of the ranges are floating-point.
    pub floats: u32,
    /// A coalesced range goes by the least of its parts.
    pub spilled: Vec<VReg>,
    /// Those that were merged into another.
    pub coalesced: Vec<VReg>,
    /// Spill code written, not executed.
    pub loads: u32,
    pub stores: u32,
    /// The allocator's estimate, summed over the spilled ranges.
    pub spill_cost: u64,
}

/// A box in the space of an allocator's settings.
#[derive(Clone, Debug)]
pub struct Region(Vec<Span>);

#[derive(Clone, Debug)]
enum Span {
    Exactly(Value),
    Within(RangeInclusive<u32>),
}

impl Region {
    /// The settings, with each integer that `span` knows anywhere within its span.
    pub(crate) fn around(
        settings: &Settings,
        span: impl Fn(&Parameter) -> Option<RangeInclusive<u32>>,
    ) -> Self {
        let spans = settings
            .iter()
            .map(|(parameter, value)| match (value, span(parameter)) {
                (Value::Integer(_), Some(span)) => Span::Within(span),
                _ => Span::Exactly(value),
            });
        Self(spans.collect())
    }

    pub fn contains(&self, settings: &Settings) -> bool {
        self.0.iter().zip(&settings.values).all(|pair| match pair {
            (Span::Within(span), Value::Integer(number)) => span.contains(number),
            (Span::Within(_), _) => false,
            (Span::Exactly(only), value) => only == value,
        })
    }
}

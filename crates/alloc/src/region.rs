//! Settings that all give one allocation, so that a search need try only one of them.

use std::ops::RangeInclusive;

use crate::{Parameter, Settings, Value};

/// A box in the space of an allocator's settings.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region(Vec<Span>);

#[derive(Clone, Debug, PartialEq, Eq)]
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

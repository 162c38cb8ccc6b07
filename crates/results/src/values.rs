//! The values of some metrics.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, de};

use crate::Metric;

/// A metric that does not apply, or was not measured, has no value.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Metrics(BTreeMap<&'static str, u64>);

impl Metrics {
    pub fn get(&self, metric: &Metric) -> Option<u64> {
        self.0.get(metric.name).copied()
    }

    /// `None` leaves the metric as it is.
    pub fn set(&mut self, metric: &Metric, value: impl Into<Option<u64>>) {
        self.0
            .extend(value.into().map(|value| (metric.name, value)));
    }

    pub fn with(mut self, metric: &Metric, value: impl Into<Option<u64>>) -> Self {
        self.set(metric, value);
        self
    }

    pub fn add_all(&mut self, others: &Metrics) {
        self.0.extend(&others.0);
    }
}

impl<'de> Deserialize<'de> for Metrics {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let declared = |(name, value): (String, u64)| match Metric::named(&name) {
            Some(metric) => Ok((metric.name, value)),
            None => Err(de::Error::custom(format!("no metric is called `{name}`"))),
        };
        let values = BTreeMap::deserialize(from)?.into_iter().map(declared);
        values.collect::<Result<_, _>>().map(Self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::standard::{BOUND, JUMPS, OPS, SIZE};

    crate::metrics! {
        DETOURS = "detours", Count, Total, Allocator;
    }

    #[test]
    fn a_metric_that_is_declared_anywhere_is_stored_and_has_its_place() {
        let measured = Metrics::default()
            .with(&DETOURS, 2)
            .with(&OPS, 9)
            .with(&BOUND, None);
        let json = serde_json::to_string(&measured).unwrap();
        assert_eq!(json, r#"{"detours":2,"ops":9}"#);
        assert_eq!(serde_json::from_str::<Metrics>(&json).unwrap(), measured);
        assert!(serde_json::from_str::<Metrics>(r#"{"unheard":1}"#).is_err());

        let place = |metric| Metric::all().iter().position(|it| *it == metric).unwrap();
        assert!(
            [&SIZE, &OPS, &JUMPS, &DETOURS, &BOUND]
                .map(place)
                .is_sorted()
        );
    }
}

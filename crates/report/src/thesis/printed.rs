//! Any of the published tables, as numbers to look up.

use std::collections::BTreeMap;

use csv::StringRecord;

use crate::{Cell, ReportError};

/// A CSV file whose first `N` columns name the number in the next.
pub(crate) struct Printed<const N: usize>(BTreeMap<Vec<String>, f64>);

impl<const N: usize> Printed<N> {
    pub(crate) fn parse(text: &str) -> Result<Self, ReportError> {
        let mut values = BTreeMap::new();
        for record in csv::Reader::from_reader(text.as_bytes()).records() {
            let record = record?;
            let value = StringRecord::from_iter(record.get(N)).deserialize(None)?;
            values.insert(record.iter().take(N).map(String::from).collect(), value);
        }
        Ok(Self(values))
    }

    pub(crate) fn get(&self, key: [&str; N]) -> Option<f64> {
        self.0.get(&key.map(String::from)[..]).copied()
    }

    pub(crate) fn cell(&self, key: [&str; N], decimals: usize) -> Cell {
        Cell::optional_real(self.get(key), decimals)
    }
}

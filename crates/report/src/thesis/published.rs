//! The values printed in Table 6.3, read from CSV: `registers,allocator,measure,value`.

use serde::Deserialize;

use crate::ReportError;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Measure {
    Geomean,
    GeoStddev,
    TimesSigma,
    DivSigma,
}

impl Measure {
    pub(crate) const ALL: [Self; 4] = [
        Self::Geomean,
        Self::GeoStddev,
        Self::TimesSigma,
        Self::DivSigma,
    ];
}

#[derive(Deserialize)]
struct Record {
    registers: u32,
    allocator: String,
    measure: Measure,
    value: f64,
}

pub(crate) struct Published(Vec<Record>);

impl Published {
    pub(crate) fn parse(text: &str) -> Result<Self, ReportError> {
        let mut reader = csv::Reader::from_reader(text.as_bytes());
        Ok(Self(reader.deserialize().collect::<Result<_, _>>()?))
    }

    pub(crate) fn get(&self, registers: u32, version: &str, measure: Measure) -> Option<f64> {
        let wanted = (registers, version, measure);
        let found = self
            .0
            .iter()
            .find(|r| (r.registers, r.allocator.as_str(), r.measure) == wanted);
        found.map(|record| record.value)
    }
}

//! The columns that a table of totals or of routines can choose.

use crate::{Metric, Sum, TableKind, heading_of};

/// A column of totals or of routines.
#[derive(Clone, Debug, PartialEq)]
pub struct FieldRequest {
    /// In CSV and JSON.
    pub name: String,
    /// For people, who do not see a column that has none.
    pub heading: Option<String>,
    pub value: Field,
}

impl FieldRequest {
    /// The field under its own name and heading.
    pub fn of(value: Field) -> Self {
        Self {
            name: value.name().to_owned(),
            heading: Some(heading_of(value.name())),
            value,
        }
    }
}

/// What can be said of one routine, or of one program's routines together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Program,
    Routine,
    /// A routine's allocator with its settings, or a program's series.
    Allocator,
    Series,
    Machine,
    Registers,
    Weights,
    Guidance,
    Basis,
    Ending,
    /// How many the program has.
    Routines,
    /// Of the program's cost to the baseline's.
    Ratio,
    Metric(&'static Metric),
}

impl Field {
    pub fn name(self) -> &'static str {
        match self {
            Self::Program => "program",
            Self::Routine => "routine",
            Self::Allocator => "allocator",
            Self::Series => "series",
            Self::Machine => "machine",
            Self::Registers => "registers",
            Self::Weights => "weights",
            Self::Guidance => "guidance",
            Self::Basis => "basis",
            Self::Ending => "ending",
            Self::Routines => "routines",
            Self::Ratio => "ratio",
            Self::Metric(metric) => metric.name,
        }
    }

    /// Those that a table of that kind can have.
    pub fn all(kind: TableKind) -> Vec<Self> {
        let own: &[Self] = match kind {
            TableKind::Summary => return Vec::new(),
            TableKind::Totals => &[Self::Routines, Self::Ratio],
            TableKind::Routines => &[Self::Routine, Self::Series, Self::Basis],
        };
        let keys = [
            Self::Program,
            Self::Allocator,
            Self::Machine,
            Self::Registers,
        ];
        let details = [Self::Weights, Self::Guidance, Self::Ending];
        let mut metrics = Metric::all().to_vec();
        metrics.retain(|metric| kind == TableKind::Routines || metric.sum == Sum::Total);
        let others = [&keys, own, &details].concat().into_iter();
        others
            .chain(metrics.into_iter().map(Self::Metric))
            .collect()
    }
}

//! Observations divided among panels, so that no panel mixes machines or weights.

use spillway_results::Observation;

use super::machine_name::timing;
use crate::frame::{Dimension, groups};
use crate::table::is_weighted;
use crate::{ReportError, Result};

pub(crate) struct Facet<'a> {
    /// What sets this facet apart from the others, if there are others.
    pub(crate) title: Option<String>,
    /// Never empty.
    pub(crate) observations: Vec<&'a Observation>,
    by_registers: bool,
}

impl<'a> Facet<'a> {
    /// One for each machine and weighting.
    pub(crate) fn across_registers(all: &'a [Observation]) -> Result<Vec<Self>> {
        Self::all(all, false)
    }

    /// One for each machine, weighting and register count.
    pub(crate) fn by_registers(all: &'a [Observation]) -> Result<Vec<Self>> {
        Self::all(all, true)
    }

    fn all(all: &'a [Observation], by_registers: bool) -> Result<Vec<Self>> {
        let machine = all.first().ok_or(ReportError::NoRows)?.key.machine.name();
        let has_machines = all.iter().any(|it| it.key.machine.name() != machine);
        let has_weights = is_weighted(all);
        let mut by = vec![Dimension::Machine, Dimension::Weights];
        by.extend(by_registers.then_some(Dimension::Registers));
        let facet = |observations: Vec<&'a Observation>| {
            let key = &observations[0].key;
            let parts = [
                by_registers.then(|| format!("{} registers", key.machine.k())),
                has_machines.then(|| {
                    format!(
                        "{} machine{}",
                        key.machine.kind().name(),
                        timing(&key.machine)
                    )
                }),
                has_weights.then(|| format!("weights {}", key.weights)),
            ];
            let title = parts.into_iter().flatten().reduce(|a, b| a + ", " + &b);
            Self {
                title,
                observations,
                by_registers,
            }
        };
        Ok(groups(all, &by).into_iter().map(facet).collect())
    }

    pub(crate) fn holds(&self, other: &Observation) -> bool {
        let (own, other) = (&self.observations[0].key, &other.key);
        (own.machine.name(), own.weights) == (other.machine.name(), other.weights)
            && (!self.by_registers || own.machine.k() == other.machine.k())
    }

    /// For a panel that shows one `part` of this facet.
    pub(crate) fn title_of(&self, part: &str) -> String {
        match &self.title {
            Some(title) => format!("{part}, {title}"),
            None => part.to_owned(),
        }
    }
}

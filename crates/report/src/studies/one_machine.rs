//! Results on one machine with one weighting, which the papers' tables index by series and k alone.

use std::collections::BTreeSet;

use spillway_results::{Observation, Role};

use crate::comparison::Comparison;
use crate::{Context, ReportError, Result};

/// Rejects observations from no machine or from several.
pub(super) fn check_one_machine(all: &[Observation]) -> Result<()> {
    let mut machines = all.iter().map(|it| it.key.machine.name());
    let first = machines.next().ok_or(ReportError::NoRows)?;
    let other = machines.find(|other| *other != first);
    other.map_or(Ok(()), |other| {
        Err(ReportError::MixedMachines(first, other))
    })
}

/// The register counts, from most to fewest, of observations on one machine with one weighting.
pub(super) fn register_counts(all: &[Observation]) -> Result<Vec<u32>> {
    check_one_machine(all)?;
    let first = all[0].key.weights;
    if let Some(other) = all.iter().find(|it| it.key.weights != first) {
        return Err(ReportError::MixedWeights(first, other.key.weights));
    }
    let counts = BTreeSet::from_iter(all.iter().map(Observation::registers));
    Ok(counts.into_iter().rev().collect())
}

/// Every series against a baseline.
pub(super) struct Comparisons<'a> {
    /// From most to fewest.
    pub(super) registers: Vec<u32>,
    /// By first appearance, the baseline's with itself included.
    pub(super) all: Vec<Comparison<'a>>,
    pub(super) baseline: &'a str,
}

impl<'a> Comparisons<'a> {
    pub(super) fn new(context: &Context<'a>, baseline: &'a str) -> Result<Self> {
        Ok(Self {
            registers: register_counts(context.observations())?,
            all: Comparison::all(context.observations(), baseline)?,
            baseline,
        })
    }

    /// The series other than the baseline, with that many registers.
    pub(super) fn at(&self, k: u32) -> impl Iterator<Item = &Comparison<'a>> {
        let is_wanted = move |it: &&Comparison| it.registers() == k && it.label() != self.baseline;
        self.all.iter().filter(is_wanted)
    }

    /// The same at every register count, from most to fewest.
    pub(super) fn others(&self) -> impl Iterator<Item = &Comparison<'a>> {
        self.registers.iter().flat_map(|&k| self.at(k))
    }

    pub(super) fn labelled(&self, label: &str, k: u32) -> Option<&Comparison<'a>> {
        self.at(k).find(|it| it.label() == label)
    }

    pub(super) fn with_role(&self, role: Role, k: u32) -> Option<&Comparison<'a>> {
        self.at(k).find(|it| it.role() == Some(role))
    }
}

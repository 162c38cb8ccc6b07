//! An experiment's rows, arranged as the bundled reports read them.

use std::collections::BTreeSet;

use crate::comparison::Comparison;
use crate::frame::{Key, groups};
use crate::{Context, ReportError, Row};

/// The label of the thesis's adapted allocator.
pub(crate) const ADAPTED: &str = "AC";

/// Rejects rows from no machine or from several.
pub(crate) fn check_one_machine(rows: &[Row]) -> Result<(), ReportError> {
    let first = &rows.first().ok_or(ReportError::NoRows)?.machine;
    match rows.iter().find(|row| row.machine != *first) {
        Some(other) => Err(ReportError::MixedMachines(
            first.clone(),
            other.machine.clone(),
        )),
        None => Ok(()),
    }
}

/// Rejects rows that a report indexed only by series and register count would confuse.
pub(crate) fn check_uniform(rows: &[Row]) -> Result<(), ReportError> {
    check_one_machine(rows)?;
    match rows.iter().find(|row| row.weights != rows[0].weights) {
        Some(other) => Err(ReportError::MixedWeights(rows[0].weights, other.weights)),
        None => Ok(()),
    }
}

/// The register counts in `rows`, from most to fewest.
pub(crate) fn register_counts(rows: &[Row]) -> Vec<u32> {
    let counts = BTreeSet::from_iter(rows.iter().map(|row| row.registers));
    counts.into_iter().rev().collect()
}

/// The adapted allocator's rows for the routines that ran. In the others every setting ties.
pub(crate) fn adapted_cases(rows: &[Row]) -> Result<Vec<&Row>, ReportError> {
    check_uniform(rows)?;
    let mut cases = Vec::from_iter(rows.iter().filter(|row| row.group == ADAPTED));
    if cases.is_empty() {
        return Err(ReportError::MissingSeries(ADAPTED));
    }
    cases.retain(|row| row.base > 0);
    Ok(cases)
}

/// The settings that `parameter` has in `cases`, each with its count, by first appearance.
pub(crate) fn frequencies<'a>(
    cases: &[&'a Row],
    parameter: &'static str,
) -> Result<Vec<(&'a str, usize)>, ReportError> {
    let groups = groups(cases, &[Key::Setting(parameter)])?;
    let count = |group: &Vec<&'a Row>| Some((group[0].setting(parameter)?, group.len()));
    Ok(groups.iter().filter_map(count).collect())
}

pub(crate) fn frequency(frequencies: &[(&str, usize)], setting: &str) -> usize {
    let found = frequencies.iter().find(|entry| entry.0 == setting);
    found.map_or(0, |entry| entry.1)
}

/// Every series against a baseline, on one machine and with one weighting.
pub(crate) struct Results<'a> {
    /// From most to fewest.
    pub(crate) registers: Vec<u32>,
    /// By first appearance, the baseline's with itself included.
    pub(crate) comparisons: Vec<Comparison<'a>>,
    baseline: &'a str,
}

impl<'a> Results<'a> {
    pub(crate) fn new(context: &Context<'a>) -> Result<Self, ReportError> {
        Self::against(context.rows, context.baseline)
    }

    pub(crate) fn against(rows: &'a [Row], baseline: &'a str) -> Result<Self, ReportError> {
        check_uniform(rows)?;
        Ok(Self {
            registers: register_counts(rows),
            comparisons: Comparison::all(rows, baseline)?,
            baseline,
        })
    }

    pub(crate) fn get(&self, series: &str, registers: u32) -> Option<&Comparison<'a>> {
        self.at(registers).find(|found| found.series == series)
    }

    /// The series other than the baseline, with that many registers.
    pub(crate) fn at(&self, registers: u32) -> impl Iterator<Item = &Comparison<'a>> {
        let wanted = move |c: &&Comparison| c.registers == registers && c.series != self.baseline;
        self.comparisons.iter().filter(wanted)
    }

    /// The `count` largest routines that ran, and are in the thesis's subset, at every register
    /// count. The largest comes first.
    pub(crate) fn largest(&self, count: usize) -> Result<Vec<&'a Row>, ReportError> {
        let baselines = self
            .comparisons
            .iter()
            .filter(|c| c.series == self.baseline);
        let rows = baselines.flat_map(|c| &c.pairs).map(|pair| pair.row);
        let kept = Vec::from_iter(rows.filter(|row| row.in_subset));
        let mut routines = groups(&kept, &[Key::Program, Key::Routine])?;
        routines.retain(|group| group.len() == self.registers.len());
        let mut largest = Vec::from_iter(routines.iter().map(|group| group[0]));
        largest.sort_by_key(|row| (std::cmp::Reverse(row.size), row.name()));
        largest.truncate(count);
        Ok(largest)
    }
}

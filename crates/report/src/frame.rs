//! Grouping, joining and adding up observations, with polars.
//!
//! Polars adds whole numbers, whose sums are the same in any order. Means of reals are left to
//! `statistics`, over groups that keep the input's order: polars splits a sum by thread and vector
//! width, so its last bits would differ between computers.

use polars_core::prelude::{Column, DataFrame, PolarsResult};
use polars_ops::frame::DataFrameJoinOps;
use spillway_alloc::Spec;
use spillway_results::{Metric, Observation};

use self::Dimension::*;
use crate::text::printable;
use crate::{ReportError, Result};

const WELL_FORMED: &str = "the frame was built with these columns, all of one length";

/// What observations can be grouped by.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Dimension {
    Program,
    Routine,
    Machine,
    Registers,
    Weights,
    Series,
    /// The series' value of the key of that name.
    Varied(&'static str),
    /// The setting of the allocator's parameter of that name.
    Setting(&'static str),
}

/// The setting of a parameter, in an allocator as observations spell it.
pub(crate) fn setting(allocator: &str, parameter: &str) -> Option<String> {
    let spec: Spec = allocator.parse().ok()?;
    let (parameter, value) = spec.settings().iter().find(|it| it.0.name == parameter)?;
    Some(parameter.show(value))
}

impl Dimension {
    fn column(self, observations: &[&Observation]) -> Column {
        let value = |it: &&Observation| match self {
            Program => it.key.program.clone(),
            Routine => it.key.routine.clone(),
            Machine => it.key.machine.name(),
            Registers => it.registers().to_string(),
            Weights => it.key.weights.to_string(),
            Series => it.label().to_owned(),
            Varied(key) => it.key.series.value_of(key).unwrap_or_default().to_owned(),
            Setting(parameter) => setting(&it.allocator, parameter).unwrap_or_default(),
        };
        let values = Vec::from_iter(observations.iter().map(value));
        Column::new(format!("{self:?}").into(), values)
    }
}

/// A line for each observation, and a column for each dimension.
fn frame(observations: &[&Observation], dimensions: &[Dimension]) -> DataFrame {
    let columns = dimensions
        .iter()
        .map(|dimension| dimension.column(observations));
    DataFrame::new(observations.len(), columns.collect()).expect(WELL_FORMED)
}

/// The positions of the observations that agree on `by`: groups by first appearance, members in order.
fn positions(observations: &[&Observation], by: &[Dimension]) -> Vec<Vec<usize>> {
    if observations.is_empty() {
        return Vec::new();
    }
    let frame = frame(observations, by);
    let grouped = frame.group_by(frame.get_column_names_owned());
    let grouped = grouped.expect(WELL_FORMED).get_groups().as_ref().clone();
    let mut groups = Vec::new();
    for (_, members) in grouped.into_idx().iter() {
        let mut members = Vec::from_iter(members.iter().map(|&at| at as usize));
        members.sort_unstable();
        groups.push(members);
    }
    groups.sort_unstable();
    groups
}

/// The observations that agree on `by`: groups by first appearance, members in order.
pub(crate) fn groups<'a>(
    observations: impl IntoIterator<Item = &'a Observation>,
    by: &[Dimension],
) -> Vec<Vec<&'a Observation>> {
    let all = Vec::from_iter(observations);
    let members = |group: Vec<usize>| group.into_iter().map(|at| all[at]).collect();
    positions(&all, by).into_iter().map(members).collect()
}

/// A group of observations, with the sums of some metrics.
pub(crate) struct Totals<'a> {
    /// Never empty.
    pub(crate) members: Vec<&'a Observation>,
    sums: Vec<(&'static Metric, i128)>,
}

impl Totals<'_> {
    /// `None` if no member has a value.
    pub(crate) fn get(&self, metric: &Metric) -> Option<i128> {
        let found = self.sums.iter().find(|sum| sum.0 == metric);
        found.map(|sum| sum.1)
    }
}

/// The [`groups`], each with its sums of `metrics`.
pub(crate) fn totals<'a>(
    observations: impl IntoIterator<Item = &'a Observation>,
    by: &[Dimension],
    metrics: &[&'static Metric],
) -> Vec<Totals<'a>> {
    let groups = groups(observations, by).into_iter();
    let mut totals = Vec::from_iter(groups.map(|members| Totals {
        members,
        sums: Vec::new(),
    }));
    let sums = sum_by_group_and_metric(long_form(&totals, metrics)).expect(WELL_FORMED);
    // Pivots the long form: each metric becomes a column of its group.
    for [group, metric, high, low] in sums {
        let sum = (i128::from(high) << u32::BITS) + i128::from(low);
        totals[group as usize]
            .sums
            .push((metrics[metric as usize], sum));
    }
    totals
}

/// A line for each value: its group, its metric, and its two halves. An estimate can be near
/// `u64::MAX`, and the sums of the halves cannot overflow.
fn long_form(groups: &[Totals], metrics: &[&Metric]) -> Vec<[u64; 4]> {
    let mut lines = Vec::new();
    for (group, totals) in (0..).zip(groups) {
        for (nth, metric) in (0..).zip(metrics) {
            for value in totals.members.iter().filter_map(|it| it.get(metric)) {
                lines.push([group, nth, value >> u32::BITS, value & u64::from(u32::MAX)]);
            }
        }
    }
    lines
}

fn sum_by_group_and_metric(lines: Vec<[u64; 4]>) -> PolarsResult<Vec<[u64; 4]>> {
    if lines.is_empty() {
        return Ok(lines);
    }
    let names = ["group", "metric", "high", "low"];
    let field = |at: usize| Vec::from_iter(lines.iter().map(|line| line[at]));
    let columns = (0..names.len()).map(|at| Column::new(names[at].into(), field(at)));
    let frame = DataFrame::new(lines.len(), columns.collect())?;
    #[expect(
        deprecated,
        reason = "its successor needs the lazy engine, a far longer build"
    )]
    let sums = frame.group_by(["group", "metric"])?.sum()?;
    let mut lines = vec![[0; 4]; sums.height()];
    for (at, column) in sums.columns().iter().enumerate() {
        for (line, value) in lines.iter_mut().zip(column.u64()?.iter().flatten()) {
            line[at] = value;
        }
    }
    Ok(lines)
}

/// Names a measurement in an error.
fn describe(it: &Observation) -> String {
    let ((program, routine), label) = (it.name(), it.label());
    let (k, machine) = (it.registers(), it.key.machine.name());
    printable(&format!(
        "routine `{routine}` of `{program}` under `{label}` with {k} registers on `{machine}`"
    ))
}

/// Rejects a series that measures a problem twice, which would count double in sums and means.
pub(crate) fn check_distinct(observations: &[Observation]) -> Result<()> {
    let key = [Program, Routine, Machine, Registers, Weights, Series];
    match groups(observations, &key).iter().find(|it| it.len() > 1) {
        Some(twins) => Err(ReportError::DuplicateRow(describe(twins[0]))),
        None => Ok(()),
    }
}

/// An observation beside the baseline's of the same routine, machine, register count and weights.
#[derive(Clone, Copy)]
pub(crate) struct Pair<'a> {
    pub(crate) own: &'a Observation,
    pub(crate) baseline: &'a Observation,
}

/// Joins each observation with its baseline, and groups the pairs by machine, register count,
/// weights and series.
pub(crate) fn pairs<'a>(
    observations: &'a [Observation],
    baseline: &str,
) -> Result<Vec<Vec<Pair<'a>>>> {
    check_distinct(observations)?;
    let all = Vec::from_iter(observations);
    let baselines = Vec::from_iter(observations.iter().filter(|it| it.label() == baseline));
    let partners = join(
        &all,
        &baselines,
        &[Program, Routine, Machine, Registers, Weights],
    )
    .expect(WELL_FORMED);
    let require = |(own, partner): (&&Observation, Option<_>)| {
        partner.ok_or_else(|| ReportError::MissingBaseline {
            measurement: describe(own),
            baseline: printable(baseline),
        })
    };
    let partners: Vec<_> = all
        .iter()
        .zip(partners)
        .map(require)
        .collect::<Result<_>>()?;
    let pair = |&at: &usize| Pair {
        own: all[at],
        baseline: partners[at],
    };
    let groups = positions(&all, &[Machine, Registers, Weights, Series]);
    Ok(groups
        .iter()
        .map(|group| group.iter().map(pair).collect())
        .collect())
}

/// For each of `left`, the one of `right` that agrees with it on these dimensions.
fn join<'a>(
    left: &[&Observation],
    right: &[&'a Observation],
    on: &[Dimension],
) -> PolarsResult<Vec<Option<&'a Observation>>> {
    let keys = frame(&[], on).get_column_names_owned();
    let numbered = |side, name: &str| frame(side, on).with_row_index(name.into(), None);
    let joined = numbered(left, "left")?.inner_join(&numbered(right, "right")?, &keys, &keys)?;
    let mut partners = vec![None; left.len()];
    let (lefts, rights) = (
        joined.column("left")?.idx()?,
        joined.column("right")?.idx()?,
    );
    for (own, partner) in lefts.iter().flatten().zip(rights.iter().flatten()) {
        partners[own as usize] = Some(right[partner as usize]);
    }
    Ok(partners)
}

//! Grouping and joining rows, with polars.
//!
//! Polars decides which rows belong together and answers with their positions, which are then put
//! in input order. The sums are left to the caller: polars splits them by thread and vector width,
//! so their last bits would differ between machines.

use polars::prelude::{
    Column, DataFrame, DataFrameJoinOps, IdxSize, JoinArgs, JoinType, PolarsError,
};

use crate::{ReportError, Row};

const POSITION: &str = "position";
const BASELINE_POSITION: &str = "baseline";

/// A field that rows are grouped or joined by.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Key {
    Program,
    Routine,
    Machine,
    Registers,
    Series,
    Weights,
    /// The setting of the allocator's parameter of that name.
    Setting(&'static str),
}

/// What two rows share when they measure the same problem.
const PROBLEM: [Key; 5] = [
    Key::Program,
    Key::Routine,
    Key::Machine,
    Key::Registers,
    Key::Weights,
];

impl Key {
    fn name(self) -> String {
        format!("{self:?}")
    }

    fn column(self, rows: &[&Row]) -> Column {
        let text = |field: fn(&Row) -> &str| {
            Column::new(
                self.name().into(),
                Vec::from_iter(rows.iter().map(|row| field(row))),
            )
        };
        match self {
            Self::Program => text(|row| &row.program),
            Self::Routine => text(|row| &row.routine),
            Self::Machine => text(|row| &row.machine),
            Self::Series => text(|row| &row.series),
            Self::Setting(parameter) => {
                let settings = rows
                    .iter()
                    .map(|row| row.setting(parameter).unwrap_or_default());
                Column::new(self.name().into(), Vec::from_iter(settings))
            }
            Self::Weights => {
                let pack = |r: &&Row| u64::from(r.weights.load) << 32 | u64::from(r.weights.store);
                Column::new(self.name().into(), Vec::from_iter(rows.iter().map(pack)))
            }
            Self::Registers => Column::new(
                self.name().into(),
                Vec::from_iter(rows.iter().map(|r| r.registers)),
            ),
        }
    }
}

// A free function, so that polars' error type stays out of the public interface.
fn aggregation(error: PolarsError) -> ReportError {
    ReportError::Aggregation(error.to_string())
}

/// The `keys` of each row, and its position in a column named `position`.
fn frame(rows: &[&Row], keys: &[Key], position: &str) -> Result<DataFrame, ReportError> {
    let mut columns: Vec<_> = keys.iter().map(|key| key.column(rows)).collect();
    columns.push(Column::new(
        position.into(),
        Vec::from_iter(0..rows.len() as IdxSize),
    ));
    DataFrame::new(rows.len(), columns).map_err(aggregation)
}

/// The positions of the rows that agree on `keys`: groups by first appearance, members in order.
pub(crate) fn group_by(rows: &[Row], keys: &[Key]) -> Result<Vec<Vec<usize>>, ReportError> {
    positions(&Vec::from_iter(rows), keys)
}

/// The groups of [`group_by`], as the rows themselves.
pub(crate) fn groups<'a>(rows: &[&'a Row], keys: &[Key]) -> Result<Vec<Vec<&'a Row>>, ReportError> {
    let members = |group: Vec<usize>| group.into_iter().map(|at| rows[at]).collect();
    Ok(positions(rows, keys)?.into_iter().map(members).collect())
}

fn positions(rows: &[&Row], keys: &[Key]) -> Result<Vec<Vec<usize>>, ReportError> {
    if rows.is_empty() {
        return Ok(Vec::new());
    }
    let frame = frame(rows, keys, POSITION)?;
    let grouped = frame
        .group_by(keys.iter().map(|key| key.name()))
        .map_err(aggregation)?;
    let mut groups = Vec::new();
    for (_, members) in grouped.get_groups().as_ref().clone().into_idx().iter() {
        let mut members = Vec::from_iter(members.iter().map(|&at| at as usize));
        members.sort_unstable();
        groups.push(members);
    }
    groups.sort_unstable();
    Ok(groups)
}

/// Rejects a series that measures a problem twice, which would count double in sums and means.
pub(crate) fn check_distinct(rows: &[Row]) -> Result<(), ReportError> {
    let groups = group_by(rows, &[&PROBLEM[..], &[Key::Series]].concat())?;
    match groups.iter().find(|group| group.len() > 1) {
        Some(group) => Err(ReportError::DuplicateRow {
            measurement: rows[group[0]].describe(),
        }),
        None => Ok(()),
    }
}

/// For each row, the row of the series `baseline` that measures the same problem.
pub(crate) fn join_baseline<'a>(
    rows: &'a [Row],
    baseline: &str,
) -> Result<Vec<&'a Row>, ReportError> {
    check_distinct(rows)?;
    let baselines: Vec<_> = rows.iter().filter(|row| row.series == baseline).collect();
    let left = frame(&Vec::from_iter(rows), &PROBLEM, POSITION)?;
    let right = frame(&baselines, &PROBLEM, BASELINE_POSITION)?;
    let on = PROBLEM.map(Key::name);
    let joined = left.join(&right, &on, &on, JoinArgs::new(JoinType::Inner), None);
    let joined = joined.map_err(aggregation)?;
    let positions = |name| {
        joined
            .column(name)
            .and_then(Column::idx)
            .map_err(aggregation)
    };

    let mut partners = vec![None; rows.len()];
    let pairs = positions(POSITION)?
        .iter()
        .zip(positions(BASELINE_POSITION)?.iter());
    for (row, partner) in pairs.filter_map(|(row, partner)| row.zip(partner)) {
        partners[row as usize] = Some(baselines[partner as usize]);
    }
    let require = |(row, partner): (&Row, Option<&'a Row>)| {
        partner.ok_or_else(|| ReportError::MissingBaseline {
            measurement: row.describe(),
            baseline: crate::text::printable(baseline),
        })
    };
    rows.iter().zip(partners).map(require).collect()
}

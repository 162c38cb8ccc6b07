//! Series of measurements, added up and compared with a baseline series.

use crate::frame::{Key, check_distinct, group_by, join_baseline};
use crate::row::COUNTS;
use crate::statistics::{Geometric, mean};
use crate::{Cell, ReportError, Row, Table};

/// The decimals of a ratio in data files.
pub(crate) const DATA_DECIMALS: usize = 4;

/// A routine's measurement beside the baseline's.
#[derive(Clone, Copy)]
struct Pair<'a> {
    row: &'a Row,
    baseline: &'a Row,
}

impl Pair<'_> {
    /// A count of zero has no ratio or no logarithm.
    fn ran(&self) -> bool {
        self.row.base > 0 && self.row.ops > 0 && self.baseline.ops > 0
    }
}

/// One series against the baseline, on one machine with one register count.
#[derive(Clone)]
pub(crate) struct Comparison<'a> {
    pub(crate) machine: &'a str,
    pub(crate) registers: u32,
    pub(crate) series: &'a str,
    /// The routines that ran, in input order.
    pairs: Vec<Pair<'a>>,
}

impl<'a> Comparison<'a> {
    /// Every comparison in `rows`, by first appearance, the baseline's with itself included.
    pub(crate) fn all(rows: &'a [Row], baseline: &str) -> Result<Vec<Self>, ReportError> {
        let baselines = join_baseline(rows, baseline)?;
        let pair = |&at: &usize| Pair {
            row: &rows[at],
            baseline: baselines[at],
        };
        let compare = |group: Vec<usize>| {
            let first = &rows[group[0]];
            Self {
                machine: &first.machine,
                registers: first.registers,
                series: &first.series,
                pairs: group.iter().map(pair).filter(Pair::ran).collect(),
            }
        };
        let groups = group_by(rows, &[Key::Machine, Key::Registers, Key::Series])?;
        Ok(groups.into_iter().map(compare).collect())
    }

    /// The same comparison over the routines that the thesis would have kept.
    pub(crate) fn subset(&self) -> Self {
        let mut subset = self.clone();
        subset.pairs.retain(|pair| pair.row.in_subset);
        subset
    }

    pub(crate) fn routines(&self) -> usize {
        self.pairs.len()
    }

    /// Of `ops` over the baseline's `ops`.
    pub(crate) fn ratio(&self) -> Option<Geometric> {
        Geometric::of(
            self.pairs
                .iter()
                .map(|pair| pair.row.ops as f64 / pair.baseline.ops as f64),
        )
    }

    /// The geometric mean, σ, ×σ and /σ.
    pub(crate) fn ratio_cells(&self, decimals: usize) -> [Cell; 4] {
        let values = self
            .ratio()
            .map(|r| [r.mean, r.sigma, r.times_sigma(), r.over_sigma()]);
        std::array::from_fn(|at| Cell::optional_real(values.map(|values| values[at]), decimals))
    }

    fn mean_overhead(&self) -> Option<f64> {
        let overhead = |pair: &Pair| pair.row.ops as f64 / pair.row.base as f64 - 1.0;
        mean(&Vec::from_iter(self.pairs.iter().map(overhead)))
    }

    fn count(&self, relation: fn(&u64, &u64) -> bool) -> usize {
        self.pairs
            .iter()
            .filter(|pair| relation(&pair.row.ops, &pair.baseline.ops))
            .count()
    }
}

/// Each program's counts added up over its routines, for each series, machine and register count.
pub fn totals_table(rows: &[Row]) -> Result<Table, ReportError> {
    check_distinct(rows)?;
    let names = ["program", "allocator", "machine", "registers", "routines"];
    let names = names.into_iter().chain(COUNTS.map(|(name, _)| name));
    let mut table = Table::new(names).with_title("Program totals");
    for group in group_by(
        rows,
        &[Key::Program, Key::Series, Key::Machine, Key::Registers],
    )? {
        let first = &rows[group[0]];
        let labels = [&first.program, &first.series, &first.machine].map(Cell::from);
        let sizes = [first.registers.into(), group.len().into()];
        let totals = COUNTS.map(|(_, count)| {
            Cell::Integer(group.iter().map(|&at| i128::from(count(&rows[at]))).sum())
        });
        table.push(labels.into_iter().chain(sizes).chain(totals));
    }
    Ok(table)
}

/// Each series against the series `baseline`, for each machine and register count.
///
/// Every routine weighs the same, and those that never ran are left out. `better` and `worse`
/// count the routines that execute fewer and more operations than under the baseline.
pub fn summary_table(rows: &[Row], baseline: &str) -> Result<Table, ReportError> {
    let columns = "machine,registers,allocator,routines,geomean,geo_stddev,times_sigma,\
                   over_sigma,mean_overhead,better,worse";
    let mut table = Table::new(columns.split(','))
        .with_title(format!("Operations executed, relative to {baseline}"));
    for comparison in Comparison::all(rows, baseline)? {
        let mut cells = vec![
            comparison.machine.into(),
            comparison.registers.into(),
            comparison.series.into(),
            comparison.routines().into(),
        ];
        cells.extend(comparison.ratio_cells(DATA_DECIMALS));
        cells.push(Cell::optional_real(
            comparison.mean_overhead(),
            DATA_DECIMALS,
        ));
        cells.extend([u64::lt, u64::gt].map(|relation| comparison.count(relation).into()));
        table.push(cells);
    }
    Ok(table)
}

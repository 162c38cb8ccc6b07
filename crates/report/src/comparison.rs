//! Series of measurements, added up and compared with a baseline series.

use std::fmt;

use crate::frame::{Key, check_distinct, group_by, join_baseline};
use crate::row::{COUNTS, GUIDANCE, bounded, framed, guided, timed, weighted};
use crate::statistics::{Geometric, Interval, mean};
use crate::{Bound, Cell, ReportError, Row, Table, Weights};

/// The decimals of a ratio in data files.
pub(crate) const DATA_DECIMALS: usize = 4;
/// The same in tables for people.
pub(crate) const SHOWN_DECIMALS: usize = 3;
/// The same in the thesis.
pub(crate) const PUBLISHED_DECIMALS: usize = 2;

/// A geometric mean over routines, with its bootstrap 95% interval.
#[derive(Clone, Copy)]
pub(crate) struct Estimate {
    routines: usize,
    pub(crate) geomean: Option<f64>,
    pub(crate) interval: Option<Interval>,
}

impl Estimate {
    /// From one ratio for each routine.
    pub(crate) fn of(ratios: &[f64]) -> Self {
        Self {
            routines: ratios.len(),
            geomean: Geometric::of(ratios.iter().copied()).map(|ratio| ratio.mean),
            interval: Interval::of_geomean(ratios.iter().copied()),
        }
    }

    /// For the columns `routines,geomean,ci_low,ci_high`.
    pub(crate) fn cells(&self) -> [Cell; 4] {
        let [low, high] = interval_cells(self.interval, DATA_DECIMALS);
        let mean = Cell::optional_real(self.geomean, DATA_DECIMALS);
        [self.routines.into(), mean, low, high]
    }
}

impl fmt::Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{:.SHOWN_DECIMALS$}-{:.SHOWN_DECIMALS$}",
            self.low, self.high
        )
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(mean) = self.geomean {
            write!(f, "{mean:.SHOWN_DECIMALS$}")?;
        }
        if let Some(interval) = self.interval {
            write!(f, " ({interval})")?;
        }
        Ok(())
    }
}

/// A routine's measurement beside the baseline's.
#[derive(Clone, Copy)]
pub(crate) struct Pair<'a> {
    pub(crate) row: &'a Row,
    pub(crate) baseline: &'a Row,
}

impl Pair<'_> {
    /// A count of zero has no ratio or no logarithm.
    fn ran(&self) -> bool {
        self.row.base > 0 && self.row.cost() > 0 && self.baseline.cost() > 0
    }

    pub(crate) fn ratio(&self) -> f64 {
        self.row.cost() as f64 / self.baseline.cost() as f64
    }
}

/// One series against the baseline, on one machine with one register count and one weighting.
#[derive(Clone)]
pub(crate) struct Comparison<'a> {
    pub(crate) machine: &'a str,
    pub(crate) registers: u32,
    pub(crate) series: &'a str,
    pub(crate) weights: Weights,
    /// The series' first row, for what all of them share: `group`, `varied` and `seed`.
    pub(crate) first: &'a Row,
    /// The routines that ran, in input order.
    pub(crate) pairs: Vec<Pair<'a>>,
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
                weights: first.weights,
                first,
                pairs: group.iter().map(pair).filter(Pair::ran).collect(),
            }
        };
        let groups = group_by(
            rows,
            &[Key::Machine, Key::Registers, Key::Weights, Key::Series],
        )?;
        Ok(groups.into_iter().map(compare).collect())
    }

    /// The same comparison over the routines that the thesis would have kept.
    pub(crate) fn subset(&self) -> Self {
        let mut subset = self.clone();
        subset.pairs.retain(|pair| pair.row.in_subset);
        subset
    }

    /// The same comparison over a few routines.
    pub(crate) fn only(&self, routines: &[&Row]) -> Self {
        let mut only = self.clone();
        only.pairs
            .retain(|pair| routines.iter().any(|row| row.name() == pair.row.name()));
        only
    }

    pub(crate) fn estimate(&self) -> Estimate {
        Estimate::of(&Vec::from_iter(self.pairs.iter().map(Pair::ratio)))
    }

    /// Of the cycles over the baseline's.
    pub(crate) fn cycles(&self) -> Estimate {
        let ratio = |pair: &Pair| Some(pair.row.cycles? as f64 / pair.baseline.cycles? as f64);
        Estimate::of(&Vec::from_iter(self.pairs.iter().filter_map(ratio)))
    }

    pub(crate) fn routines(&self) -> usize {
        self.pairs.len()
    }

    /// Of the cost over the baseline's cost.
    pub(crate) fn ratio(&self) -> Option<Geometric> {
        Geometric::of(self.pairs.iter().map(Pair::ratio))
    }

    pub(crate) fn geomean(&self) -> Option<f64> {
        self.ratio().map(|ratio| ratio.mean)
    }

    /// The geometric mean's bootstrap 95% interval, over routines. Needs two routines.
    pub(crate) fn interval(&self) -> Option<Interval> {
        Interval::of_geomean(self.pairs.iter().map(Pair::ratio))
    }

    pub(crate) fn interval_cells(&self, decimals: usize) -> [Cell; 2] {
        interval_cells(self.interval(), decimals)
    }

    /// The geometric mean, σ, ×σ and /σ.
    pub(crate) fn ratio_cells(&self, decimals: usize) -> [Cell; 4] {
        let values = self
            .ratio()
            .map(|r| [r.mean, r.sigma, r.times_sigma(), r.over_sigma()]);
        std::array::from_fn(|at| Cell::optional_real(values.map(|values| values[at]), decimals))
    }

    pub(crate) fn mean_overhead(&self) -> Option<f64> {
        self.mean(|row| row.cost() as f64 / row.base as f64 - 1.0)
    }

    /// The geometric mean of the operations over their bound, where that is `wanted`.
    pub(crate) fn over_bound(&self, wanted: impl Fn(&Bound) -> bool) -> Option<f64> {
        let ratio = |pair: &Pair| {
            Some(pair.row.ops as f64 / pair.row.bound.filter(&wanted)?.ops.max(1) as f64)
        };
        Geometric::of(self.pairs.iter().filter_map(ratio)).map(|ratio| ratio.mean)
    }

    /// Over the routines that ran, each weighing the same.
    pub(crate) fn mean(&self, measure: impl Fn(&Row) -> f64) -> Option<f64> {
        mean(&Vec::from_iter(
            self.pairs.iter().map(|pair| measure(pair.row)),
        ))
    }

    pub(crate) fn count(&self, relation: fn(&u64, &u64) -> bool) -> usize {
        self.pairs
            .iter()
            .filter(|pair| relation(&pair.row.cost(), &pair.baseline.cost()))
            .count()
    }
}

pub(crate) fn interval_cells(interval: Option<Interval>, decimals: usize) -> [Cell; 2] {
    [interval.map(|i| i.low), interval.map(|i| i.high)]
        .map(|end| Cell::optional_real(end, decimals))
}

/// Each program's counts added up over its routines, for each series, machine and register count.
///
/// Unless the weights are 1, `weights` and `cost` follow; under a calling convention, `saves` does.
pub fn totals_table(rows: &[Row]) -> Result<Table, ReportError> {
    check_distinct(rows)?;
    let names = ["program", "allocator", "machine", "registers", "routines"];
    let names = names.into_iter().chain(COUNTS.map(|(name, _)| name));
    let weighted = weighted(rows);
    let names = names.chain(["weights", "cost"].into_iter().filter(|_| weighted));
    let (framed, timed) = (framed(rows), timed(rows));
    let (bounded, guidance) = (bounded(rows), guided(rows).then_some(GUIDANCE));
    let last = [
        framed.then_some("saves"),
        bounded.then_some("bound"),
        guidance.map(|it| it.0),
        timed.then_some("cycles"),
    ];
    let mut table =
        Table::new(names.chain(last.into_iter().flatten())).with_title("Program totals");
    for group in group_by(
        rows,
        &[
            Key::Program,
            Key::Series,
            Key::Machine,
            Key::Registers,
            Key::Weights,
        ],
    )? {
        let first = &rows[group[0]];
        let labels = [&first.program, &first.series, &first.machine].map(Cell::from);
        let sizes = [first.registers.into(), group.len().into()];
        let total = |count: fn(&Row) -> u64| {
            Cell::Integer(group.iter().map(|&at| i128::from(count(&rows[at]))).sum())
        };
        let totals = COUNTS.map(|(_, count)| total(count));
        let cost = weighted.then(|| [first.weights.to_string().into(), total(Row::cost)]);
        let cells = labels.into_iter().chain(sizes).chain(totals);
        let last = [
            framed.then(|| total(Row::saves)),
            bounded.then(|| {
                first
                    .bound
                    .map(|_| total(|row| row.bound.unwrap_or_default().ops))
                    .into()
            }),
            guidance.map(|(_, cell)| cell(first)),
            timed.then(|| total(|row| row.cycles.unwrap_or_default())),
        ];
        table.push(
            cells
                .chain(cost.into_iter().flatten())
                .chain(last.into_iter().flatten()),
        );
    }
    Ok(table)
}

/// Each series against the series `baseline`, for each machine and register count.
///
/// Every routine weighs the same, and those that never ran are left out. `better` and `worse`
/// count the routines that cost less and more than under the baseline. `ci_low` and `ci_high`
/// are the geometric mean's bootstrap 95% interval. Unless the weights are 1, `weights` follows.
/// `rank` is 1 for the least geometric mean at that register count. `over_bound` is the geometric
/// mean of the operations over their bound, and `cycles_geomean` that of the cycles over the baseline's.
pub fn summary_table(rows: &[Row], baseline: &str) -> Result<Table, ReportError> {
    let columns = "machine,registers,allocator,routines,geomean,geo_stddev,times_sigma,\
                   over_sigma,mean_overhead,better,worse,ci_low,ci_high";
    let weighted = weighted(rows);
    let (bounded, guidance) = (bounded(rows), guided(rows).then_some(GUIDANCE));
    let timed = timed(rows);
    let measure = if weighted {
        "Weighted cost"
    } else {
        "Operations executed"
    };
    let mut table = Table::new(
        columns
            .split(',')
            .chain(weighted.then_some("weights"))
            .chain(["rank"])
            .chain(bounded.then_some("over_bound"))
            .chain(guidance.map(|it| it.0))
            .chain(timed.then_some("cycles_geomean")),
    )
    .with_title(format!("{measure}, relative to {baseline}"));
    let comparisons = Comparison::all(rows, baseline)?;
    let means: Vec<_> = (comparisons.iter())
        .map(|each| ((each.machine, each.registers, each.weights), each.geomean()))
        .collect();
    for (comparison, (field, mean)) in comparisons.iter().zip(&means) {
        let rivals = means.iter().filter(|(other, _)| other == field);
        let ahead = rivals.filter(|(_, other)| other.is_some() && other < mean);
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
        cells.extend(comparison.interval_cells(DATA_DECIMALS));
        cells.extend(weighted.then(|| comparison.weights.to_string().into()));
        cells.push(mean.map(|_| ahead.count() + 1).into());
        cells.extend(
            bounded.then(|| Cell::optional_real(comparison.over_bound(|_| true), DATA_DECIMALS)),
        );
        cells.extend(guidance.map(|(_, cell)| cell(comparison.first)));
        cells
            .extend(timed.then(|| Cell::optional_real(comparison.cycles().geomean, DATA_DECIMALS)));
        table.push(cells);
    }
    Ok(table)
}

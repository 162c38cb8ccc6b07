//! Tables of observations as they are, and of their totals. The metrics' declarations give the columns.

use std::collections::HashMap;

use spillway_ir::Weights;
use spillway_results::standard::{COST, MICROS, TRIALS};
use spillway_results::{Basis, Ending, Metric, Observation, RunTime, Section, Sum, Unit};

use super::Sheet;
use crate::frame::Dimension::{Machine, Program, Registers, Series};
use crate::frame::{Dimension, Totals, check_distinct, totals};
use crate::{Cell, Result, Table};

pub(crate) const ENDING: &str = "ending";

/// Whether any cost can differ from its operations.
pub(crate) fn is_weighted(all: &[Observation]) -> bool {
    all.iter().any(|it| it.key.weights != Weights::default())
}

pub(crate) fn is_guided(all: &[Observation]) -> bool {
    all.iter().any(|it| it.key.series.is_guided)
}

fn is_estimated(all: &[Observation]) -> bool {
    all.iter().any(|it| it.basis == Basis::Estimate)
}

fn has_failure(all: &[Observation]) -> bool {
    all.iter().any(|it| it.basis.unusual_ending().is_some())
}

fn ending(observation: &Observation) -> String {
    observation
        .basis
        .unusual_ending()
        .unwrap_or(Ending::SUCCESS)
        .label()
}

pub(crate) fn is_measured(all: &[Observation], metric: &Metric) -> bool {
    all.iter().any(|it| it.get(metric).is_some())
}

pub(crate) fn guidance(observation: &Observation) -> &'static str {
    match observation.key.series.is_guided {
        true => "profile-guided",
        false => "static",
    }
}

/// A value or a sum, as its unit is shown.
pub(super) fn metric_cell(metric: &Metric, value: Option<i128>) -> Cell {
    let cell = |value: i128| match metric.unit {
        Unit::Choice(words) => words.get(value as usize).copied().into(),
        Unit::ThousandthsOfPercent => Cell::real(value as f64 / metric.unit.scale(), 3),
        _ => Cell::Integer(value),
    };
    value.map(cell).into()
}

/// The metrics of those sections that have a column. A table without rows still has its counts.
fn columns(all: &[Observation], sections: &[Section]) -> Vec<&'static Metric> {
    let mut metrics = Metric::all().to_vec();
    metrics.retain(|metric| {
        let is_expected = all.is_empty() && metric.section == Section::Counts;
        sections.contains(&metric.section) && (is_expected || is_measured(all, metric))
    });
    metrics
}

type Listing<'a> = Sheet<'a, Observation>;

impl Listing<'_> {
    fn metric(self, metric: &'static Metric) -> Self {
        self.column(metric.name, |it| {
            metric_cell(metric, it.get(metric).map(i128::from))
        })
    }
}

/// A line for each observation. The columns that `add` gives follow the counts.
fn listing<'a>(all: &'a [Observation], add: impl Fn(Listing<'a>) -> Listing<'a>) -> Table {
    let counts = Sheet::of(all)
        .column("program", |it| &it.key.program)
        .column("routine", |it| &it.key.routine)
        .column("allocator", |it| &it.allocator)
        .column("machine", |it| it.key.machine.name())
        .column("registers", Observation::registers)
        .each(columns(all, &[Section::Counts]), Listing::metric);
    let details = columns(all, &[Section::Frame, Section::Allocator, Section::Bound]);
    add(counts)
        .column(is_estimated(all).then_some("basis"), |_| "estimate")
        .each(details, Listing::metric)
        .column(is_guided(all).then_some("guidance"), guidance)
        .each(columns(all, &[Section::Execution]), Listing::metric)
        .column(has_failure(all).then_some(ENDING), ending)
        .data
}

fn cost_if_weighted(all: &[Observation]) -> Option<&'static Metric> {
    is_weighted(all).then_some(&COST)
}

/// What `compare` prints: a line for each observation, with `cost` unless the weights are 1.
pub fn compare_table(all: &[Observation]) -> Table {
    listing(all, |sheet| {
        sheet
            .metric(&MICROS)
            .each(cost_if_weighted(all), Listing::metric)
    })
}

/// What `tune` prints: the columns of `compare`, and `trials`.
pub fn tune_table(all: &[Observation]) -> Table {
    let metrics = || [&MICROS, &TRIALS].into_iter().chain(cost_if_weighted(all));
    listing(all, |sheet| sheet.each(metrics(), Listing::metric))
}

/// The observations behind a bundled report.
pub(crate) fn routines_table(all: &[Observation]) -> Table {
    listing(all, |sheet| {
        let sheet = sheet.column("version", Observation::label);
        sheet.each(cost_if_weighted(all), Listing::metric)
    })
}

/// A `[[table]]` of routines.
pub(super) fn counts_table(all: &[Observation]) -> Table {
    listing(all, |sheet| {
        let sheet = sheet.column("series", Observation::label);
        sheet.column("weights", |it| it.key.weights).metric(&COST)
    })
    .with_title("Each routine's counts")
}

/// Every observation without its time, so that the table is the same on every run.
pub fn rows_table(all: &[Observation]) -> Table {
    listing(all, |sheet| {
        sheet
            .column("series", Observation::label)
            .column("seed", |it| it.key.series.seed)
            .column("weights", |it| it.key.weights)
            .each([&COST, &TRIALS], Listing::metric)
    })
}

/// Each program's metrics added up over its routines, for each series, machine and register count.
/// Unless the weights are 1, `weights` and `cost` follow the counts. `ratio` is to the baseline's cost.
pub fn totals_table(all: &[Observation], times: &[RunTime], baseline: &str) -> Result<Table> {
    check_distinct(all)?;
    let summed = |sections| {
        let metrics = columns(all, sections).into_iter();
        Vec::from_iter(metrics.filter(|metric| metric.sum == Sum::Total))
    };
    let counts = summed(&[Section::Counts]);
    let details = summed(&[Section::Frame, Section::Allocator, Section::Bound]);
    let execution = summed(&[Section::Execution]);
    let by = [Program, Series, Machine, Registers, Dimension::Weights];
    let metrics = [&counts, &details, &execution, &[&COST][..]].concat();
    let programs = totals(all, &by, &metrics);
    let case = |it: &Totals| {
        let key = &it.members[0].key;
        (key.program.clone(), key.machine, key.weights)
    };
    let baselines = programs
        .iter()
        .filter(|it| it.members[0].label() == baseline);
    let baselines = HashMap::<_, _>::from_iter(baselines.map(|it| (case(it), it.get(&COST))));
    let ratio = |it: &Totals| Some(it.get(&COST)? as f64 / (*baselines.get(&case(it))?)? as f64);
    let table = Sheet::of(&programs)
        .column("program", |it| &it.members[0].key.program)
        .column("allocator", |it| it.members[0].label())
        .column("machine", |it| it.members[0].key.machine.name())
        .column("registers", |it| it.members[0].registers())
        .column("routines", |it| it.members.len())
        .each(counts, with_total)
        .column(is_weighted(all).then_some("weights"), |it| {
            it.members[0].key.weights
        })
        .each(cost_if_weighted(all), with_total)
        .each(details, with_total)
        .column(is_guided(all).then_some("guidance"), |it| {
            guidance(it.members[0])
        })
        .each(execution, with_total)
        .ratio("ratio", ratio)
        .column(is_estimated(all).then_some("basis"), |_| "estimate")
        .column(has_failure(all).then_some(ENDING), |it| {
            ending(it.members[0])
        });
    let mut table = table.data;
    if !times.is_empty() {
        let keys = Vec::from_iter(programs.iter().map(|it| &it.members[0].key));
        super::run_times::add_time_columns(&mut table, &keys, times);
    }
    Ok(table.with_title("Program totals"))
}

/// What `--by program` prints: the totals of the series that are `shown`, with the main columns first.
pub fn programs_table(
    all: &[Observation],
    times: &[RunTime],
    baseline: &str,
    shown: impl Fn(&str) -> bool,
) -> Result<Table> {
    const FIRST: [&str; 7] = [
        "program",
        "allocator",
        "machine",
        "registers",
        "base",
        "ops",
        "ratio",
    ];
    let totals = totals_table(all, times, baseline)?;
    let mut order = Vec::from_iter(totals.columns().iter().enumerate());
    order.sort_by_key(|(_, name)| {
        FIRST
            .iter()
            .position(|first| first == name)
            .unwrap_or(FIRST.len())
    });
    let mut table = Table::new(order.iter().map(|(_, name)| *name));
    for row in totals.rows() {
        let row = Vec::from_iter(order.iter().map(|&(at, _)| row[at].clone()));
        if matches!(&row[1], Cell::Text(label) if shown(label)) {
            table.push(row);
        }
    }
    Ok(table)
}

fn with_total<'a, 'o>(sheet: Sheet<'a, Totals<'o>>, metric: &Metric) -> Sheet<'a, Totals<'o>> {
    // A machine without a calling convention saves nothing.
    let if_absent = (metric.section == Section::Frame).then_some(0);
    sheet.column(metric.name, |it| {
        metric_cell(metric, it.get(metric).or(if_absent))
    })
}

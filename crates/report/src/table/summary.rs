//! Each series against the baseline, for each machine, register count and weighting.

use spillway_results::Statistic::*;
use spillway_results::standard::{BOUND, COST, CYCLES};
use spillway_results::{ColumnRequest, Observation};

use super::observations::metric_cell;
use super::sheet::Header;
use super::{DATA_DECIMALS, Sheet, guidance, is_guided, is_measured, is_weighted};
use crate::comparison::Comparison;
use crate::statistics::{Estimate, Geometric};
use crate::{Cell, Result, Table};

/// The usual summary. Routines that never ran are left out, and every other weighs the same.
pub fn summary_table(all: &[Observation], baseline: &str) -> Result<Table> {
    let mut statistics = vec![Machine, Registers, Allocator, Routines];
    statistics.extend([Geomean, GeoStddev, TimesSigma, OverSigma, MeanOverhead]);
    statistics.extend([Better, Worse, IntervalLow, IntervalHigh]);
    statistics.extend(is_weighted(all).then_some(Weights));
    statistics.push(Rank);
    statistics.extend(is_measured(all, &BOUND).then_some(OverBound));
    statistics.extend(is_guided(all).then_some(Guidance));
    let mut columns = Vec::from_iter(statistics.into_iter().map(ColumnRequest::of));
    columns.extend(is_measured(all, &CYCLES).then(|| ColumnRequest {
        name: "cycles_geomean".into(),
        of: vec![&CYCLES],
        ..ColumnRequest::of(Geomean)
    }));
    let by_totals = [
        Programs,
        ProgramGeomean,
        ProgramIntervalLow,
        ProgramIntervalHigh,
        ProgramOverhead,
        ProgramRank,
    ];
    columns.extend(by_totals.map(ColumnRequest::of));
    let measure = match is_weighted(all) {
        true => "Weighted cost",
        false => "Operations executed",
    };
    let comparisons = Comparison::all(all, baseline)?;
    let table = summary(&comparisons, &columns).data;
    Ok(table.with_title(format!("{measure}, relative to {baseline}")))
}

/// The chosen columns, after any that they lack and that it takes to tell the lines apart.
pub(super) fn with_keys(
    comparisons: &[Comparison],
    chosen: &[ColumnRequest],
) -> Vec<ColumnRequest> {
    let keys = [Machine, Registers, Weights, Allocator].map(ColumnRequest::of);
    let is_needed = |key: &ColumnRequest| {
        let cells = Vec::from_iter(comparisons.iter().map(|it| cell(key, it)));
        let varies = cells.iter().any(|cell| *cell != cells[0]);
        varies
            && !chosen
                .iter()
                .any(|column| column.value == key.value || column.name == key.name)
    };
    keys.into_iter()
        .filter(is_needed)
        .chain(chosen.iter().cloned())
        .collect()
}

pub(super) fn summary<'a, 'o>(
    comparisons: &'a [Comparison<'o>],
    columns: &[ColumnRequest],
) -> Sheet<'a, Comparison<'o>> {
    Sheet::of(comparisons).each(columns, |sheet, column| {
        let (name, heading) = (Some(column.name.as_str()), column.heading.as_deref());
        let ranks = match column.value {
            Rank => Comparison::ranks(comparisons, Comparison::geomean),
            ProgramRank => Comparison::ranks(comparisons, |it| it.program_geomean(&[&COST])),
            _ => return sheet.column(Header { name, heading }, |it| cell(column, it)),
        };
        let position = |it| comparisons.element_offset(it);
        sheet.column(Header { name, heading }, |it| ranks[position(it)?])
    })
}

fn cell(column: &ColumnRequest, it: &Comparison) -> Cell {
    let of = &column.of[..];
    let real = |value| Cell::optional_real(value, column.decimals.unwrap_or(DATA_DECIMALS));
    let spread = || Geometric::of(it.ratios(of));
    let interval = || match of == [&COST] {
        true => it.estimate().interval,
        false => Estimate::of(it.ratios(of)).interval,
    };
    match column.value {
        Machine => it.machine().into(),
        Registers => it.registers().into(),
        Weights => it.weights().into(),
        Allocator => it.label().into(),
        Guidance => guidance(it.first).into(),
        Routines => it.routines().into(),
        // These take the other lines too.
        Rank | ProgramRank => Cell::Empty,
        Programs => it.programs().count().into(),
        ProgramGeomean => real(it.program_geomean(of)),
        ProgramIntervalLow => real(it.program_interval(of).map(|interval| interval.low)),
        ProgramIntervalHigh => real(it.program_interval(of).map(|interval| interval.high)),
        ProgramOverhead => real(it.program_overhead()),
        MeanOverhead => real(it.mean_overhead()),
        OverBound => real(it.over_bound()),
        Geomean => real(spread().map(|spread| spread.mean)),
        GeoStddev => real(spread().map(|spread| spread.sigma)),
        TimesSigma => real(spread().map(Geometric::times_sigma)),
        OverSigma => real(spread().map(Geometric::over_sigma)),
        IntervalLow => real(interval().map(|interval| interval.low)),
        IntervalHigh => real(interval().map(|interval| interval.high)),
        Better | Worse | PerOperation | ProgramPerOperation
            if !it.pairs.is_empty() && it.mean_of(of).is_none() =>
        {
            Cell::Empty
        }
        Better => it.better(of).into(),
        Worse => it.worse(of).into(),
        Total if it.pairs.is_empty() => 0.into(),
        Total => of
            .first()
            .map(|metric| metric_cell(metric, it.total(of)))
            .into(),
        TotalRatio => real(it.total_ratio(of)),
        Mean => real(it.mean_of(of)),
        PerOperation => real(it.per_operation(of)),
        ProgramPerOperation => real(it.program_per_operation(of)),
    }
}

//! Each spiller's cost over the optimum, with the operations that it then executes.

use spillway_alloc::spilling::{GAP, SPILL_COST};

use super::{COST_NOTE, against_optimal, is_proven, over_optimum, spilling};
use crate::comparison::Comparison;
use crate::figure::{Chart, Panel, Point, Scale, Series};
use crate::ratios::Ratios;
use crate::studies::one_machine::Comparisons;
use crate::table::Sheet;
use crate::{Context, Figure, Report, Result, distinct};

const NOTES: [&str; 4] = [
    COST_NOTE,
    "Spilling: how many those routines are. Optimal: the percentage of them at the optimum. Total: \
     their costs' sum over the optima's.",
    "Executed: operations, relative to the optimal spiller's, by geometric mean over all routines.",
    "Proven: the routines whose optimum is proven. Gap: the largest of the others', in percent.",
];

pub(super) fn spill_cost(context: &Context) -> Result<Report> {
    let comparisons = against_optimal(context)?;
    let must_spill = |it: &Comparison| it.first.get(&SPILL_COST).map(|_| spilling(it).routines());
    let at_optimum = |it: &Comparison| {
        let all = spilling(it);
        let others = all.better(&[&SPILL_COST]) + all.worse(&[&SPILL_COST]);
        (all.routines() - others, all.routines())
    };
    let gap = |it: &Comparison| {
        let largest = it.observations().filter_map(|it| it.get(&GAP)).max()?;
        Some(largest as f64 / GAP.unit.scale())
    };
    let proven = |it: &Comparison| gap(it).map(|_| it.only(|pair| is_proven(pair.own)).routines());
    let sheet = Sheet::of(&comparisons.all)
        .titled("Spill cost over the optimum")
        .column(("registers", "k"), Comparison::registers)
        .column(("version", "Version"), Comparison::label)
        .column("routines", Comparison::routines)
        .column(("spilling", "Spilling"), must_spill)
        .ratio(("cost", "Cost"), over_optimum)
        .ratio(("total_cost", "Total"), |it| {
            spilling(it).total_ratio(&[&SPILL_COST])
        })
        .percent(("optimal_percent", "Optimal"), at_optimum)
        .ratio(("executed", "Executed"), Comparison::geomean)
        .ratio(("mean_overhead", "Overhead"), Comparison::mean_overhead)
        .column(("proven", "Proven"), proven)
        .real(("largest_gap", "Gap"), 3, gap);
    let figure = Figure::new(Chart::Lines, "Registers", "Relative to optimal-spill")
        .with_origin(1.0, comparisons.baseline)
        .with_panels([
            panel(&comparisons, "Spill cost", over_optimum),
            panel(&comparisons, "Operations executed", |it| it.geomean()),
        ]);
    let report = sheet
        .report(context, &NOTES)
        .with(context.pictures("", figure)?);
    let must_spill = Vec::from_iter(comparisons.all.iter().map(spilling));
    let ratios = [
        Ratios::of_cost(&comparisons.all),
        Ratios::of(&must_spill, &[&SPILL_COST]),
    ];
    Ok(report.with(context.routines_csv(&ratios)))
}

fn panel(comparisons: &Comparisons, title: &str, measure: fn(&Comparison) -> Option<f64>) -> Panel {
    let line = |label| {
        let height = |k| measure(comparisons.labelled(label, k)?);
        let point = |&k: &u32| Some(Point::new(k.into(), height(k)?));
        Series::new(label, comparisons.registers.iter().rev().filter_map(point))
    };
    let mut labels = distinct(comparisons.all.iter().map(Comparison::label));
    labels.retain(|&label| label != comparisons.baseline);
    let series = Vec::from_iter(labels.into_iter().map(line));
    let heights = series.iter().flat_map(|it| &it.points).map(|it| it.y);
    let x = Scale::whole(0.0, f64::from(comparisons.registers[0] + 1));
    let y = Scale::linear(heights.chain([1.0]));
    Panel::new(title.to_owned(), x, y, series)
}

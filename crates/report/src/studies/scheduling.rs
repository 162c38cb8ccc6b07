//! Scheduling with allocation: the evaluation that Barany and Krall's poster promises.

use spillway_results::standard::{BASE, CYCLES, LOADS, STORES};

use super::INTERVAL_NOTE;
use crate::comparison::Comparison;
use crate::figure::means::{Mean, panels};
use crate::figure::{Chart, Panel, Point};
use crate::statistics::Estimate;
use crate::table::Sheet;
use crate::{Context, Figure, Report, ReportError, Result, distinct};

pub(super) const SPILLS: &[&str] = &["-spills.png", "-spills.svg", "-spills.pdf"];

const X_LABEL: &str = "Scheduling before or within linear scan";

const NOTES: [&str; 4] = [
    "Cycles and operations: geometric means over routines, relative to the baseline. `none`, `latency`, \
     `pressure` and `ips` name the scheduler before linear scan.",
    INTERVAL_NOTE,
    "Per op: cycles for each of the routine's own operations, as a mean over routines.",
    "Spills: spill loads and stores executed for each 100 of those, likewise.",
];

/// A series, and its cycles over the baseline's.
type Row<'a> = (Comparison<'a>, Estimate);

pub(super) fn scheduling(context: &Context) -> Result<Report> {
    context.observations().first().ok_or(ReportError::NoRows)?;
    let comparisons = Comparison::all(context.observations(), context.baseline)?;
    let with_cycles = |it| (Comparison::clone(it), Estimate::of(it.ratios(&[&CYCLES])));
    let rows = Vec::from_iter(comparisons.iter().map(with_cycles));
    let sheet = Sheet::of(&rows)
        .column("machine", |(it, _)| it.machine())
        .column("registers", |(it, _)| it.registers())
        .column(("version", "Version"), |(it, _)| it.label())
        .column("allocator", |(it, _)| &it.first.allocator)
        .column("routines", |(_, cycles)| cycles.routines)
        .ratio(("cycles", "Cycles"), |(_, cycles)| cycles.geomean)
        .interval(|(_, cycles)| cycles.interval)
        .ratio(("cycles_per_op", "Per op"), |(it, _)| {
            it.per_operation(&[&CYCLES])
        })
        .real(("spills_percent", "Spills %"), 1, |(it, _)| spills(it))
        .ratio(("geomean", "Operations"), |(it, _)| it.geomean());
    let shown = sheet.shown_by(|(it, _)| format!("{}, against {}", title(it), context.baseline));

    let cycles = Figure::new(Chart::Bars, X_LABEL, "Relative cycles (geometric mean)")
        .with_origin(1.0, "No scheduling")
        .with_whiskers("95% interval")
        .with_panels(bars(&rows, 1.0, |(_, cycles)| Point::of_estimate(*cycles)));
    let y_label = "Spill operations for each 100 of the routine's (mean)";
    let spill_bars = bars(&rows, 0.0, |(it, _)| Some(Point::new(0.0, spills(it)?)));
    let spills = Figure::new(Chart::Bars, X_LABEL, y_label).with_panels(spill_bars);
    Ok((context.tables(sheet.data, shown, &NOTES))
        .with(context.routines_csv())
        .with(context.pictures("", cycles)?)
        .with(context.pictures("-spills", spills)?))
}

fn title(comparison: &Comparison) -> String {
    format!("{}, k = {}", comparison.machine(), comparison.registers())
}

fn spills(comparison: &Comparison) -> Option<f64> {
    comparison.mean(|it| {
        let spill_code = it.count(&LOADS) as f64 + it.count(&STORES) as f64;
        100.0 * spill_code / it.count(&BASE) as f64
    })
}

/// A pair of bars for each group whose series differ in being scheduled after allocation.
fn bars(rows: &[Row], origin: f64, point: fn(&Row) -> Option<Point>) -> Vec<Panel> {
    let bar = |row: &Row| {
        let series = &row.0.first.key.series;
        let legend = match series.value_of("post-schedule")? {
            "on" => "Scheduled again afterwards",
            _ => "As allocated",
        };
        Some(Mean {
            panel: Some(title(&row.0)),
            legend: legend.into(),
            group: Some(series.group.clone()),
            point: point(row),
        })
    };
    let means = Vec::from_iter(rows.iter().filter_map(bar));
    let groups = distinct(means.iter().filter_map(|mean| mean.group.clone()));
    // With two panels to a row, the two latencies then stand side by side.
    let mut by_registers = Vec::from_iter(rows.iter().map(|(it, _)| it));
    by_registers.sort_by_key(|it| it.registers());
    let titles = distinct(by_registers.into_iter().map(|it| Some(title(it))));
    panels(titles, &groups, &means, origin)
}

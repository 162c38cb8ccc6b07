//! Scheduling with allocation: the evaluation that Barany and Krall's poster promises.

use spillway_results::standard::{BASE, CYCLES, LOADS, STORES};

use super::INTERVAL_NOTE;
use crate::comparison::Comparison;
use crate::figure::means::{Mean, panels};
use crate::figure::{Chart, Panel, Point, machine_name};
use crate::ratios::Ratios;
use crate::statistics::Estimate;
use crate::table::Sheet;
use crate::{Context, Figure, Report, ReportError, Result, distinct};

pub(super) const SPILLS: &[&str] = &["-spills.png", "-spills.svg", "-spills.pdf"];

const X_LABEL: &str = "Registers";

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

    let cycles = Figure::new(
        Chart::Bars,
        X_LABEL,
        "Relative cycles (geometric mean over routines)",
    )
    .with_origin(1.0, "Linear scan with no scheduling")
    .with_whiskers("95% interval")
    .with_panels(bars(&rows, 1.0, |(_, cycles)| Point::of_estimate(*cycles)));
    let y_label = "Spills per 100 operations (mean over routines)";
    // Scheduling afterwards changes no spill code.
    let mut unscheduled = rows.clone();
    unscheduled.retain(|(it, _)| it.first.key.series.value_of("post-schedule") != Some("on"));
    let spill_bars = bars(&unscheduled, 0.0, |(it, _)| {
        Some(Point::new(0.0, spills(it)?))
    });
    let spills = Figure::new(Chart::Bars, X_LABEL, y_label).with_panels(spill_bars);
    Ok((context.tables(sheet.data, shown, &NOTES))
        .with(context.routines_csv(&Ratios::with_cycles(&comparisons)))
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

/// A bar for each group whose series differ in being scheduled after allocation. Each machine has a
/// panel without that, and one with it.
fn bars(rows: &[Row], origin: f64, point: fn(&Row) -> Option<Point>) -> Vec<Panel> {
    let bar = |row: &Row| {
        let key = &row.0.first.key;
        let afterwards = match key.series.value_of("post-schedule")? {
            "on" => "then scheduled",
            _ => "as allocated",
        };
        // The legend of the group's first series stands for both.
        let mut all = rows.iter().map(|(it, _)| &it.first.key.series);
        let first = all.find(|it| it.group == key.series.group)?;
        Some(Mean {
            panel: Some(format!("{}: {afterwards}", machine_name(&key.machine))),
            legend: first.legend.as_ref().unwrap_or(&first.group).clone(),
            group: Some(row.0.registers().to_string()),
            point: point(row),
        })
    };
    let means = Vec::from_iter(rows.iter().filter_map(bar));
    let panel = |title: Option<String>| {
        let own = means.iter().filter(|mean| mean.panel == title);
        let groups = distinct(own.filter_map(|mean| mean.group.clone()));
        panels([title], &groups, &means, origin)
    };
    let titles = distinct(means.iter().map(|mean| mean.panel.clone()));
    titles.into_iter().flat_map(panel).collect()
}

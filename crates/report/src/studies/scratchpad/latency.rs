//! Latency against capacity, for each scheme.

use spillway_results::Observation;
use spillway_results::standard::local_memory::*;

use super::{case, numeric_case, placements};
use crate::figure::{Chart, Panel, Point, Scale, Series};
use crate::frame::Dimension::{Program, Varied};
use crate::frame::groups;
use crate::table::{Sheet, heading};
use crate::{Context, Figure, Report, ReportError, Result};

const NOTES: [&str; 2] = [
    "Latency of the kernel's accesses and copies, over that with every array in main memory. Capacities are \
     percentages of the program's MaxSize. Every plan was replayed through a simulated local memory.",
    "*: the integer program is not proven optimal, or moves were added to its optimum. The CSV file has its bound.",
];

fn relative(plan: &Observation) -> f64 {
    plan.count(&LATENCY) as f64 / plan.count(&IN_MAIN_MEMORY).max(1) as f64
}

fn marked(plan: &Observation) -> String {
    let is_unproven = (plan.get(&LATENCY_BOUND)).is_some_and(|bound| bound < plan.count(&LATENCY));
    let mark = if is_unproven { "*" } else { "" };
    format!("{:.3}{mark}", relative(plan))
}

/// Of one scheme and method, over the capacities.
fn curve(plans: &[&Observation]) -> Series {
    let label = ["scheme", "method"]
        .map(|key| case(plans[0], key))
        .join(", ");
    let point = |it: &&Observation| Point::new(numeric_case(it, "percent").into(), relative(it));
    Series::new(label, plans.iter().map(point))
}

pub(super) fn latency(context: &Context) -> Result<Report> {
    let all = placements(context, &LATENCY);
    all.first().ok_or(ReportError::NoTable("scratchpad"))?;
    let data = Sheet::of(&all)
        .column("program", |it| &it.key.program)
        .column("scheme", |it| case(it, "scheme"))
        .column("method", |it| case(it, "method"))
        .column("percent", |it| numeric_case(it, "percent"))
        .column("capacity", |it| it.get(&CAPACITY))
        .column("latency", |it| it.get(&LATENCY))
        .column("moving", |it| it.get(&MOVING))
        .column("bound", |it| it.get(&LATENCY_BOUND))
        .column("in_main_memory", |it| it.get(&IN_MAIN_MEMORY))
        .ratio("relative", |it| relative(it));

    // Every curve has the same capacities, in the same order.
    let curves = groups(all.clone(), &[Program, Varied("scheme"), Varied("method")]);
    let shown = Sheet::of(&curves)
        .column(heading("Scheme"), |it| case(it[0], "scheme"))
        .column(heading("Method"), |it| case(it[0], "method"))
        .each(curves[0].iter().enumerate(), |sheet, (at, plan)| {
            let percent = format!("{}%", case(plan, "percent"));
            sheet.column(heading(&percent), |it| it.get(at).copied().map(marked))
        })
        .shown_by(|it| format!("{}: relative latency", it[0].key.program));
    let panel = |curves: &[Vec<&Observation>]| {
        let heights = curves.iter().flatten().map(|it| relative(it));
        let (x, y) = (
            Scale::linear([0.0, 100.0]),
            Scale::linear(heights.chain([0.0, 1.0])),
        );
        let series = curves.iter().map(|plans| curve(plans)).collect();
        Panel::new(curves[0][0].key.program.clone(), x, y, series)
    };
    let programs = curves.chunk_by(|a, b| a[0].key.program == b[0].key.program);
    let figure = Figure::new(Chart::Lines, "Capacity (% of MaxSize)", "Relative latency")
        .with_origin(1.0, "All in main memory")
        .with_panels(programs.map(panel));
    let report = context.tables(data.data, shown, &NOTES);
    Ok(report.with(context.pictures("", figure)?))
}

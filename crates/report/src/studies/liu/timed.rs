//! What Liu measured with a clock: the error in his times, and a surface.

use spillway_data::published::LIU_TABLE_2_2;
use spillway_results::RunTime;

use super::meshes::Reliefs;
use super::surface::Roughness;
use super::{PUBLISHED_NOTE, title};
use crate::figure::{Relief, Scale};
use crate::statistics::{correlation, extremes, mean};
use crate::studies::time::total;
use crate::table::Sheet;
use crate::table::run_times::TimeRatio;
use crate::{Context, Report, ReportError, Result, distinct, nested};

/// The integer class's, for coalescing and for simplification.
fn thresholds(time: &RunTime) -> Option<(u32, u32)> {
    let value = |key| time.key.series.value_of(key)?.parse().ok();
    value("coalesce-int").zip(value("simplify-int"))
}

/// Tables 2.2 and 2.3.
pub(super) fn timing_errors(context: &Context) -> Result<Report> {
    type Row<'a> = (&'a RunTime, &'a (u32, Vec<f64>));
    let rows: Vec<Row> = nested(context.run_times()?, |time| &time.simultaneous);
    let average = |(_, (_, seconds)): &Row| mean(seconds.iter().copied());
    let published = |(time, (copies, _)): &Row, at_once: Option<u32>, quantity| {
        let at_once = at_once.unwrap_or(*copies).to_string();
        LIU_TABLE_2_2.get([
            &time.key.program,
            &time.key.series.label,
            &at_once,
            quantity,
        ])
    };
    let sheet = Sheet::of(&rows)
        .titled(title(context, "errors in running time"))
        .column(("program", "Program"), |it| &it.0.key.program)
        .column(("thresholds", "Thresholds"), |it| &it.0.key.series.label)
        .column(("simultaneous", "At once"), |it| it.1.0)
        .real(("mean_ms", "Mean, ms"), 3, |it| Some(1e3 * average(it)?))
        .real(("deviation_ms", "Deviation"), 3, |it| {
            let (centre, seconds) = (average(it)?, &it.1.1);
            let squares: f64 = seconds
                .iter()
                .map(|time| (time - centre) * (time - centre))
                .sum();
            Some(1e3 * libm::sqrt(squares / (seconds.len() - 1) as f64))
        })
        .real(("spread_percent", "Spread %"), 2, |it| {
            let (least, most) = extremes(it.1.1.iter().copied())?;
            Some(100.0 * (most / least - 1.0))
        })
        .real(("published_spread_percent", "Pub."), 2, |it| {
            published(it, None, "spread")
        })
        .real(("over_alone", "Over alone"), 3, |it| {
            Some(average(it)? / average(&(it.0, it.0.simultaneous.first()?))?)
        })
        .real(("published_over_alone", "Pub."), 3, |it| {
            Some(published(it, None, "mean")? / published(it, Some(1), "mean")?)
        });
    let notes = [
        "Each row is eight single runs of one build. Spread: the longest over the shortest, less 1.",
        "Thresholds are for coalescing and simplification of the integer class.",
        PUBLISHED_NOTE,
        &context.processor_note(),
    ];
    Ok(sheet.report(context, &notes))
}

/// One program's integer surface, by instructions and by time.
pub(super) fn timed_surface(context: &Context) -> Result<Report> {
    let times = context.run_times()?;
    let own = times
        .iter()
        .filter(|it| it.key.program == times[0].key.program);
    let mut points = Vec::from_iter(
        own.filter_map(|time| Some((thresholds(time)?, time, TimeRatio::of(time)?))),
    );
    points.sort_by_key(|&((coalescing, simplifying), ..)| (simplifying, coalescing));
    let places = distinct(points.iter().map(|it| it.0.0));
    if places.len() < 2 || points.len() != places.len() * places.len() {
        return Err(ReportError::MissingSearch(
            "a series that varies `coalesce-int` and `simplify-int` over the same values",
        ));
    }
    let ops = |time: &RunTime| total(context.observations(), &time.key, &time.key.series.label).ops;
    let over_least = |heights: Vec<f64>| {
        let least = heights.iter().copied().fold(f64::MAX, f64::min);
        Vec::from_iter(heights.iter().map(|height| height / least))
    };
    let surfaces = [
        (
            "instructions",
            over_least(points.iter().map(|it| ops(it.1) as f64).collect()),
        ),
        (
            "time",
            over_least(points.iter().map(|it| it.2.mean).collect()),
        ),
    ];
    let scale = Scale::linear(surfaces.iter().flat_map(|it| it.1.iter().copied()));
    let panels = surfaces.iter().map(|(name, heights)| {
        let places = places.iter().copied().map(f64::from).collect();
        let relief = Relief {
            places,
            heights: heights.clone(),
            scale: scale.clone(),
        };
        (format!("{}, {name}", times[0].key.program), relief)
    });
    let data = Sheet::of(&points)
        .column("program", |it| &it.1.key.program)
        .column("coalescing", |it| it.0.0)
        .column("simplification", |it| it.0.1)
        .column("ops", |it| ops(it.1))
        .ratio("time_ratio", |it| it.2.mean)
        .ratio("time_low", |it| Some(it.2.interval?.low))
        .ratio("time_high", |it| Some(it.2.interval?.high));
    let summary = Sheet::of(&surfaces)
        .column(("measure", "Measure"), |it| it.0)
        .real(("range_percent", "Worst over best, %"), 1, |it| {
            Some(100.0 * (extremes(it.1.iter().copied())?.1 - 1.0))
        })
        .real(("steep_percent", "Steep pairs, %"), 0, |it| {
            Roughness::of(&it.1).steep
        })
        .column(("minima", "Local minima"), |it| Roughness::of(&it.1).minima)
        .real(("correlation", "Correlation with instructions"), 2, |it| {
            correlation(&it.1, &surfaces[0].1)
        });
    let reliefs = Reliefs {
        panels: panels.collect(),
        label: "Over the least",
        data: data.data,
    };
    let steep =
        "Steep: adjacent points that differ by more than the 1.65% that Liu allowed for error.";
    let summary = summary.shown.with_notes([steep, &context.processor_note()]);
    reliefs.report(context, "one surface by instructions and by time", summary)
}

//! Figure 6.8: allocation time against routine size, each version beside the baseline.

use spillway_results::Observation;
use spillway_results::standard::{MICROS, SIZE};

use crate::figure::{Chart, Facet, Panel, Point, Scale, Series};
use crate::frame::Dimension::{Machine, Registers, Weights};
use crate::frame::{Dimension, groups};
use crate::output::Plot;
use crate::table::Sheet;
use crate::{Context, Figure, Report, Result, distinct};

const MICROS_PER_MILLI: f64 = 1000.0;

/// Zero has no logarithm, so a time too short to measure is drawn as a microsecond.
fn point(observation: &Observation) -> Point {
    let [size, micros] = [&SIZE, &MICROS].map(|metric| observation.count(metric).max(1) as f64);
    Point::new(size, micros / MICROS_PER_MILLI)
}

pub(super) fn figure_6_8(context: &Context) -> Result<Report> {
    let (all, baseline) = (context.observations(), context.baseline);
    let x = Scale::log(all.iter().map(|it| point(it).x));
    let y = Scale::log(all.iter().map(|it| point(it).y));
    let mut versions = distinct(all.iter().map(Observation::label));
    if versions.len() > 1 {
        versions.retain(|&version| version != baseline);
    }
    let mut panels = Vec::new();
    for facet in Facet::across_registers(all)? {
        let series = |version: &str| {
            let own = facet.observations.iter().filter(|it| it.label() == version);
            let series = Series::new(context.legend(version), own.map(|it| point(it)));
            (!series.points.is_empty()).then_some(series)
        };
        panels.extend(versions.iter().map(|&version| {
            let both = distinct([baseline, version]).into_iter().filter_map(series);
            let title = facet.title_of(version);
            Panel::new(title, x.clone(), y.clone(), both.collect())
        }));
    }
    let counts = distinct(all.iter().map(|it| it.registers().to_string())).join(", ");
    let note = format!("A point for each routine at each register count ({counts}).");
    let (x_label, y_label) = ("Routine size (operations)", "Allocation time (ms)");
    let figure = Figure::new(Chart::Scatter, x_label, y_label)
        .with_panels(panels)
        .with_notes([note]);
    let data = Sheet::of(all)
        .keyed(|it| &it.key)
        .column("program", |it| &it.key.program)
        .column("routine", |it| &it.key.routine)
        .column("size", |it| it.get(&SIZE))
        .column("micros", |it| it.get(&MICROS));
    let series = groups(all, &[Machine, Weights, Registers, Dimension::Series]);
    let summary = Sheet::of(&series)
        .keyed(|all| &all[0].key)
        .column("routines", Vec::len)
        .column("least_micros", |all| {
            all.iter().map(|it| it.count(&MICROS)).min()
        })
        .column("most_micros", |all| {
            all.iter().map(|it| it.count(&MICROS)).max()
        });
    let title = "Figure 6.8, allocation time against routine size";
    context.figure(title, Plot::new(figure, data.data, summary.data))
}

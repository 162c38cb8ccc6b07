//! The memory that assignment needs over MaxSize, by class of graph.

use crate::draft::distinct;
use crate::figure::{Panel, Point, Scale, Series};
use crate::sheet::{Sheet, percent, ratio};
use crate::statistics::mean;
use crate::{Context, Figure, Report, ReportError};

const NAME: &str = "scratchpad-fragmentation";

const NOTES: [&str; 3] = [
    "Random instances that keep a memory nearly full, with about eight buffers live at once. Every placement was validated.",
    "Mean and worst: the least memory found, over MaxSize. Bound: the mean of what is proven to be needed.",
    "Fits and proven: the percentages of instances that fit in MaxSize, and whose least memory is proven.",
];

/// One instance under one assigner.
#[derive(Clone, Copy, Debug)]
pub struct FragmentationRow {
    pub class: &'static str,
    pub buffers: u32,
    pub assigner: &'static str,
    pub max_size: u64,
    pub needed: u64,
    pub bound: u64,
}

pub(super) fn fragmentation(context: &Context) -> Result<Report, ReportError> {
    let rows = &context.local.fragmentation;
    rows.first().ok_or(ReportError::NoTable("fragmentation"))?;
    let mut sheet = Sheet::new(
        "Memory needed over MaxSize",
        "buffers=Buffers,class=Graph,assigner=Assignment,instances=Instances,mean=Mean,worst=Worst,bound=Bound,\
         fits_percent=Fits %,proven_percent=Proven %",
    );
    let (classes, mut panels) = (distinct(rows.iter().map(|row| row.class)), Vec::new());
    for buffers in distinct(rows.iter().map(|row| row.buffers)) {
        let assigners = distinct(rows.iter().map(|row| row.assigner)).into_iter();
        let mut series = Vec::from_iter(assigners.map(|label| Series {
            label: label.to_owned(),
            points: Vec::new(),
        }));
        for (at, &class) in classes.iter().enumerate() {
            for Series { label, points } in &mut series {
                let own = Vec::from_iter(rows.iter().filter(|row| {
                    (row.buffers, row.class, row.assigner) == (buffers, class, label)
                }));
                let over = |measure: fn(&FragmentationRow) -> u64| {
                    Vec::from_iter(
                        own.iter()
                            .map(|row| measure(row) as f64 / row.max_size as f64),
                    )
                };
                let share = |holds: fn(&FragmentationRow) -> bool| {
                    percent(own.iter().filter(|row| holds(row)).count(), own.len())
                };
                let needed = over(|row| row.needed);
                let Some(average) = mean(&needed) else {
                    continue;
                };
                sheet.push(vec![
                    buffers.into(),
                    class.into(),
                    label.as_str().into(),
                    own.len().into(),
                    ratio(Some(average)),
                    ratio(needed.into_iter().reduce(f64::max)),
                    ratio(mean(&over(|row| row.bound))),
                    share(|row| row.needed == row.max_size),
                    share(|row| row.needed == row.bound),
                ]);
                points.push(Point::new(at as f64, average));
            }
        }
        let x = Scale::Groups(classes.iter().map(|&class| class.to_owned()).collect());
        panels.push(Panel {
            title: Some(format!("{buffers} buffers")),
            y: x.clone(),
            x,
            series,
            level: None,
            relief: None,
        });
    }
    let heights = panels
        .iter()
        .flat_map(|panel| &panel.series)
        .flat_map(|series| &series.points)
        .map(|point| point.y);
    let y = Scale::linear(heights.chain([1.0]));
    panels.iter_mut().for_each(|panel| panel.y = y.clone());
    let figure = Figure {
        x_label: "Class of interval graph".into(),
        y_label: "Memory over MaxSize (mean)".into(),
        origin: 1.0,
        origin_label: Some("MaxSize".into()),
        warning: context.provenance.warning(),
        panels,
        ..Figure::default()
    };
    let mut report = sheet.report(context, NAME, &NOTES);
    report.files.extend(figure.files(NAME, context.style)?);
    Ok(report)
}

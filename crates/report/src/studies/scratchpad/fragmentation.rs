//! The memory that assignment needs over MaxSize, by class of graph.

use spillway_results::standard::local_memory::{MAX_SIZE, NEEDED, NEEDED_BOUND};
use spillway_results::{Metric, Observation};

use super::{case, numeric_case, placements};
use crate::figure::means::{Mean, panels};
use crate::figure::{Chart, Point};
use crate::frame::Dimension::Varied;
use crate::frame::groups;
use crate::statistics::mean;
use crate::table::Sheet;
use crate::{Context, Figure, Report, ReportError, Result, distinct};

const NOTES: [&str; 3] = [
    "Random instances that keep a memory nearly full, with about eight buffers live at once. Every placement was validated.",
    "Mean and worst: the least memory found, over MaxSize. Bound: the mean of what is proven to be needed.",
    "Fits and proven: the percentages of instances that fit in MaxSize, and whose least memory is proven.",
];

/// Those of one size and class of graph, under one assigner.
type Instances<'a> = Vec<&'a Observation>;

fn over_max_size(instances: &Instances, metric: &Metric) -> impl Iterator<Item = f64> {
    instances
        .iter()
        .map(|it| it.count(metric) as f64 / it.count(&MAX_SIZE) as f64)
}

/// How many instances need just `metric`, and how many there are.
fn needing(instances: &Instances, metric: &Metric) -> (usize, usize) {
    let exact = instances
        .iter()
        .filter(|it| it.get(&NEEDED) == it.get(metric));
    (exact.count(), instances.len())
}

pub(super) fn fragmentation(context: &Context) -> Result<Report> {
    let all = placements(context, &NEEDED);
    all.first().ok_or(ReportError::NoTable("fragmentation"))?;
    let classes = distinct(all.iter().map(|it| case(it, "class").to_owned()));
    let mut rows = groups(all, &["buffers", "class", "assigner"].map(Varied));
    rows.sort_by_key(|it| {
        let class = classes.iter().position(|own| own == case(it[0], "class"));
        (numeric_case(it[0], "buffers"), class)
    });
    let sheet = Sheet::of(&rows)
        .titled("Memory needed over MaxSize")
        .column(("buffers", "Buffers"), |it| numeric_case(it[0], "buffers"))
        .column(("class", "Graph"), |it| case(it[0], "class"))
        .column(("assigner", "Assignment"), |it| case(it[0], "assigner"))
        .column(("instances", "Instances"), Vec::len)
        .ratio(("mean", "Mean"), |it| mean(over_max_size(it, &NEEDED)))
        .ratio(("worst", "Worst"), |it| {
            over_max_size(it, &NEEDED).reduce(f64::max)
        })
        .ratio(("bound", "Bound"), |it| {
            mean(over_max_size(it, &NEEDED_BOUND))
        })
        .percent(("fits_percent", "Fits %"), |it| needing(it, &MAX_SIZE))
        .percent(("proven_percent", "Proven %"), |it| {
            needing(it, &NEEDED_BOUND)
        });
    let means = Vec::from_iter(rows.iter().map(|it| Mean {
        panel: Some(format!("{} buffers", case(it[0], "buffers"))),
        legend: case(it[0], "assigner").into(),
        group: Some(case(it[0], "class").into()),
        point: mean(over_max_size(it, &NEEDED)).map(|mean| Point::new(0.0, mean)),
    }));
    let titles = distinct(means.iter().map(|mean| mean.panel.clone()));
    let (x_label, y_label) = ("Class of interval graph", "Memory over MaxSize (mean)");
    let figure = Figure::new(Chart::Bars, x_label, y_label)
        .with_origin(1.0, "MaxSize")
        .with_panels(panels(titles, &classes, &means, 1.0));
    Ok(sheet
        .report(context, &NOTES)
        .with(context.pictures("", figure)?))
}

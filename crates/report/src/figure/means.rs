//! Series' means side by side: the layout that a `[[figure]]` and other such figures share.

use super::{Chart, Figure, Panel, Point, Scale, Series};
use crate::table::is_weighted;
use crate::{Context, distinct};

/// One bar, one layer of a stack, or one point of a line.
pub(crate) struct Mean {
    /// The title of its panel.
    pub(crate) panel: Option<String>,
    pub(crate) legend: String,
    /// Its place along the horizontal axis. With none, it is shown in every group.
    pub(crate) group: Option<String>,
    /// Its x is ignored. There is none if no routine ran.
    pub(crate) point: Option<Point>,
}

/// A panel for each title, all on one scale that holds `origin`. Groups are evenly spaced.
pub(crate) fn panels(
    titles: impl IntoIterator<Item = Option<String>>,
    groups: &[String],
    means: &[Mean],
    origin: f64,
) -> Vec<Panel> {
    let points = means.iter().filter_map(|mean| mean.point.as_ref());
    let y = Scale::linear(points.flat_map(Point::heights).chain([origin]));
    let legends = distinct(means.iter().map(|mean| &mean.legend));
    let series = |title: &Option<String>, legend: &String| {
        let is_own = |mean: &&Mean| mean.legend == *legend && mean.panel == *title;
        let own = Vec::from_iter(means.iter().filter(is_own));
        let points = (0u32..).zip(groups).flat_map(|(at, group)| {
            let is_there = move |mean: &&&Mean| mean.group.as_ref().is_none_or(|own| own == group);
            let points = own.iter().filter(is_there).filter_map(|mean| mean.point);
            points.map(move |point| Point {
                x: at.into(),
                ..point
            })
        });
        // A gap for a series that the panel lacks would read as a bar of no height.
        (!own.is_empty()).then(|| Series::new(legend, points))
    };
    let panel = |title: Option<String>| {
        let series = Vec::from_iter(legends.iter().filter_map(|legend| series(&title, legend)));
        Panel::new(title, Scale::Groups(groups.to_vec()), y.clone(), series)
    };
    titles.into_iter().map(panel).collect()
}

/// An empty figure for geometric means of the cost, with a line for the baseline.
pub(crate) fn relative_to(context: &Context, baseline: &str) -> Figure {
    let quantity = match is_weighted(context.observations()) {
        true => "cost",
        false => "operations",
    };
    let y_label = format!("Relative {quantity} (geometric mean)");
    Figure::new(Chart::Bars, "Registers", y_label).with_origin(1.0, context.legend(baseline))
}

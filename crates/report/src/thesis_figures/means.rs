//! Series' means side by side: Figures 6.1 to 6.3, and the layout that other such figures share.

use super::custom::{Axis, FigureKind, FigureSpec, Measure, draft};
use super::distinct;
use super::facet::Facet;
use crate::figure::{Panel, Point, Scale, Series};
use crate::row::weighted;
use crate::{Context, Report, ReportError, Row};

const BY_REGISTERS: FigureSpec = FigureSpec {
    kind: FigureKind::Bars,
    x: Axis::Registers,
    y: Measure::Geomean,
};

/// One bar, or one point of a line.
pub(super) struct Mean<'a> {
    /// Any of the rows that it sums up.
    pub(super) row: &'a Row,
    pub(super) label: String,
    /// With no group, the mean is shown in every group.
    pub(super) group: Option<String>,
    /// Its x is ignored. There is none if no routine ran.
    pub(super) point: Option<Point>,
}

/// A panel for each facet, all on one scale that holds `origin`.
pub(super) fn panels(
    facets: &[Facet],
    groups: &[String],
    means: &[Mean],
    origin: f64,
) -> Vec<Panel> {
    let heights = means
        .iter()
        .filter_map(|mean| mean.point.as_ref())
        .flat_map(Point::heights);
    let y = Scale::linear(heights.chain([origin]));
    let labels = distinct(means.iter().map(|mean| &mean.label));
    let panel = |facet: &Facet| {
        let series = |&label: &&String| {
            let own = Vec::from_iter(
                means
                    .iter()
                    .filter(|mean| mean.label == *label && facet.holds(mean.row)),
            );
            let point = |(at, group): (usize, &String)| {
                let mean = own
                    .iter()
                    .find(|mean| mean.group.as_ref().is_none_or(|own| own == group))?;
                Some(Point {
                    x: at as f64,
                    ..mean.point?
                })
            };
            Series {
                label: label.clone(),
                points: groups.iter().enumerate().filter_map(point).collect(),
            }
        };
        Panel {
            level: None,
            relief: None,
            title: facet.title(None),
            x: Scale::Groups(groups.to_vec()),
            y: y.clone(),
            series: labels.iter().map(series).collect(),
        }
    };
    facets.iter().map(panel).collect()
}

pub(super) fn ratio_label(rows: &[Row]) -> String {
    let quantity = if weighted(rows) { "cost" } else { "operations" };
    format!("Relative {quantity} (geometric mean)")
}

/// The baseline as a legend names it.
pub(super) fn baseline_label(baseline: &str) -> String {
    if baseline == "CB" {
        "Chaitin-Briggs"
    } else {
        baseline
    }
    .to_owned()
}

pub(super) fn figure_6_1(context: &Context) -> Result<Report, ReportError> {
    let label = |row: &Row| match &row.varied[..] {
        [(key, size)] if key == "block-size" && row.group == "classic" => match size.as_str() {
            "0" => "No block limit".to_owned(),
            size => format!("Limit {size}"),
        },
        _ => row.series.clone(),
    };
    let title = "Figure 6.1, the classic allocator at each block size";
    draft(context, &BY_REGISTERS, label)?.report(context, "figure-6.1", title)
}

pub(super) fn figure_6_2(context: &Context) -> Result<Report, ReportError> {
    settings(context, "figure-6.2", "Figure 6.2, unlimited blocks")
}

pub(super) fn figure_6_3(context: &Context) -> Result<Report, ReportError> {
    settings(context, "figure-6.3", "Figure 6.3, blocks of one operation")
}

fn settings(context: &Context, name: &str, title: &str) -> Result<Report, ReportError> {
    draft(context, &BY_REGISTERS, |row| row.series.clone())?.report(context, name, title)
}

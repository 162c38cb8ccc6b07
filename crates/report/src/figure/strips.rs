//! Panels with more bars than fit across the page, continued in strips below one another.

use super::chart::{GROUP_FILL, TAG_WIDTH, tag};
use super::{Chart, Figure, FigureStyle, Panel, Point, Scale, Series};

// Lengths in ems.
/// Enough to show a bar's colour and hatching between its edges.
const THINNEST_BAR: f64 = 0.45;
/// Enough for a turned label.
const THINNEST_GROUP: f64 = 1.3;
/// What the margins and the vertical axis take of a panel's width.
const BESIDE_PLOT: f64 = 8.0;

fn names(panel: &Panel) -> &[String] {
    match &panel.x {
        Scale::Groups(names) => names,
        _ => &[],
    }
}

/// Gives every bar enough width, by putting one panel in a row and dividing those that need more.
pub(super) fn divide(figure: &mut Figure, style: &FigureStyle) {
    let bar = match figure.chart {
        Chart::Stacks => TAG_WIDTH * tag(figure.labels().len().saturating_sub(1)).len() as f64,
        _ => THINNEST_BAR,
    };
    let page = style.width / style.font_size;
    let fitting = |panel: &Panel, width: f64| {
        let group = (bar * panel.series.len() as f64 / GROUP_FILL).max(THINNEST_GROUP);
        (((width - BESIDE_PLOT) / group) as usize).max(1)
    };
    let is_wide = |panel: &Panel| names(panel).len() > fitting(panel, page / 2.0);
    figure.is_one_column = figure.panels.iter().any(is_wide);
    let strips = (figure.panels.iter()).flat_map(|panel| strips(panel, fitting(panel, page)));
    figure.panels = strips.collect();
}

/// Of equal length, with at most `most` groups each. The first has the title.
fn strips(panel: &Panel, most: usize) -> Vec<Panel> {
    let names = names(panel);
    if names.len() <= most {
        return vec![panel.clone()];
    }
    let length = names.len().div_ceil(names.len().div_ceil(most));
    let strip = |(nth, names): (usize, &[String])| {
        let start = (nth * length) as f64;
        let moved = |x: f64| Some(x - start).filter(|x| (-0.5..length as f64 - 0.5).contains(x));
        let point = |it: &Point| {
            Some(Point {
                x: moved(it.x)?,
                ..*it
            })
        };
        let series = |it: &Series| Series::new(&it.label, it.points.iter().filter_map(point));
        let mut names = names.to_vec();
        names.resize(length, String::new());
        Panel {
            title: panel.title.clone().filter(|_| nth == 0),
            x: Scale::Groups(names),
            series: panel.series.iter().map(series).collect(),
            divider: panel.divider.and_then(moved).filter(|&x| x > 0.0),
            ..panel.clone()
        }
    };
    names.chunks(length).enumerate().map(strip).collect()
}

//! A placement: time against address.

use std::ops::Range;

use crate::Figure;
use crate::figure::{Chart, Panel, Point, Scale, Series};

/// More would be smaller than a dot, and make a huge file.
const MOST_DRAWN: usize = 20_000;

/// A buffer in local memory, or one part of a buffer that has gaps.
#[derive(Clone, Debug)]
pub struct Placed {
    /// Buffers with the same number look alike.
    pub look: usize,
    pub time: Range<i64>,
    /// What runs past the capacity wraps around.
    pub addresses: Range<u64>,
}

pub fn draw_placement(buffers: &[Placed], capacity: u64) -> Figure {
    let mut drawn = Vec::from_iter(
        buffers
            .iter()
            .filter(|it| !it.time.is_empty() && !it.addresses.is_empty()),
    );
    drawn.sort_by_key(|it| it.time.start);
    let notes =
        (drawn.len() > MOST_DRAWN).then(|| format!("Only the first {MOST_DRAWN} boxes are drawn."));
    drawn.truncate(MOST_DRAWN);
    let series = drawn.iter().map(
        |Placed {
             look,
             time,
             addresses,
         }| {
            let runs = [
                addresses.start..addresses.end.min(capacity),
                addresses.start.saturating_sub(capacity)..addresses.end.saturating_sub(capacity),
            ];
            let corners = runs
                .into_iter()
                .filter(|run| !run.is_empty())
                .flat_map(|run| [(time.start, run.start), (time.end, run.end)]);
            (
                look % Chart::BOX_LOOKS,
                Vec::from_iter(corners.map(|(x, y)| Point::new(x as f64, y as f64))),
            )
        },
    );
    let mut all = vec![
        Series {
            label: String::new(),
            points: Vec::new()
        };
        Chart::BOX_LOOKS
    ];
    series.for_each(|(look, corners)| all[look].points.extend(corners));
    let (first, last) = (
        drawn.first().map_or(0, |it| it.time.start),
        drawn.iter().map(|it| it.time.end).max().unwrap_or(1),
    );
    let (low, high) = (first as f64, last as f64);
    Figure {
        chart: Chart::Boxes,
        x_label: "Time".into(),
        y_label: "Address".into(),
        origin: capacity as f64,
        origin_label: Some("Capacity".into()),
        panels: vec![Panel {
            title: None,
            // Times can be too large for a float to tell apart.
            x: Scale::Whole {
                low,
                high: high.max(low + low.abs() * 1e-6),
            },
            y: Scale::linear([0.0, capacity as f64]),
            series: all,
            level: None,
            relief: None,
        }],
        notes: Vec::from_iter(notes),
        ..Figure::default()
    }
}

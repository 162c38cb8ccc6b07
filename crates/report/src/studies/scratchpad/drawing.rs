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
    let mut drawn = Vec::from_iter(buffers);
    drawn.retain(|it| !it.time.is_empty() && !it.addresses.is_empty());
    drawn.sort_by_key(|it| it.time.start);
    let notes =
        (drawn.len() > MOST_DRAWN).then(|| format!("Only the first {MOST_DRAWN} boxes are drawn."));
    drawn.truncate(MOST_DRAWN);
    let mut series = vec![Series::new("", []); Chart::BOX_LOOKS];
    for buffer in &drawn {
        let (time, Range { start, end }) = (&buffer.time, &buffer.addresses);
        let wrapped = start.saturating_sub(capacity)..end.saturating_sub(capacity);
        for run in [*start..capacity.min(*end), wrapped]
            .iter()
            .filter(|run| !run.is_empty())
        {
            let corners = [(time.start, run.start), (time.end, run.end)];
            let corners = corners.map(|(x, y)| Point::new(x as f64, y as f64));
            series[buffer.look % Chart::BOX_LOOKS]
                .points
                .extend(corners);
        }
    }
    let low = drawn.first().map_or(0, |it| it.time.start) as f64;
    let high = drawn.iter().map(|it| it.time.end).max().unwrap_or(1) as f64;
    // Times can be too large for a float to tell apart.
    let x = Scale::whole(low, high.max(low + low.abs() * 1e-6));
    let y = Scale::linear([0.0, capacity as f64]);
    Figure::new(Chart::Boxes, "Time", "Address")
        .with_origin(capacity as f64, "Capacity")
        .with_panels([Panel::new(None, x, y, series)])
        .with_notes(notes)
}

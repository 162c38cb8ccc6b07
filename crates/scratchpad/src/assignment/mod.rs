//! Assignment: an offset for every buffer.
//!
//! The cheap ways go first: the linear algorithm where it applies, then a heuristic. Exact searches
//! follow, as far as the work limit lets them.

mod bound;
mod classes;
mod first_fit;
mod hints;
mod least;
mod occupancy;
mod outline;
mod pairwise;
mod ship;
mod skyline;
mod submarine;

pub use classes::{GraphClass, classify};
pub(crate) use first_fit::FirstFit;
pub(crate) use hints::follow_hints;
pub use least::{Least, least_capacity};

use crate::buffer::{Component, components};
use crate::constraints::is_plain;
use crate::{Buffer, Memory, Work};

pub(crate) enum Fit {
    Placed(Vec<u64>),
    Impossible,
    /// The work ran out.
    Unknown,
}

/// The heuristics' placements, best bet first. Each leaves out what does not fit. All buffers take room.
pub(crate) fn heuristics(
    buffers: &[Buffer],
    memory: Memory,
) -> impl Iterator<Item = Vec<Option<u64>>> {
    let has_hints = buffers.iter().any(|it| it.constraints().hint.is_some());
    let hinted = has_hints.then(|| first_fit::hinted(buffers, memory));
    let has_fixed = buffers.iter().any(Buffer::is_fixed);
    let skylines = (!has_fixed).then(|| skyline::skylines(buffers, memory.capacity));
    let first_fits =
        (!is_plain(buffers, memory)).then(|| first_fit::in_each_order(buffers, memory));
    let others = skylines
        .into_iter()
        .flatten()
        .chain(first_fits.into_iter().flatten());
    hinted.into_iter().chain(others)
}

/// The offsets, if no buffer is left out.
fn complete(offsets: Vec<Option<u64>>) -> Option<Vec<u64>> {
    offsets.into_iter().collect()
}

/// The offsets of buffers that take no room, which is all that remains when the components have theirs.
pub(crate) fn default_offsets(buffers: &[Buffer]) -> impl Iterator<Item = u64> {
    buffers.iter().map(|it| it.constraints().fixed.unwrap_or(0))
}

pub(crate) fn fit(buffers: &[Buffer], memory: Memory, work: &mut Work) -> Fit {
    if bound::capacity_bound(buffers, memory.wraps) > memory.capacity {
        return Fit::Impossible;
    }
    let heuristic = |_, buffers: &[Buffer]| heuristics(buffers, memory).find_map(complete);
    fit_all(buffers, &components(buffers), memory, work, heuristic)
}

/// `heuristic` gets each component's number and buffers. The capacity is no less than its bound.
fn fit_all(
    buffers: &[Buffer],
    parts: &[Component],
    memory: Memory,
    work: &mut Work,
    heuristic: impl Fn(usize, &[Buffer]) -> Option<Vec<u64>>,
) -> Fit {
    let mut offsets = Vec::from_iter(default_offsets(buffers));
    for (nth, part) in parts.iter().enumerate() {
        let heuristic = || heuristic(nth, &part.buffers);
        match fit_connected(&part.buffers, memory, work, heuristic) {
            Fit::Placed(own) => part.scatter(own, &mut offsets),
            failure => return failure,
        }
    }
    Fit::Placed(offsets)
}

fn fit_connected(
    buffers: &[Buffer],
    memory: Memory,
    work: &mut Work,
    heuristic: impl FnOnce() -> Option<Vec<u64>>,
) -> Fit {
    let (Memory { capacity, wraps }, is_plain) = (memory, is_plain(buffers, memory));
    let linear = match (wraps, is_plain) {
        (false, _) => None,
        (true, true) => classes::linear(buffers, capacity).map(|(_, offsets)| offsets),
        (true, false) => classes::linear_padded(buffers, capacity),
    };
    if let Some(offsets) = linear.or_else(heuristic) {
        return Fit::Placed(offsets);
    }
    if !wraps && !buffers.iter().any(Buffer::has_raised_window) {
        return ship::search(buffers, capacity, work);
    }
    // Ship building neither wraps nor goes beneath a window, so here its failure proves nothing.
    // But what it finds is valid, and it is the stronger search.
    let exhaustive = |work: &mut Work| match is_plain {
        true => submarine::search(buffers, capacity, work),
        false => pairwise::search(buffers, memory, work),
    };
    if let found @ (Fit::Placed(_) | Fit::Impossible) = work.with_share(20, exhaustive) {
        return found;
    }
    match ship::search(buffers, capacity, work) {
        Fit::Impossible => exhaustive(work),
        found => found,
    }
}

/// Luby, Sinclair and Zuckerman's sequence 1, 1, 2, 1, 1, 2, 4, ..., for the lengths of a search's runs.
fn luby(run: u64) -> u64 {
    let half = 1 << run.ilog2();
    if run == 2 * half - 1 {
        half
    } else {
        luby(run - half + 1)
    }
}

pub(crate) fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

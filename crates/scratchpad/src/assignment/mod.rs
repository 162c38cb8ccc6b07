//! Assignment: an offset for every buffer.
//!
//! The cheap ways go first: the linear algorithm where it applies, then a heuristic. Exact searches
//! follow, as far as the work limit lets them.

mod classes;
mod ship;
mod skyline;
mod submarine;

pub use classes::{GraphClass, classify};
pub(crate) use skyline::skylines;

use crate::buffer::{Component, components};
use crate::{Buffer, Work, max_size};

pub(crate) enum Fit {
    Placed(Vec<u64>),
    Impossible,
    /// The work ran out.
    Unknown,
}

pub(crate) fn fit(buffers: &[Buffer], capacity: u64, wraps: bool, work: &mut Work) -> Fit {
    if max_size(buffers) > capacity {
        return Fit::Impossible;
    }
    let heuristic = |_, buffers: &[Buffer]| {
        skylines(buffers, capacity).find_map(|offsets| offsets.into_iter().collect())
    };
    let parts = components(buffers);
    fit_all(buffers.len(), &parts, (capacity, wraps), work, heuristic)
}

/// `heuristic` gets each component's number and buffers.
fn fit_all(
    count: usize,
    parts: &[Component],
    (capacity, wraps): (u64, bool),
    work: &mut Work,
    heuristic: impl Fn(usize, &[Buffer]) -> Option<Vec<u64>>,
) -> Fit {
    let mut offsets = vec![0; count];
    for (nth, part) in parts.iter().enumerate() {
        let heuristic = || heuristic(nth, &part.buffers);
        match fit_connected(&part.buffers, capacity, wraps, work, heuristic) {
            Fit::Placed(own) => part.scatter(own, &mut offsets),
            failure => return failure,
        }
    }
    Fit::Placed(offsets)
}

fn fit_connected(
    buffers: &[Buffer],
    capacity: u64,
    wraps: bool,
    work: &mut Work,
    heuristic: impl FnOnce() -> Option<Vec<u64>>,
) -> Fit {
    let linear = wraps
        .then(|| classes::linear(buffers, capacity))
        .flatten()
        .map(|(_, offsets)| offsets);
    if let Some(offsets) = linear.or_else(heuristic) {
        return Fit::Placed(offsets);
    }
    let glance =
        wraps.then(|| work.with_share(20, |work| submarine::search(buffers, capacity, work)));
    if let Some(found @ (Fit::Placed(_) | Fit::Impossible)) = glance {
        return found;
    }
    // Whatever fits contiguously fits with wrap-around too, and that search is the stronger.
    match ship::search(buffers, capacity, work) {
        Fit::Impossible if wraps => submarine::search(buffers, capacity, work),
        found => found,
    }
}

/// The least memory that was found to hold every buffer.
#[derive(Clone, Debug)]
pub struct Least {
    pub capacity: u64,
    pub offsets: Vec<u64>,
    /// No less memory can.
    pub bound: u64,
}

pub fn least_capacity(buffers: &[Buffer], wraps: bool, mut work: Work) -> Least {
    let mut least = Least {
        capacity: 0,
        offsets: vec![0; buffers.len()],
        bound: max_size(buffers),
    };
    // A limit only cuts a skyline short, so the lowest serves every trial.
    let (parts, mut lowest) = (components(buffers), Vec::new());
    for part in &parts {
        let all = skylines(&part.buffers, u64::MAX).map(|offsets| {
            let offsets = Vec::from_iter(offsets.into_iter().flatten());
            let tops = offsets.iter().zip(&part.buffers);
            (tops.map(|(at, it)| at + it.size).fold(0, u64::max), offsets)
        });
        let (height, offsets) = all.min_by_key(|it| it.0).unwrap_or_default();
        least.capacity = least.capacity.max(height);
        part.scatter(offsets.iter().copied(), &mut least.offsets);
        lowest.push((height, offsets));
    }
    // Offsets are sums of sizes. MaxSize is tried first, since it is often enough; then bisection.
    let step = buffers
        .iter()
        .filter(|it| it.takes_room())
        .fold(0, |step, it| gcd(step, it.size));
    let (mut low, mut trial) = (least.bound, least.bound);
    while low < least.capacity {
        let heuristic = |nth: usize, _: &_| (lowest[nth].0 <= trial).then(|| lowest[nth].1.clone());
        let fit = |work: &mut _| fit_all(buffers.len(), &parts, (trial, wraps), work, heuristic);
        match work.with_share(3, fit) {
            Fit::Placed(offsets) => (least.capacity, least.offsets) = (trial, offsets),
            Fit::Impossible => (low, least.bound) = (trial + step, trial + step),
            Fit::Unknown => low = trial + step,
        }
        trial = low + least.capacity.saturating_sub(low) / step / 2 * step;
    }
    least
}

pub(crate) fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

//! The heuristic that knows every constraint: each buffer in turn takes the lowest offset at which
//! all its rectangles are free.

use std::cmp::Reverse;
use std::ops::Range;

use super::occupancy::Occupancy;
use super::skyline::{URGENCIES, Urgency, skylines};
use crate::buffer::{Footprint, cliques, footprints};
use crate::constraints::is_plain;
use crate::{Buffer, Memory};

/// The offsets that may be tried, shared among the rectangles so that the work stays near linear.
/// A buffer that has had its share goes on top of its neighbours.
const TRIES: usize = 20_000_000;
const FEWEST_TRIES: usize = 32;

/// With more buffers, only the first order is tried.
const MOST_FOR_EVERY_ORDER: usize = 50_000;

/// One placement for each order. What does not fit is left out. All buffers take room.
///
/// The first orders are those of the skylines, from the bottom up, so first fit lets a skyline's
/// buffers sink into the gaps and steers them round the fixed ones. The others are by urgency.
pub(super) fn in_each_order(
    buffers: &[Buffer],
    memory: Memory,
) -> impl Iterator<Item = Vec<Option<u64>>> {
    let bottom_up = skylines(buffers, memory.capacity).map(|offsets| {
        let mut order = Vec::from_iter(0..offsets.len());
        order.sort_by_key(|&at| offsets[at].unwrap_or(u64::MAX));
        order
    });
    let urgent_first = URGENCIES
        .into_iter()
        .map(|urgency| by_urgency(buffers, urgency));
    let most = if buffers.len() > MOST_FOR_EVERY_ORDER {
        1
    } else {
        usize::MAX
    };
    let orders = bottom_up.chain(urgent_first).take(most);
    orders.map(move |order| place(buffers, memory, order, |_| None))
}

/// A placement in which each buffer first tries its hint.
pub(super) fn hinted(buffers: &[Buffer], memory: Memory) -> Vec<Option<u64>> {
    let order = by_urgency(buffers, URGENCIES[0]);
    place(buffers, memory, order, |it| it.constraints().hint)
}

fn by_urgency(buffers: &[Buffer], urgency: Urgency) -> Vec<usize> {
    let (spans, _) = cliques(buffers);
    let mut order = Vec::from_iter(0..buffers.len());
    order.sort_by_cached_key(|&at| Reverse(urgency(&buffers[at], &spans[at])));
    order
}

/// The fixed buffers go first, then those with a hint that is free, and then the rest.
fn place(
    buffers: &[Buffer],
    memory: Memory,
    order: Vec<usize>,
    hint: fn(&Buffer) -> Option<u64>,
) -> Vec<Option<u64>> {
    let (footprints, cliques) = footprints(buffers);
    let mut first_fit = FirstFit::new(buffers, (&footprints, cliques), memory);
    let mut offsets = vec![None; buffers.len()];
    let fixed = order
        .iter()
        .filter_map(|&at| Some((at, buffers[at].constraints().fixed?)));
    let hinted = order
        .iter()
        .filter_map(|&at| Some((at, hint(&buffers[at])?)));
    for (at, offset) in fixed.chain(hinted) {
        if offsets[at].is_none() && buffers[at].may_lie_at(offset, memory) {
            offsets[at] = first_fit.place(at, offset, offset);
        }
    }
    first_fit.place_rest(&mut offsets, order);
    offsets
}

pub(crate) struct FirstFit<'a> {
    buffers: &'a [Buffer],
    footprints: &'a [Vec<Footprint>],
    memory: Memory,
    taken: Occupancy,
    most_tries: usize,
}

impl<'a> FirstFit<'a> {
    pub(crate) fn new(
        buffers: &'a [Buffer],
        (footprints, cliques): (&'a [Vec<Footprint>], usize),
        memory: Memory,
    ) -> Self {
        let rectangles: usize = footprints.iter().map(Vec::len).sum();
        Self {
            buffers,
            footprints,
            memory,
            taken: Occupancy::new(cliques),
            most_tries: (TRIES / rectangles.max(1)).max(FEWEST_TRIES),
        }
    }

    /// Adds to a placement whatever else fits, in that order.
    pub(crate) fn fill(&mut self, offsets: &mut [Option<u64>], order: Vec<usize>) {
        for (at, offset) in offsets.iter().enumerate() {
            offset.inspect(|&offset| self.take(at, offset));
        }
        self.place_rest(offsets, order);
    }

    fn place_rest(&mut self, offsets: &mut [Option<u64>], order: Vec<usize>) {
        // Plain problems leave wrapping to submarine building.
        let memory = Memory {
            wraps: self.memory.wraps && !is_plain(self.buffers, self.memory),
            ..self.memory
        };
        for at in order {
            if offsets[at].is_none() && !self.buffers[at].is_fixed() {
                let last = memory.last_offset(self.buffers[at].size);
                offsets[at] = last.and_then(|last| self.place(at, 0, last));
            }
        }
    }

    /// The addresses of a window: those before the end of the memory, and those that wrap.
    fn addresses(&self, offset: u64, window: &Range<u64>) -> [Range<u64>; 2] {
        let (start, end, capacity) = (
            offset + window.start,
            offset + window.end,
            self.memory.capacity,
        );
        [
            start..end.min(capacity),
            start.saturating_sub(capacity)..end.saturating_sub(capacity),
        ]
    }

    fn take(&mut self, at: usize, offset: u64) {
        for Footprint { span, window } in &self.footprints[at] {
            for run in self.addresses(offset, window) {
                if !run.is_empty() {
                    self.taken.take(span, run);
                }
            }
        }
    }

    /// Takes the first free offset from `first`, which is aligned, to `last`.
    fn place(&mut self, at: usize, first: u64, last: u64) -> Option<u64> {
        let mut neighbours = Vec::new();
        for Footprint { span, window } in &self.footprints[at] {
            self.taken
                .during(span, |set| neighbours.push((set, window)));
        }
        let (mut offset, mut tries) = (first, 0);
        while offset <= last {
            // For each obstacle, the offset at which the window would be past it.
            let clearing = neighbours.iter().filter_map(|&(set, window)| {
                let [straight, wrapped] = self.addresses(offset, window);
                let wrapped_end = set.obstacle(wrapped).map(|end| end + self.memory.capacity);
                Some(wrapped_end.or_else(|| set.obstacle(straight))? - window.start)
            });
            let Some(mut next) = clearing.max() else {
                self.take(at, offset);
                return Some(offset);
            };
            tries += 1;
            if tries == self.most_tries {
                next = neighbours
                    .iter()
                    .map(|(set, _)| set.top())
                    .fold(next, u64::max);
            } else if tries > self.most_tries {
                break;
            }
            offset = next.next_multiple_of(self.buffers[at].constraints().alignment);
        }
        None
    }
}

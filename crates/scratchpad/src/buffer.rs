//! Buffers, and the weighted interval graph that their lifetimes make.

use std::ops::Range;

/// It is live from `lower` up to but not including `upper`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Buffer {
    pub lower: i64,
    pub upper: i64,
    pub size: u64,
    /// Of leaving it in main memory.
    pub cost: u64,
}

impl Buffer {
    /// These keep every sum within 64 bits.
    pub const MOST: usize = 1_000_000;
    pub const MOST_SIZE: u64 = 1 << 43;

    /// One that is never live, or has no size, is in nobody's way.
    pub(crate) fn takes_room(&self) -> bool {
        self.size > 0 && self.lower < self.upper
    }

    pub(crate) fn interferes(&self, other: &Buffer) -> bool {
        self.lower < other.upper && other.lower < self.upper
    }
}

/// The lifetimes of buffers that take room, as runs of the graph's maximal cliques, with the number of those.
pub(crate) fn cliques(buffers: &[Buffer]) -> (Vec<Range<usize>>, usize) {
    let ends = |(at, buffer): (usize, &Buffer)| {
        [
            (buffer.upper, false, at as u32),
            (buffer.lower, true, at as u32),
        ]
    };
    let mut events = Vec::from_iter(buffers.iter().enumerate().flat_map(ends));
    events.sort_unstable();
    let (mut spans, mut count, mut is_growing) = (vec![0..0; buffers.len()], 0, false);
    for (_, is_start, at) in events {
        count += usize::from(std::mem::replace(&mut is_growing, is_start) && !is_start);
        let span = &mut spans[at as usize];
        *(if is_start {
            &mut span.start
        } else {
            &mut span.end
        }) = count;
    }
    (spans, count)
}

/// The sum of the sizes at each of `points`.
pub(crate) fn loads(points: usize, spans: impl Iterator<Item = (Range<usize>, u64)>) -> Vec<u64> {
    let mut changes = vec![0u64; points + 1];
    for (span, size) in spans {
        changes[span.start] = changes[span.start].wrapping_add(size);
        changes[span.end] = changes[span.end].wrapping_sub(size);
    }
    let running = changes[..points].iter().scan(0u64, |load, &change| {
        *load = load.wrapping_add(change);
        Some(*load)
    });
    running.collect()
}

/// Diouf's MaxSize: the most that is live at once.
pub fn max_size(buffers: &[Buffer]) -> u64 {
    let buffers = Vec::from_iter(buffers.iter().copied().filter(Buffer::takes_room));
    let (spans, count) = cliques(&buffers);
    let sized = spans
        .into_iter()
        .zip(buffers.iter().map(|buffer| buffer.size));
    loads(count, sized).into_iter().max().unwrap_or(0)
}

/// A connected part of the graph.
#[derive(Default)]
pub(crate) struct Component {
    /// In order of their starts.
    pub(crate) buffers: Vec<Buffer>,
    /// Where each is in the whole.
    pub(crate) indices: Vec<usize>,
}

impl Component {
    /// Puts something of each of its buffers in that buffer's place in the whole.
    pub(crate) fn scatter<T>(&self, own: impl IntoIterator<Item = T>, whole: &mut [T]) {
        for (&at, value) in self.indices.iter().zip(own) {
            whole[at] = value;
        }
    }
}

/// Of the buffers that take room.
pub(crate) fn components(buffers: &[Buffer]) -> Vec<Component> {
    let mut order = Vec::from_iter((0..buffers.len()).filter(|&at| buffers[at].takes_room()));
    order.sort_by_key(|&at| buffers[at].lower);
    let (mut all, mut furthest) = (Vec::<Component>::new(), i64::MIN);
    for at in order {
        if buffers[at].lower >= furthest {
            all.push(Component::default());
        }
        furthest = furthest.max(buffers[at].upper);
        let last = all.len() - 1;
        all[last].buffers.push(buffers[at]);
        all[last].indices.push(at);
    }
    all
}

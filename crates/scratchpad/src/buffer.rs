//! Buffers, and the weighted interval graph that their lifetimes make.

use std::ops::Range;

use crate::Constraints;

/// It is live from `lower` up to but not including `upper`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Buffer {
    pub lower: i64,
    pub upper: i64,
    pub size: u64,
    /// Of leaving it in main memory.
    pub cost: u64,
    /// Boxed, since most buffers have none.
    pub(crate) constraints: Option<Box<Constraints>>,
}

impl Buffer {
    /// These keep every sum within 64 bits.
    pub const MOST: usize = 1_000_000;
    pub const MOST_SIZE: u64 = 1 << 43;

    pub fn new(lifetime: Range<i64>, size: u64, cost: u64) -> Self {
        Self {
            lower: lifetime.start,
            upper: lifetime.end,
            size,
            cost,
            constraints: None,
        }
    }

    /// One that is never live, has no size, or is all gaps, is in nobody's way.
    pub fn takes_room(&self) -> bool {
        self.rectangles().next().is_some()
    }

    pub(crate) fn interferes(&self, other: &Buffer) -> bool {
        self.lower < other.upper && other.lower < self.upper
    }
}

/// The lifetimes of buffers that take room, as runs of the graph's maximal cliques, with the number of those.
pub(crate) fn cliques(buffers: &[Buffer]) -> (Vec<Range<usize>>, usize) {
    cliques_of(buffers.iter().map(|it| it.lower..it.upper))
}

fn cliques_of(times: impl Iterator<Item = Range<i64>>) -> (Vec<Range<usize>>, usize) {
    let ends = |(time, at): (Range<i64>, u32)| [(time.end, false, at), (time.start, true, at)];
    let mut events = Vec::from_iter(times.zip(0..).flat_map(ends));
    events.sort_unstable();
    let (mut spans, mut count, mut is_growing) = (vec![0..0; events.len() / 2], 0, false);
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

/// A rectangle whose time is a run of maximal cliques.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Footprint {
    pub(crate) span: Range<usize>,
    pub(crate) window: Range<u64>,
}

/// Each buffer's rectangles, among the maximal cliques of all rectangles, with the number of those.
pub(crate) fn footprints(buffers: &[Buffer]) -> (Vec<Vec<Footprint>>, usize) {
    let (spans, count) = cliques_of(
        buffers
            .iter()
            .flat_map(Buffer::rectangles)
            .map(|it| it.time),
    );
    let mut spans = spans.into_iter();
    let own = buffers.iter().map(|buffer| {
        let windows = buffer.rectangles().map(|it| it.window);
        let mut own = Vec::with_capacity(buffer.rectangles().count());
        own.extend(
            windows
                .zip(&mut spans)
                .map(|(window, span)| Footprint { span, window }),
        );
        own
    });
    (own.collect(), count)
}

pub(crate) fn count_rectangles(buffers: &[Buffer]) -> usize {
    buffers.iter().flat_map(Buffer::rectangles).count()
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

/// Diouf's MaxSize: the most room that is taken at once.
pub fn max_size(buffers: &[Buffer]) -> u64 {
    let rectangles = || buffers.iter().flat_map(Buffer::rectangles);
    let (spans, count) = cliques_of(rectangles().map(|it| it.time));
    let sizes = rectangles().map(|it| it.window.end - it.window.start);
    let all = loads(count, spans.into_iter().zip(sizes));
    all.into_iter().max().unwrap_or(0)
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

/// Of the buffers that take room. A gap does not part a component.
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
        all[last].buffers.push(buffers[at].clone());
        all[last].indices.push(at);
    }
    all
}

//! The heuristic for ship building. It fills the memory from the bottom: the lowest stretch of the
//! skyline takes the most urgent buffer that lives within it, or else rises to its lower neighbour.
//!
//! Nothing elsewhere can change a valley, so valleys may be filled in any order with the same result.
//! Taking the leftmost needs no queue, and stays within the cache.

use std::cmp::Reverse;
use std::ops::Range;

use crate::Buffer;
use crate::buffer::cliques;

/// What makes a buffer urgent, given its cliques. The greater goes first.
pub(super) type Urgency = fn(&Buffer, &Range<usize>) -> (u128, u128);

pub(super) const URGENCIES: [Urgency; 5] = [
    |it, span| (span.len() as u128, it.size.into()),
    |it, span| (span.len() as u128 * u128::from(it.size), 0),
    |it, span| (it.size.into(), span.len() as u128),
    |_, span| ((!span.start) as u128, span.len() as u128),
    |it, span| {
        (
            (u128::from(it.cost) << 64) / (u128::from(it.size) * span.len() as u128),
            0,
        )
    },
];

/// One placement for each notion of urgency. What does not fit is left out. All buffers take room.
/// It keeps their alignments, but knows nothing of fixed offsets and makes no use of gaps.
pub(super) fn skylines(
    buffers: &[Buffer],
    capacity: u64,
) -> impl Iterator<Item = Vec<Option<u64>>> {
    let (spans, count) = cliques(buffers);
    URGENCIES.into_iter().map(move |urgency| {
        let mut waiting = Waiting::new(&spans, count, |at| urgency(&buffers[at], &spans[at]));
        let (mut skyline, mut offsets) = (Skyline::new(count), vec![None; buffers.len()]);
        while let Some((stretch, height)) = skyline.valley() {
            let found = std::iter::from_fn(|| waiting.take_within(&stretch));
            let aligned = |at: usize| {
                (
                    at,
                    height.next_multiple_of(buffers[at].constraints().alignment),
                )
            };
            match found
                .map(aligned)
                .find(|&(at, offset)| offset + buffers[at].size <= capacity)
            {
                Some((at, offset)) => {
                    offsets[at] = Some(offset);
                    skyline.raise(stretch, spans[at].clone(), offset + buffers[at].size);
                }
                None => skyline.level(stretch),
            }
        }
        offsets
    })
}

/// Stretches of one height, each known by both of its ends.
struct Skyline {
    /// At a stretch's start, its end and height. Elsewhere the end is 0.
    from_start: Vec<(usize, u64)>,
    /// At a stretch's end, its start.
    from_end: Vec<usize>,
    /// The start of the stretch last changed, until all is level and full.
    cursor: Option<usize>,
}

impl Skyline {
    fn new(count: usize) -> Self {
        let mut skyline = Self {
            from_start: vec![(0, 0); count + 1],
            from_end: vec![0; count + 1],
            cursor: (count > 0).then_some(0),
        };
        skyline.set(0..count, 0);
        skyline
    }

    fn valley(&self) -> Option<(Range<usize>, u64)> {
        let mut start = self.cursor?;
        loop {
            let (end, height) = self.from_start[start];
            start = match self.beside(&(start..end)) {
                [Some(left), _] if left < height => self.from_end[start],
                [_, Some(right)] if right < height => end,
                _ => return Some((start..end, height)),
            };
        }
    }

    fn set(&mut self, stretch: Range<usize>, height: u64) {
        if !stretch.is_empty() {
            (self.from_start[stretch.start], self.from_end[stretch.end]) =
                ((stretch.end, height), stretch.start);
        }
    }

    /// The heights on either side.
    fn beside(&self, stretch: &Range<usize>) -> [Option<u64>; 2] {
        let (left, (end, right)) = (
            self.from_start[self.from_end[stretch.start]].1,
            self.from_start[stretch.end],
        );
        [
            (stretch.start > 0).then_some(left),
            (end > 0).then_some(right),
        ]
    }

    fn raise(&mut self, stretch: Range<usize>, mut part: Range<usize>, height: u64) {
        let old = self.from_start[stretch.start].1;
        self.set(stretch.start..part.start, old);
        self.set(part.end..stretch.end, old);
        let [left, right] = self.beside(&part);
        if right == Some(height) {
            part.end = std::mem::take(&mut self.from_start[part.end].0);
        }
        if left == Some(height) {
            self.from_start[part.start].0 = 0;
            part.start = self.from_end[part.start];
        }
        self.cursor = Some(part.start);
        self.set(part, height);
    }

    fn level(&mut self, stretch: Range<usize>) {
        match self.beside(&stretch).into_iter().flatten().min() {
            Some(height) => self.raise(stretch.clone(), stretch, height),
            None => self.cursor = None,
        }
    }
}

/// The buffers that are not placed, by their starts, under a tree of least ends and least ranks.
struct Waiting {
    by_start: Vec<usize>,
    /// For each clique, how many buffers start before it.
    before: Vec<usize>,
    tree: Vec<(u32, u32)>,
}

const TAKEN: (u32, u32) = (u32::MAX, u32::MAX);

impl Waiting {
    fn new(spans: &[Range<usize>], count: usize, urgency: impl Fn(usize) -> (u128, u128)) -> Self {
        let mut by_start = Vec::from_iter(0..spans.len());
        by_start.sort_by_key(|&at| spans[at].start);
        let mut ranked = Vec::from_iter(0..spans.len());
        ranked.sort_by_cached_key(|&leaf| Reverse(urgency(by_start[leaf])));
        let leaves = spans.len().next_power_of_two();
        let mut tree = vec![TAKEN; 2 * leaves];
        for (leaf, rank) in ranked.into_iter().zip(0..) {
            tree[leaves + leaf] = (spans[by_start[leaf]].end as u32, rank);
        }
        let before = (0..=count)
            .map(|clique| by_start.partition_point(|&at| spans[at].start < clique))
            .collect();
        let mut waiting = Self {
            by_start,
            before,
            tree,
        };
        (1..leaves).rev().for_each(|node| _ = waiting.refresh(node));
        waiting
    }

    /// Returns whether it changed.
    fn refresh(&mut self, node: usize) -> bool {
        let (left, right) = (self.tree[2 * node], self.tree[2 * node + 1]);
        let new = (left.0.min(right.0), left.1.min(right.1));
        std::mem::replace(&mut self.tree[node], new) != new
    }

    fn take_within(&mut self, stretch: &Range<usize>) -> Option<usize> {
        let (leaves, mut best) = (self.tree.len() / 2, None);
        let (mut left, mut right) = (
            leaves + self.before[stretch.start],
            leaves + self.before[stretch.end],
        );
        while left < right {
            if left % 2 == 1 {
                self.search(left, stretch.end as u32, &mut best);
            }
            if right % 2 == 1 {
                self.search(right - 1, stretch.end as u32, &mut best);
            }
            (left, right) = (left.div_ceil(2), right / 2);
        }
        let leaf = best?;
        self.tree[leaf] = TAKEN;
        let mut node = leaf / 2;
        while node > 0 && self.refresh(node) {
            node /= 2;
        }
        Some(self.by_start[leaf - leaves])
    }

    fn search(&self, node: usize, end: u32, best: &mut Option<usize>) {
        let (least_end, rank) = self.tree[node];
        if least_end > end || best.is_some_and(|best| self.tree[best].1 <= rank) {
            return;
        }
        if node >= self.tree.len() / 2 {
            *best = Some(node);
            return;
        }
        let first = 2 * node + usize::from(self.tree[2 * node].1 != rank);
        self.search(first, end, best);
        self.search(first ^ 1, end, best);
    }
}

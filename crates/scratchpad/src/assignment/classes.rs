//! Proper and not-so-proper interval graphs, and submarine building on them in MaxSize cells
//! (Diouf 2011). This is a reconstruction. After sorting, it is linear.
//!
//! Two intervals *cross* if they overlap and neither contains the other. In a not-so-proper graph,
//! none that crosses another lies inside a third. So the outer intervals end first-in-first-out and
//! the nested ones last-in-first-out. If each takes the cells at a head that goes round the memory,
//! the live cells always form one arc.

use std::cmp::Reverse;
use std::collections::VecDeque;

use crate::buffer::{cliques, components};
use crate::constraints::alignment_period;
use crate::{Buffer, Constraints, Rectangle, max_size};

/// Each is within the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum GraphClass {
    Proper,
    NotSoProper,
    General,
}

impl GraphClass {
    pub const ALL: [Self; 3] = [Self::Proper, Self::NotSoProper, Self::General];

    pub fn name(self) -> &'static str {
        ["proper", "not-so-proper", "general"][self as usize]
    }
}

/// A buffer counts once for each unbroken stretch in which it takes room.
pub fn classify(buffers: &[Buffer]) -> GraphClass {
    let mut stretches = Vec::<Buffer>::with_capacity(buffers.len());
    for buffer in buffers {
        let first = stretches.len();
        for Rectangle { time, .. } in buffer.rectangles() {
            match stretches[first..].last_mut() {
                Some(last) if last.upper == time.start => last.upper = time.end,
                _ => stretches.push(Buffer::new(time, 1, 0)),
            }
        }
    }
    let class =
        |buffers: &[Buffer]| linear(buffers, u64::MAX).map_or(GraphClass::General, |found| found.0);
    components(&stretches)
        .iter()
        .map(|it| class(&it.buffers))
        .max()
        .unwrap_or(GraphClass::Proper)
}

/// [`linear`] for buffers with constraints: it fills their gaps, and rounds their sizes up and the
/// capacity down until all offsets are aligned. What fits in less memory also fits in more.
pub(super) fn linear_padded(buffers: &[Buffer], capacity: u64) -> Option<Vec<u64>> {
    let period = alignment_period(buffers).filter(|&it| it <= Constraints::MOST_ALIGNMENT)?;
    let pad = |it: &Buffer| Buffer::new(it.lower..it.upper, it.size.next_multiple_of(period), 0);
    let padded = Vec::from_iter(buffers.iter().map(pad));
    let capacity = capacity - capacity % period;
    if buffers.iter().any(Buffer::is_fixed) || max_size(&padded) > capacity {
        return None;
    }
    linear(&padded, capacity).map(|(_, offsets)| offsets)
}

/// A start, an end and an index.
type Interval = (i64, i64, usize);

/// `None` for a graph of neither class. The capacity is at least MaxSize.
pub(super) fn linear(buffers: &[Buffer], capacity: u64) -> Option<(GraphClass, Vec<u64>)> {
    // Between maximal cliques, an interval lies strictly inside another only if the graph has a
    // claw. So this recognises a proper graph however its lifetimes were written.
    let spans = cliques(buffers).0.into_iter().zip(0..);
    let mut tight =
        Vec::from_iter(spans.map(|(span, at)| (span.start as i64, span.end as i64, at)));
    tight.sort_unstable();
    if tight.is_sorted_by_key(|interval| interval.1) {
        let (mut offsets, mut head) = (vec![0; buffers.len()], 0);
        for (_, _, at) in tight {
            (offsets[at], head) = (head % capacity, head + buffers[at].size);
        }
        return Some((GraphClass::Proper, offsets));
    }
    let written = || {
        buffers
            .iter()
            .zip(0..)
            .map(|(it, at)| (it.lower, it.upper, at))
            .collect()
    };
    let offsets = not_so_proper(tight, buffers).or_else(|| not_so_proper(written(), buffers))?;
    Some((
        GraphClass::NotSoProper,
        offsets.into_iter().map(|head| head % capacity).collect(),
    ))
}

/// Offsets in a memory that never wraps. `None` if a nested interval crosses another.
fn not_so_proper(mut intervals: Vec<Interval>, buffers: &[Buffer]) -> Option<Vec<u64>> {
    intervals.sort_by_key(|&(start, end, _)| (start, Reverse(end)));
    let (mut offsets, mut head) = (vec![0; buffers.len()], 0);
    // The ends of the live outer intervals, and of the nested ones with the head before each.
    let (mut outer, mut nested) = (VecDeque::new(), Vec::new());
    for equal in intervals.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let (start, end, _) = equal[0];
        while let Some((_, before)) = nested.pop_if(|(end, _)| *end <= start) {
            head = before;
        }
        while outer.pop_front_if(|end| *end <= start).is_some() {}
        // One that ends with the furthest could end just after it, and the graph would be the same.
        if outer.back().is_some_and(|&furthest| end < furthest) {
            let innermost = nested
                .last()
                .map(|it: &(i64, u64)| it.0)
                .or(outer.front().copied());
            innermost.filter(|&around| end <= around)?;
            nested.push((end, head));
        } else {
            nested.is_empty().then(|| outer.push_back(end))?;
        }
        for &(_, _, at) in equal {
            (offsets[at], head) = (head, head + buffers[at].size);
        }
    }
    Some(offsets)
}

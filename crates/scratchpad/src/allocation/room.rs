//! The room that is left at each point: a tree over the points, for adding to a span and finding its greatest load.

use std::ops::Range;

use super::Candidate;

pub(crate) struct Room {
    capacity: u64,
    /// For each node: what was added to all of it, and its greatest load without its ancestors'.
    tree: Vec<(u64, u64)>,
}

impl Room {
    pub(crate) fn new(points: usize, capacity: u64) -> Self {
        Self {
            capacity,
            tree: vec![(0, 0); 2 * points.next_power_of_two()],
        }
    }

    /// Takes room for the candidate, if there is enough wherever it is live.
    pub(crate) fn admit(&mut self, candidate: &Candidate) -> bool {
        let all = 0..self.tree.len() / 2;
        let fits = candidate
            .loads()
            .all(|(span, size)| self.load(1, all.clone(), &span) + size <= self.capacity);
        for (span, size) in candidate.loads().filter(|_| fits) {
            self.add(1, all.clone(), &span, size);
        }
        fits
    }

    fn load(&self, node: usize, own: Range<usize>, span: &Range<usize>) -> u64 {
        if span.start <= own.start && own.end <= span.end {
            return self.tree[node].1;
        }
        let loads = children(node, own, span).map(|(child, part)| self.load(child, part, span));
        self.tree[node].0 + loads.max().unwrap_or(0)
    }

    fn add(&mut self, node: usize, own: Range<usize>, span: &Range<usize>, size: u64) {
        if span.start <= own.start && own.end <= span.end {
            self.tree[node] = (self.tree[node].0 + size, self.tree[node].1 + size);
        } else {
            children(node, own, span).for_each(|(child, part)| self.add(child, part, span, size));
            self.tree[node].1 =
                self.tree[node].0 + self.tree[2 * node].1.max(self.tree[2 * node + 1].1);
        }
    }
}

/// Those that meet the span.
fn children(
    node: usize,
    own: Range<usize>,
    span: &Range<usize>,
) -> impl Iterator<Item = (usize, Range<usize>)> {
    let middle = own.start.midpoint(own.end);
    let both = [
        (2 * node, own.start..middle),
        (2 * node + 1, middle..own.end),
    ];
    both.into_iter()
        .filter(|(_, part)| part.start < span.end && span.start < part.end)
}

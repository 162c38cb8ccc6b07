//! Sets of points kept as intervals, and first-fit colouring of such sets.

use std::collections::BTreeMap;
use std::ops::Range;

/// Disjoint intervals, each as its start and its end. No two touch.
#[derive(Clone, Debug, Default)]
pub struct Intervals(BTreeMap<u32, u32>);

impl Intervals {
    pub fn iter(&self) -> impl Iterator<Item = Range<u32>> {
        self.0.iter().map(|(&start, &end)| start..end)
    }

    /// Adds an interval that is not empty.
    pub fn insert(&mut self, Range { mut start, mut end }: Range<u32>) {
        while let Some((&first, &last)) = self.0.range(..=end).next_back()
            && last >= start
        {
            end = end.max(last);
            if first <= start {
                start = first;
                break;
            }
            self.0.remove(&first);
        }
        self.0.insert(start, end);
    }

    /// The parts of `interval` that are in the set, the last first.
    fn within(&self, Range { start, end }: Range<u32>) -> impl Iterator<Item = Range<u32>> {
        let earlier = self.0.range(..end).rev();
        let overlapping = earlier.take_while(move |&(_, &last)| last > start);
        overlapping.map(move |(&first, &last)| first.max(start)..last.min(end))
    }

    fn overlaps(&self, interval: Range<u32>) -> bool {
        self.within(interval).next().is_some()
    }

    /// It takes time for the smaller set's intervals only.
    pub fn meets(&self, other: &Self) -> bool {
        if self.0.len() > other.0.len() {
            return other.meets(self);
        }
        self.iter().any(|interval| other.overlaps(interval))
    }

    /// It takes time for the smaller set's intervals only.
    pub fn absorb(&mut self, mut other: Self) {
        if self.0.len() < other.0.len() {
            std::mem::swap(self, &mut other);
        }
        other.iter().for_each(|interval| self.insert(interval));
    }
}

/// Gives each set of points in turn the lowest colour that no earlier set has at any of them.
///
/// The colours are the leaves of a binary tree, in which each node has the points where all the
/// colours below it are taken. So a search passes any number of colours at a crowded point at once.
#[derive(Debug, Default)]
pub struct FirstFit {
    /// The leaves come first. A node is missing until all the colours below it are in use.
    levels: Vec<Vec<Intervals>>,
}

impl FirstFit {
    /// None of the intervals may be empty.
    pub fn colour(&mut self, intervals: &[Range<u32>]) -> usize {
        let colour = self.lowest_free(self.levels.len(), 0, intervals);
        let colour = colour.expect("the root is missing, so some colour is unused");
        self.take(colour, intervals.to_vec());
        colour
    }

    fn lowest_free(&self, level: usize, node: usize, wanted: &[Range<u32>]) -> Option<usize> {
        let taken = self.levels.get(level).and_then(|nodes| nodes.get(node));
        if taken.is_some_and(|taken| wanted.iter().any(|it| taken.overlaps(it.clone()))) {
            return None;
        }
        let Some(below) = level.checked_sub(1) else {
            return Some(node);
        };
        (self.lowest_free(below, 2 * node, wanted))
            .or_else(|| self.lowest_free(below, 2 * node + 1, wanted))
    }

    fn take(&mut self, mut node: usize, mut added: Vec<Range<u32>>) {
        for level in 0.. {
            if level == self.levels.len() {
                self.levels.push(Vec::new());
            }
            let nodes = &mut self.levels[level];
            if node == nodes.len() {
                nodes.push(Intervals::default());
            }
            added.iter().for_each(|it| nodes[node].insert(it.clone()));
            let Some(sibling) = nodes.get(node ^ 1) else {
                return;
            };
            added = (added.into_iter().flat_map(|it| sibling.within(it))).collect();
            node /= 2;
        }
    }
}

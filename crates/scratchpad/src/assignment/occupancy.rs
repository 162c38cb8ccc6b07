//! The addresses that are taken in any run of cliques: a segment tree over the cliques, with a set
//! of addresses at each node. Neighbouring addresses merge, so a full memory is quick to search.

use std::collections::BTreeMap;
use std::ops::Range;

/// Runs that do not touch: the end of each, by its start.
#[derive(Clone, Default)]
pub(super) struct Addresses(BTreeMap<u64, u64>);

impl Addresses {
    fn insert(&mut self, Range { mut start, mut end }: Range<u64>) {
        while let Some((&first, &last)) = self.0.range(..=end).next_back()
            && last >= start
        {
            if first <= start && end <= last {
                return;
            }
            (start, end) = (start.min(first), end.max(last));
            if first == start {
                break;
            }
            self.0.remove(&first);
        }
        self.0.insert(start, end);
    }

    /// The end of the last run that meets `wanted`.
    pub(super) fn obstacle(&self, wanted: Range<u64>) -> Option<u64> {
        let (_, &end) = self.0.range(..wanted.end).next_back()?;
        (end > wanted.start && !wanted.is_empty()).then_some(end)
    }

    pub(super) fn top(&self) -> u64 {
        self.0.last_key_value().map_or(0, |(_, &end)| end)
    }
}

pub(super) struct Occupancy {
    /// By node: what is taken in all of its cliques, and what in only some.
    throughout: Vec<Addresses>,
    partly: Vec<Addresses>,
}

impl Occupancy {
    pub(super) fn new(cliques: usize) -> Self {
        let leaves = cliques.next_power_of_two();
        Self {
            throughout: vec![Addresses::default(); 2 * leaves],
            partly: vec![Addresses::default(); leaves],
        }
    }

    pub(super) fn take(&mut self, span: &Range<usize>, addresses: Range<u64>) {
        visit(1, 0..self.partly.len(), span, &mut |node, is_covered| {
            let sets = if is_covered {
                &mut self.throughout
            } else {
                &mut self.partly
            };
            sets[node].insert(addresses.clone());
        });
    }

    /// Gives sets that together hold what is taken anywhere in the span.
    pub(super) fn during<'a>(&'a self, span: &Range<usize>, mut each: impl FnMut(&'a Addresses)) {
        visit(1, 0..self.partly.len(), span, &mut |node, is_covered| {
            let below = self.partly.get(node).filter(|_| is_covered);
            let sets = below.into_iter().chain([&self.throughout[node]]);
            sets.filter(|set| !set.0.is_empty()).for_each(&mut each);
        });
    }
}

/// Gives each node that meets the span, and whether the span covers it. It goes no deeper if so.
fn visit(node: usize, own: Range<usize>, span: &Range<usize>, each: &mut impl FnMut(usize, bool)) {
    if span.end <= own.start || own.end <= span.start {
        return;
    }
    let is_covered = span.start <= own.start && own.end <= span.end;
    each(node, is_covered);
    if !is_covered {
        let middle = own.start.midpoint(own.end);
        visit(2 * node, own.start..middle, span, each);
        visit(2 * node + 1, middle..own.end, span, each);
    }
}

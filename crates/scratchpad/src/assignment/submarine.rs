//! The exact search for submarine building on any connected interval graph.
//!
//! Turn the memory so that the first buffer is at 0. Any set of the others can slide down together
//! until one of them starts where a neighbour outside the set ends. So if the buffers fit at all,
//! they can be placed one by one, each at the end of a neighbour that is placed already.

use super::Fit;
use crate::{Buffer, Work};

/// It has few ways to prune, and would not finish with more.
const MOST_BUFFERS: usize = 300;

struct Search<'a> {
    buffers: &'a [Buffer],
    capacity: u64,
    neighbours: Vec<Vec<usize>>,
    offsets: Vec<Option<u64>>,
    /// For each buffer, the offsets that have been tried in this branch.
    tried: Vec<Vec<u64>>,
    work: &'a mut Work,
}

/// The buffers are in order of their starts, and none is larger than the memory.
pub(super) fn search(buffers: &[Buffer], capacity: u64, work: &mut Work) -> Fit {
    let count = buffers.len();
    if count > MOST_BUFFERS {
        return Fit::Unknown;
    }
    let neighbours = |at: usize| {
        (0..count)
            .filter(|&other| other != at && buffers[at].interferes(&buffers[other]))
            .collect()
    };
    let mut search = Search {
        neighbours: (0..count).map(neighbours).collect(),
        offsets: (0..count).map(|at| (at == 0).then_some(0)).collect(),
        tried: vec![Vec::new(); count],
        buffers,
        capacity,
        work,
    };
    match search.place_rest() {
        Some(true) => Fit::Placed(search.offsets.into_iter().flatten().collect()),
        Some(false) => Fit::Impossible,
        None => Fit::Unknown,
    }
}

impl Search<'_> {
    /// `None` if the work runs out.
    fn place_rest(&mut self) -> Option<bool> {
        if self.offsets.iter().all(Option::is_some) {
            return Some(true);
        }
        let mut branched = Vec::new();
        while let Some((at, offset)) = self.next_choice()? {
            self.offsets[at] = Some(offset);
            if self.place_rest()? {
                return Some(true);
            }
            self.offsets[at] = None;
            self.tried[at].push(offset);
            branched.push(at);
        }
        branched.into_iter().for_each(|at| _ = self.tried[at].pop());
        Some(false)
    }

    /// The earliest buffer with an untried gap, and its tightest. There is none if some buffer has no gap at all.
    fn next_choice(&mut self) -> Option<Option<(usize, u64)>> {
        let (mut choice, mut arcs) = (None, Vec::new());
        for at in (0..self.buffers.len()).filter(|&at| self.offsets[at].is_none()) {
            self.work
                .spend(8 * self.neighbours[at].len())
                .then_some(())?;
            arcs.clear();
            arcs.extend(
                self.neighbours[at]
                    .iter()
                    .filter_map(|&other| Some((self.offsets[other]?, self.buffers[other].size))),
            );
            arcs.sort_unstable();
            let Some(mut top) = arcs.iter().map(|arc| arc.0 + arc.1).max() else {
                continue;
            };
            // Once more round the memory, from the furthest end.
            let mut gaps = Vec::new();
            for (start, size) in arcs.iter().map(|arc| (arc.0 + self.capacity, arc.1)) {
                gaps.extend(
                    (start >= top + self.buffers[at].size)
                        .then(|| (start - top, top % self.capacity)),
                );
                top = top.max(start + size);
            }
            if gaps.is_empty() {
                return Some(None);
            }
            let untried = gaps
                .into_iter()
                .filter(|gap| !self.tried[at].contains(&gap.1));
            choice = choice.or(untried.min().map(|gap| (at, gap.1)));
        }
        Some(choice)
    }
}

//! The blocks' lifetimes, cut where a scheme allows a decision.
//!
//! A block is live wherever a later point may read what it holds. It is a candidate there from a use
//! on; before that it is in main memory, as it is wherever it is pinned. A point that writes a block
//! starts a new version of it, as in SSA.

use std::collections::BTreeMap;

use spillway_ir::analysis::{Lists, UnionFind};
use spillway_ir::{EntityRef, SecondaryMap};

use super::{BlockId, Flow, Latencies, PointId, Scheme};
use crate::allocation::Candidate;
use crate::buffer::loads;

pub(super) struct Piece {
    pub(super) block: BlockId,
    pub(super) accesses: u64,
    pub(super) is_written: bool,
}

/// Edges on which a live block passes between two pieces. `None` is main memory.
pub(super) struct Crossing {
    pub(super) from: Option<usize>,
    pub(super) to: Option<usize>,
    pub(super) count: u64,
    pub(super) size: u64,
}

pub(super) struct Pieces {
    pub(super) all: Vec<Piece>,
    /// One for each piece. Their benefits are for the allocator to fill in.
    pub(super) candidates: Vec<Candidate>,
    pub(super) crossings: Vec<Crossing>,
    /// For each piece, the crossings from it or to it.
    pub(super) around: Vec<Vec<usize>>,
    /// For each block, at each point: its piece, and whether it is live on the way in.
    pub(super) table: SecondaryMap<BlockId, Vec<(Option<usize>, bool)>>,
    pub(super) points: usize,
}

/// Those that a walk from `seeds` reaches, entering only points that are `open`.
fn spread(
    seeds: Vec<PointId>,
    count: usize,
    next: &Lists<PointId, PointId>,
    open: impl Fn(PointId) -> bool,
) -> Vec<bool> {
    let (mut reached, mut stack) = (vec![false; count], seeds);
    stack.iter().for_each(|point| reached[point.index()] = true);
    while let Some(point) = stack.pop() {
        stack.extend(
            next[point]
                .iter()
                .filter(|&&it| open(it) && !std::mem::replace(&mut reached[it.index()], true)),
        );
    }
    reached
}

impl Pieces {
    pub(super) fn new(flow: &Flow, scheme: Scheme) -> Self {
        let (points, edges) = (
            flow.points.len(),
            Vec::from_iter(flow.edges.keys().copied()),
        );
        let (successors, predecessors) = (
            Lists::group(points, &edges),
            Lists::group_all(points, edges.iter().map(|it| (it.1, it.0))),
        );
        let mut pieces = Self {
            all: Vec::new(),
            candidates: Vec::new(),
            crossings: Vec::new(),
            around: Vec::new(),
            table: SecondaryMap::new(),
            points,
        };
        for block in flow.blocks.keys() {
            let used = Vec::from_iter(flow.points.values().map(|point| point.uses.get(&block)));
            let uses = || {
                flow.points
                    .iter()
                    .filter_map(|(id, point)| Some((id, used[id.index()]?, point.visits)))
            };
            let readers = uses()
                .filter(|(_, own, visits)| own.kills < *visits)
                .map(|it| it.0)
                .collect();
            let is_live = spread(readers, points, &predecessors, |point| {
                used[point.index()].is_none()
            });
            let free = uses()
                .filter(|(_, own, _)| !own.is_pinned)
                .map(|it| it.0)
                .collect();
            let is_candidate = spread(free, points, &successors, |point| {
                used[point.index()].is_none() && is_live[point.index()]
            });

            let mut sets = UnionFind::<PointId>::new(points);
            let carrying = || flow.edges.iter().filter(|((_, to), _)| is_live[to.index()]);
            for (&(from, to), _) in carrying()
                .filter(|((from, to), _)| is_candidate[from.index()] && is_candidate[to.index()])
            {
                let is_joined = match scheme {
                    Scheme::Operation => used[from.index()].is_none() && used[to.index()].is_none(),
                    Scheme::Live | Scheme::Routine => {
                        used[to.index()].is_none_or(|own| !own.is_written)
                    }
                };
                if is_joined {
                    sets.union(from, to);
                }
            }
            let mut numbers = BTreeMap::new();
            let piece_at = |point: PointId| {
                let set = (scheme != Scheme::Routine).then(|| sets.find(point));
                let piece = is_candidate[point.index()].then(|| {
                    *numbers
                        .entry(set)
                        .or_insert_with(|| pieces.push(block, flow))
                });
                (piece, is_live[point.index()])
            };
            let row = Vec::from_iter(flow.points.keys().map(piece_at));
            for (point, piece) in row
                .iter()
                .enumerate()
                .filter_map(|(point, it)| Some((point, it.0?)))
            {
                let own = used[point].copied().unwrap_or_default();
                pieces.all[piece].accesses += own.reads + own.writes;
                pieces.all[piece].is_written |= own.is_written;
                match &mut pieces.candidates[piece].spans[..] {
                    [.., last] if last.end == point => last.end += 1,
                    _ => pieces.candidates[piece].spans.push(point..point + 1),
                }
            }
            let mut counts = BTreeMap::<_, u64>::new();
            for (&(from, to), &count) in carrying() {
                *counts
                    .entry((row[from.index()].0, row[to.index()].0))
                    .or_default() += count;
            }
            for ((from, to), count) in counts.into_iter().filter(|((from, to), _)| from != to) {
                [from, to]
                    .into_iter()
                    .flatten()
                    .for_each(|piece| pieces.around[piece].push(pieces.crossings.len()));
                pieces.crossings.push(Crossing {
                    from,
                    to,
                    count,
                    size: flow.blocks[block].size,
                });
            }
            pieces.table[block] = row;
        }
        pieces
    }

    fn push(&mut self, block: BlockId, flow: &Flow) -> usize {
        self.candidates.push(Candidate {
            size: flow.blocks[block].size,
            ..Candidate::default()
        });
        self.around.push(Vec::new());
        self.all.push(Piece {
            block,
            accesses: 0,
            is_written: false,
        });
        self.all.len() - 1
    }

    pub(super) fn max_size(&self) -> u64 {
        let spans = self
            .candidates
            .iter()
            .flat_map(|it| it.spans.iter().map(|span| (span.clone(), it.size)));
        loads(self.points, spans).into_iter().max().unwrap_or(0)
    }

    /// The residents that may hold what main memory lacks.
    pub(super) fn dirty(&self, is_resident: &[bool]) -> Vec<bool> {
        let mut is_dirty = Vec::from_iter(
            self.all
                .iter()
                .zip(is_resident)
                .map(|(piece, &it)| it && piece.is_written),
        );
        let mut stack = Vec::from_iter((0..is_dirty.len()).filter(|&piece| is_dirty[piece]));
        while let Some(piece) = stack.pop() {
            let out = self.around[piece]
                .iter()
                .map(|&at| &self.crossings[at])
                .filter(|it| it.from == Some(piece));
            stack.extend(
                out.filter_map(|it| it.to)
                    .filter(|&to| is_resident[to] && !std::mem::replace(&mut is_dirty[to], true)),
            );
        }
        is_dirty
    }
}

impl Crossing {
    /// How many of its edges spill, and how many reload.
    pub(super) fn copies(&self, is_resident: &[bool], is_dirty: &[bool]) -> (u64, u64) {
        let has = |piece: Option<usize>, set: &[bool]| piece.is_some_and(|piece| set[piece]);
        let (before, after) = (has(self.from, is_resident), has(self.to, is_resident));
        (
            self.count * u64::from(before && !after && has(self.from, is_dirty)),
            self.count * u64::from(!before && after),
        )
    }

    pub(super) fn latency(
        &self,
        is_resident: &[bool],
        is_dirty: &[bool],
        latencies: &Latencies,
    ) -> u64 {
        let (spills, reloads) = self.copies(is_resident, is_dirty);
        spills * latencies.spill.of(self.size) + reloads * latencies.reload.of(self.size)
    }
}

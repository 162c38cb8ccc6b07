//! Gives the resident blocks their offsets at each point.
//!
//! The points lie in a line, so each unbroken stay of a block is an interval. Three ways are tried,
//! each needing more moves than the last:
//!
//! 1. Stays that an edge joins share one interval, so nothing moves.
//! 2. Each stay has its own. Where two paths leave a block at different offsets, it moves on the edge.
//! 3. The points are taken in turn, and residents slide together wherever a newcomer finds no gap.

use std::collections::BTreeMap;

use spillway_ir::analysis::UnionFind;
use spillway_ir::{EntityRef, SecondaryMap};

use super::pieces::Pieces;
use super::{BlockId, Flow, PointId};
use crate::assignment::{Fit, fit};
use crate::{Buffer, Settings, Work};

/// The offsets of one point's residents.
pub(super) type Layout = BTreeMap<BlockId, u64>;

pub(super) fn lay_out(
    flow: &Flow,
    pieces: &Pieces,
    is_resident: &[bool],
    settings: Settings,
    work: &mut Work,
) -> Vec<Layout> {
    let is_in = |block: BlockId, point: usize| {
        pieces.table[block][point]
            .0
            .is_some_and(|piece| is_resident[piece])
    };
    for joins_all_edges in [true, false] {
        let (mut buffers, mut members) = (Vec::<Buffer>::new(), Vec::new());
        for (id, block) in &flow.blocks {
            let mut sets = UnionFind::<PointId>::new(pieces.points);
            for &(from, to) in flow
                .edges
                .keys()
                .filter(|(from, to)| joins_all_edges || from.index() + 1 == to.index())
            {
                if is_in(id, from.index())
                    && is_in(id, to.index())
                    && pieces.table[id][to.index()].1
                {
                    sets.union(from, to);
                }
            }
            let mut numbers = BTreeMap::new();
            for point in (0..pieces.points).filter(|&point| is_in(id, point)) {
                let at = *numbers
                    .entry(sets.find(PointId::new(point)))
                    .or_insert_with(|| {
                        buffers.push(Buffer::new(point as i64..0, block.size, 0));
                        buffers.len() - 1
                    });
                buffers[at].upper = point as i64 + 1;
                members.push((point, id, at));
            }
        }
        if let Fit::Placed(offsets) =
            work.with_share(2, |work| fit(&buffers, settings.memory(), work))
        {
            let mut layouts = vec![Layout::new(); pieces.points];
            members
                .into_iter()
                .for_each(|(point, block, at)| _ = layouts[point].insert(block, offsets[at]));
            return layouts;
        }
    }
    let mut memory = Sliding {
        flow,
        capacity: settings.capacity,
        residents: Vec::new(),
        homes: SecondaryMap::new(),
    };
    let layout = |point: usize| {
        memory
            .residents
            .retain(|&(_, block)| is_in(block, point) && pieces.table[block][point].1);
        let staying = Layout::from_iter(
            memory
                .residents
                .iter()
                .map(|&(offset, block)| (block, offset)),
        );
        let mut coming = Vec::from_iter(
            flow.blocks
                .keys()
                .filter(|block| is_in(*block, point) && !staying.contains_key(block)),
        );
        coming.sort_by_key(|&block| std::cmp::Reverse(flow.blocks[block].size));
        coming.into_iter().for_each(|block| memory.insert(block));
        memory
            .residents
            .iter()
            .map(|&(offset, block)| (block, offset))
            .collect()
    };
    (0..pieces.points).map(layout).collect()
}

struct Sliding<'a> {
    flow: &'a Flow,
    capacity: u64,
    /// By offset.
    residents: Vec<(u64, BlockId)>,
    /// Where each block last came in. It goes there again if it can, so that paths agree.
    homes: SecondaryMap<BlockId, Option<u64>>,
}

impl Sliding<'_> {
    /// The sizes of all residents and the newcomer fit.
    fn insert(&mut self, block: BlockId) {
        let size = |block: BlockId| self.flow.blocks[block].size;
        let starts = [0].into_iter().chain(
            self.residents
                .iter()
                .map(|&(offset, block)| offset + size(block)),
        );
        let gaps =
            Vec::from_iter(starts.zip(self.residents.iter().map(|it| it.0).chain([self.capacity])));
        let holds = |home: u64| {
            Some((
                gaps.iter()
                    .position(|gap| gap.0 <= home && home + size(block) <= gap.1)?,
                home,
            ))
        };
        let (at, offset) = self.homes[block].and_then(holds).unwrap_or_else(|| {
            // The run of gaps that has room with the least between them to move, and then the tightest.
            let (mut runs, mut first, mut room) = (Vec::new(), 0, 0);
            for (last, gap) in gaps.iter().enumerate() {
                room += gap.1 - gap.0;
                while room >= size(block) {
                    runs.push((gap.1 - gaps[first].0 - room, room, first, last));
                    (room, first) = (room - (gaps[first].1 - gaps[first].0), first + 1);
                }
            }
            let (_, _, first, last) = runs
                .into_iter()
                .min()
                .expect("allocation keeps MaxSize within the capacity");
            let mut top = gaps[first].0;
            for (offset, other) in &mut self.residents[first..last] {
                (*offset, top) = (top, top + size(*other));
            }
            (last, top)
        });
        self.homes[block] = Some(offset);
        self.residents.insert(at, (offset, block));
    }
}

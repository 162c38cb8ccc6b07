//! A plan: where each block is at each point, and the copies on each edge.

use std::collections::BTreeMap;

use spillway_ir::EntityRef;

use super::choose::{Choice, choose};
use super::layout::{Layout, lay_out};
use super::pieces::Pieces;
use super::{BlockId, Flow, Latencies, PointId, Scheme};
use crate::{Buffer, Settings};

/// A copy of a block, with offsets in local memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Copying {
    Spill { from: u64 },
    Move { from: u64, to: u64 },
    Reload { to: u64 },
}

/// A run of points through which a block is live, at one offset or in main memory.
#[derive(Clone, Debug)]
pub struct Stay {
    pub block: BlockId,
    /// How many points, in the order of their first visits, have written it so far.
    pub version: u32,
    /// Its cost is what its accesses would lose in main memory.
    pub buffer: Buffer,
    pub offset: Option<u64>,
}

#[derive(Clone, Debug)]
pub struct Plan {
    /// No more than the blocks could fill.
    pub capacity: u64,
    pub(super) layouts: Vec<Layout>,
    /// In the order in which they run.
    pub copies: BTreeMap<(PointId, PointId), Vec<(BlockId, Copying)>>,
    pub stays: Vec<Stay>,
    /// Of all accesses and copies.
    pub latency: u64,
    /// The part of that which is for moves.
    pub moving: u64,
    /// No plan under the same scheme has less latency.
    pub bound: u64,
}

impl Plan {
    pub fn new(flow: &Flow, scheme: Scheme, latencies: &Latencies, mut settings: Settings) -> Self {
        settings.capacity = settings
            .capacity
            .min(flow.blocks.values().map(|block| block.size).sum());
        let (mut pieces, mut work) = (Pieces::new(flow, scheme), settings.work);
        let Choice { is_resident, bound } =
            work.with_share(2, |work| choose(&mut pieces, latencies, settings, work));
        let (is_dirty, layouts) = (
            pieces.dirty(&is_resident),
            lay_out(flow, &pieces, &is_resident, settings, &mut work),
        );
        let saving = |is_saved: &dyn Fn(usize) -> bool| {
            let saved = pieces
                .all
                .iter()
                .enumerate()
                .filter(|&(at, _)| is_saved(at));
            saved
                .map(|(_, piece)| piece.accesses * (latencies.main - latencies.local))
                .sum::<u64>()
        };
        let allocated = pieces
            .crossings
            .iter()
            .map(|it| it.latency(&is_resident, &is_dirty, latencies))
            .sum::<u64>();
        let mut plan = Self {
            capacity: settings.capacity,
            stays: stays(flow, &pieces, &layouts, latencies),
            latency: flow.in_main_memory(latencies) - saving(&|piece| is_resident[piece]),
            bound: flow.in_main_memory(latencies) - saving(&|_| true) + bound,
            copies: BTreeMap::new(),
            moving: 0,
            layouts,
        };
        for (&(from, to), &count) in &flow.edges {
            let copies = plan.copies_between(flow, &pieces, &is_dirty, (from, to));
            let costs = copies.iter().map(|&(block, copy)| match copy {
                Copying::Spill { .. } => latencies.spill.of(flow.blocks[block].size),
                Copying::Move { .. } => latencies.moving.of(flow.blocks[block].size),
                Copying::Reload { .. } => latencies.reload.of(flow.blocks[block].size),
            });
            plan.moving += count * costs.sum::<u64>();
            plan.copies.insert((from, to), copies);
        }
        plan.latency += plan.moving;
        plan.moving -= allocated;
        plan
    }

    /// Spills, moves and then reloads. Moves that wait on each other go round by main memory.
    fn copies_between(
        &self,
        flow: &Flow,
        pieces: &Pieces,
        is_dirty: &[bool],
        (before, after): (PointId, PointId),
    ) -> Vec<(BlockId, Copying)> {
        let (mut copies, mut moves, mut reloads) = (Vec::new(), Vec::new(), Vec::new());
        for block in flow
            .blocks
            .keys()
            .filter(|&block| pieces.table[block][after.index()].1)
        {
            let needs_saving = pieces.table[block][before.index()]
                .0
                .is_some_and(|piece| is_dirty[piece]);
            match [before, after].map(|point| self.layouts[point.index()].get(&block).copied()) {
                [Some(from), None] if needs_saving => copies.push((block, Copying::Spill { from })),
                [Some(from), Some(to)] if from != to => {
                    moves.push((flow.blocks[block].size, block, from, to, needs_saving))
                }
                [None, Some(to)] => reloads.push((block, Copying::Reload { to })),
                _ => {}
            }
        }
        // Most moves slide down, so the lowest is most often free to go.
        moves.sort_by_key(|it| std::cmp::Reverse(it.2));
        let within = |cell: u64, start: u64, size: u64| {
            (cell + self.capacity - start) % self.capacity < size
        };
        while let Some(smallest) = (0..moves.len()).min_by_key(|&at| moves[at].0) {
            let free = moves.iter().rposition(|&(size, block, _, to, _)| {
                !moves.iter().any(|other| {
                    other.1 != block && (within(other.2, to, size) || within(to, other.2, other.0))
                })
            });
            let (_, block, from, to, needs_saving) = moves.remove(free.unwrap_or(smallest));
            if free.is_some() {
                copies.push((block, Copying::Move { from, to }));
            } else {
                copies.extend(needs_saving.then_some((block, Copying::Spill { from })));
                reloads.push((block, Copying::Reload { to }));
            }
        }
        copies.append(&mut reloads);
        copies
    }
}

fn stays(flow: &Flow, pieces: &Pieces, layouts: &[Layout], latencies: &Latencies) -> Vec<Stay> {
    let mut stays = Vec::<Stay>::new();
    for (block, own) in &flow.blocks {
        let mut version = 0;
        for (at, point) in flow.points.values().enumerate() {
            let used = point.uses.get(&block).copied().unwrap_or_default();
            version += u32::from(used.is_written);
            if pieces.table[block][at].0.is_none() {
                continue;
            }
            let (offset, lower) = (layouts[at].get(&block).copied(), at as i64);
            let cost = (used.reads + used.writes) * (latencies.main - latencies.local);
            match stays.last_mut() {
                Some(last)
                    if (last.block, last.version, last.offset, last.buffer.upper)
                        == (block, version, offset, lower) =>
                {
                    (last.buffer.upper, last.buffer.cost) = (lower + 1, last.buffer.cost + cost);
                }
                _ => stays.push(Stay {
                    block,
                    version,
                    offset,
                    buffer: Buffer::new(lower..lower + 1, own.size, cost),
                }),
            }
        }
    }
    stays
}

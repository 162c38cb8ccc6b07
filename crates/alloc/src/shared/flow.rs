//! A routine's control flow, and how often each part of it runs: by estimate, or by profile.

use spillway_ir::analysis::{Cfg, Liveness, Loops};
use spillway_ir::{Block, BlockId, BlockOrigin, Edge, EntityRef, Origin, Routine, RoutineProfile};

/// A frequency, or a cost in operations times their frequencies. Whole numbers add up exactly.
pub(crate) type Weight = i64;

/// No frequency is greater, so that a routine's costs can be summed.
pub(crate) const MAX_WEIGHT: Weight = 1 << 40;

/// What one execution weighs, if nothing then exceeds [`MAX_WEIGHT`].
const UNIT: Weight = 1 << 10;

#[derive(Clone)]
pub(crate) struct Flow {
    pub(crate) cfg: Cfg,
    pub(crate) loops: Loops,
    pub(crate) liveness: Liveness,
    /// Each loop's blocks lie together, and each block after its dominators.
    pub(crate) order: Vec<BlockId>,
}

impl Flow {
    pub(crate) fn new(routine: &Routine) -> Self {
        let cfg = Cfg::new(routine);
        let loops = Loops::new(routine, &cfg);
        Self {
            liveness: Liveness::new(routine, &cfg),
            order: loops.nested_order(&cfg),
            cfg,
            loops,
        }
    }

    /// After a change to the routine that leaves its blocks and edges alone.
    pub(crate) fn refresh(&mut self, routine: &Routine) {
        self.liveness = Liveness::new(routine, &self.cfg);
    }

    /// Whether code on this edge of the block would need a jump of its own.
    #[inline]
    pub(crate) fn is_critical(&self, block: &Block, edge: &Edge) -> bool {
        !block.ends_in_jump() && self.cfg.incoming(edge.target).len() > 1
    }
}

/// Of a stamped routine. By their origins, they also serve whatever is made of it.
#[derive(Clone, Debug)]
pub(crate) struct Frequencies {
    blocks: Vec<Weight>,
    edges: Vec<Weight>,
}

/// What frequencies up to `most` must be divided by, to be multiplied by `factor`.
fn room_for(most: u64, factor: u32) -> u64 {
    (most * u64::from(factor))
        .div_ceil(MAX_WEIGHT as u64)
        .max(1)
}

impl Frequencies {
    #[inline]
    pub(crate) fn block(&self, block: &Block) -> Weight {
        match block.origin {
            BlockOrigin::Input(origin) => self.blocks[origin.index()],
            BlockOrigin::Edge(origin) => self.edges[origin.index()],
            BlockOrigin::New => 0,
        }
    }

    #[inline]
    pub(crate) fn edge(&self, edge: &Edge) -> Weight {
        edge.origin.map_or(0, |origin| self.edges[origin.index()])
    }

    /// Each edge's frequency is given, and a block's is the sum of those that arrive.
    pub(crate) fn of_edges(routine: &Routine, entries: f64, edges: &[f64]) -> Self {
        let mut blocks = vec![0.0; routine.blocks.len()];
        blocks[routine.entry().index()] = entries;
        for edge in routine.blocks.values().flat_map(|block| &block.successors) {
            blocks[edge.target.index()] += edge.origin.map_or(0.0, |origin| edges[origin.index()]);
        }
        let whole =
            |all: &[f64]| Vec::from_iter(all.iter().map(|&it| (it as Weight).clamp(1, MAX_WEIGHT)));
        Self {
            blocks: whole(&blocks),
            edges: whole(edges),
        }
    }

    /// With the weight of one execution. An activation that stops in a block counts neither there
    /// nor on the way in, so no place weighs more than it ran, or less than the edges on either side.
    /// Costs can still be summed once they are multiplied by `factor`.
    pub(crate) fn measured(
        routine: &Routine,
        profile: &RoutineProfile,
        factor: u32,
    ) -> (Self, f64) {
        let mut blocks = vec![0; routine.blocks.len()];
        blocks[routine.entry().index()] = profile.entries;
        let stops = Vec::from_iter(routine.blocks.values().map(|block| {
            let stops = block.ops.iter().map(|op| match op.origin {
                Origin::Input(origin) => profile.stops_at(origin),
                _ => 0,
            });
            stops.sum::<u64>()
        }));
        let mut edges = profile.edges.clone();
        for edge in routine.blocks.values().flat_map(|block| &block.successors) {
            if let Some(origin) = edge.origin {
                let (taken, target) = (&mut edges[origin.index()], edge.target.index());
                blocks[target] += *taken;
                *taken = taken.saturating_sub(stops[target]);
            }
        }
        for (block, stops) in blocks.iter_mut().zip(stops) {
            *block = block.saturating_sub(stops);
        }
        let most = blocks.iter().copied().max().unwrap_or(0).max(1);
        let unit = (MAX_WEIGHT as u64 / most).clamp(1, UNIT as u64);
        let weigh = |counts: Vec<u64>| {
            let weight = |count: u64| (count * unit).min(MAX_WEIGHT as u64) as Weight;
            counts.into_iter().map(weight).collect()
        };
        let (blocks, edges) = (weigh(blocks), weigh(edges));
        let divisor = room_for(most.saturating_mul(unit).min(MAX_WEIGHT as u64), factor);
        (
            Self { blocks, edges }.with_room_for(factor),
            unit as f64 / divisor as f64,
        )
    }

    /// Scaled down if need be, so that costs can still be summed once they are multiplied by `factor`.
    pub(crate) fn with_room_for(mut self, factor: u32) -> Self {
        let most = self.blocks.iter().chain(&self.edges).copied().max();
        let divisor = room_for(most.unwrap_or(0) as u64, factor);
        if divisor > 1 {
            for frequency in self.blocks.iter_mut().chain(&mut self.edges) {
                *frequency = (*frequency / divisor as Weight).max(1);
            }
        }
        self
    }

    /// With `other` added, scaled to weigh `share` of the whole.
    pub(crate) fn blended(&self, other: &Self, share: f64) -> Self {
        let total = |all: &Self| all.blocks.iter().map(|&weight| weight as f64).sum::<f64>();
        let scale = share * total(self) / total(other);
        let add = |own: &[Weight], other: &[Weight]| {
            let sum = |(own, &other): (&Weight, &Weight)| {
                (own + 1 + (other as f64 * scale) as Weight).min(MAX_WEIGHT)
            };
            own.iter().zip(other).map(sum).collect()
        };
        Self {
            blocks: add(&self.blocks, &other.blocks),
            edges: add(&self.edges, &other.edges),
        }
    }
}

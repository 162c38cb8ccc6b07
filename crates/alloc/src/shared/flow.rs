//! A routine's control flow, and how often each part of it runs: by estimate, or by profile.

use spillway_ir::analysis::{Cfg, Liveness, Loops};
use spillway_ir::{
    Block, BlockId, BlockOrigin, Edge, EntityRef, Opcode, Origin, Routine, RoutineProfile,
};

/// A frequency, or a cost in operations times their frequencies. Whole numbers add up exactly.
pub(crate) type Weight = i64;

/// No frequency is greater, so that a routine's costs can be summed.
const MAX_WEIGHT: Weight = 1 << 40;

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

    /// Gives each loop's header the greatest of its blocks' values.
    pub(crate) fn raise_headers(&self, values: &mut [i32]) {
        for &block in self.order.iter().rev() {
            if let Some(header) = self.loops.enclosing(block) {
                values[header.index()] = values[header.index()].max(values[block.index()]);
            }
        }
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

/// A routine with its control flow and frequencies.
#[derive(Clone, Copy)]
pub(crate) struct WeightedRoutine<'a> {
    pub(crate) routine: &'a Routine,
    pub(crate) flow: &'a Flow,
    pub(crate) frequencies: &'a Frequencies,
}

/// What an estimate takes for granted.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LoopHeuristics {
    /// Of a loop, each time that it is entered.
    pub(crate) trips: f64,
    /// A branch is so many times likelier to enter a loop than to pass it by.
    pub(crate) entering: f64,
}

/// The odds of a branch to code that can only trap.
const TRAP_ODDS: f64 = 1.0 / 64.0;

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

    /// Each branch shares out its block's frequency, and a loop's exits share that of its entries.
    pub(crate) fn estimate(routine: &Routine, flow: &Flow, heuristics: LoopHeuristics) -> Self {
        let (count, loops) = (routine.blocks.len(), &flow.loops);
        let mut odds = vec![1.0; count];
        for &id in flow.order.iter().rev() {
            let block = &routine.blocks[id];
            let traps = block.ops.last().is_some_and(|op| op.opcode == Opcode::Trap);
            let only_traps = |target: BlockId| odds[target.index()] == TRAP_ODDS;
            if traps || !block.successors.is_empty() && block.targets().all(only_traps) {
                odds[id.index()] = TRAP_ODDS;
            }
        }
        let mut exit_odds = vec![0.0; count];
        for (id, block) in &routine.blocks {
            for target in block.targets() {
                if let Some(header) = loops.outermost_left(id, target) {
                    exit_odds[header.index()] += odds[target.index()];
                }
            }
        }
        let enters_loop = |from: BlockId, to: BlockId| {
            let next = &routine.blocks[to];
            let beyond = if next.ends_in_jump() {
                next.successors[0].target
            } else {
                to
            };
            loops.depth(beyond).max(loops.depth(to)) > loops.depth(from)
        };
        let whole = |frequency: f64| (frequency as Weight).clamp(1, MAX_WEIGHT);
        let (mut entries, mut exits) = (vec![0.0; count], Vec::new());
        let (mut blocks, mut edges) = (vec![0; count], vec![0; routine.edge_count()]);
        entries[routine.entry().index()] = UNIT as f64;
        // A back edge reaches its header too late to count.
        let mut arriving = entries.clone();
        for &id in &flow.order {
            let block = &routine.blocks[id];
            entries[id.index()] = arriving[id.index()];
            let trips = if loops.is_header(id) {
                heuristics.trips
            } else {
                1.0
            };
            let frequency = (entries[id.index()] * trips).min(MAX_WEIGHT as f64);
            blocks[id.index()] = whole(frequency);
            let own_odds = |to: BlockId| {
                odds[to.index()]
                    * if enters_loop(id, to) {
                        heuristics.entering
                    } else {
                        1.0
                    }
            };
            exits.clear();
            exits.extend(block.targets().map(|to| {
                let header = loops.outermost_left(id, to)?.index();
                let share = entries[header] * odds[to.index()] / exit_odds[header];
                Some(share.min(frequency / block.successors.len() as f64))
            }));
            let staying = block
                .targets()
                .zip(&exits)
                .filter(|(_, exit)| exit.is_none());
            let total: f64 = staying.map(|(to, _)| own_odds(to)).sum();
            let left = frequency - exits.iter().flatten().sum::<f64>();
            for (edge, exit) in block.successors.iter().zip(&exits) {
                let taken = exit.unwrap_or_else(|| left * own_odds(edge.target) / total);
                arriving[edge.target.index()] += taken;
                if let Some(origin) = edge.origin {
                    edges[origin.index()] = whole(taken);
                }
            }
        }
        Self { blocks, edges }
    }

    /// With the weight of one execution. An activation that stops in a block counts neither there
    /// nor on the way in, so no place weighs more than it ran, or less than the edges on either side.
    pub(crate) fn measured(routine: &Routine, profile: &RoutineProfile) -> (Self, Weight) {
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
        (Self { blocks, edges }, unit as Weight)
    }

    /// Scaled down if need be, so that costs can still be summed once they are multiplied by `factor`.
    pub(crate) fn with_room_for(mut self, factor: u32) -> Self {
        let most = self.blocks.iter().chain(&self.edges).copied().max();
        let divisor = (most.unwrap_or(0) as u64 * u64::from(factor)).div_ceil(MAX_WEIGHT as u64);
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

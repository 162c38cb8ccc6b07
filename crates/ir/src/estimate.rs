//! Executed operations, estimated from loop depth, for code that is never run.
//!
//! Such weights are not a flow: what enters a block need not leave it. So they cannot pass for an
//! edge profile, and each block takes the weight of its origin instead.

use crate::analysis::{Cfg, Loops};
use crate::{BlockId, BlockOrigin, Counts, EdgeId, Op, PrimaryMap, Routine};

const ITERATIONS: u64 = 10;
/// Deeper loops weigh no more, so that a weighted count of the largest routine fits in 64 bits.
const MAX_DEPTH: u32 = 8;

/// The weights of a stamped routine's blocks and edges.
#[derive(Clone, Debug, Hash)]
pub struct Estimate {
    blocks: PrimaryMap<BlockId, u64>,
    edges: PrimaryMap<EdgeId, u64>,
}

impl Estimate {
    pub fn new(routine: &Routine) -> Self {
        let loops = Loops::new(routine, &Cfg::new(routine));
        let weight = |block| ITERATIONS.pow(loops.depth(block).min(MAX_DEPTH));
        let edges = routine.blocks.iter().flat_map(|(from, block)| {
            let targets = block.targets();
            targets.map(move |to| weight(from).min(weight(to)))
        });
        Self {
            blocks: routine.blocks.keys().map(weight).collect(),
            edges: edges.collect(),
        }
    }

    /// Of the stamped routine, or of any allocation of it once that is cleaned up.
    pub fn count(&self, routine: &Routine) -> Counts {
        let mut counts = Counts::default();
        self.each(routine, |_, op, started, finished| {
            counts.add(op, started, finished)
        });
        counts
    }

    pub(crate) fn edge(&self, edge: EdgeId) -> u64 {
        self.edges[edge]
    }

    /// As [`crate::counts::each_profiled`].
    pub(crate) fn each(&self, routine: &Routine, mut visit: impl FnMut(BlockId, &Op, u64, u64)) {
        for (id, block) in &routine.blocks {
            let weight = match block.origin {
                BlockOrigin::Input(origin) => self.blocks[origin],
                BlockOrigin::Edge(origin) => self.edges[origin],
                // Such a block would end in a jump, whose edge has an origin.
                BlockOrigin::New => (block.successors.iter())
                    .find_map(|edge| edge.origin)
                    .map_or(1, |origin| self.edges[origin]),
            };
            for op in &block.ops {
                visit(id, op, weight, weight);
            }
        }
    }
}

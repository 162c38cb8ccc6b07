//! Which blocks lead to which.
//!
//! With the strongly connected components in topological order, what one reaches is a few runs of
//! them. Keeping runs avoids a matrix, which would be quadratic.

use cranelift_entity::entity_impl;
use spillway_ir::analysis::{Cfg, Lists};
use spillway_ir::{BlockId, EntityRef, Routine};

/// Numbered from the last in topological order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Scc(u32);
entity_impl!(Scc);

pub(super) struct Reachability {
    components: Vec<Scc>,
    /// The first and last of each run, ascending.
    reached: Lists<Scc, (Scc, Scc)>,
}

impl Reachability {
    pub(super) fn new(routine: &Routine, cfg: &Cfg) -> Self {
        // Kosaraju's second pass, which finds the components in topological order.
        let mut roots = vec![None; cfg.block_count()];
        let (mut members, mut work) = (Vec::with_capacity(roots.len()), Vec::new());
        for &root in cfg.order() {
            work.push(root);
            while let Some(block) = work.pop() {
                if roots[block.index()].is_none() {
                    roots[block.index()] = Some(root);
                    members.push(block);
                    work.extend(cfg.predecessors(block));
                }
            }
        }
        let mut components = vec![Scc(0); roots.len()];
        let mut reached = Lists::with_capacity(roots.len(), 2 * roots.len());
        let mut runs = Vec::new();
        let groups = members.chunk_by(|a, b| roots[a.index()] == roots[b.index()]);
        for (blocks, own) in groups.rev().zip((0..).map(Scc)) {
            for block in blocks.iter() {
                components[block.index()] = own;
            }
            for target in blocks
                .iter()
                .flat_map(|&block| routine.blocks[block].targets())
            {
                let other = components[target.index()];
                runs.push((other, other));
                if other != own {
                    runs.extend(&reached[other]);
                }
            }
            runs.sort_unstable();
            runs.dedup_by(|next, run| {
                let joins = next.0.index() <= run.1.index() + 1;
                run.1 = if joins { run.1.max(next.1) } else { run.1 };
                joins
            });
            reached.extend(runs.drain(..));
            reached.close();
        }
        Self {
            components,
            reached,
        }
    }

    /// Whether a path of at least one edge leads from one block to the other.
    #[inline]
    pub(super) fn leads(&self, from: BlockId, to: BlockId) -> bool {
        let runs = &self.reached[self.components[from.index()]];
        let to = self.components[to.index()];
        let run = runs.get(runs.partition_point(|&(_, last)| last < to));
        run.is_some_and(|&(first, _)| first <= to)
    }
}

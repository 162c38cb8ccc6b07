//! Drechsler and Stadel's equations, for one machine word of expressions at a time:
//!
//! ```text
//! AvailOut(b)   = DEExpr(b) ∪ (⋂ AvailOut(pred) − Kill(b))
//! AntIn(b)      = UEExpr(b) ∪ (AntOut(b) − Kill(b)),  AntOut(b) = ⋂ AntIn(succ)
//! Earliest(i,j) = AntIn(j) − AvailOut(i) − (AntOut(i) − Kill(i))
//! Later(i,j)    = Earliest(i,j) ∪ (LaterIn(i) − UEExpr(i)),  LaterIn(j) = ⋂ Later(pred,j)
//! Insert(i,j)   = Later(i,j) − LaterIn(j)
//! Delete(b)     = UEExpr(b) − LaterIn(b)
//! ```
//!
//! A *barrier* is a kill that stops anticipation but not availability. An insertion that falls on a
//! critical edge puts a barrier at the head of the edge's target, and the equations are solved
//! again. So every insertion ends up in a block that ends in a jump.

use spillway_ir::analysis::{Cfg, Lists};
use spillway_ir::{BlockId, EntityRef, Routine, SecondaryMap};

use crate::passes::expression::Position;
use crate::passes::retreats;

/// A set of expressions.
pub(super) type Bits = u64;

type Sets = SecondaryMap<BlockId, Bits>;

/// A chain of joins may need a barrier at each. Expressions still unplaced by then stay put.
const MAX_ATTEMPTS: usize = 16;

pub(super) struct Graph {
    cfg: Cfg,
    successors: Lists<BlockId, BlockId>,
    ends_in_jump: SecondaryMap<BlockId, bool>,
    reaches_exit: SecondaryMap<BlockId, bool>,
}

impl Graph {
    pub(super) fn new(routine: &Routine, cfg: &Cfg) -> Self {
        let (mut edges, mut work) = (Vec::new(), Vec::new());
        let (mut ends_in_jump, mut reaches_exit) = (SecondaryMap::new(), SecondaryMap::new());
        for (id, block) in routine.blocks.iter() {
            edges.extend(block.targets().map(|target| (id, target)));
            ends_in_jump[id] = block.ends_in_jump();
            work.extend(block.successors.is_empty().then_some(id));
        }
        while let Some(block) = work.pop() {
            if !std::mem::replace(&mut reaches_exit[block], true) {
                work.extend(cfg.predecessors(block));
            }
        }
        Self {
            cfg: cfg.clone(),
            successors: Lists::group(routine.blocks.len(), &edges),
            ends_in_jump,
            reaches_exit,
        }
    }
}

/// What one block does to each expression.
#[derive(Clone, Copy, Default)]
struct Local {
    upward_exposed: Bits,
    downward_exposed: Bits,
    killed: Bits,
    /// Killed, or stopped by a barrier.
    blocked: Bits,
    /// The positions of the first and last occurrence of the expression being described.
    span: (usize, usize),
}

impl Local {
    fn block(&mut self, bits: Bits, position: usize) {
        self.blocked |= bits;
        if position == 0 || position < self.span.0 {
            self.upward_exposed &= !bits;
        }
    }
}

pub(super) struct Equations<'a> {
    graph: &'a Graph,
    locals: SecondaryMap<BlockId, Local>,
    may_trap: Bits,
}

#[derive(Default)]
pub(super) struct Placement {
    /// What to compute at the end of each block.
    pub(super) insertions: Vec<(BlockId, Bits)>,
    deletions: Sets,
}

impl Placement {
    /// Whether to delete an occurrence. Only the first that is asked about in a block can be.
    pub(super) fn take_deletion(&mut self, block: BlockId, bit: Bits) -> bool {
        let deleted = self.deletions[block] & bit != 0;
        self.deletions[block] &= !bit;
        deleted
    }
}

impl<'a> Equations<'a> {
    pub(super) fn new(graph: &'a Graph) -> Self {
        Self {
            graph,
            locals: SecondaryMap::new(),
            may_trap: 0,
        }
    }

    /// Adds an expression. Its occurrences within a block must come in order.
    pub(super) fn describe(
        &mut self,
        bit: Bits,
        occurrences: impl Iterator<Item = Position>,
        kills: impl Iterator<Item = Position>,
    ) {
        for Position { block, position } in occurrences {
            let local = &mut self.locals[block];
            if local.upward_exposed & bit == 0 {
                local.span.0 = position;
            }
            local.span.1 = position;
            local.upward_exposed |= bit;
            local.downward_exposed |= bit;
        }
        for Position { block, position } in kills {
            let local = &mut self.locals[block];
            local.block(bit, position);
            local.killed |= bit;
            if position > local.span.1 {
                local.downward_exposed &= !bit;
            }
        }
    }

    /// Says that the expression just described may trap, and gives its barriers.
    pub(super) fn restrain(&mut self, bit: Bits, barriers: &[Position]) {
        self.may_trap |= bit;
        for barrier in barriers {
            self.locals[barrier.block].block(bit, barrier.position);
        }
    }

    pub(super) fn solve(mut self) -> Placement {
        self.locals[BlockId::new(0)].block(Bits::MAX, 0);
        let available = self.available_out();
        let mut attempts = 1;
        loop {
            let (mut placement, critical) = self.place(&available);
            let unplaced = critical.iter().fold(0, |all, &(_, bits)| all | bits);
            if unplaced == 0 || attempts == MAX_ATTEMPTS {
                let inserted = placement.insertions.iter_mut().map(|(_, bits)| bits);
                for bits in inserted.chain(placement.deletions.values_mut()) {
                    *bits &= !unplaced;
                }
                return placement;
            }
            for (join, bits) in critical {
                self.locals[join].block(bits, 0);
            }
            attempts += 1;
        }
    }

    fn available_out(&self) -> Sets {
        let cfg = &self.graph.cfg;
        greatest_fixed_point(cfg.order().iter(), |available, block| {
            let local = &self.locals[block];
            let available_in = intersection(cfg.predecessors(block).map(|b| available[b]));
            local.downward_exposed | (available_in & !local.killed)
        })
    }

    /// The expressions that are anticipated at a block's end and may move up through it.
    fn passing_through(&self, anticipated: &Sets, from: BlockId) -> Bits {
        let along = |&to: &BlockId| match retreats(&self.graph.cfg, from, to) {
            false => anticipated[to],
            true if self.graph.reaches_exit[to] => anticipated[to] & !self.may_trap,
            // A loop without an exit would vacuously anticipate everything.
            true => 0,
        };
        intersection(self.graph.successors[from].iter().map(along)) & !self.locals[from].blocked
    }

    /// The placement, less the insertions on critical edges, which are given by their targets.
    fn place(&self, available: &Sets) -> (Placement, Vec<(BlockId, Bits)>) {
        let cfg = &self.graph.cfg;
        let anticipated = greatest_fixed_point(cfg.order().iter().rev(), |anticipated, block| {
            self.locals[block].upward_exposed | self.passing_through(anticipated, block)
        });
        let mut earliest_out = Sets::new();
        for &block in cfg.order() {
            earliest_out[block] = !available[block] & !self.passing_through(&anticipated, block);
        }
        let later = |later_in: &Sets, from: BlockId, to: BlockId| {
            let delayed = later_in[from] & !self.locals[from].upward_exposed;
            anticipated[to] & (earliest_out[from] | delayed)
        };
        let later_in = greatest_fixed_point(cfg.order().iter(), |later_in, to| {
            intersection(cfg.predecessors(to).map(|from| later(later_in, from, to)))
        });

        let (mut placement, mut critical) = (Placement::default(), Vec::new());
        for &to in cfg.order() {
            placement.deletions[to] = self.locals[to].upward_exposed & !later_in[to];
            for from in cfg.predecessors(to) {
                match later(&later_in, from, to) & !later_in[to] {
                    0 => {}
                    bits if self.graph.ends_in_jump[from] => {
                        placement.insertions.push((from, bits))
                    }
                    bits => critical.push((to, bits)),
                }
            }
        }
        (placement, critical)
    }
}

/// Empty if there are no sets, as at the entry and the exits.
fn intersection(sets: impl Iterator<Item = Bits>) -> Bits {
    sets.reduce(|a, b| a & b).unwrap_or(0)
}

fn greatest_fixed_point<'a>(
    order: impl Iterator<Item = &'a BlockId> + Clone,
    equation: impl Fn(&Sets, BlockId) -> Bits,
) -> Sets {
    let mut sets = Sets::with_default(Bits::MAX);
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &block in order.clone() {
            let set = equation(&sets, block);
            changed |= std::mem::replace(&mut sets[block], set) != set;
        }
    }
    sets
}

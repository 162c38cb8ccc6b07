//! The part of a trial's count that is not one class's own.
//!
//! Most operations survive any allocation. The classes meet only in jumps: a critical edge that
//! keeps code of either class gains one, and a block that keeps code of neither loses one.

use spillway_ir::analysis::EdgeRef;
use spillway_ir::{Class, Counts, EntityRef, Op, Opcode, Origin, PerClass, RoutineProfile};

use super::shape::Shape;
use super::tally::Tally;

/// A profile, laid out by position.
pub(super) struct ProfileCounts {
    pub(super) profile: RoutineProfile,
    /// How often each operation starts, and how often it finishes.
    pub(super) ops: Vec<(u64, u64)>,
    /// The executed operations that no clean-up can delete, and the input's jumps.
    lasting: u64,
    /// Where a jump may come or go, with its frequency.
    pub(super) jumps: Vec<(Jump, u64)>,
    /// For each edge, and for each block's own operations, the jump that code there calls for.
    pub(super) jump_of_edge: Vec<Option<usize>>,
    pub(super) jump_of_block: Vec<Option<usize>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Jump {
    /// Needed if a critical edge has code.
    Added,
    /// Ends a block of the input that could become empty.
    Own,
}

fn may_vanish(op: &Op) -> bool {
    matches!(op.opcode, Opcode::Copy | Opcode::Const(_))
}

impl ProfileCounts {
    pub(super) fn new(shape: &Shape, profile: &RoutineProfile) -> Self {
        let routine = shape.routine;
        let mut this = Self {
            profile: profile.clone(),
            ops: Vec::new(),
            lasting: 0,
            jumps: Vec::new(),
            jump_of_edge: vec![None; routine.edge_count()],
            jump_of_block: vec![None; routine.blocks.len()],
        };
        for &id in shape.cfg.order() {
            let block = &routine.blocks[id];
            let incoming = shape.cfg.incoming(id).iter();
            let mut reaching: u64 = incoming
                .map(|&edge| profile.edges[edge_index(shape, edge)])
                .sum();
            if id == routine.entry() {
                reaching += profile.entries;
            }
            for op in &block.ops {
                let started = reaching;
                if let Origin::Input(origin) = op.origin {
                    reaching = reaching.saturating_sub(profile.stops_at(origin));
                }
                this.ops.push((started, reaching));
                if !may_vanish(op) && !op.opcode.is_free() {
                    this.lasting += started;
                }
            }
            if block.ends_in_jump() && block.ops.iter().rev().skip(1).all(may_vanish) {
                this.jump_of_block[id.index()] = Some(this.jumps.len());
                this.jumps.push((Jump::Own, reaching));
            }
        }
        let edges_into = |&to| shape.cfg.incoming(to).iter().map(move |&edge| (to, edge));
        for (target, edge) in shape.cfg.order().iter().flat_map(edges_into) {
            let index = edge_index(shape, edge);
            this.jump_of_edge[index] = if routine.blocks[edge.from].ends_in_jump() {
                this.jump_of_block[edge.from.index()]
            } else if shape.cfg.incoming(target).len() == 1 {
                this.jump_of_block[target.index()]
            } else {
                this.jumps.push((Jump::Added, profile.edges[index]));
                Some(this.jumps.len() - 1)
            };
        }
        this
    }

    /// The counts of the routine that has these two classes.
    pub(super) fn total(&self, classes: PerClass<&Tally>) -> Counts {
        let [int, float] = Class::ALL.map(|class| classes[class]);
        let mut counts = int.counts;
        counts += float.counts;
        counts.ops += self.lasting;
        for (nth, &(jump, frequency)) in self.jumps.iter().enumerate() {
            match (jump, int.needs_jump[nth] || float.needs_jump[nth]) {
                (Jump::Added, true) => {
                    counts.jumps += frequency;
                    counts.ops += frequency;
                }
                (Jump::Own, false) => counts.ops -= frequency,
                _ => {}
            }
        }
        counts
    }
}

pub(super) fn edge_index(shape: &Shape, edge: EdgeRef) -> usize {
    let origin = shape.routine.blocks[edge.from].successors[edge.index as usize].origin;
    origin.map_or(0, EntityRef::index)
}

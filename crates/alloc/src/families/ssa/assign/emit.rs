//! Turns the routine into its allocation: colours for segments, and the moves at their sites.

use std::sync::Arc;

use spillway_ir::analysis::EdgeRef;
use spillway_ir::{
    Block, Constraint, EntityRef, Insertion, Op, Opcode, Operand, Origin, Place, Reason, RegSet,
    Routine,
};
use spillway_opt::edges::insert_on_edges;

use super::Assignment;
use super::segments::Site;
use crate::families::ssa::context::Context;
use crate::families::ssa::demands::commutes;
use crate::shared::edges::by_edge;
use crate::shared::flow::Weight;

impl Assignment {
    pub(in crate::families::ssa) fn emit(
        mut self,
        mut routine: Routine,
        context: &Context,
    ) -> Routine {
        let (mut at_ops, mut on_edges) = (Vec::with_capacity(self.code.len()), Vec::new());
        for (site, op) in std::mem::take(&mut self.code) {
            match site {
                Site::Before(number) => at_ops.push((2 * number, op)),
                Site::After(number) => at_ops.push((2 * number + 1, op)),
                Site::Edge(edge) => on_edges.push((edge, op)),
            }
        }
        // Each class's are in order already.
        if !at_ops.is_sorted_by_key(|it| it.0) {
            at_ops.sort_by_cached_key(|it| it.0);
        }
        let (mut at_ops, mut old) = (at_ops.into_iter().peekable(), Vec::new());
        for &id in &context.flow.order {
            let (ops, extent) = (&mut routine.blocks[id].ops, &context.extents[id]);
            let mut is_changed = at_ops.peek().is_some_and(|it| it.0 < 2 * extent.end_op);
            for op in ops.iter_mut() {
                self.colour(op);
                is_changed |= is_idle(op)
                    || op
                        .tied_use()
                        .is_some_and(|tied| op.uses[tied] != op.defs[0]);
            }
            if !is_changed {
                continue;
            }
            old.append(ops);
            for (mut op, number) in old.drain(..).zip(extent.first_op..) {
                while let Some((_, transfer)) = at_ops.next_if(|it| it.0 <= 2 * number) {
                    ops.push(transfer);
                }
                if let Some(copy) = meet_tie(&mut op, routine.moves_only) {
                    ops.push(copy);
                }
                if !is_idle(&op) {
                    ops.push(op);
                }
            }
        }
        self.needed.sort_unstable_by_key(|&(edge, ..)| edge);
        let mut on_edges = by_edge(on_edges);
        let mut last_hoisted = None;
        for (edge, code) in &mut on_edges {
            let block = &mut routine.blocks[edge.from];
            if last_hoisted != Some(edge.from)
                && self.is_better_before_branch(code, *edge, block, context)
            {
                block.append(code.drain(..));
                last_hoisted = Some(edge.from);
            }
        }
        insert_on_edges(&mut routine, on_edges);
        routine.vregs.clear();
        routine
    }

    #[inline]
    fn colour(&self, op: &mut Op) {
        for operand in op.operands_mut() {
            if let Place::Virtual(segment) = operand.place {
                operand.place = Place::Register(self.colours[operand.ty.class()][segment.index()]);
            }
        }
        // Only now is it known whether a copy has become a store.
        if let Origin::Inserted(kind @ Insertion::Copy, _) = &mut op.origin
            && op.defs[0].is_slot()
        {
            *kind = Insertion::Store;
        }
    }

    /// Whether code for a critical edge can run on the block's other edges too, for less than its jump.
    fn is_better_before_branch(
        &self,
        code: &[Op],
        way: EdgeRef,
        block: &Block,
        context: &Context,
    ) -> bool {
        let (edge, branch) = (
            &block.successors[way.index as usize],
            &block.ops[block.ops.len() - 1],
        );
        let (taken, cost) = (
            context.frequencies.edge(edge),
            code.iter().map(|op| context.prices.of(op)).sum::<Weight>(),
        );
        let pays = cost.saturating_mul(context.extents[way.from].frequency - taken)
            < context.prices.jump * taken;
        // A branch that lowering has parted from its operands is put together again later.
        if !context.flow.is_critical(block, edge) || !pays || branch.origin == Origin::New {
            return false;
        }
        let first = self.needed.partition_point(|it| it.0.from < way.from);
        let others = self.needed[first..]
            .iter()
            .take_while(|it| it.0.from == way.from)
            .filter(|it| it.0 != way);
        let span = |operand: &Operand| match operand.place {
            Place::Register(reg) => RegSet::span(reg, context.machine.width(operand.ty)),
            _ => RegSet::EMPTY,
        };
        code.iter().all(|op| {
            let (class, written) = (op.defs[0].ty.class(), span(&op.defs[0]));
            !matches!(op.origin, Origin::Inserted(_, Reason::CalleeSaved))
                && !others
                    .clone()
                    .any(|&(_, own, needed)| own == class && needed.intersects(written))
                && !branch
                    .uses
                    .iter()
                    .any(|used| used.ty.class() == class && span(used).intersects(written))
        })
    }
}

/// A constant that is loaded later, or a copy that has been coalesced.
#[inline]
fn is_idle(op: &Op) -> bool {
    match op.opcode {
        Opcode::Const(_) => op.defs.is_empty(),
        Opcode::Copy => op.uses[0] == op.defs[0],
        _ => false,
    }
}

/// Ties the use that is in the result's register, or else gives the copy that brings one there.
#[inline]
fn meet_tie(op: &mut Op, moves_only: bool) -> Option<Op> {
    let tied = op.tied_use()?;
    let (source, result) = (op.uses[tied], op.defs[0]);
    if source == result {
        return None;
    }
    let is_swapped = commutes(op, moves_only) && op.uses[1 - tied] == result;
    let demands = op.constraints.as_mut()?;
    if is_swapped {
        Arc::make_mut(demands).uses.swap(0, 1);
        return None;
    }
    // `xor a, a` does not wait for the old value only if both uses name one register.
    for (used, &constraint) in op.uses.iter_mut().zip(&demands.uses) {
        if *used == source && matches!(constraint, Constraint::Register | Constraint::Tied(_)) {
            *used = result;
        }
    }
    Some(Op::copy(source, result).inserted(Reason::TwoAddress))
}

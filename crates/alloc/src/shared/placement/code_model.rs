//! The model that `ssa` and `best` solve: any locations that fit it can be written as code.
//!
//! Its costs only guide the choice, so it may charge for likely copies and jumps, and be coarse.

use spillway_ir::{Block, Class, EntityRef, Op, PerClass, VReg};

use super::pressure::has_call_point;
use super::{Builder, Model, PlacementProblem, on_stack};

impl PlacementProblem<'_> {
    /// `None` if there is nothing to decide. `joined` is as [`Builder::new`] takes it.
    pub(crate) fn code_model(&self, class: Class, joined: &[bool]) -> Option<Model> {
        let tight = self.pressure.tight_before(class);
        let tracked = self.tracked(class, &tight);
        if !tracked.contains(&true) {
            return None;
        }
        let mut builder = Builder::new(*self, class, tight, tracked, joined);
        let mut first_operand = 0;
        for &id in &self.flow.order {
            let block = &self.routine.blocks[id];
            builder.begin_block(id);
            for op in &block.ops {
                if op.opcode.is_terminator() && self.has_likely_critical_edge(block) {
                    builder.split_live_out();
                }
                if op.constraints.is_some() {
                    builder.reserve(self.rules.reserved_clobbers(op, class));
                }
                self.describe_uses(&mut builder, op, first_operand);
                self.describe_results(&mut builder, op);
                builder.end_op(op);
                first_operand += op.uses.len() + op.defs.len();
            }
            builder.end_block();
        }
        Some(builder.finish())
    }

    /// The variables that may have to leave their registers, or that do not start in one.
    fn tracked(&self, class: Class, tight: &[u32]) -> Vec<bool> {
        let (routine, flow) = (self.routine, self.flow);
        // Even where it fits, a constant is better loaded again than kept across a call.
        let has_convention = self.rules.preserved != PerClass::default();
        let is_reloaded = |variable| has_convention && self.is_constant(variable);
        let mut tracked = Vec::from_iter(routine.vregs.keys().map(is_reloaded));
        let mut track = |variable: VReg| tracked[variable.index()] = true;
        for (&block, ends) in flow.order.iter().zip(self.pressure.heads().windows(2)) {
            if tight[ends[0] as usize] < tight[ends[1] as usize] {
                let defined = routine.blocks[block].ops.iter().flat_map(Op::defined_vregs);
                defined.for_each(&mut track);
                flow.liveness.live_in(block).for_each(&mut track);
            }
        }
        routine.ops().flat_map(on_stack).for_each(&mut track);
        flow.liveness.live_in(routine.entry()).for_each(track);
        for (is_tracked, ty) in tracked.iter_mut().zip(routine.vregs.values()) {
            *is_tracked &= ty.class() == class;
        }
        tracked
    }

    /// Whether a load before the branch could be cheaper than one on an edge with its jump.
    fn has_likely_critical_edge(&self, block: &Block) -> bool {
        let is_likely = |edge| 2 * self.frequencies.edge(edge) > self.frequencies.block(block);
        let mut edges = block.successors.iter();
        edges.any(|edge| self.flow.is_critical(block, edge) && is_likely(edge))
    }

    #[inline]
    fn describe_uses(&self, builder: &mut Builder, op: &Op, first_operand: usize) {
        for nth in 0..op.uses.len() {
            let Some(variable) = builder.distinct_use(op, nth) else {
                continue;
            };
            // A value that is recomputed has no slot to name.
            if op.opcode.takes_slots() && self.homes[variable].is_none() {
                builder.use_anywhere(op, variable);
            } else {
                builder.use_in_register(variable);
            }
            // A copy, or a call's argument, could otherwise take over the register.
            let is_copied = op.as_copy().is_some_and(|(_, to)| !to.is_slot()) || has_call_point(op);
            if is_copied && !self.pressure.dies(first_operand + nth) {
                builder.charge_for_holding(variable);
            }
        }
    }

    #[inline]
    fn describe_results(&self, builder: &mut Builder, op: &Op) {
        for def in &op.defs {
            let Some(variable) = builder.variable(def) else {
                continue;
            };
            // A constant is loaded wherever that is cheapest, here or later.
            if self.is_constant(variable) || on_stack(op).any(|it| it == variable) {
                builder.define_in_memory(op, variable);
            } else if op.opcode.takes_slots() {
                builder.define_anywhere(op, variable);
            } else {
                builder.define_in_register(op, variable);
            }
        }
    }
}

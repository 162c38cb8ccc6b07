//! The copies that some locations force, as conflicts in the bound's model.
//!
//! The links pay for the first register that a value comes into. Any other register that gets it costs
//! an operation which they do not count. Each conflict here is a place where one such register is used
//! up while the value is still wanted, so along any path there are as many such operations as conflicts.
//!
//! - A two-address operation overwrites its operand, and a call its arguments.
//! - A value that comes in a fixed register must leave it to live across a call, or to be passed in
//!   another. One that has lived across a call must move to be passed.
//! - A φ and its argument, or two φs, need a register each.

use spillway_ir::{BlockId, Constraint, EntityRef, Op, Reg, VReg};

use super::builder::Builder;
use super::model::{Problem, Use};
use super::pressure::has_call_point;
use crate::shared::placement::NodeId;

/// What the block has shown so far of the registers that a variable is in.
#[derive(Clone, Copy, Default)]
struct Whereabouts {
    block: Option<BlockId>,
    /// The block's calls before its latest reference.
    calls: u32,
    /// It came in this register, and has not been copied or left it for memory since.
    arrived_in: Option<Reg>,
    /// If this node is held, it has been in a callee-saved register since, with no reason to be copied.
    preserved_by: Option<NodeId>,
}

pub(super) struct Copies {
    variables: Vec<Whereabouts>,
    block: Option<BlockId>,
    calls: u32,
}

impl Copies {
    pub(super) fn new(problem: Problem) -> Self {
        Self {
            variables: vec![Whereabouts::default(); problem.routine.vregs.len()],
            block: None,
            calls: 0,
        }
    }

    pub(super) fn begin_block(&mut self, block: BlockId) {
        (self.block, self.calls) = (Some(block), 0);
    }

    fn unknown(&self) -> Whereabouts {
        Whereabouts {
            block: self.block,
            calls: self.calls,
            ..Whereabouts::default()
        }
    }

    /// The builder has just been told of the uses. `lives_on` takes an index into them.
    pub(super) fn uses(
        &mut self,
        builder: &mut Builder,
        op: &Op,
        uses: &[Use],
        lives_on: impl Fn(usize) -> bool,
    ) {
        let (cost, constraint) = (builder.frequency, |nth: usize| {
            op.constraints.as_ref().map(|all| all.uses[nth])
        });
        let tied = op.tied_use().and_then(|tied| op.uses[tied].vreg());
        let is_overwritable =
            |it: &&Use| tied == Some(it.variable) || tied.is_some() && op.opcode.commutes();
        let overwritable = uses.iter().filter(is_overwritable);
        if overwritable.clone().next().is_some()
            && overwritable.clone().all(|it| lives_on(it.nth))
            && op.uses.iter().all(|it| it.vreg().is_some())
        {
            let kept = Vec::from_iter(overwritable.map(|it| builder.current(it.variable)));
            builder.conflict(&kept, cost);
        }
        for used in uses {
            let before = Some(self.variables[used.variable.index()])
                .filter(|it| it.block == self.block)
                .unwrap_or_default();
            let mut now = self.unknown();
            match used.node {
                None => {
                    now = Whereabouts {
                        arrived_in: before.arrived_in,
                        preserved_by: before.preserved_by,
                        ..now
                    }
                }
                Some(node) if before.calls < self.calls => {
                    builder.conflict(&[node], if before.arrived_in.is_some() { cost } else { 0 });
                    now.preserved_by = Some(node);
                }
                Some(_) => {}
            }
            match constraint(used.nth) {
                Some(Constraint::Fixed(_)) if has_call_point(op) && lives_on(used.nth) => {
                    let kept = builder.current(used.variable);
                    builder.conflict(&[kept], cost);
                }
                Some(Constraint::Fixed(wanted)) if op.opcode.takes_slots() => {
                    let is_elsewhere = now.arrived_in.is_some_and(|reg| reg != wanted);
                    let witness = now.preserved_by.or(is_elsewhere.then_some(NodeId::IN));
                    builder.conflict(&[witness.unwrap_or(NodeId::OUT)], cost);
                }
                _ => {}
            }
            let is_plain = op.constraints.is_none() && !op.opcode.takes_slots();
            self.variables[used.variable.index()] = if is_plain { now } else { self.unknown() };
        }
        self.calls += u32::from(has_call_point(op));
    }

    pub(super) fn results(&mut self, builder: &Builder, op: &Op) {
        for (nth, def) in op.defs.iter().enumerate() {
            let arrived_in = match op.constraints.as_ref().map(|all| all.defs[nth]) {
                Some(Constraint::Fixed(reg)) if op.opcode.takes_slots() => Some(reg),
                _ => None,
            };
            if let Some(variable) = builder.variable(def) {
                self.variables[variable.index()] = Whereabouts {
                    arrived_in,
                    ..self.unknown()
                };
            }
        }
    }

    /// Before the block ends: what came in a fixed register, and has since lived across a call.
    pub(super) fn end_block(
        &mut self,
        builder: &mut Builder,
        live_out: impl Iterator<Item = VReg>,
    ) {
        for variable in live_out {
            let known = self.variables[variable.index()];
            if known.block == self.block && known.arrived_in.is_some() && known.calls < self.calls {
                let node = builder.current(variable);
                builder.conflict(&[node], builder.frequency);
            }
        }
    }

    /// Describes the φs of an edge to the builder too.
    pub(super) fn phis(
        &mut self,
        builder: &mut Builder,
        op: &Op,
        lives_on: impl Fn(usize) -> bool,
    ) {
        builder.copy_for_free(op);
        let pairs = op.uses.iter().zip(&op.defs).enumerate();
        let mut pairs = Vec::from_iter(pairs.filter_map(|(nth, (from, to))| {
            Some((builder.variable(from)?, nth, builder.variable(to)?))
        }));
        pairs.sort_unstable();
        for same in pairs.chunk_by(|a, b| a.0 == b.0) {
            let (source, last, first_phi) = (same[0].0, same[same.len() - 1].1, same[0].2);
            let holders = same
                .iter()
                .map(|it| it.2)
                .chain(lives_on(last).then_some(source));
            let (holders, before) = (Vec::from_iter(holders), builder.previous(first_phi));
            for pair in holders.windows(2) {
                let nodes = [before, builder.current(pair[0]), builder.current(pair[1])];
                builder.conflict(&nodes, builder.frequency);
            }
            holders
                .iter()
                .chain([&source])
                .for_each(|it| self.variables[it.index()] = self.unknown());
        }
    }
}

//! Empties a block that holds only transfers, by doing them before the branch that leads there.
//! That saves its jump, and pays where it is the likelier way.

use spillway_ir::analysis::{Cfg, Liveness};
use spillway_ir::{
    BlockId, Class, EntityRef, Machine, Op, Opcode, Operand, Origin, Place, Reason, Routine, VReg,
};

use super::prices::Prices;
use crate::shared::flow::{Flow, Frequencies, Weight};

const FILE: usize = Machine::MAX_REGISTERS as usize;

/// Of a lowered routine. Returns whether anything has moved.
pub(super) fn hoist_lowered(
    routine: &mut Routine,
    flow: &Flow,
    frequencies: &Frequencies,
    prices: Prices,
) -> bool {
    // The way into a loop that makes calls gets saves and copies, and so keeps its jump.
    let mut has_call = vec![false; routine.blocks.len()];
    for &id in flow
        .order
        .iter()
        .rev()
        .filter(|&&id| flow.loops.depth(id) > 0)
    {
        has_call[id.index()] |= routine.blocks[id]
            .ops
            .iter()
            .any(|op| op.opcode.is_call() && op.constraints.is_some());
        if let Some(header) = flow.loops.enclosing(id) {
            has_call[header.index()] |= has_call[id.index()];
        }
    }
    let may_be_emptied = |&id: &BlockId| {
        let enters =
            |to: BlockId| has_call[to.index()] && flow.loops.depth(to) > flow.loops.depth(id);
        !routine.blocks[id].targets().any(enters)
    };
    let blocks = Vec::from_iter(flow.cfg.order().iter().copied().filter(may_be_emptied));
    let hoister = Hoister {
        cfg: &flow.cfg,
        liveness: &flow.liveness,
        frequencies,
        prices,
    };
    hoister.hoist(routine, &blocks, Operand::vreg)
}

/// Of an allocation in which no two values of different widths share a register.
pub(super) fn hoist_allocated(routine: &mut Routine, frequencies: &Frequencies, prices: Prices) {
    let cell = |operand: Operand| match operand.place {
        Place::Register(reg) => Some(VReg::new(
            usize::from(operand.ty.class() == Class::Float) * FILE + reg.index(),
        )),
        Place::Slot(slot) => Some(VReg::new(2 * FILE + slot.index())),
        Place::Virtual(_) => None,
    };
    let cfg = Cfg::new(routine);
    let liveness = Liveness::of(routine, &cfg, 2 * FILE + routine.slot_count(), cell);
    Hoister {
        cfg: &cfg,
        liveness: &liveness,
        frequencies,
        prices,
    }
    .hoist(routine, cfg.order(), cell);
}

struct Hoister<'a> {
    cfg: &'a Cfg,
    liveness: &'a Liveness,
    frequencies: &'a Frequencies,
    prices: Prices,
}

impl Hoister<'_> {
    /// `cell` names the places that liveness knows. Returns whether it has emptied any of `blocks`.
    fn hoist(
        self,
        routine: &mut Routine,
        blocks: &[BlockId],
        cell: impl Fn(Operand) -> Option<VReg>,
    ) -> bool {
        let Self {
            cfg,
            liveness,
            frequencies,
            prices,
        } = self;
        // Liveness would not see a second way's transfers overwrite the first's.
        let mut is_filled = vec![false; routine.blocks.len()];
        for &id in blocks {
            let block = &routine.blocks[id];
            let (&[way], [transfers @ .., _]) = (cfg.incoming(id), &block.ops[..]) else {
                continue;
            };
            let before = &routine.blocks[way.from];
            let is_needed = |written: VReg| {
                let mut branch = before.ops.last().into_iter().flat_map(|op| &op.uses);
                branch.any(|&used| cell(used) == Some(written))
                    || before
                        .targets()
                        .any(|other| other != id && liveness.is_live_in(other, written))
            };
            let is_harmless = |op: &Op| {
                matches!(op.opcode, Opcode::Copy | Opcode::Const(_))
                    && !matches!(op.origin, Origin::Inserted(_, Reason::CalleeSaved))
                    && cell(op.defs[0]).is_some_and(|written| !is_needed(written))
            };
            let pays = || {
                let (taken, cost) = (
                    frequencies.block(block),
                    transfers.iter().map(|op| prices.of(op)).sum::<Weight>(),
                );
                prices.jump * taken > cost.saturating_mul(frequencies.block(before) - taken)
            };
            // A branch that lowering has parted from its operands is put together again later.
            let is_whole = before
                .ops
                .last()
                .is_some_and(|branch| branch.origin != Origin::New);
            if block.ends_in_jump()
                && !transfers.is_empty()
                && transfers.iter().all(is_harmless)
                && is_whole
                && pays()
                && !std::mem::replace(&mut is_filled[way.from.index()], true)
            {
                let count = transfers.len();
                let moved = routine.blocks[id]
                    .ops
                    .drain(..count)
                    .map(|op| match op.origin {
                        Origin::Inserted(..) => op,
                        _ => op.inserted(Reason::Boundary),
                    });
                let moved = Vec::from_iter(moved);
                routine.blocks[way.from].append(moved);
            }
        }
        is_filled.contains(&true)
    }
}

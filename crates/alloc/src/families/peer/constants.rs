//! Sinks constants to their uses. regalloc2 does not rematerialise, because Cranelift has done this
//! before it runs.

use spillway_ir::analysis::Cfg;
use spillway_ir::{BlockId, BlockOrigin, Op, Opcode, Operand, Reason, SecondaryMap, VReg};

use super::strict::Strict;
use crate::shared::spill::Home;

/// Where constants are loaded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ConstantPlacement {
    /// Where the optimiser left them.
    Kept,
    /// Before the first use in each block.
    PerBlock,
    /// Before each operation that uses them.
    PerUse,
}

/// Where the constants that are φs' arguments are loaded, if the others are sunk.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PhiConstants {
    Kept,
    /// As in Cranelift, before the branch that leads to the φ. On the edge, it could cost a jump.
    Sunk,
}

fn constants(strict: &Strict) -> SecondaryMap<VReg, Option<u64>> {
    let mut constants = SecondaryMap::new();
    for op in strict.code.ops() {
        if let (Opcode::Const(bits), Some(value)) = (op.opcode, op.defined_vregs().next()) {
            constants[value] = Some(bits);
        }
    }
    constants
}

pub(super) fn has_phi_constants(strict: &Strict) -> bool {
    let constants = constants(strict);
    let mut arguments = strict
        .phis
        .values()
        .flatten()
        .flat_map(|phi| &phi.arguments);
    arguments.any(|&(_, value)| constants[value].is_some())
}

pub(super) fn place(
    mut strict: Strict,
    placement: ConstantPlacement,
    phi_constants: PhiConstants,
) -> Strict {
    if placement == ConstantPlacement::Kept {
        return strict;
    }
    let (constants, mut is_kept) = (constants(&strict), SecondaryMap::<VReg, bool>::new());
    // For each block, the constant φ arguments that it supplies.
    let (cfg, mut supplied) = (
        Cfg::new(&strict.code),
        SecondaryMap::<BlockId, Vec<_>>::new(),
    );
    for (join, phis) in strict.phis.iter() {
        for (nth, phi) in phis.iter().enumerate() {
            for (way, &(edge, value)) in phi.arguments.iter().enumerate() {
                let supplier = match strict.code.blocks[edge.from].origin {
                    BlockOrigin::Input(_) => edge.from,
                    _ => cfg.incoming(edge.from)[0].from,
                };
                match (constants[value], phi_constants) {
                    (Some(bits), PhiConstants::Sunk) => {
                        supplied[supplier].push((join, nth, way, bits))
                    }
                    _ => is_kept[value] = true,
                }
            }
        }
    }

    let is_sunk = |op: &Op| {
        op.defined_vregs()
            .any(|v| constants[v].is_some() && !is_kept[v])
    };

    // The latest load of each constant, and where it serves.
    let mut loads = SecondaryMap::<VReg, Option<((BlockId, Option<usize>), Operand)>>::new();
    for block in strict.code.blocks.keys() {
        let mut ops = Vec::new();
        let old = std::mem::take(&mut strict.code.blocks[block].ops);
        for (at, mut op) in old.into_iter().filter(|op| !is_sunk(op)).enumerate() {
            let is_per_use = placement == ConstantPlacement::PerUse;
            let scope = (block, is_per_use.then_some(at));
            for used in &mut op.uses {
                let Some((value, bits)) = used.vreg().and_then(|v| Some((v, constants[v]?))) else {
                    continue;
                };
                let loaded = loads[value].filter(|&(serves, _)| serves == scope);
                *used = loaded.map(|(_, operand)| operand).unwrap_or_else(|| {
                    let operand = strict.code.fresh(used.ty);
                    ops.push(Home::Constant(bits).reload(operand, Reason::Sunk));
                    operand
                });
                loads[value] = Some((scope, *used));
            }
            ops.push(op);
        }
        strict.code.blocks[block].ops = ops;
        for &(join, nth, way, bits) in &supplied[block] {
            let argument = &mut strict.phis[join][nth].arguments[way].1;
            *argument = strict.code.vregs.push(strict.code.vregs[*argument]);
            let load = Home::Constant(bits).reload(strict.code.operand(*argument), Reason::Sunk);
            strict.code.blocks[block].append([load]);
        }
    }
    strict
}

//! The copies that φ elimination leaves when nothing coalesces them, as in Liu's LLVM (2009, §2.3).
//!
//! Every value has a register of its own, and each φ a further one. Its predecessors end by copying
//! their arguments there, and its block begins by copying that to the result. So no edge is split,
//! and neither the lost-copy nor the swap problem can arise.

use spillway_ir::analysis::ssa::{Ssa, rename_all};
use spillway_ir::limits::TooManyLiveValues;
use spillway_ir::{Op, Routine, SecondaryMap, VReg};

use crate::clean::clean;
use crate::dead_code::sweep;

/// Takes a prepared routine and leaves one. The only copies that it then has are those of φs.
pub fn restore_phi_copies(routine: &mut Routine) {
    if restore_unstamped(routine) {
        routine.stamp();
    }
}

/// Whether the routine could take them.
pub(crate) fn restore_unstamped(routine: &mut Routine) -> bool {
    if routine.is_allocated() || TooManyLiveValues::check(routine).is_err() {
        return false;
    }
    let Ssa { phis, cfg, .. } = Ssa::new(routine);
    let mut sources = SecondaryMap::<VReg, Option<VReg>>::new();
    for &block in cfg.order() {
        for op in &mut routine.blocks[block].ops {
            rename_all(&mut op.uses, |value| sources[value].unwrap_or(value));
            let copy = op.as_copy().filter(|_| op.constraints.is_none());
            if let Some((from, to)) = copy.and_then(|(from, to)| from.vreg().zip(to.vreg())) {
                sources[to] = Some(from);
            }
        }
    }
    for (block, phis) in phis.iter() {
        let mut arrivals = Vec::new();
        for phi in phis {
            let result = routine.operand(phi.result);
            let carrier = routine.fresh(result.ty);
            arrivals.push(Op::copy(carrier, result));
            // Two edges from one block carry the same value.
            let mut arguments = phi.arguments.clone();
            arguments.dedup_by_key(|(edge, _)| edge.from);
            for (edge, argument) in arguments {
                let argument = routine.operand(sources[argument].unwrap_or(argument));
                routine.blocks[edge.from].append([Op::copy(argument, carrier)]);
            }
        }
        routine.blocks[block].ops.splice(0..0, arrivals);
    }
    sweep(routine, None);
    clean(routine);
    true
}

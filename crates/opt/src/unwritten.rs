//! A virtual register that is read before any write holds zero. A machine register does not.

use spillway_ir::analysis::{Cfg, Liveness};
use spillway_ir::{Op, Routine};

/// Sets to zero, on entry, each register that some path reads before writing.
pub fn define_unwritten(routine: &mut Routine) {
    let entry = routine.entry();
    let liveness = Liveness::new(routine, &Cfg::new(routine));
    let zeros: Vec<_> = (liveness.live_in(entry))
        .map(|vreg| Op::constant(0, routine.operand(vreg)))
        .collect();
    routine.blocks[entry].ops.splice(1..1, zeros);
}

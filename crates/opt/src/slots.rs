//! Shares spill slots between values that do not interfere. It changes no count.

use spillway_ir::analysis::{Cfg, FirstFit, Lifetimes, Liveness};
use spillway_ir::{EntityRef, Op, Operand, Place, Routine, Slot};

/// Gives each slot the lowest number that none of its earlier neighbours has. The outgoing area
/// stays as it is.
pub fn share_slots(routine: &mut Routine) {
    let (slots, outgoing) = (routine.slot_count(), routine.outgoing_area());
    if slots == 0 {
        return;
    }
    let slot = |operand: Operand| match operand.place {
        Place::Slot(slot) if slot.index() >= outgoing => Some(slot),
        _ => None,
    };
    let cfg = Cfg::new(routine);
    let liveness = Liveness::of(routine, &cfg, slots, slot);
    // Any slot holds any type, and no copy joins two, so slots interfere just where they overlap.
    let lifetimes = Lifetimes::of(routine, &cfg, &liveness, slots, slot);

    let mut shared: Vec<Slot> = (0..outgoing).map(Slot::new).collect();
    let (mut first_fit, mut occupied) = (FirstFit::default(), Vec::new());
    for old in (outgoing..slots).map(Slot::new) {
        occupied.clear();
        occupied.extend(
            lifetimes
                .lived_through(old)
                .chain(lifetimes.definitions(old)),
        );
        shared.push(Slot::new(outgoing + first_fit.colour(&occupied)));
    }
    for operand in routine.ops_mut().flat_map(Op::operands_mut) {
        if let Place::Slot(slot) = &mut operand.place {
            *slot = shared[slot.index()];
        }
    }
}

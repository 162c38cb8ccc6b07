//! Shares spill slots between values that do not interfere. It changes no count.

use spillway_ir::analysis::{Cfg, Interference, Liveness};
use spillway_ir::{Class, EntityRef, Op, Operand, Place, Routine, Slot};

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
    // Any slot holds any type, so all are of one class.
    let graph = Interference::of(routine, &cfg, &liveness, slots, slot, |_| Class::Int);

    let mut shared: Vec<Slot> = (0..outgoing).map(Slot::new).collect();
    let mut last_denied_to = vec![None; slots];
    for old in (outgoing..slots).map(Slot::new) {
        for neighbour in graph.neighbours(old).iter().filter(|&&other| other < old) {
            last_denied_to[shared[neighbour.index()].index()] = Some(old);
        }
        let denied = last_denied_to[outgoing..]
            .iter()
            .take_while(|&&to| to == Some(old));
        shared.push(Slot::new(outgoing + denied.count()));
    }
    for operand in routine.ops_mut().flat_map(Op::operands_mut) {
        if let Place::Slot(slot) = &mut operand.place {
            *slot = shared[slot.index()];
        }
    }
}

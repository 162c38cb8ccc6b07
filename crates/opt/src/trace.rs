//! Follows operations through preparation, whose stamps would otherwise erase their origins.

use spillway_ir::{Immediates, Op, OpId, Origin, PrimaryMap, Routine};

use crate::{phi_copies, prepare_unstamped};

/// Prepares a stamped routine, and then restores its φ copies if asked. Gives for each operation
/// of the result the one that it came from, unless a pass made it.
pub fn prepare_traced(
    routine: &mut Routine,
    optimised: bool,
    immediates: Immediates,
    with_phi_copies: bool,
) -> PrimaryMap<OpId, Option<OpId>> {
    prepare_unstamped(routine, optimised, immediates);
    let prepared = stamp(routine);
    if !with_phi_copies {
        return prepared;
    }
    phi_copies::restore_unstamped(routine);
    stamp(routine).values().map(|&op| prepared[op?]).collect()
}

/// Gives the origins that the stamp replaces.
fn stamp(routine: &mut Routine) -> PrimaryMap<OpId, Option<OpId>> {
    let origin = |op: &Op| match op.origin {
        Origin::Input(id) => Some(id),
        _ => None,
    };
    let origins = routine.ops().map(origin).collect();
    routine.stamp();
    origins
}

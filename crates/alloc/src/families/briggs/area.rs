//! Bernstein's area: how much a range adds to the pressure, where pressure matters.

use spillway_ir::analysis::{DepthWeights, SparseSet};
use spillway_ir::{Class, SecondaryMap, VReg};

use crate::shared::colouring::Rounds;

const TRIPS: f64 = 5.0;

/// Sums 5^depth × the live ranges of its class, over the operations that a range is live after.
pub(super) fn areas(rounds: &Rounds) -> SecondaryMap<VReg, f64> {
    let (code, weights) = (rounds.code(), DepthWeights::new(TRIPS));
    let (mut areas, mut since) = (SecondaryMap::new(), SecondaryMap::<VReg, u64>::new());
    let mut live = SparseSet::new(code.vregs.len());
    for class in Class::ALL {
        let is_member = |&range: &VReg| code.vregs[range].class() == class;
        for (id, block) in &code.blocks {
            let weight = weights.at(rounds.loops.depth(id));
            // A range's share is what this running total gains while it lives.
            let mut total = 0;
            live.reset(rounds.liveness.live_out(id).filter(is_member));
            live.members().iter().for_each(|&range| since[range] = 0);
            for op in block.ops.iter().rev() {
                total += live.members().len() as u64;
                for def in op.defined_vregs().filter(|&def| live.remove(def)) {
                    areas[def] += weight * (total - since[def]) as f64;
                }
                let members = op.used_vregs().filter(is_member);
                for used in members.filter(|&used| live.insert(used)) {
                    since[used] = total;
                }
            }
            for &range in live.members() {
                areas[range] += weight * (total - since[range]) as f64;
            }
        }
    }
    areas
}

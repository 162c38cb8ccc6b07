//! The features that follow from the code alone, for each virtual register.

use spillway_ir::analysis::{DepthWeights, Liveness, Loops, SparseSet};
use spillway_ir::{BlockId, Class, Op, Routine, SecondaryMap, VReg};

use super::{Feature, Features, Scorer};

/// What Bernstein's area multiplies by for each loop.
const TRIPS: f64 = 5.0;

/// Those that the scorer reads, of area, references, depth and calls.
pub(crate) fn range_features(
    code: &Routine,
    liveness: &Liveness,
    loops: &Loops,
    scorer: &Scorer,
) -> SecondaryMap<VReg, Features> {
    let mut all = SecondaryMap::<VReg, Features>::new();
    let mut fill = |feature, values: SecondaryMap<VReg, f64>| {
        (values.iter()).for_each(|(range, &value)| all[range][feature] = value)
    };
    if scorer.reads(Feature::Area) {
        fill(Feature::Area, areas(code, liveness, loops));
    }
    if scorer.reads(Feature::Calls) {
        let is_call = |op: &Op, _| Amounts {
            if_live_after: 0,
            if_live_through: op.opcode.is_call().into(),
        };
        fill(Feature::Calls, sums(code, liveness, |_| 1.0, is_call));
    }
    if scorer.reads(Feature::References) || scorer.reads(Feature::Depth) {
        for (id, block) in &code.blocks {
            let operands = block.ops.iter().flat_map(Op::operands);
            for range in operands.filter_map(|operand| operand.vreg()) {
                let features = &mut all[range];
                features[Feature::References] += 1.0;
                features[Feature::Depth] = features[Feature::Depth].max(loops.depth(id).into());
            }
        }
    }
    all
}

/// Bernstein's area: 5^depth × the live ranges of its class, summed over the operations that a range
/// is live after.
pub(crate) fn areas(code: &Routine, liveness: &Liveness, loops: &Loops) -> SecondaryMap<VReg, f64> {
    let weights = DepthWeights::new(TRIPS);
    let pressure = |_: &Op, live| Amounts {
        if_live_after: live,
        if_live_through: 0,
    };
    sums(code, liveness, |id| weights.at(loops.depth(id)), pressure)
}

/// What an operation adds to a range's sum.
struct Amounts {
    if_live_after: u64,
    /// Live after it, and not its result.
    if_live_through: u64,
}

/// `amounts` is also told how many ranges of the class are live after the operation.
fn sums(
    code: &Routine,
    liveness: &Liveness,
    weight: impl Fn(BlockId) -> f64,
    amounts: impl Fn(&Op, u64) -> Amounts,
) -> SecondaryMap<VReg, f64> {
    let (mut sums, mut since) = (SecondaryMap::new(), SecondaryMap::<VReg, u64>::new());
    let mut live = SparseSet::new(code.vregs.len());
    for class in Class::ALL {
        let is_member = |&range: &VReg| code.vregs[range].class() == class;
        for (id, block) in &code.blocks {
            let weight = weight(id);
            // A range's share is what this running total gains while it lives.
            let mut total = 0;
            live.reset(liveness.live_out(id).filter(is_member));
            live.members().iter().for_each(|&range| since[range] = 0);
            for op in block.ops.iter().rev() {
                let amounts = amounts(op, live.members().len() as u64);
                total += amounts.if_live_after;
                for def in op.defined_vregs().filter(|&def| live.remove(def)) {
                    sums[def] += weight * (total - since[def]) as f64;
                }
                total += amounts.if_live_through;
                let members = op.used_vregs().filter(is_member);
                for used in members.filter(|&used| live.insert(used)) {
                    since[used] = total;
                }
            }
            for &range in live.members() {
                sums[range] += weight * (total - since[range]) as f64;
            }
        }
    }
    sums
}

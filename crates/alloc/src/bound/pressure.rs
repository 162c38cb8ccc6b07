//! The points of a routine, and those where the live values do not fit.
//!
//! Blocks lie in the order of the flow. Each has a point at its head, and each operation one for
//! its uses and one for its results. Under a calling convention a call has a third between them,
//! where only callee-saved registers count.

use fixedbitset::FixedBitSet;
use spillway_ir::analysis::SparseSet;
use spillway_ir::{Class, Machine, Op, PerClass, Routine, VReg};

use crate::shared::flow::Flow;
use crate::shared::sums::counts_before;

pub(super) struct Pressure {
    /// At each point, by how many registers the live values exceed those there are.
    excess: Vec<PerClass<i32>>,
    /// The point of each block's head, in the order of the flow, and then the number of points.
    heads: Vec<u32>,
    /// For each operand in turn, whether its value is dead once it has been read or written.
    dying: FixedBitSet,
}

/// Whether the operation has the third point.
#[inline]
pub(super) fn has_call_point(op: &Op) -> bool {
    op.constraints.is_some() && op.opcode.is_call()
}

impl Pressure {
    /// There are so many `registers`, of which a call leaves the `preserved` alone.
    pub(super) fn new(
        routine: &Routine,
        flow: &Flow,
        machine: &Machine,
        [registers, preserved]: [PerClass<i32>; 2],
    ) -> Self {
        let (mut heads, mut points, mut operands) =
            (Vec::with_capacity(flow.order.len() + 1), 0, 0);
        for &block in &flow.order {
            heads.push(points as u32);
            points += 1;
            for op in &routine.blocks[block].ops {
                points += 2 + usize::from(has_call_point(op));
                operands += op.uses.len() + op.defs.len();
            }
        }
        heads.push(points as u32);
        let mut excess = Vec::with_capacity(points);
        let mut dying = FixedBitSet::with_capacity(operands);
        let mut live = SparseSet::<VReg>::new(routine.vregs.len());
        let width = |variable: VReg| machine.width(routine.vregs[variable]) as i32;
        let class = |variable: VReg| routine.vregs[variable].class();
        for &block in flow.order.iter().rev() {
            live.reset(flow.liveness.live_out(block));
            let mut over = PerClass::from_fn(|class| -registers[class]);
            for &v in live.members() {
                over[class(v)] += width(v);
            }
            for op in routine.blocks[block].ops.iter().rev() {
                let mut at_results = over;
                for def in op.defs.iter().rev() {
                    operands -= 1;
                    match def.vreg() {
                        Some(v) if live.remove(v) => over[class(v)] -= width(v),
                        Some(v) => {
                            at_results[class(v)] += width(v);
                            dying.insert(operands);
                        }
                        None => {}
                    }
                }
                excess.push(at_results);
                if has_call_point(op) {
                    let lost = |class| registers[class] - preserved[class];
                    excess.push(PerClass::from_fn(|class| over[class] + lost(class)));
                }
                // Of two reads of one value, the later is the last.
                for used in op.uses.iter().rev() {
                    operands -= 1;
                    if let Some(v) = used.vreg().filter(|&v| live.insert(v)) {
                        over[class(v)] += width(v);
                        dying.insert(operands);
                    }
                }
                excess.push(over);
            }
            excess.push(over);
        }
        excess.reverse();
        Self {
            excess,
            heads,
            dying,
        }
    }

    #[inline]
    pub(super) fn dies(&self, operand: usize) -> bool {
        self.dying.contains(operand)
    }

    /// For each point and for the end, how many tight points come before it.
    pub(super) fn tight_before(&self, class: Class) -> Vec<u32> {
        counts_before(self.excess.iter().map(|excess| excess[class] > 0))
    }

    /// The greatest, over all points.
    pub(super) fn peak(&self, class: Class) -> i32 {
        self.excess
            .iter()
            .map(|excess| excess[class])
            .max()
            .unwrap_or(0)
    }

    /// The point of each block's head, in the order of the flow, and then the number of points.
    pub(super) fn heads(&self) -> &[u32] {
        &self.heads
    }
}

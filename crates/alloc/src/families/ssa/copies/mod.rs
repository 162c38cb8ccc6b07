//! Rearranges the input's copies, so that fewer of them are left to run.
//!
//! Coalescing has removed every copy whose ends do not interfere. But two variables may interfere
//! and yet be [`equal`], and the copies that shift values round a loop may be in a poor [`order`].

mod equal;
mod order;

use rustc_hash::FxHashMap;
use spillway_ir::{Block, Op, Routine, VReg};

use crate::shared::flow::Flow;

/// Returns whether liveness has changed.
pub(super) fn rearrange(routine: &mut Routine, flow: &mut Flow) -> bool {
    let counts = Vec::from_iter(
        routine
            .blocks
            .values()
            .map(|block| block.ops.iter().filter_map(ends).count()),
    );
    if counts.iter().all(|&copies| copies < 2) {
        return false;
    }
    let has_merged = equal::merge(routine, flow, &counts);
    if has_merged {
        flow.refresh(routine);
    }
    let mut has_changed = false;
    for (id, &copies) in routine.blocks.keys().zip(&counts) {
        if copies > 1 || has_merged {
            has_changed |= order::reorder(routine, id, &flow.liveness);
        }
    }
    has_changed
}

/// Of a copy between two variables.
#[inline]
fn ends(op: &Op) -> Option<(VReg, VReg)> {
    let (from, to) = op.as_copy()?;
    from.vreg().zip(to.vreg())
}

/// A block's values, where a copy makes no new one. They are numbered from 0.
#[derive(Default)]
struct LocalValues {
    count: usize,
    /// Those of the virtual operands of all but the copies, in order.
    operands: Vec<usize>,
    /// The variables that are read before they are written, with their values.
    entering: Vec<(VReg, usize)>,
    /// Each variable that the block names, with its value at the end.
    leaving: Vec<(VReg, usize)>,
    positions: FxHashMap<VReg, usize>,
}

impl LocalValues {
    fn new(block: &Block) -> Self {
        let mut all = Self::default();
        for op in &block.ops {
            if let Some((from, to)) = ends(op) {
                let value = all.read(from);
                all.write(to, value);
                continue;
            }
            for variable in op.used_vregs() {
                let value = all.read(variable);
                all.operands.push(value);
            }
            for variable in op.defined_vregs() {
                let value = all.fresh();
                all.write(variable, value);
                all.operands.push(value);
            }
        }
        all
    }

    fn fresh(&mut self) -> usize {
        self.count += 1;
        self.count - 1
    }

    /// At the end.
    fn of(&self, variable: VReg) -> Option<usize> {
        Some(self.leaving[*self.positions.get(&variable)?].1)
    }

    fn read(&mut self, variable: VReg) -> usize {
        self.of(variable).unwrap_or_else(|| {
            let value = self.fresh();
            self.entering.push((variable, value));
            self.write(variable, value);
            value
        })
    }

    fn write(&mut self, variable: VReg, value: usize) {
        let position = *self.positions.entry(variable).or_insert(self.leaving.len());
        match self.leaving.get_mut(position) {
            Some(entry) => entry.1 = value,
            None => self.leaving.push((variable, value)),
        }
    }
}

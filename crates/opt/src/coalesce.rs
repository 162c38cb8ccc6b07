//! Copy coalescing (Chaitin): two registers that a copy joins become one unless they interfere.
//!
//! A merged register keeps the conflicts of both parts, which overstates its interference. So callers
//! analyse the code again and repeat until nothing merges.

use std::cmp::Reverse;

use spillway_ir::analysis::{Cfg, Coalescer, Loops};
use spillway_ir::{EntityRef, Op, Place, Routine, VReg};

/// Coalesces aggressively until nothing merges.
pub fn coalesce_copies(routine: &mut Routine) {
    let cfg = Cfg::new(routine);
    let loops = Loops::new(routine, &cfg);
    loop {
        let copies = copies(routine, &loops, |_| true);
        if copies.is_empty() {
            return;
        }
        let mut is_copied = vec![false; routine.vregs.len()];
        for &(from, to) in &copies {
            (is_copied[from.index()], is_copied[to.index()]) = (true, true);
        }
        let mut sets = Coalescer::new(routine, &cfg, |vreg| is_copied[vreg.index()]);
        let mut merged = false;
        for (from, to) in copies {
            merged |= sets.try_merge(from, to);
        }
        if !merged {
            return;
        }
        rename(routine, |vreg| sets.find(vreg));
    }
}

/// The source and destination of each wanted copy between virtual registers, innermost loops first.
pub fn copies(routine: &Routine, loops: &Loops, wanted: impl Fn(&Op) -> bool) -> Vec<(VReg, VReg)> {
    let mut found = Vec::new();
    for (id, block) in routine.blocks.iter() {
        let ends = |op: &Op| {
            let (from, to) = op.as_copy()?;
            (op.constraints.is_none() && wanted(op)).then_some((from.vreg()?, to.vreg()?))
        };
        found.extend(block.ops.iter().filter_map(ends).map(|copy| (id, copy)));
    }
    found.sort_by_key(|&(block, _)| Reverse(loops.depth(block)));
    found.into_iter().map(|(_, copy)| copy).collect()
}

/// Renames every virtual register, and deletes the copies whose ends become the same.
pub fn rename(routine: &mut Routine, mut name: impl FnMut(VReg) -> VReg) {
    for block in routine.blocks.values_mut() {
        block.ops.retain_mut(|op| {
            for operand in op.operands_mut() {
                if let Place::Virtual(vreg) = &mut operand.place {
                    *vreg = name(*vreg);
                }
            }
            op.as_copy().is_none_or(|(from, to)| from != to)
        });
    }
}

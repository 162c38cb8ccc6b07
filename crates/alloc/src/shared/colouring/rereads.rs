//! Loaded values that could be loaded again instead of stored: the lecture's loads from a constant
//! pool, generalised to any constant address that nothing may write while the value lives.

use std::ops::Range;

use spillway_ir::analysis::{Liveness, SparseSet};
use spillway_ir::{Access, Op, Opcode, Operand, Routine, SecondaryMap, VReg};

/// The address of each such value.
pub(crate) fn rereadable(code: &Routine, liveness: &Liveness) -> SecondaryMap<VReg, Option<u32>> {
    let definitions = Definitions::new(code);
    let mut addresses = SecondaryMap::new();
    for value in code.vregs.keys() {
        if let Some(op) = definitions.only(value)
            && let Opcode::Load(Access::Whole, offset) = op.opcode
        {
            addresses[value] = definitions.address(op.uses[0], offset);
        }
    }
    let mut live = SparseSet::new(code.vregs.len());
    for (id, block) in &code.blocks {
        live.reset(
            liveness
                .live_out(id)
                .filter(|&value| addresses[value].is_some()),
        );
        for op in block.ops.iter().rev() {
            op.defined_vregs().for_each(|def| _ = live.remove(def));
            if let Some(written) = definitions.written(op) {
                for &value in live.members() {
                    let size = u64::from(code.vregs[value].bytes());
                    addresses[value].take_if(|&mut start| {
                        u64::from(start) < written.end && written.start < u64::from(start) + size
                    });
                }
            }
            for used in op.used_vregs().filter(|&value| addresses[value].is_some()) {
                live.insert(used);
            }
        }
    }
    addresses
}

/// How many definitions each register has, and the last.
struct Definitions<'a>(SecondaryMap<VReg, (u32, Option<&'a Op>)>);

impl<'a> Definitions<'a> {
    fn new(code: &'a Routine) -> Self {
        let mut all = SecondaryMap::<VReg, (u32, _)>::new();
        for op in code.ops() {
            op.defined_vregs()
                .for_each(|def| all[def] = (all[def].0 + 1, Some(op)));
        }
        Self(all)
    }

    fn only(&self, vreg: VReg) -> Option<&'a Op> {
        let (count, last) = self.0[vreg];
        last.filter(|_| count == 1)
    }

    fn address(&self, base: Operand, offset: u32) -> Option<u32> {
        match self.only(base.vreg()?)?.opcode {
            Opcode::Const(bits) => u32::try_from(bits).ok()?.checked_add(offset),
            _ => None,
        }
    }

    /// The bytes that an operation may write, if any.
    fn written(&self, op: &Op) -> Option<Range<u64>> {
        let start = match op.opcode {
            Opcode::Store(access, offset) if !access.wraps() => self.address(op.uses[1], offset),
            Opcode::SetGlobal(_) => return None,
            _ if !op.effects().writes => return None,
            _ => None,
        };
        let bytes = |start: u64| start..start + u64::from(op.uses[0].ty.bytes());
        Some(start.map(u64::from).map_or(0..u64::MAX, bytes))
    }
}

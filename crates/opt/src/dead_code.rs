//! Dead code by strong liveness: a place is live only if an operation that stays reads it.
//!
//! Slots are places like any other, so a spill store that no load reads goes, and with it the
//! definition that only it read. Self-copies go too. Branches stay.

use fixedbitset::FixedBitSet;
use spillway_ir::analysis::Cfg;
use spillway_ir::{Class, EntityRef, Machine, Op, Operand, Place, Routine};

/// Numbers the cells that hold values: virtual registers, or else machine registers and slots.
struct Cells<'a>(Option<&'a Machine>);

impl Cells<'_> {
    const FILE: usize = Machine::MAX_REGISTERS as usize;

    fn count(&self, routine: &Routine) -> usize {
        match self.0 {
            Some(_) => 2 * Self::FILE + routine.slot_count(),
            None => routine.vregs.len(),
        }
    }

    /// An operand's first and last cell, which differ only for a pair.
    #[inline]
    fn of(&self, operand: Operand) -> [usize; 2] {
        match operand.place {
            Place::Virtual(vreg) => [vreg.index(); 2],
            Place::Slot(slot) => [2 * Self::FILE + slot.index(); 2],
            Place::Register(reg) => {
                let file = usize::from(operand.ty.class() == Class::Float) * Self::FILE;
                let width = self.0.map_or(1, |machine| machine.width(operand.ty));
                [file + reg.index(), file + reg.index() + width as usize - 1]
            }
        }
    }

    /// Steps `live` back over an operation, and returns whether the operation stays.
    #[inline]
    fn step(&self, op: &Op, live: &mut FixedBitSet) -> bool {
        if op.as_copy().is_some_and(|(from, to)| from == to) {
            return false;
        }
        let mut read = false;
        for &def in &op.defs {
            let [first, last] = self.of(def);
            read |= live.contains(first) | live.contains(last);
            live.remove(first);
            live.remove(last);
        }
        if !read && op.is_removable() {
            return false;
        }
        for &used in &op.uses {
            let [first, last] = self.of(used);
            live.insert(first);
            live.insert(last);
        }
        true
    }
}

/// Deletes dead operations. `machine` is given for an allocated routine.
pub(crate) fn sweep(routine: &mut Routine, machine: Option<&Machine>) {
    let cells = Cells(machine);
    let cfg = Cfg::new(routine);
    let mut live = FixedBitSet::with_capacity(cells.count(routine));
    let mut live_in = vec![FixedBitSet::new(); routine.blocks.len()];
    let mut dead = vec![Vec::new(); routine.blocks.len()];
    cfg.until_stable_backwards(|id| {
        let block = &routine.blocks[id];
        live.clear();
        for target in block.targets() {
            live.union_with(&live_in[target.index()]);
        }
        let dead = &mut dead[id.index()];
        dead.clear();
        let backwards = (0..block.ops.len()).rev();
        dead.extend(backwards.filter(|&at| !cells.step(&block.ops[at], &mut live)));
        let changed = !live.is_subset(&live_in[id.index()]);
        if changed {
            live_in[id.index()].clone_from(&live);
        }
        changed
    });
    for (block, mut dead) in routine.blocks.values_mut().zip(dead) {
        if !dead.is_empty() {
            let mut positions = 0..;
            (block.ops).retain(|_| {
                let at = positions.next();
                dead.pop_if(|next| Some(*next) == at).is_none()
            });
        }
    }
}

//! Dead code by strong liveness: a place is live only if an operation that stays reads it.
//!
//! Slots are places like any other, so a spill store that no load reads goes, and with it the
//! definition that only it read. Self-copies go too. Branches stay.

use fixedbitset::{Block, FixedBitSet};
use spillway_ir::analysis::Cfg;
use spillway_ir::{BlockId, Class, EntityRef, Machine, Op, Operand, Place, Routine};

/// Numbers the cells that hold values: virtual registers, or else machine registers and slots.
struct Cells<'a> {
    machine: Option<&'a Machine>,
    of_vregs: Vec<u32>,
    count: usize,
    /// Only this many of the first cells can be live between blocks. Leaving the others out keeps
    /// a routine of many blocks from taking blocks × registers bits.
    global: usize,
}

impl<'a> Cells<'a> {
    const FILE: usize = Machine::MAX_REGISTERS as usize;

    fn new(routine: &Routine, machine: Option<&'a Machine>) -> Self {
        if machine.is_some() {
            let count = 2 * Self::FILE + routine.slot_count();
            return Self {
                machine,
                of_vregs: Vec::new(),
                count,
                global: count,
            };
        }
        let count = routine.vregs.len();
        let (mut written_in, mut is_global) = (vec![None; count], vec![false; count]);
        for (id, block) in &routine.blocks {
            // A self-copy is deleted, so it writes nothing.
            for op in block.ops.iter().filter(|op| !is_self_copy(op)) {
                for used in op.used_vregs() {
                    is_global[used.index()] |= written_in[used.index()] != Some(id);
                }
                op.defined_vregs()
                    .for_each(|def| written_in[def.index()] = Some(id));
            }
        }
        let global = is_global.iter().filter(|&&is_global| is_global).count();
        let (mut globals, mut locals) = (0.., global as u32..);
        let cell = |is_global| {
            if is_global {
                globals.next()
            } else {
                locals.next()
            }
        };
        let of_vregs = is_global.into_iter().filter_map(cell).collect();
        Self {
            machine,
            of_vregs,
            count,
            global,
        }
    }

    /// An operand's first and last cell, which differ only for a pair.
    #[inline]
    fn of(&self, operand: Operand) -> [usize; 2] {
        match operand.place {
            Place::Virtual(vreg) => [self.of_vregs[vreg.index()] as usize; 2],
            Place::Slot(slot) => [2 * Self::FILE + slot.index(); 2],
            Place::Register(reg) => {
                let file = usize::from(operand.ty.class() == Class::Float) * Self::FILE;
                let width = self.machine.map_or(1, |machine| machine.width(operand.ty));
                [file + reg.index(), file + reg.index() + width as usize - 1]
            }
        }
    }

    /// Steps `live` back over an operation, and returns whether the operation stays.
    #[inline]
    fn step(&self, op: &Op, live: &mut FixedBitSet) -> bool {
        if is_self_copy(op) {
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

fn is_self_copy(op: &Op) -> bool {
    op.as_copy().is_some_and(|(from, to)| from == to)
}

/// Deletes dead operations. `machine` is given for an allocated routine.
pub(crate) fn sweep(routine: &mut Routine, machine: Option<&Machine>) {
    let cells = Cells::new(routine, machine);
    let cfg = Cfg::new(routine);
    let mut live = FixedBitSet::with_capacity(cells.count);
    let words = cells.global.div_ceil(Block::BITS as usize);
    let mut live_in = vec![0; words * routine.blocks.len()];
    let row = |block: BlockId| words * block.index()..words * (block.index() + 1);
    let mut dead = vec![Vec::new(); routine.blocks.len()];
    cfg.until_stable_backwards(|id| {
        let block = &routine.blocks[id];
        // The other cells were all written by the top of the last block, and so are clear.
        let global = &mut live.as_mut_slice()[..words];
        global.fill(0);
        for target in block.targets() {
            global
                .iter_mut()
                .zip(&live_in[row(target)])
                .for_each(|(word, more)| *word |= more);
        }
        let dead = &mut dead[id.index()];
        dead.clear();
        let backwards = (0..block.ops.len()).rev();
        dead.extend(backwards.filter(|&at| !cells.step(&block.ops[at], &mut live)));
        let (new, old) = (&live.as_slice()[..words], &mut live_in[row(id)]);
        let changed = new != old;
        old.copy_from_slice(new);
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

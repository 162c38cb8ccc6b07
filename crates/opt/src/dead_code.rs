//! Dead code by strong liveness: a place is live only if an operation that stays reads it.
//!
//! Slots are places like any other, so a spill store that no load reads goes, and with it the
//! definition that only it read. Self-copies go too. Branches stay.

use spillway_ir::analysis::Cfg;
use spillway_ir::{
    Class, EntityRef, Insertion, Machine, Op, Operand, Origin, Place, Reason, Routine,
};

const FILE: usize = Machine::MAX_REGISTERS as usize;

/// The words of a bit set that are not zero, by ascending index. A dense set for each block would
/// take blocks × places bits.
type Words = Vec<(usize, u64)>;

/// The live cells: virtual registers, or else machine registers and slots.
struct Live<'a> {
    machine: Option<&'a Machine>,
    bits: Vec<u64>,
    /// The words that may not be zero.
    touched: Vec<usize>,
}

impl<'a> Live<'a> {
    fn new(routine: &Routine, machine: Option<&'a Machine>) -> Self {
        let cells = machine.map_or(routine.vregs.len(), |_| 2 * FILE + routine.slot_count());
        Self {
            machine,
            bits: vec![0; cells.div_ceil(64)],
            touched: Vec::new(),
        }
    }

    /// The word that an operand lies in, and its bits there. A pair is aligned, so it has one word.
    #[inline]
    fn cells(&self, operand: Operand) -> (usize, u64) {
        let (first, mask) = match operand.place {
            Place::Virtual(vreg) => (vreg.index(), 1),
            Place::Slot(slot) => (2 * FILE + slot.index(), 1),
            Place::Register(reg) => {
                let file = usize::from(operand.ty.class() == Class::Float) * FILE;
                let width = self.machine.map_or(1, |machine| machine.width(operand.ty));
                (file + reg.index(), (1 << width) - 1)
            }
        };
        (first / 64, mask << (first % 64))
    }

    #[inline]
    fn insert(&mut self, (index, mask): (usize, u64)) {
        if self.bits[index] == 0 {
            self.touched.push(index);
        }
        self.bits[index] |= mask;
    }

    /// Steps back over an operation, and returns whether the operation stays.
    #[inline]
    fn step(&mut self, op: &Op) -> bool {
        if is_self_copy(op) {
            return false;
        }
        let mut read = false;
        for &def in &op.defs {
            let (index, mask) = self.cells(def);
            read |= self.bits[index] & mask != 0;
            self.bits[index] &= !mask;
        }
        // The caller reads what is restored.
        let is_restore = matches!(
            op.origin,
            Origin::Inserted(Insertion::Load, Reason::CalleeSaved)
        );
        if !read && !is_restore && op.is_removable() {
            return false;
        }
        for &used in &op.uses {
            self.insert(self.cells(used));
        }
        true
    }

    /// Empties the set into `words`.
    fn drain(&mut self, words: &mut Words) {
        words.clear();
        let taken =
            (self.touched.drain(..)).map(|index| (index, std::mem::take(&mut self.bits[index])));
        words.extend(taken.filter(|&(_, bits)| bits != 0));
        words.sort_unstable();
    }
}

fn is_self_copy(op: &Op) -> bool {
    op.as_copy().is_some_and(|(from, to)| from == to)
}

/// Deletes dead operations. `machine` is given for an allocated routine.
pub(crate) fn sweep(routine: &mut Routine, machine: Option<&Machine>) {
    let (cfg, mut live) = (Cfg::new(routine), Live::new(routine, machine));
    let (mut live_in, mut found) = (vec![Words::new(); routine.blocks.len()], Words::new());
    let mut dead = vec![Vec::new(); routine.blocks.len()];
    cfg.until_stable_backwards(|id| {
        let block = &routine.blocks[id];
        for target in block.targets() {
            live_in[target.index()]
                .iter()
                .for_each(|&word| live.insert(word));
        }
        let dead = &mut dead[id.index()];
        dead.clear();
        let backwards = (0..block.ops.len()).rev();
        dead.extend(backwards.filter(|&at| !live.step(&block.ops[at])));
        live.drain(&mut found);
        let changed = found != live_in[id.index()];
        live_in[id.index()].clone_from(&found);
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

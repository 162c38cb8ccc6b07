//! Lays out a routine's frame: a 64-bit cell for each place that the routine names.
//!
//! The layout is the machine model. A register's cell is shared by every type of its class. Where
//! an f64 takes a pair, the two registers are the halves of one cell, so writing an f32 to either
//! damages the f64.
//!
//! Under a calling convention every frame opens with the whole register file, which a call hands
//! down and a return hands back. So routines share one file, though no instruction knows it.

use rustc_hash::FxHashMap;
use spillway_ir::analysis::{Cfg, Liveness};
use spillway_ir::{Class, EntityRef, Machine, PerClass, Place, Reg, Routine, Slot, Type, VReg};

use crate::code::{Cell, NewFrame};

/// What unwritten and clobbered registers and slots hold.
pub const POISON: u64 = 0xdead_beef_dead_beef;

/// The part of a frame that an operand names.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Location {
    Whole(Cell),
    Half { cell: Cell, shift: u8 },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Storage {
    /// For a pair, the even register.
    Register(Class, Reg),
    Slot(Slot),
    Scratch(usize),
}

pub(crate) struct Layout {
    has_pairs: bool,
    cells: FxHashMap<Storage, Cell>,
    vregs: usize,
    /// The cells that the shared file's registers take, up to the end of each class.
    shared: PerClass<usize>,
}

/// How many cells of each frame are the register file that routines share.
pub(crate) fn shared_cells(machine: Option<&Machine>) -> PerClass<usize> {
    let machine = machine.filter(|machine| machine.kind().has_convention());
    let [int, float] = Class::ALL.map(|class| machine.map_or(0, |m| m.size(class) as usize));
    PerClass::new(int, int + float)
}

impl Layout {
    pub(crate) fn new(routine: &Routine, machine: Option<&Machine>) -> Self {
        let shared = shared_cells(machine);
        Self {
            shared,
            has_pairs: machine.is_some_and(|machine| machine.width(Type::F64) == 2),
            cells: FxHashMap::default(),
            vregs: shared[Class::Float] + routine.vregs.len(),
        }
    }

    /// `None` for a pair that starts at an odd register.
    pub(crate) fn locate(&mut self, place: Place, ty: Type) -> Option<Location> {
        let cell = match place {
            Place::Virtual(vreg) => self.virtual_cell(vreg),
            Place::Slot(slot) => self.cell(Storage::Slot(slot)),
            Place::Register(reg) => match (ty, self.register(ty.class(), reg)) {
                (Type::F64, Location::Half { cell, shift }) => (shift == 0).then_some(cell)?,
                (_, location) => return Some(location),
            },
        };
        Some(Location::Whole(cell))
    }

    fn virtual_cell(&self, vreg: VReg) -> Cell {
        Cell((self.shared[Class::Float] + vreg.index()) as u32)
    }

    /// A register of the shared file.
    pub(crate) fn shared(&self, class: Class, reg: Reg) -> Cell {
        let first = if class == Class::Int {
            0
        } else {
            self.shared[Class::Int]
        };
        Cell((first + reg.index()) as u32)
    }

    /// One register, without its partner.
    pub(crate) fn register(&mut self, class: Class, reg: Reg) -> Location {
        if self.shared[Class::Float] > 0 {
            Location::Whole(self.shared(class, reg))
        } else if class == Class::Float && self.has_pairs {
            Location::Half {
                cell: self.cell(Storage::Register(class, Reg(reg.0 & !1))),
                shift: (reg.0 & 1) * 32,
            }
        } else {
            Location::Whole(self.cell(Storage::Register(class, reg)))
        }
    }

    /// A cell that the routine cannot name.
    pub(crate) fn scratch(&mut self, index: usize) -> Cell {
        self.cell(Storage::Scratch(index))
    }

    pub(crate) fn finish(self, routine: &Routine) -> NewFrame {
        let liveness = Liveness::new(routine, &Cfg::new(routine));
        let unwritten = liveness.live_in(routine.entry());
        NewFrame {
            zeroed: unwritten.map(|vreg| self.virtual_cell(vreg)).collect(),
            vregs: self.vregs,
            size: self.vregs + self.cells.len(),
        }
    }

    fn cell(&mut self, storage: Storage) -> Cell {
        let next = Cell((self.vregs + self.cells.len()) as u32);
        *self.cells.entry(storage).or_insert(next)
    }
}

impl NewFrame {
    #[inline]
    pub(crate) fn fill(&self, cells: &mut [u64]) {
        self.zeroed.iter().for_each(|cell| cells[cell.index()] = 0);
        if self.vregs < self.size {
            cells[self.vregs..self.size].fill(POISON);
        }
    }
}

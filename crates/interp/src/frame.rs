//! Lays out a routine's frame: a 64-bit cell for each place that the routine names.
//!
//! The layout is the machine model. A register's cell is shared by every type of its class. Where
//! an f64 takes a pair, the two registers are the halves of one cell, so writing an f32 to either
//! damages the f64.

use rustc_hash::FxHashMap;
use spillway_ir::{Class, EntityRef, Machine, Place, Reg, Routine, Slot, Type};

use crate::code::Cell;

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
    initial: Vec<u64>,
}

impl Layout {
    pub(crate) fn new(routine: &Routine, machine: Option<&Machine>) -> Self {
        Self {
            has_pairs: machine.is_some_and(|machine| machine.width(Type::F64) == 2),
            cells: FxHashMap::default(),
            initial: vec![0; routine.vregs.len()],
        }
    }

    /// `None` for a pair that starts at an odd register.
    pub(crate) fn locate(&mut self, place: Place, ty: Type) -> Option<Location> {
        let cell = match place {
            Place::Virtual(vreg) => Cell(vreg.index() as u32),
            Place::Slot(slot) => self.cell(Storage::Slot(slot)),
            Place::Register(reg) => match (ty, self.register(ty.class(), reg)) {
                (Type::F64, Location::Half { cell, shift }) => (shift == 0).then_some(cell)?,
                (_, location) => return Some(location),
            },
        };
        Some(Location::Whole(cell))
    }

    /// One register, without its partner.
    pub(crate) fn register(&mut self, class: Class, reg: Reg) -> Location {
        if class == Class::Float && self.has_pairs {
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

    /// The contents of a new frame.
    pub(crate) fn finish(self) -> Vec<u64> {
        self.initial
    }

    fn cell(&mut self, storage: Storage) -> Cell {
        *self.cells.entry(storage).or_insert_with(|| {
            self.initial.push(POISON);
            Cell(self.initial.len() as u32 - 1)
        })
    }
}

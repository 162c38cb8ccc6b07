//! Whole programs.

use crate::{GlobalId, Machine, PrimaryMap, Routine, RoutineId, Type};

/// Bytes that memory holds when the program starts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DataSegment {
    pub address: u32,
    pub bytes: Vec<u8>,
}

/// The program's one memory. It starts as zeros, apart from its data.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Memory {
    pub pages: u32,
    pub max_pages: Option<u32>,
    pub data: Vec<DataSegment>,
}

impl Memory {
    pub const PAGE_BYTES: u64 = 65_536;
}

/// A variable outside memory, which all routines share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Global {
    pub ty: Type,
    pub initial: u64,
}

/// A program. Allocated and unallocated routines may call each other, because each activation has
/// its own registers and slots.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Program {
    /// Names are unique.
    pub routines: PrimaryMap<RoutineId, Routine>,
    /// Where execution starts: a routine without parameters.
    pub start: Option<RoutineId>,
    pub memory: Memory,
    pub globals: PrimaryMap<GlobalId, Global>,
    /// The targets of indirect calls.
    pub table: Vec<Option<RoutineId>>,
    /// What the allocated routines, if any, were allocated for.
    pub machine: Option<Machine>,
}

impl Program {
    pub fn routine_named(&self, name: &str) -> Option<RoutineId> {
        let mut routines = self.routines.iter();
        routines.find_map(|(id, routine)| (routine.name == name).then_some(id))
    }
}

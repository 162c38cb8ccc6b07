//! Whole programs.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::{
    BinaryOp, GlobalId, Machine, PrimaryMap, Routine, RoutineId, SecondaryMap, StringId, Type,
};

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
    /// Where the memory ends, if that is inside its last page. Such a memory does not grow.
    pub end: Option<u32>,
    pub data: Vec<DataSegment>,
    /// Bytes that only `memInit` brings into memory.
    pub passive: Vec<Vec<u8>>,
}

impl Memory {
    pub const PAGE_BYTES: u64 = 65_536;

    /// A memory of exactly this size.
    pub fn of_bytes(bytes: u32) -> Self {
        Self {
            pages: u64::from(bytes).div_ceil(Self::PAGE_BYTES) as u32,
            end: Some(bytes),
            ..Self::default()
        }
    }

    /// The size that it starts with.
    pub fn bytes(&self) -> u64 {
        let whole = u64::from(self.pages) * Self::PAGE_BYTES;
        self.end.map_or(whole, |end| whole.min(end.into()))
    }
}

/// Which operations may take a constant in place of a register.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Immediates {
    /// All on integers.
    #[default]
    All,
    /// Those that have such a form in the Rice simulators.
    Course,
}

impl Immediates {
    pub fn allow(self, op: BinaryOp, bits: u64) -> bool {
        use BinaryOp::*;
        self == Immediates::All
            || matches!(op, Add | Sub | Mul | Div | Shl | Shr | And | Or | LogicalAnd | LogicalOr)
            // This is `not`.
            || (op, bits) == (Eq, 0)
    }
}

/// The names and texts that operations refer to, each once.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Strings {
    texts: PrimaryMap<StringId, String>,
    ids: FxHashMap<String, StringId>,
}

impl Strings {
    pub fn intern(&mut self, text: &str) -> StringId {
        let id = self.ids.entry(text.to_owned());
        *id.or_insert_with(|| self.texts.push(text.to_owned()))
    }

    pub fn get(&self, id: StringId) -> Option<&str> {
        self.texts.get(id).map(String::as_str)
    }
}

impl std::ops::Index<StringId> for Strings {
    type Output = str;

    fn index(&self, id: StringId) -> &str {
        &self.texts[id]
    }
}

/// A variable outside memory, which all routines share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Global {
    pub ty: Type,
    pub initial: u64,
}

/// A program. Allocated and unallocated routines may call each other.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Program {
    /// Names are unique.
    pub routines: PrimaryMap<RoutineId, Routine>,
    /// The other names that a routine's source knows it by, which several routines may share.
    pub aliases: SecondaryMap<RoutineId, Vec<String>>,
    /// The routines of libc, the C++ library or the Fortran runtime, as against the user's own.
    pub library: BTreeSet<RoutineId>,
    /// Where execution starts: a routine without parameters.
    pub start: Option<RoutineId>,
    pub memory: Memory,
    pub globals: PrimaryMap<GlobalId, Global>,
    /// The targets of indirect calls.
    pub table: Vec<Option<RoutineId>>,
    pub strings: Strings,
    /// What the optimiser may use.
    pub immediates: Immediates,
    /// What the allocated routines, if any, were allocated for.
    pub machine: Option<Machine>,
}

impl Program {
    /// A routine's own name, and then its aliases.
    pub fn names(&self, id: RoutineId) -> impl Iterator<Item = &str> {
        let own = [&self.routines[id].name].into_iter();
        own.chain(&self.aliases[id]).map(String::as_str)
    }

    pub fn routine_named(&self, name: &str) -> Option<RoutineId> {
        let mut routines = self.routines.iter();
        routines.find_map(|(id, routine)| (routine.name == name).then_some(id))
    }
}

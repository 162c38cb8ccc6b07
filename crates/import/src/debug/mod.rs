//! What a module's DWARF says of one routine.
//!
//! `dwarf` reads the lines and the variables' locations, by addresses that count from the start of
//! the code section. `assignments` finds the variable that each write of a local is to.

mod assignments;
mod dwarf;

use std::path::PathBuf;

use rustc_hash::FxHashMap;
use spillway_ir::{
    EntityRef, FileId, OpId, Opcode, Origin, PrimaryMap, Routine, RoutineId, SecondaryMap,
    SourceLine,
};
use wasmparser::{Parser, Payload};

use self::assignments::Assignments;
use crate::{ImportError, link, validated};

#[derive(Debug, thiserror::Error)]
pub enum DebugError {
    #[error(transparent)]
    Import(#[from] ImportError),
    #[error(transparent)]
    Dwarf(#[from] gimli::Error),
    #[error("it is too large")]
    TooLarge,
}

/// A file, as the module names it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SourcePath {
    /// Where the compiler ran.
    pub folder: PathBuf,
    /// Absolute, or relative to `folder`.
    pub path: PathBuf,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    /// The constants that it is said to hold somewhere.
    pub constants: Vec<u64>,
}

/// A routine as it is imported, with its place in the source.
#[derive(Debug)]
pub struct Described {
    pub routine: Routine,
    pub files: PrimaryMap<FileId, SourcePath>,
    pub lines: SecondaryMap<OpId, Option<SourceLine>>,
    pub variables: Vec<Variable>,
    /// For each result of an operation, the index of the variable that it is assigned to.
    pub assigned: SecondaryMap<OpId, Vec<Option<usize>>>,
}

/// `None` if the module has no lines for the routine.
pub fn describe(bytes: &[u8], id: RoutineId) -> Result<Option<Described>, DebugError> {
    let sections = validated(bytes)?;
    let Some(body) = sections.bodies.get(id.index()).cloned() else {
        return Ok(None);
    };
    let (mut code_start, mut custom) = (0, FxHashMap::default());
    for payload in Parser::new(0).parse_all(bytes) {
        match payload.map_err(ImportError::from)? {
            Payload::CodeSectionStart {
                unchecked_range, ..
            } => code_start = unchecked_range.start,
            Payload::CustomSection(section) => _ = custom.insert(section.name(), section.data()),
            _ => {}
        }
    }
    let code = body.range().start - code_start..body.range().end - code_start;
    let Some(function) = dwarf::read(&custom, code)? else {
        return Ok(None);
    };
    let mut locals = FxHashMap::default();
    let module = link::link(sections, |translated, its_locals| {
        if translated == id {
            locals = its_locals.indices();
        }
    })?;
    let mut routine = module.program.routines[id].clone();
    let assignments = Assignments::new(&body, &function.locations, routine.parameters().len())?;
    let (mut lines, mut assigned) = (SecondaryMap::new(), SecondaryMap::new());
    for (op, id) in routine.ops().zip((0..).map(OpId::new)) {
        let Origin::Input(position) = op.origin else {
            continue;
        };
        lines[id] = function.lines[position.index()];
        let variable = |&local| match op.opcode {
            Opcode::Enter => assignments.parameter(local),
            _ => assignments.next(local, position.index()),
        };
        let results = op.defs.iter();
        assigned[id] = results
            .map(|result| locals.get(result).and_then(variable))
            .collect();
    }
    routine.stamp();
    Ok(lines.values().any(Option::is_some).then_some(Described {
        routine,
        files: function.files,
        lines,
        variables: function.variables,
        assigned,
    }))
}

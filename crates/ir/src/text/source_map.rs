//! Where each part of a parsed program was written, so that the verifier's findings have a line.
//!
//! The verifier runs even if some lines did not parse. The map also records what those lines left
//! damaged, and findings that merely follow from the damage are dropped.

use rustc_hash::FxHashSet;

use super::tokens::{Mistake, Span};
use crate::verify::{self, Defect, Location, VerifyError};
use crate::{BlockId, GlobalId, Opcode, PrimaryMap, Program, RoutineId};

pub(super) struct BlockSource {
    label: Span,
    pub(super) ops: Vec<Span>,
    /// An operation or a target is missing.
    pub(super) damaged: bool,
}

impl BlockSource {
    pub(super) fn new(label: Span) -> Self {
        Self {
            label,
            ops: Vec::new(),
            damaged: false,
        }
    }
}

pub(super) struct RoutineSource {
    pub(super) header: Span,
    pub(super) blocks: PrimaryMap<BlockId, BlockSource>,
    pub(super) signature_damaged: bool,
}

impl RoutineSource {
    pub(super) fn new(header: Span) -> Self {
        Self {
            header,
            blocks: PrimaryMap::new(),
            signature_damaged: false,
        }
    }
}

#[derive(Default)]
pub(super) struct SourceMap {
    pub(super) machine: Option<Span>,
    pub(super) memory: Option<Span>,
    pub(super) start: Option<Span>,
    pub(super) data: Vec<Span>,
    pub(super) routines: PrimaryMap<RoutineId, RoutineSource>,
    pub(super) memory_damaged: bool,
    pub(super) damaged_globals: FxHashSet<GlobalId>,
}

impl SourceMap {
    /// The verifier's findings.
    pub(super) fn verify(&self, program: &Program) -> Vec<Mistake> {
        let mistake = |error: &VerifyError, span| Mistake {
            span,
            message: error.problem.to_string(),
        };
        let mut mistakes = Vec::new();
        for error in verify::declaration_errors(program) {
            let span = self.declaration_span(&error.location);
            mistakes.extend(span.map(|span| mistake(&error, span)));
        }
        for (id, routine) in program.routines.iter() {
            for error in verify::routine_errors(routine, Some(program), program.machine.as_ref()) {
                let span = self.routine_span(program, id, &error);
                mistakes.extend(span.map(|span| mistake(&error, span)));
            }
        }
        mistakes
    }

    fn declaration_span(&self, location: &Location) -> Option<Span> {
        match *location {
            Location::Memory => self.memory.clone(),
            Location::Data(index) => (!self.memory_damaged).then(|| self.data[index].clone()),
            Location::Start => self.start.clone(),
            // The parser itself has reported bad names and constants.
            _ => None,
        }
    }

    fn routine_span(&self, program: &Program, id: RoutineId, error: &VerifyError) -> Option<Span> {
        let source = &self.routines[id];
        let (block, index) = match *error.location {
            Location::Op { block, index, .. } => (block, index),
            Location::Block(_, block) => {
                let block = &source.blocks[block];
                return (!block.damaged).then(|| block.label.clone());
            }
            // Only a dropped line can leave a virtual register over.
            _ => return None,
        };
        let opcode = program.routines[id].blocks[block].ops[index].opcode;
        let follows_from_damage = match (&error.problem, opcode) {
            (
                Defect::MissingTerminator | Defect::EarlyTerminator | Defect::SuccessorCount { .. },
                _,
            ) => source.blocks[block].damaged,
            (Defect::ReturnSignature { .. }, _) => source.signature_damaged,
            (Defect::CallSignature { .. }, Opcode::Call(callee)) => {
                self.routines[callee].signature_damaged
            }
            (Defect::GlobalType { .. }, Opcode::GetGlobal(id) | Opcode::SetGlobal(id)) => {
                self.damaged_globals.contains(&id)
            }
            (Defect::NoMachine, _) => self.machine.is_some(),
            _ => false,
        };
        (!follows_from_damage).then(|| source.blocks[block].ops[index].clone())
    }
}

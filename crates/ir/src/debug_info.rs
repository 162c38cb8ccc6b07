//! Where a routine's operations and registers come from in its source.

use crate::{FileId, OpId, PrimaryMap, SecondaryMap, VReg};

/// Of one stamped routine.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DebugInfo {
    pub files: PrimaryMap<FileId, SourceFile>,
    pub lines: SecondaryMap<OpId, Option<SourceLine>>,
    /// The variable that each register holds.
    pub variables: SecondaryMap<VReg, Option<String>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceFile {
    /// What to call it.
    pub name: String,
    /// Its lines, or none if it is not at hand.
    pub text: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SourceLine {
    pub file: FileId,
    /// From 1.
    pub number: u32,
}

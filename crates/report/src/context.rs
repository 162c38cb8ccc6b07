//! What reports are made from, and the list of the bundled ones.

use crate::{
    FigureStyle, LocalMemory, Provenance, Report, ReportError, Row, Survey, diouf, liu, scratchpad,
    studies, thesis, thesis_figures,
};

/// An experiment's results.
#[derive(Clone, Copy, Debug)]
pub struct Context<'a> {
    pub rows: &'a [Row],
    pub surveys: &'a [Survey],
    pub local: &'a LocalMemory,
    /// The series that ratios are relative to.
    pub baseline: &'a str,
    pub provenance: &'a Provenance,
    pub style: &'a FigureStyle,
    /// The priority-based allocator's parameters.
    pub parameters: &'a [ParameterFacts],
    /// Its search space, for each register count.
    pub spaces: &'a [SpaceFacts],
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ParameterFacts {
    pub name: String,
    pub letter: Option<char>,
    pub description: String,
    pub kind: String,
    /// For each register count, the settings that a search tries.
    pub searched: Vec<(u32, Vec<String>)>,
}

impl ParameterFacts {
    /// The settings that a search tries with that many registers.
    pub(crate) fn settings(&self, registers: u32) -> &[String] {
        let found = self.searched.iter().find(|entry| entry.0 == registers);
        found.map_or(&[], |entry| &entry.1)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SpaceFacts {
    pub registers: u32,
    pub size: u128,
    /// The ways to reserve registers for local live ranges.
    pub local_settings: u64,
    /// The points that differ from a given one in a single parameter.
    pub neighbours: u64,
}

pub type Maker = fn(&Context) -> Result<Report, ReportError>;

fn makers() -> impl Iterator<Item = &'static (&'static str, Maker)> {
    thesis::ALL
        .iter()
        .chain(thesis_figures::ALL)
        .chain(studies::ALL)
        .chain(liu::ALL)
        .chain(diouf::ALL)
        .chain(scratchpad::ALL)
}

/// The bundled report of that name, which is also the name of its experiment file.
pub fn bundled(name: &str) -> Option<Maker> {
    makers().find(|entry| entry.0 == name).map(|entry| entry.1)
}

pub fn bundled_names() -> Vec<&'static str> {
    makers().map(|entry| entry.0).collect()
}

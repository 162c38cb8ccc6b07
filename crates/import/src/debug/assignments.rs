//! Which variable a write of a local assigns.
//!
//! clang gives one local to many variables, and does not always end a variable's range where the
//! local is overwritten. So only the start of a range is believed: it names the value that was
//! written to the local just before, with no branch or join between.

use std::collections::BTreeMap;

use wasmparser::{FunctionBody, Operator};

use super::dwarf::Location;
use crate::ImportError;

/// Positions count from the start of the body.
pub(super) struct Assignments {
    /// By local and position. A parameter is written at 0.
    writes: BTreeMap<(u32, usize), Option<usize>>,
}

impl Assignments {
    pub(super) fn new(
        body: &FunctionBody,
        locations: &[Location],
        parameters: usize,
    ) -> Result<Self, ImportError> {
        let mut writes =
            BTreeMap::from_iter((0..parameters as u32).map(|local| ((local, 0), None)));
        let mut boundaries = Vec::new();
        for next in body.get_operators_reader()?.into_iter_with_offsets() {
            use Operator::*;
            let (operator, offset) = next?;
            let position = (offset - body.range().start) as usize;
            match operator {
                LocalSet { local_index } | LocalTee { local_index } => {
                    writes.insert((local_index, position), None);
                }
                If { .. } | Else | End | Br { .. } | BrIf { .. } | BrTable { .. } => {
                    boundaries.push(position);
                }
                _ => {}
            }
        }
        // The caller's name for a value comes before that of an inlined routine.
        let mut locations = Vec::from_iter(locations);
        locations.sort_by_key(|location| (location.start, location.depth));
        for location in locations {
            let local = location.local;
            let write = match location.start {
                Some(start) => {
                    let before = writes.range((local, 0)..(local, start.max(1))).next_back();
                    let stretch = |position| boundaries.partition_point(|&at| at < position);
                    before.filter(|&(&(_, at), _)| stretch(at) == stretch(start))
                }
                None => {
                    let mut all = writes.range((local, 0)..=(local, usize::MAX));
                    all.next().filter(|&(&(_, at), _)| {
                        all.next().is_none() || at == 0 && location.is_parameter
                    })
                }
            };
            if let Some((&write, None)) = write {
                writes.insert(write, Some(location.variable));
            }
        }
        Ok(Self { writes })
    }

    pub(super) fn parameter(&self, local: u32) -> Option<usize> {
        *self.writes.get(&(local, 0))?
    }

    /// Of the local's first write from a position on, since a result is computed straight into it.
    pub(super) fn next(&self, local: u32, position: usize) -> Option<usize> {
        *self
            .writes
            .range((local, position)..=(local, usize::MAX))
            .next()?
            .1
    }
}

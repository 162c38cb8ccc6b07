//! Watches a run, and makes its [`Flow`].

use std::ops::Range;

use spillway_interp::Watcher;
use spillway_ir::{EntityRef, SecondaryMap};

use super::declarations::{Declarations, TraceError, mix};
use super::{BlockId, Flow, PointId, Use};

/// What the visit in hand has done to a block.
#[derive(Clone, Default)]
struct Visit {
    is_touched: bool,
    own: Use,
    is_written: Vec<bool>,
    bytes_written: u64,
    has_read_old: bool,
}

#[derive(Default)]
pub struct Recorder {
    declarations: Declarations,
    flow: Flow,
    visits: SecondaryMap<BlockId, Visit>,
    touched: Vec<BlockId>,
}

#[derive(Clone, Copy, PartialEq)]
enum Access {
    Read,
    Write,
    /// By the run-time system, which may do either.
    Foreign,
}

impl Recorder {
    pub fn finish(mut self) -> Result<Flow, TraceError> {
        self.declarations.error.take().map_or(Ok(()), Err)?;
        self.end_visit(self.declarations.point);
        let mut uses = self
            .flow
            .points
            .values()
            .flat_map(|point| point.uses.values());
        uses.any(|it| it.reads + it.writes > 0)
            .then_some(())
            .ok_or(TraceError::Nothing)?;
        drop(uses);
        Ok(Flow {
            blocks: self.declarations.blocks,
            ..self.flow
        })
    }

    fn end_visit(&mut self, at: PointId) {
        if self.flow.points.len() == at.index() {
            self.flow.points.push(Default::default());
        }
        let point = &mut self.flow.points[at];
        point.visits += 1;
        for block in self.touched.drain(..) {
            let (visit, all) = (
                std::mem::take(&mut self.visits[block]),
                point.uses.entry(block).or_default(),
            );
            all.reads += visit.own.reads;
            all.writes += visit.own.writes;
            all.is_written |= visit.own.is_written;
            all.is_pinned |= visit.own.is_pinned;
            all.kills += u64::from(
                !visit.has_read_old && visit.bytes_written == self.declarations.blocks[block].size,
            );
        }
    }

    fn note(&mut self, range: Range<usize>, access: Access) {
        let is_in_kernel = self.declarations.is_in_kernel;
        for (nth, (id, part)) in self.declarations.parts(range).enumerate() {
            let (visit, block) = (&mut self.visits[id], &self.declarations.blocks[id]);
            if !std::mem::replace(&mut visit.is_touched, true) {
                self.touched.push(id);
            }
            visit.own.is_pinned |= !is_in_kernel || access == Access::Foreign;
            visit.own.is_written |= access != Access::Read;
            // An access that straddles two blocks counts once.
            let counts = u64::from(is_in_kernel && nth == 0);
            let within = part.start - block.address..part.end - block.address;
            match access {
                Access::Foreign => visit.has_read_old = true,
                Access::Read => {
                    visit.own.reads += counts;
                    visit.has_read_old |= visit
                        .is_written
                        .get(within)
                        .is_none_or(|bytes| bytes.contains(&false));
                }
                Access::Write => {
                    visit.own.writes += counts;
                    visit.is_written.resize(block.size as usize, false);
                    for is_written in &mut visit.is_written[within] {
                        visit.bytes_written += u64::from(!std::mem::replace(is_written, true));
                    }
                }
            }
        }
    }
}

impl Watcher for Recorder {
    fn call(&mut self, name: &str, arguments: &[u64], memory: &mut [u8]) {
        if let Some(left) = self.declarations.call(name, arguments, memory) {
            self.end_visit(left);
            *self
                .flow
                .edges
                .entry((left, self.declarations.point))
                .or_default() += 1;
        }
    }

    fn load(&mut self, range: Range<usize>, value: &mut [u8; 8]) {
        self.note(range, Access::Read);
        self.flow.loaded = mix(self.flow.loaded, u64::from_le_bytes(*value));
    }

    fn store(&mut self, range: Range<usize>, value: &[u8], memory: &mut [u8]) {
        memory[range.clone()].copy_from_slice(value);
        self.note(range, Access::Write);
    }

    fn foreign(&mut self, range: Range<usize>) {
        self.note(range, Access::Foreign);
    }
}

//! What a program says of itself through `scratchpad.h`.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;
use spillway_ir::{EntityRef, PrimaryMap};

use super::{Block, BlockId, PointId};

/// The tables that are kept have an entry for each block at each point.
const MOST_PAIRS: usize = 4_000_000;
const LONGEST_NAME: usize = 100;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TraceError {
    #[error(
        "it uses no declared array after a decision point; include scratchpad.h, and see docs/scratchpad.md"
    )]
    Nothing,
    #[error(
        "the array `{0}` is empty, has empty blocks or is outside the memory; mend its declaration"
    )]
    BadArray(String),
    #[error("the arrays `{0}` and `{1}` overlap; declare each byte once")]
    Overlap(String, String),
    #[error("scratchpad.h has no `{0}` with those arguments; compile with Spillway's own header")]
    UnknownCall(String),
    #[error(
        "its blocks times its decision points are over {MOST_PAIRS}; use larger tiles, or let visits share a point"
    )]
    TooLarge,
}

/// The arrays and points that have been declared so far, and where control is.
pub(super) struct Declarations {
    pub(super) blocks: PrimaryMap<BlockId, Block>,
    /// By address.
    by_address: BTreeMap<usize, BlockId>,
    /// By line and instance, which leaving the kernel does not have.
    points: FxHashMap<(u64, Option<u64>), PointId>,
    pub(super) point: PointId,
    pub(super) is_in_kernel: bool,
    /// The first, after which nothing more is declared.
    pub(super) error: Option<TraceError>,
}

impl Default for Declarations {
    fn default() -> Self {
        Self {
            blocks: PrimaryMap::new(),
            by_address: BTreeMap::new(),
            points: FxHashMap::default(),
            point: PointId::new(0),
            is_in_kernel: false,
            error: None,
        }
    }
}

impl Declarations {
    /// If the call is to a decision point, gives the point that control has left.
    pub(super) fn call(&mut self, name: &str, arguments: &[u64], memory: &[u8]) -> Option<PointId> {
        let left = self.point;
        let outcome = match (name, arguments) {
            _ if self.error.is_some() => return None,
            ("array", &[name, address, bytes, block]) => {
                let text = memory
                    .get(name as usize..)
                    .unwrap_or_default()
                    .iter()
                    .take(LONGEST_NAME);
                let name = String::from_utf8_lossy(&Vec::from_iter(
                    text.copied().take_while(|&byte| byte != 0),
                ))
                .into_owned();
                let range = address as usize..address.saturating_add(bytes) as usize;
                self.array(name, range, block as usize, memory.len())
                    .map(|()| None)
            }
            ("point", &[line, instance]) => self.go_to(line, Some(instance)).map(|()| Some(left)),
            ("leave", &[line]) => self.go_to(line, None).map(|()| Some(left)),
            _ => Err(TraceError::UnknownCall(name.to_owned())),
        };
        outcome
            .map_err(|error| self.error = Some(error))
            .ok()
            .flatten()
    }

    fn go_to(&mut self, line: u64, instance: Option<u64>) -> Result<(), TraceError> {
        let next = PointId::new(self.points.len() + 1);
        self.require_room(0)?;
        (self.point, self.is_in_kernel) = (
            *self.points.entry((line, instance)).or_insert(next),
            instance.is_some(),
        );
        Ok(())
    }

    fn require_room(&self, more_blocks: usize) -> Result<(), TraceError> {
        let pairs = (self.blocks.len() + more_blocks)
            .max(1)
            .saturating_mul(self.points.len() + 2);
        (pairs <= MOST_PAIRS)
            .then_some(())
            .ok_or(TraceError::TooLarge)
    }

    fn array(
        &mut self,
        name: String,
        range: Range<usize>,
        block: usize,
        memory: usize,
    ) -> Result<(), TraceError> {
        if range.is_empty() || block == 0 || range.end > memory {
            return Err(TraceError::BadArray(name));
        }
        self.require_room(range.len().div_ceil(block))?;
        for (nth, address) in range.clone().step_by(block).enumerate() {
            let size = block.min(range.end - address);
            let own = Block {
                name: format!("{name}[{nth}]"),
                address,
                size: size as u64,
            };
            let known = self
                .parts(address..address + size)
                .next()
                .map(|(id, _)| &self.blocks[id]);
            match known {
                // A routine that is called again declares its arrays again.
                Some(known) if (known.address, known.size) == (own.address, own.size) => {}
                Some(known) => return Err(TraceError::Overlap(known.name.clone(), own.name)),
                None => _ = self.by_address.insert(address, self.blocks.push(own)),
            }
        }
        Ok(())
    }

    /// The blocks that these addresses lie in, last first, each with its own of them.
    pub(super) fn parts(
        &self,
        range: Range<usize>,
    ) -> impl Iterator<Item = (BlockId, Range<usize>)> {
        let below = self.by_address.range(..range.end).rev();
        below.map_while(move |(&start, &id)| {
            let part = range.start.max(start)..range.end.min(start + self.blocks[id].size as usize);
            (!part.is_empty()).then_some((id, part))
        })
    }
}

/// Adds a loaded value to a run's hash.
pub(super) fn mix(hash: u64, value: u64) -> u64 {
    (hash.rotate_left(5) ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

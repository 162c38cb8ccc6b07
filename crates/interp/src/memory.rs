//! The program's memory.

use std::ops::Range;

use crate::outcome::Halt;
use crate::{Cause, Limits, RunError};

const PAGE_BYTES: u64 = spillway_ir::Memory::PAGE_BYTES;
/// All that a 32-bit address reaches.
const ADDRESSABLE_PAGES: u32 = ((1 << 32) / PAGE_BYTES) as u32;

/// Touching this many bytes takes about as long as an operation.
const BYTES_PER_OP: u64 = 32;

pub(crate) struct Memory {
    bytes: Vec<u8>,
    max_pages: u32,
    pub meter: Meter,
}

/// What the run-time system touches. One operation can touch all of memory, so a limit on
/// operations alone would not bound a run's time.
pub(crate) struct Meter {
    max_bulk_bytes: u64,
    bulk_bytes: u64,
    /// In a watched run, what has been touched since the watcher was last told.
    pub foreign: Option<Vec<Range<usize>>>,
}

impl Meter {
    pub(crate) fn new(limits: &Limits) -> Self {
        Self {
            max_bulk_bytes: limits.max_ops.saturating_mul(BYTES_PER_OP).max(1 << 32),
            bulk_bytes: 0,
            foreign: None,
        }
    }

    /// What those bytes add to the run's [`crate::work`].
    pub(crate) fn work(&self) -> u64 {
        self.bulk_bytes / BYTES_PER_OP
    }

    fn charge(&mut self, bytes: u64) -> Result<(), Halt> {
        let total = self.bulk_bytes.checked_add(bytes);
        let total = total.filter(|&total| total <= self.max_bulk_bytes);
        self.bulk_bytes = total.ok_or(Halt::OutOfOps)?;
        Ok(())
    }

    fn span(&mut self, memory: &[u8], start: u64, length: u64) -> Result<Range<usize>, Halt> {
        start.checked_add(length).ok_or(Cause::OutOfBounds)?;
        let range = range(memory, start, length)?;
        self.charge(length)?;
        self.foreign
            .iter_mut()
            .for_each(|log| log.push(range.clone()));
        Ok(range)
    }
}

/// A memory, ours or another engine's, as the run-time system sees it.
pub(crate) struct MemoryView<'a> {
    pub bytes: &'a mut [u8],
    pub meter: &'a mut Meter,
}

impl MemoryView<'_> {
    pub(crate) fn span(&mut self, start: u64, length: u64) -> Result<&mut [u8], Halt> {
        let range = self.meter.span(self.bytes, start, length)?;
        Ok(&mut self.bytes[range])
    }

    /// Counts bytes that are touched elsewhere, as in a file.
    pub(crate) fn charge(&mut self, bytes: u64) -> Result<(), Halt> {
        self.meter.charge(bytes)
    }
}

impl Memory {
    pub(crate) fn new(declared: &spillway_ir::Memory, limits: &Limits) -> Result<Self, RunError> {
        let (pages, limit) = (declared.pages, limits.max_pages.min(ADDRESSABLE_PAGES));
        let size = size_of_pages(pages).filter(|_| pages <= limit);
        let mut bytes = vec![0; size.ok_or(RunError::TooMuchMemory { pages, limit })?];
        bytes.truncate(declared.bytes() as usize);
        for segment in &declared.data {
            let address = segment.address;
            let range = range(&bytes, address.into(), segment.bytes.len() as u64)
                .map_err(|_| RunError::DataOutOfBounds { address })?;
            bytes[range].copy_from_slice(&segment.bytes);
        }
        let max_pages = match declared.end {
            Some(_) => 0,
            None => declared.max_pages.unwrap_or(limit).min(limit),
        };
        Ok(Self {
            bytes,
            max_pages,
            meter: Meter::new(limits),
        })
    }

    pub(crate) fn view(&mut self) -> MemoryView<'_> {
        MemoryView {
            bytes: &mut self.bytes,
            meter: &mut self.meter,
        }
    }

    pub(crate) fn bytes(&mut self) -> &mut [u8] {
        &mut self.bytes
    }

    pub(crate) fn pages(&self) -> u32 {
        (self.bytes.len() as u64 / PAGE_BYTES) as u32
    }

    /// The old number of pages, unless memory cannot grow so far.
    pub(crate) fn grow(&mut self, pages: u32) -> Option<u32> {
        let old = self.pages();
        let new = old.checked_add(pages).filter(|&n| n <= self.max_pages)?;
        self.bytes.resize(size_of_pages(new)?, 0);
        Some(old)
    }

    pub(crate) fn copy(&mut self, to: u64, from: u64, length: u64) -> Result<(), Halt> {
        self.span(to, length)?;
        let from = range(&self.bytes, from, length)?;
        self.meter
            .foreign
            .iter_mut()
            .for_each(|log| log.push(from.clone()));
        self.bytes.copy_within(from, to as usize);
        Ok(())
    }

    /// The bytes that a call to the run-time system works on.
    pub(crate) fn span(&mut self, start: u64, length: u64) -> Result<&mut [u8], Halt> {
        let range = self.meter.span(&self.bytes, start, length)?;
        Ok(&mut self.bytes[range])
    }
}

/// Course ILOC's word at an address.
#[inline]
pub fn word(memory: &mut [u8], address: u32) -> Result<&mut [u8; 4], Cause> {
    let rest = memory.get_mut(address as usize..);
    let word = rest.and_then(|rest| rest.first_chunk_mut());
    let word = word.ok_or(Cause::OutOfBounds)?;
    if !address.is_multiple_of(4) {
        return Err(Cause::Misaligned(address));
    }
    Ok(word)
}

/// The `length` bytes at `start`, if `memory` has them all. The sum must fit in a `u64`.
#[inline(always)]
pub(crate) fn range(memory: &[u8], start: u64, length: u64) -> Result<Range<usize>, Cause> {
    if start + length > memory.len() as u64 {
        return Err(Cause::OutOfBounds);
    }
    Ok(start as usize..(start + length) as usize)
}

fn size_of_pages(pages: u32) -> Option<usize> {
    usize::try_from(u64::from(pages) * PAGE_BYTES).ok()
}

//! The program's memory.

use std::ops::Range;

use crate::{Cause, RunError};

const PAGE_BYTES: u64 = spillway_ir::Memory::PAGE_BYTES;
/// All that a 32-bit address reaches.
const ADDRESSABLE_PAGES: u32 = ((1 << 32) / PAGE_BYTES) as u32;

pub(crate) struct Memory {
    bytes: Vec<u8>,
    max_pages: u32,
}

impl Memory {
    pub(crate) fn new(declared: &spillway_ir::Memory, limit: u32) -> Result<Self, RunError> {
        let (pages, limit) = (declared.pages, limit.min(ADDRESSABLE_PAGES));
        let size = size_of_pages(pages).filter(|_| pages <= limit);
        let mut bytes = vec![0; size.ok_or(RunError::TooMuchMemory { pages, limit })?];
        for segment in &declared.data {
            let address = segment.address;
            let range = range(&bytes, address.into(), segment.bytes.len() as u64)
                .map_err(|_| RunError::DataOutOfBounds { address })?;
            bytes[range].copy_from_slice(&segment.bytes);
        }
        let max_pages = declared.max_pages.unwrap_or(limit).min(limit);
        Ok(Self { bytes, max_pages })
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

    pub(crate) fn copy(&mut self, to: u64, from: u64, length: u64) -> Result<(), Cause> {
        let to = range(&self.bytes, to, length)?;
        let from = range(&self.bytes, from, length)?;
        self.bytes.copy_within(from, to.start);
        Ok(())
    }

    pub(crate) fn fill(&mut self, to: u64, byte: u8, length: u64) -> Result<(), Cause> {
        let to = range(&self.bytes, to, length)?;
        self.bytes[to].fill(byte);
        Ok(())
    }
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

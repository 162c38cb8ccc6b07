//! A view of every access to memory, for simulating a local memory beside it.

use std::ops::Range;

/// The imports that `scratchpad.h` declares. Without a watcher they do nothing.
pub(crate) const MODULE: &str = "scratchpad";

/// Ranges are addresses within the memory.
pub trait Watcher {
    /// The program calls an import of `scratchpad.h`.
    fn call(&mut self, name: &str, arguments: &[u64], memory: &mut [u8]);

    /// `value` holds the bytes from memory, and then zeros. The program gets what it holds afterwards.
    fn load(&mut self, range: Range<usize>, value: &mut [u8; 8]);

    /// Nothing is stored unless the watcher stores it.
    fn store(&mut self, range: Range<usize>, value: &[u8], memory: &mut [u8]);

    /// The run-time system has read or written these bytes.
    fn foreign(&mut self, range: Range<usize>);
}

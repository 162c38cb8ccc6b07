//! The validator. It shares nothing with the allocators: it sweeps through time, and keeps the
//! cells that are taken.

use std::collections::BTreeMap;

use crate::Buffer;

/// Buffers are named by their index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Invalid {
    #[error("buffer {0} does not lie within the memory")]
    Outside(usize),
    #[error("buffers {0} and {1} share a cell while both are live")]
    Overlap(usize, usize),
}

/// A buffer without an offset is in main memory.
pub fn validate(
    buffers: &[Buffer],
    offsets: &[Option<u64>],
    capacity: u64,
    wraps: bool,
) -> Result<(), Invalid> {
    let mut events = Vec::new();
    for (at, (buffer, &offset)) in buffers.iter().zip(offsets).enumerate() {
        let Some(start) = offset.filter(|_| buffer.size > 0 && buffer.lower < buffer.upper) else {
            continue;
        };
        if start >= capacity || buffer.size > if wraps { capacity } else { capacity - start } {
            return Err(Invalid::Outside(at));
        }
        let before_the_end = buffer.size.min(capacity - start);
        let runs = [
            (start, start + before_the_end),
            (0, buffer.size - before_the_end),
        ];
        for run in runs.into_iter().filter(|(start, end)| start < end) {
            events.extend([
                (buffer.lower, true, run, at),
                (buffer.upper, false, run, at),
            ]);
        }
    }
    events.sort_unstable();
    let mut taken = BTreeMap::new();
    for (_, begins, (start, end), at) in events {
        if !begins {
            taken.remove(&start);
        } else if let Some((_, &(_, other))) = taken
            .range(..end)
            .next_back()
            .filter(|(_, (top, _))| *top > start)
        {
            return Err(Invalid::Overlap(other, at));
        } else {
            taken.insert(start, (end, at));
        }
    }
    Ok(())
}

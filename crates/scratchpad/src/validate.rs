//! The validator. It shares nothing with the allocators: it sweeps through time, and keeps the
//! cells that are taken.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::Buffer;

/// Buffers are named by their index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Invalid {
    #[error("buffer {0} does not lie within the memory")]
    Outside(usize),
    #[error("buffers {0} and {1} share a cell while both are live")]
    Overlap(usize, usize),
    #[error("the offset of buffer {0} is not a multiple of its alignment")]
    Misaligned(usize),
    #[error("buffer {0} is not at its fixed offset")]
    Moved(usize),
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
        let constraints = buffer.constraints();
        if constraints.fixed.is_some() && constraints.fixed != offset {
            return Err(Invalid::Moved(at));
        }
        let Some(offset) = offset else { continue };
        if !offset.is_multiple_of(constraints.alignment) {
            return Err(Invalid::Misaligned(at));
        }
        let is_inside =
            offset < capacity && buffer.size <= if wraps { capacity } else { capacity - offset };
        let mut take = |time: Range<i64>, bytes: Range<u64>| {
            if time.is_empty() || bytes.is_empty() {
                return Ok(());
            }
            if !is_inside {
                return Err(Invalid::Outside(at));
            }
            let (start, end) = (offset + bytes.start, offset + bytes.end);
            let before_the_end = (start, end.min(capacity));
            let wrapped = (start.saturating_sub(capacity), end.saturating_sub(capacity));
            for run in [before_the_end, wrapped] {
                if run.0 < run.1 {
                    events.extend([(time.start, true, run, at), (time.end, false, run, at)]);
                }
            }
            Ok(())
        };
        let mut now = buffer.lower;
        for gap in &constraints.gaps {
            take(now..gap.time.start, 0..buffer.size)?;
            take(gap.time.clone(), gap.window.clone())?;
            now = gap.time.end;
        }
        take(now..buffer.upper, 0..buffer.size)?;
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

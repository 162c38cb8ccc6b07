//! A capacity below which the buffers cannot all fit, found without search.

use std::collections::{BTreeMap, BTreeSet};

use crate::constraints::common_alignment;
use crate::{Buffer, max_size};

/// Each takes a sweep, so only the greatest are tried.
const MOST_ALIGNMENTS: usize = 8;

/// Without constraints, it is MaxSize.
pub(super) fn capacity_bound(buffers: &[Buffer], wraps: bool) -> u64 {
    let taking = || buffers.iter().filter(|it| it.takes_room());
    let alone = taking().map(|it| match it.constraints().fixed {
        Some(offset) if wraps => it.size.max(offset + 1),
        offset => offset.unwrap_or(0) + it.size,
    });
    let alignments = BTreeSet::from_iter(taking().map(|it| it.constraints().alignment));
    let mut slots = BTreeSet::from_iter(alignments.into_iter().rev().take(MOST_ALIGNMENTS));
    slots.insert(common_alignment(buffers));
    let stacks = slots.range(2..).map(|&slot| tallest_stack(buffers, slot));
    alone.chain(stacks).fold(max_size(buffers), u64::max)
}

/// Rectangles that start at multiples of `slot` share no slot. So all that are live at once are
/// padded to whole slots, except the one in the memory's last.
fn tallest_stack(buffers: &[Buffer], slot: u64) -> u64 {
    let aligned = buffers.iter().filter(|buffer| {
        let constraints = buffer.constraints();
        constraints
            .fixed
            .unwrap_or(constraints.alignment)
            .is_multiple_of(slot)
    });
    let rectangles = aligned
        .flat_map(Buffer::rectangles)
        .filter(|it| it.window.start == 0);
    let mut events = Vec::from_iter(rectangles.flat_map(|it| {
        [
            (it.time.start, true, it.window.end),
            (it.time.end, false, it.window.end),
        ]
    }));
    events.sort_unstable();
    // How many live rectangles have each padding.
    let (mut paddings, mut load, mut tallest) = (BTreeMap::<u64, usize>::new(), 0, 0);
    for (_, is_start, size) in events {
        let padded = size.next_multiple_of(slot);
        let count = paddings.entry(padded - size).or_default();
        if is_start {
            (*count, load) = (*count + 1, load + padded);
            let most_padding = paddings.keys().next_back().unwrap_or(&0);
            tallest = tallest.max(load - most_padding);
        } else {
            (*count, load) = (*count - 1, load - padded);
            if *count == 0 {
                paddings.remove(&(padded - size));
            }
        }
    }
    tallest
}

//! Seeded random instances of each class of graph.
//!
//! They are what an allocator leaves for assignment: a memory that is kept nearly full. A buffer
//! ends only when a new one needs its room.

use std::collections::VecDeque;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{Buffer, GraphClass};

/// Sizes are uniform up to the largest, so about eight buffers are live at once.
const LARGEST: u64 = 32;
const FULL: u64 = 128;

/// The instance is of that class, or by chance of a narrower one.
pub fn instance(class: GraphClass, count: usize, seed: u64) -> Vec<Buffer> {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let mut buffers = Vec::<Buffer>::with_capacity(count);
    // Outer buffers leave in the order in which they came, and nested ones in the reverse.
    let (mut outer, mut nested, mut load) = (VecDeque::<usize>::new(), Vec::<usize>::new(), 0);
    for now in 0..count as i64 {
        let size = rng.random_range(1..=LARGEST);
        let mut is_nested = class == GraphClass::NotSoProper && rng.random_ratio(2, 3);
        while load + size > FULL || !is_nested && !nested.is_empty() {
            let leaving = match class {
                GraphClass::General => outer.remove(rng.random_range(0..outer.len())),
                _ => nested.pop().or_else(|| outer.pop_front()),
            };
            let leaving = &mut buffers[leaving.expect("an empty memory has room")];
            (leaving.upper, load) = (now, load - leaving.size);
        }
        is_nested &= !outer.is_empty();
        if is_nested {
            nested.push(buffers.len());
        } else {
            outer.push_back(buffers.len());
        }
        load += size;
        let cost = rng.random_range(1..=4 * size);
        buffers.push(Buffer::new(now..count as i64, size, cost));
    }
    buffers
}

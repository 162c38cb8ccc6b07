//! One stable sort for every type and key.
//!
//! The standard sorts are compiled afresh for each closure, and each copy is slow to build.

use smallvec::SmallVec;

const INDEX_BITS: u32 = 32;

/// As `sort_by_cached_key`. A rank must fit in 96 bits, with its sign.
#[inline]
pub(crate) fn sort_by_rank<T>(items: &mut [T], rank: impl Fn(&T) -> i128) {
    if items.len() < 2 {
        return;
    }
    let mut keys = SmallVec::<[i128; 32]>::with_capacity(items.len());
    for (index, item) in items.iter().enumerate() {
        keys.push(rank(item) << INDEX_BITS | index as i128);
    }
    sort_into_swaps(&mut keys);
    for (to, &from) in keys.iter().enumerate() {
        items.swap(to, from as usize);
    }
}

/// Replaces the keys by the index that each place in turn must swap with.
#[inline(never)]
fn sort_into_swaps(keys: &mut [i128]) {
    keys.sort_unstable();
    for to in 0..keys.len() {
        let mut from = keys[to] as u32 as usize;
        // An item from an earlier place has since been swapped away.
        while from < to {
            from = keys[from] as usize;
        }
        keys[to] = from as i128;
    }
}

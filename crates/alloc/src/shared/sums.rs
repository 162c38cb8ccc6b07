//! Running sums over the points of a routine.

/// For each position and for the end, how many of the flags before it are set.
#[inline]
pub(crate) fn counts_before(flags: impl Iterator<Item = bool>) -> Vec<u32> {
    let mut count = 0;
    let running = flags.map(|flag| {
        count += u32::from(flag);
        count
    });
    std::iter::once(0).chain(running).collect()
}

/// Replaces each change by the sum of the changes up to it.
pub(crate) fn accumulate(changes: &mut [i32]) {
    let mut total = 0;
    for change in changes {
        total += *change;
        *change = total;
    }
}

//! Reachability within a set of segments, a word at a time.

use super::bits::{Dense, Segment, members};
use super::segments::Segments;

/// Which edges a walk follows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Up,
    Down,
    Both,
}

#[derive(Default)]
pub(super) struct Flood {
    /// Words' indices, each with the segments to go on from.
    work: Vec<(usize, u64)>,
}

impl Flood {
    #[inline]
    pub(super) fn seed(&mut self, word: usize, mask: u64) {
        self.work.push((word, mask));
    }

    /// Removes from `open` all that the seeds reach within it, without entering what `barred`
    /// gives for each word.
    #[inline]
    pub(super) fn drain(
        &mut self,
        segments: &Segments,
        direction: Direction,
        open: &mut Dense,
        barred: impl Fn(usize) -> u64,
    ) {
        let single = |segment: Segment| (segment.word(), segment.bit());
        while let Some((index, seeds)) = self.work.pop() {
            let passable = open[index] & !barred(index);
            let mut reached = seeds & passable;
            if reached == 0 {
                continue;
            }
            let (heads, tails) = (segments.heads[index], segments.tails[index]);
            if direction != Direction::Up {
                reached = fill(reached, passable & !heads, |bits, by| bits << by);
            }
            if direction != Direction::Down {
                reached = fill(reached, passable & !tails, |bits, by| bits >> by);
                for edge in members(index, reached & (heads | 1)) {
                    self.work.extend(segments.predecessors(edge).map(single));
                }
            }
            if direction != Direction::Up {
                for edge in members(index, reached & (tails | 1 << 63)) {
                    self.work.extend(segments.successors(edge).map(single));
                }
            }
            open[index] &= !reached;
        }
    }
}

/// Extends each seed through the adjacent `passable` bits, doubling the stride (Kogge and Stone).
#[inline]
fn fill(mut seeds: u64, mut passable: u64, shift: impl Fn(u64, u32) -> u64) -> u64 {
    for stride in [1, 2, 4, 8, 16, 32] {
        if passable & shift(seeds, stride) == 0 {
            break;
        }
        seeds |= passable & shift(seeds, stride);
        passable &= shift(passable, stride);
    }
    seeds
}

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
    #[inline(always)]
    pub(super) fn drain(
        &mut self,
        segments: &Segments,
        direction: Direction,
        open: &mut Dense,
        barred: impl Fn(usize) -> u64,
    ) {
        while let Some((index, mut seeds)) = self.work.pop() {
            let (links, mut passable) = (&segments.links[index], open[index] & !barred(index));
            while seeds & passable != 0 {
                let mut reached = std::mem::take(&mut seeds) & passable;
                if direction != Direction::Up {
                    reached = fill_down(reached, passable & links.falls << 1);
                }
                if direction != Direction::Down {
                    reached = fill_up(reached, passable & links.falls);
                }
                passable &= !reached;
                open[index] &= !reached;
                let mut follow = |next: &Segment| {
                    if next.word() == index {
                        seeds |= next.bit();
                    } else if open.contains(*next) {
                        self.work.push((next.word(), next.bit()));
                    }
                };
                if direction != Direction::Down {
                    for target in members(index, reached & links.jumped_to) {
                        segments.predecessors(target).iter().for_each(&mut follow);
                    }
                }
                if direction != Direction::Up {
                    for source in members(index, reached & links.jumps) {
                        segments.successors(source).iter().for_each(&mut follow);
                    }
                }
            }
        }
    }
}

/// Extends each seed through the `passable` bits above it, by the carry of an addition.
#[inline]
fn fill_down(seeds: u64, passable: u64) -> u64 {
    let starts = seeds << 1 & passable;
    seeds | starts | (passable.wrapping_add(starts) ^ passable) & passable
}

/// Extends each seed through the `passable` bits below it, doubling the stride (Kogge and Stone).
#[inline]
fn fill_up(mut seeds: u64, mut passable: u64) -> u64 {
    for stride in [1, 2, 4, 8, 16, 32] {
        seeds |= passable & seeds >> stride;
        passable &= passable >> stride;
    }
    seeds
}

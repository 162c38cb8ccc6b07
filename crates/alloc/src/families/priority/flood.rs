//! Reachability within a set of segments, a word at a time.

use std::collections::VecDeque;

use super::bits::{Dense, members};
use super::segments::{IN, OUT, Segments};

/// Which edges a walk follows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Up,
    Down,
    Both,
}

#[derive(Default)]
pub(super) struct Flood {
    /// The segments to go on from. Empty between uses.
    seeds: Dense,
    /// The words that have any. Each waits its turn, and so gathers more.
    work: VecDeque<usize>,
}

impl Flood {
    pub(super) fn reset(&mut self, words: usize) {
        self.seeds.reset(words);
    }

    #[inline]
    pub(super) fn seed(&mut self, word: usize, mask: u64) {
        if self.seeds[word] == 0 {
            self.work.push_back(word);
        }
        self.seeds[word] |= mask;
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
        let (up, down) = (direction != Direction::Down, direction != Direction::Up);
        while let Some(index) = self.work.pop_front() {
            let mut seeds = std::mem::take(&mut self.seeds[index]);
            let (links, mut passable) = (&segments.links[index], open[index] & !barred(index));
            let before = passable;
            while seeds & passable != 0 {
                let mut reached = std::mem::take(&mut seeds) & passable;
                if down {
                    reached = fill_down(reached, passable & links.falls << 1);
                }
                if up {
                    reached = fill_up(reached, passable & links.falls);
                    seeds |= segments.step(index, reached, IN);
                }
                if down {
                    seeds |= segments.step(index, reached, OUT);
                }
                passable &= !reached;
            }
            let reached = before & !passable;
            open[index] &= !reached;
            for (way, _) in [(IN, up), (OUT, down)]
                .into_iter()
                .filter(|&(_, wanted)| wanted)
            {
                for end in members(index, reached & links.far[way]) {
                    for &next in segments
                        .along(end, way)
                        .iter()
                        .filter(|&&s| open.contains(s))
                    {
                        self.seed(next.word(), next.bit());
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

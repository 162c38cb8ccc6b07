//! Live-range trimming (§4.2).
//!
//! After a split, a piece can hold a register through segments that lie on no path between two of
//! its references. Those segments go back to memory. Algorithm 14 walks one way; here both pieces
//! are walked both ways, before interferences and boundaries are worked out.

use super::Problem;
use super::bits::{Dense, Segment, Word, members, narrow};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    Up,
    Down,
}

#[derive(Default)]
pub(super) struct Trimmer {
    /// The segments not yet found useful. Empty between uses.
    unmarked: Dense,
    work: Vec<(usize, u64)>,
}

impl Trimmer {
    pub(super) fn reset(&mut self, words: usize) {
        self.unmarked.reset(words);
    }

    pub(super) fn trim(&mut self, problem: Problem, words: &mut Vec<Word>) {
        for direction in [Direction::Up, Direction::Down] {
            if words
                .iter()
                .all(|&word| word.mask & !problem.units.of(word).referenced() == 0)
            {
                return;
            }
            self.unmarked.spread(words);
            let critical = |&word: &Word| (word.index(), problem.units.of(word).referenced());
            self.work.extend(words.iter().map(critical));
            self.mark(problem, direction);
            narrow(words, |word| {
                !std::mem::take(&mut self.unmarked[word.index()])
            });
        }
    }

    /// Marks all that the work list reaches within the piece, a word at a time.
    fn mark(&mut self, problem: Problem, direction: Direction) {
        let segments = problem.segments;
        while let Some((index, seeds)) = self.work.pop() {
            let open = self.unmarked[index];
            if seeds & open == 0 {
                continue;
            }
            let (heads, tails) = (segments.heads[index], segments.tails[index]);
            let single = |segment: Segment| (segment.word(), segment.bit());
            let marked;
            if direction == Direction::Down {
                marked = flood(seeds & open, open & !heads, |bits, by| bits << by);
                for tail in members(index, marked & tails) {
                    self.work.extend(segments.successors(tail).map(single));
                }
                self.work
                    .extend(members(index, marked & !tails & 1 << 63).map(|s| single(s.next())));
            } else {
                marked = flood(seeds & open, open & !tails, |bits, by| bits >> by);
                for head in members(index, marked & heads) {
                    self.work.extend(segments.predecessors(head).map(single));
                }
                self.work
                    .extend(members(index, marked & !heads & 1).map(|s| single(s.previous())));
            }
            self.unmarked[index] &= !marked;
        }
    }
}

/// Extends each seed through the adjacent `passable` bits, doubling the stride (Kogge and Stone).
#[inline]
fn flood(mut seeds: u64, mut passable: u64, shift: impl Fn(u64, u32) -> u64) -> u64 {
    for stride in [1, 2, 4, 8, 16, 32] {
        seeds |= passable & shift(seeds, stride);
        passable &= shift(passable, stride);
    }
    seeds
}

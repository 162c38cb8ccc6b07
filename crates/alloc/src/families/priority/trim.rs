//! Live-range trimming (§4.2).
//!
//! After a split, a piece can hold a register through segments that lie on no path between two of
//! its references. Those segments go back to memory. Algorithm 14 walks one way; here both pieces
//! are walked both ways, before interferences and boundaries are worked out.

use super::ColouringProblem;
use super::bits::{Dense, Word, narrow};
use super::flood::{Direction, Flood};

#[derive(Default)]
pub(super) struct Trimmer {
    /// The segments not yet found useful. Empty between uses.
    unmarked: Dense,
    flood: Flood,
}

impl Trimmer {
    pub(super) fn reset(&mut self, words: usize) {
        self.unmarked.reset(words);
        self.flood.reset(words);
    }

    pub(super) fn trim(&mut self, problem: ColouringProblem, words: &mut Vec<Word>) {
        let critical = |word: Word| word.mask & problem.units.of(word).referenced();
        for direction in [Direction::Up, Direction::Down] {
            if words.iter().all(|&word| critical(word) == word.mask) {
                return;
            }
            self.unmarked.spread(words);
            for &word in words.iter().filter(|&&word| critical(word) != 0) {
                self.flood.seed(word.index(), critical(word));
            }
            self.flood
                .drain(problem.segments, direction, &mut self.unmarked, |_| 0);
            narrow(words, |word| {
                !std::mem::take(&mut self.unmarked[word.index()])
            });
        }
    }
}

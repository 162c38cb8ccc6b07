//! Live-range splitting (§3.5, Algorithms 10 to 13).
//!
//! A new piece starts at a reference that still has a free colour, and grows breadth-first for as
//! long as one colour stays free in all of it. The rest keeps the old range's identity.

use spillway_ir::{EntityRef, RegSet};

use super::bits::{Dense, Segment, Word, members, narrow};
use super::colouring::Colouring;
use super::graph::{PieceId, Status};
use super::trim::Trimmer;

/// The dense sets are empty between uses.
#[derive(Default)]
pub(super) struct SplitBuffers {
    in_rest: Dense,
    in_carved: Dense,
    rest: Vec<Word>,
    carved: Vec<Word>,
    queue: Vec<Segment>,
    trimmer: Trimmer,
}

impl SplitBuffers {
    pub(super) fn reset(&mut self, words: usize) {
        self.in_rest.reset(words);
        self.in_carved.reset(words);
        self.trimmer.reset(words);
    }
}

impl Colouring<'_> {
    /// Where a new piece starts (§3.5.1): a definition before a use, and an entry to the range
    /// before another block. A range with no such place is not colourable (Algorithm 4).
    pub(super) fn splitting_point(&mut self, id: PieceId) -> Option<Segment> {
        let mut inside = std::mem::take(&mut self.state.split.in_rest);
        let (problem, words) = (self.problem, self.state.graph.words(id));
        let full = self.full(self.state.graph.pieces[id].width);
        inside.spread(words);
        let first = |defining: bool, entering: bool| {
            words.iter().find_map(|&word| {
                let (index, units) = (word.index(), problem.units.of(word));
                let mut fit =
                    word.mask & !full[index] & if defining { units.defs } else { units.uses };
                if entering && fit != 0 {
                    fit = problem.entries(&inside, index, fit);
                }
                members(index, fit).next()
            })
        };
        let start = [true, false].into_iter().find_map(|defining| {
            let anywhere = first(defining, false)?;
            first(defining, true).or(Some(anywhere))
        });
        inside.wipe(words);
        self.state.split.in_rest = inside;
        start
    }

    /// Algorithm 10.
    pub(super) fn split(&mut self, id: PieceId, start: Segment) {
        self.state.splits += 1;
        let mut buffers = std::mem::take(&mut self.state.split);
        let mut forbidden = self.carve(id, start, &mut buffers);
        let old = self.state.graph.pieces[id];
        if self.problem.options.trim {
            buffers.trimmer.trim(self.problem, &mut buffers.carved);
            buffers.trimmer.trim(self.problem, &mut buffers.rest);
            forbidden = self.forbidden(&buffers.carved, old.width);
        }
        let referenced = |&word: &Word| word.mask & self.problem.units.of(word).referenced() != 0;
        // A zero-occurrence range goes at once (§3.5.5).
        let rest_stays = buffers.rest.iter().any(referenced);
        let degree = self.update_degrees(id, &mut buffers, rest_stays);

        self.state.graph.shrink(id, &buffers.rest);
        let new = self
            .state
            .graph
            .add(old.family, old.width, &buffers.carved, Some(id));
        let piece = &mut self.state.graph.pieces[new];
        (piece.degree, piece.forbidden) = (degree, forbidden);
        self.requeue(new);
        if rest_stays {
            let forbidden = self.forbidden(&buffers.rest, old.width);
            let rest = &mut self.state.graph.pieces[id];
            (rest.forbidden, rest.priority) = (forbidden, None);
            self.requeue(id);
        } else {
            self.state.graph.detach(id);
        }
        self.state.split = buffers;
        self.simplify();
    }

    /// Divides the range into `carved` and `rest`, and returns the colours forbidden to the former.
    fn carve(&self, id: PieceId, start: Segment, buffers: &mut SplitBuffers) -> RegSet {
        let SplitBuffers { in_rest, queue, .. } = buffers;
        let segments = self.problem.segments;
        let (words, width) = (
            self.state.graph.words(id),
            self.state.graph.pieces[id].width,
        );
        in_rest.spread(words);
        queue.clear();
        let (used, upwards) = (&self.state.used[..], self.problem.options.split_upwards);
        let (mut forbidden, mut next) = (used[start.index()], 0);
        in_rest.remove(start);
        queue.push(start);
        while let Some(&segment) = queue.get(next) {
            next += 1;
            for &offered in segments.adjacent(segment, upwards) {
                if !in_rest.contains(offered) {
                    continue;
                }
                let wider = forbidden | used[offered.index()];
                if !self.free(wider, width).is_empty() {
                    forbidden = wider;
                    in_rest.remove(offered);
                    queue.push(offered);
                }
            }
        }
        words.clone_into(&mut buffers.carved);
        words.clone_into(&mut buffers.rest);
        narrow(&mut buffers.carved, |word| !in_rest[word.index()]);
        narrow(&mut buffers.rest, |word| in_rest[word.index()]);
        in_rest.wipe(words);
        forbidden
    }

    /// Algorithms 12 and 13, for the neighbours in the segments that leave the range: no others are
    /// affected. Returns the new piece's degree.
    fn update_degrees(&mut self, id: PieceId, buffers: &mut SplitBuffers, rest_stays: bool) -> u32 {
        let SplitBuffers {
            in_rest,
            in_carved,
            rest,
            carved,
            ..
        } = buffers;
        in_carved.spread(carved);
        in_rest.spread(if rest_stays { rest } else { &[] });
        let mut neighbours = std::mem::take(&mut self.state.neighbours);
        let leaving = |word: Word| {
            let stays = in_rest[word.index()];
            (word.mask & !stays, [in_carved[word.index()], stays])
        };
        self.state
            .graph
            .neighbours_within(id, leaving, &mut neighbours);
        let width = self.state.graph.pieces[id].width;
        let (mut carved_degree, mut rest_loses) = (0, 0);
        for &neighbour in &neighbours {
            let graph = &self.state.graph;
            let piece = &graph.pieces[neighbour];
            let [meets_carved, mut meets_rest] = graph.meets(neighbour);
            if rest_stays && !meets_rest {
                meets_rest = in_rest.intersects(graph.words(neighbour));
            }
            let (meets_carved, misses_rest) = (u32::from(meets_carved), u32::from(!meets_rest));
            let weight = piece.width * u32::from(piece.status != Status::Simplified);
            carved_degree += meets_carved * weight;
            rest_loses += misses_rest * weight;
            if meets_carved != misses_rest {
                self.change_degree(neighbour, meets_carved * width, misses_rest * width);
            }
        }
        self.state.graph.pieces[id].degree -= rest_loses;
        self.state.neighbours = neighbours;
        in_carved.wipe(carved);
        in_rest.wipe(rest);
        carved_degree
    }
}

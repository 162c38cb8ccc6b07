//! Live-range splitting (§3.5, Algorithms 10 to 13).
//!
//! A new piece starts at a reference that still has a free colour, and grows breadth-first for as
//! long as one colour stays free in all of it. The rest keeps the old range's identity.

use spillway_ir::{EntityRef, Reg, RegSet};

use super::bits::{Dense, Segment, Word, members, narrow};
use super::colouring::Colouring;
use super::flood::{Direction, Flood};
use super::graph::{Degree, Piece, PieceId, Probe};
use super::trim::Trimmer;

/// The dense sets are empty between uses.
#[derive(Default)]
pub(super) struct SplitBuffers {
    in_rest: Dense,
    in_smaller: Dense,
    rest: Vec<Word>,
    pub(super) carved: Vec<Word>,
    queue: Vec<Segment>,
    /// The neighbours whose degree a split may change, with the widths that each gains and loses.
    changes: Vec<(PieceId, u32, u32)>,
    flood: Flood,
    trimmer: Trimmer,
}

impl SplitBuffers {
    pub(super) fn reset(&mut self, words: usize) {
        self.in_rest.reset(words);
        self.in_smaller.reset(words);
        self.flood.reset(words);
        self.trimmer.reset(words);
    }
}

impl Colouring<'_> {
    /// Where a new piece starts (§3.5.1): a definition before a use, and an entry to the range
    /// before another block. A range with no such place is not colourable (Algorithm 4).
    pub(super) fn splitting_point(&mut self, id: PieceId) -> Option<Segment> {
        let mut buffers = self.state.split.take().unwrap_or_default();
        let inside = &mut buffers.in_rest;
        let (problem, words) = (self.problem, self.state.graph.words(id));
        let full = self.full(self.state.graph.pieces[id].width);
        inside.spread(words);
        let first = |defining: bool, entering: bool| {
            words.iter().find_map(|&word| {
                let (index, units) = (word.index(), problem.units.of(word));
                let mut fit =
                    word.mask & !full[index] & if defining { units.defs } else { units.uses };
                if entering && fit != 0 {
                    fit = problem.entries(inside, index, fit);
                }
                members(index, fit).next()
            })
        };
        let start = [true, false].into_iter().find_map(|defining| {
            let anywhere = first(defining, false)?;
            first(defining, true).or(Some(anywhere))
        });
        inside.wipe(words);
        self.state.split = Some(buffers);
        start
    }

    /// Algorithm 10.
    pub(super) fn split(&mut self, id: PieceId, start: Segment) {
        self.state.splits += 1;
        let mut buffers = self.state.split.take().unwrap_or_default();
        self.carve(id, start, &mut buffers);
        if self.problem.options.trim {
            buffers.trimmer.trim(self.problem, &mut buffers.carved);
            buffers.trimmer.trim(self.problem, &mut buffers.rest);
        }
        let referenced = |&word: &Word| word.mask & self.problem.units.of(word).referenced() != 0;
        // A zero-occurrence range goes at once (§3.5.5).
        let rest_stays = buffers.rest.iter().any(referenced);
        let [carved_degree, rest_degree] = self.find_changes(id, &mut buffers, rest_stays);

        let graph = &mut self.state.graph;
        let new = graph.divide(id, &buffers.carved, &buffers.rest);
        if rest_stays {
            self.renew(id, rest_degree);
        } else {
            graph.detach(id);
        }
        self.renew(new, carved_degree);
        for (neighbour, gained, lost) in buffers.changes.drain(..) {
            self.change_degree(neighbour, gained, lost);
        }
        self.state.split = Some(buffers);
        self.simplify();
    }

    /// Brings a piece up to date with its new extent.
    fn renew(&mut self, id: PieceId, degree: Option<u32>) {
        let degree = degree.map_or_else(|| self.state.graph.assess(id), Degree::Exactly);
        let forbidden = self.forbidden(
            self.state.graph.words(id),
            self.state.graph.pieces[id].width,
        );
        let piece = &mut self.state.graph.pieces[id];
        (piece.degree, piece.forbidden, piece.priority) = (degree, forbidden, None);
        self.requeue(id);
    }

    /// Divides the range into `carved` and `rest`.
    pub(super) fn carve(&self, id: PieceId, start: Segment, buffers: &mut SplitBuffers) {
        let SplitBuffers {
            in_rest,
            queue,
            flood,
            ..
        } = buffers;
        let (segments, upwards) = (self.problem.segments, self.problem.options.split_upwards);
        let words = self.state.graph.words(id);
        let width = self.state.graph.pieces[id].width;
        let used = &self.state.used[..];
        let (mut free, mut next) = (self.free(used[start.index()], width), 0);
        in_rest.spread(words);
        in_rest.remove(start);
        queue.clear();
        queue.push(start);
        let mut look_again = words.len().max(8);
        while free.has_several()
            && let Some(&segment) = queue.get(next)
        {
            // Each look costs a pass over the words, so the search earns it first.
            if next == look_again {
                look_again *= 2;
                if let Some(colour) = self.surviving_colour(words, in_rest, free, width) {
                    free = RegSet::span(colour, 1);
                    break;
                }
            }
            next += 1;
            for &offered in segments.adjacent(segment, upwards) {
                if !in_rest.contains(offered) {
                    continue;
                }
                let left = free - used[offered.index()].overlapping(width);
                if !left.is_empty() {
                    free = left;
                    in_rest.remove(offered);
                    queue.push(offered);
                }
            }
        }
        // Once one colour is left, the order of the search no longer matters.
        if let Some(colour) = free.lowest().filter(|_| next < queue.len()) {
            for &segment in &queue[next..] {
                in_rest.insert(segment);
                flood.seed(segment.word(), segment.bit());
            }
            let direction = if upwards {
                Direction::Both
            } else {
                Direction::Down
            };
            flood.drain(segments, direction, in_rest, |word| {
                self.taken(colour, width, word)
            });
        }
        words.clone_into(&mut buffers.carved);
        words.clone_into(&mut buffers.rest);
        narrow(&mut buffers.carved, |word| !in_rest[word.index()]);
        narrow(&mut buffers.rest, |word| in_rest[word.index()]);
        in_rest.wipe(words);
    }

    /// One of `free` that is free wherever in `open` any of them is. A search in any order keeps it
    /// to the end, and so enters just the segments that have it free.
    fn surviving_colour(
        &self,
        words: &[Word],
        open: &Dense,
        free: RegSet,
        width: u32,
    ) -> Option<Reg> {
        let mut surviving = free;
        for index in words.iter().map(|word| word.index()) {
            let taken = |colour| self.taken(colour, width, index) & open[index];
            let blocked = free
                .iter()
                .fold(u64::MAX, |all, colour| all & taken(colour));
            surviving = (surviving.iter().filter(|&colour| taken(colour) == blocked)).collect();
            surviving.lowest()?;
        }
        surviving.lowest()
    }

    /// Algorithms 12 and 13. Returns the degrees of the new piece and of the rest, if the old
    /// range's was exact.
    ///
    /// The larger of the two inherits the old range's neighbours, so only those in the segments
    /// outside it are looked at, and of those only the ones that are not saturated.
    fn find_changes(
        &mut self,
        id: PieceId,
        buffers: &mut SplitBuffers,
        rest_stays: bool,
    ) -> [Option<u32>; 2] {
        let SplitBuffers {
            in_rest: in_larger,
            in_smaller,
            rest,
            carved,
            changes,
            ..
        } = buffers;
        let rest = if rest_stays { &rest[..] } else { &[] };
        let rest_is_larger = rest.len() > carved.len();
        let (larger, smaller) = if rest_is_larger {
            (rest, &carved[..])
        } else {
            (&carved[..], rest)
        };
        in_larger.spread(larger);
        in_smaller.spread(smaller);
        let (graph, neighbours) = (&mut self.state.graph, &mut self.state.neighbours);
        let was_relieved = graph.relieve(id, |word| {
            word.mask & !in_larger[word.index()] & !in_smaller[word.index()]
        });
        let outside = |word: Word, unsaturated: u64| Probe {
            within: word.mask & unsaturated & !in_larger[word.index()],
            // With no smaller piece, nothing changes for a neighbour of the larger.
            unless: if smaller.is_empty() && !was_relieved {
                in_larger[word.index()]
            } else {
                0
            },
            sets: [in_larger[word.index()], in_smaller[word.index()]],
        };
        graph.neighbours_within(id, outside, neighbours);
        let Piece { width, degree, .. } = graph.pieces[id];
        let mut degrees = match degree {
            Degree::Exactly(degree) => Some([degree, 0]),
            _ => None,
        };
        for &neighbour in neighbours.iter() {
            let piece = &graph.pieces[neighbour];
            let is_exact =
                piece.status.is_candidate() && matches!(piece.degree, Degree::Exactly(_));
            let (mut gained, mut lost) = (0, 0);
            if is_exact || degrees.is_some() {
                let [meets_larger, meets_smaller] = graph.meets(neighbour);
                gained = u32::from(meets_smaller);
                lost = u32::from(!meets_larger && !in_larger.intersects(graph.words(neighbour)));
            }
            if let Some([of_larger, of_smaller]) = &mut degrees {
                *of_smaller += gained * piece.weight;
                *of_larger -= lost * piece.weight;
            }
            if (is_exact && gained != lost) || (!is_exact && was_relieved) {
                changes.push((neighbour, gained * width, lost * width));
            }
        }
        in_larger.wipe(larger);
        in_smaller.wipe(smaller);
        let [of_larger, of_smaller] = [0, 1].map(|nth| degrees.map(|both| both[nth]));
        if rest_is_larger {
            [of_smaller, of_larger]
        } else {
            [of_larger, of_smaller]
        }
    }
}

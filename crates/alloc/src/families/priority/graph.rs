//! The interference graph (§3.2.2), without edges.
//!
//! Two ranges interfere when they share a segment. So each word of segments lists the ranges in it
//! with their masks, and a range's neighbours are found by scanning the lists of its own words. A
//! split then costs only the words that it moves. Ranges that run on from the previous word are listed
//! apart, so that a scan along many words meets each long range once.

use cranelift_entity::entity_impl;
use spillway_ir::{EntityRef, Machine, PrimaryMap, Reg, RegSet};

use super::bits::{Segment, Word};
use super::families::FamilyId;
use super::saturation::Saturation;

/// A live range: a family, or a piece split from one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct PieceId(u32);
entity_impl!(PieceId, "piece");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    Constrained,
    Unconstrained,
    /// On the stack of optimistic simplification.
    Simplified,
    Coloured(Reg),
    /// Left to the local allocator.
    Memory,
}

impl Status {
    /// Whether the range is on one of the two work sets.
    #[inline]
    pub(super) fn is_candidate(self) -> bool {
        matches!(self, Status::Constrained | Status::Unconstrained)
    }
}

/// The total weight of a piece's neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Degree {
    Unknown,
    /// Enough to constrain it, as this saturated segment shows.
    Saturated(Segment),
    Exactly(u32),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    pub(super) forbidden: RegSet,
    /// The constant that the piece holds throughout, if it is known to be rematerialisable.
    pub(super) constant: Option<u64>,
    pub(super) priority: Option<f64>,
    pub(super) family: FamilyId,
    /// The next piece of the family, in a ring.
    pub(super) sibling: PieceId,
    pub(super) width: u32,
    /// Its width, until it is simplified or deleted.
    pub(super) weight: u32,
    /// Kept up only while the piece is a candidate.
    pub(super) degree: Degree,
    pub(super) status: Status,
    /// Whether this is the whole family, and so has no boundary.
    pub(super) is_whole: bool,
    words: (u32, u32),
}

/// A piece's share of one word.
#[derive(Clone, Copy, Debug)]
struct Occupant {
    mask: u64,
    piece: PieceId,
    /// Its index in [`Graph::words`].
    word: u32,
}

/// Where one of [`Graph::words`] is among the occupants.
#[derive(Clone, Copy, Debug, Default)]
struct ListPosition {
    list: u32,
    index: u32,
}

/// A word's first list, or its second if the piece holds the segment just before the word.
#[inline]
fn list_for(word: Word, previous: Option<&Word>) -> u32 {
    let runs_on =
        previous.is_some_and(|before| before.index + 1 == word.index && before.mask >> 63 == 1);
    2 * word.index + u32::from(runs_on)
}

/// Where a search for neighbours looks in one word.
#[derive(Clone, Copy)]
pub(super) struct Probe<const N: usize> {
    pub(super) within: u64,
    /// A piece that has one of these segments may be passed over.
    pub(super) unless: u64,
    /// Up to two sets for [`Graph::meets`] to tell of.
    pub(super) sets: [u64; N],
}

impl Probe<0> {
    #[inline]
    pub(super) fn all(within: u64) -> Self {
        Self {
            within,
            unless: 0,
            sets: [],
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Graph {
    pub(super) pieces: PrimaryMap<PieceId, Piece>,
    pub(super) saturation: Saturation,
    words: Vec<Word>,
    positions: Vec<ListPosition>,
    /// Two lists for each word: see [`list_for`].
    occupants: Vec<Vec<Occupant>>,
    /// For each piece, the last search that met it, plus a bit for each set that it was seen in.
    sightings: Vec<u32>,
    /// Counts in fours, to leave room for those bits.
    search: u32,
    /// Each has room for every piece, so that a search can write first and count afterwards.
    hits: Vec<(u64, PieceId)>,
    found: Vec<PieceId>,
}

impl Graph {
    /// With room for this many pieces.
    pub(super) fn new(words: usize, pieces: usize) -> Self {
        Self {
            pieces: PrimaryMap::with_capacity(pieces),
            // No segment holds two pieces of a family.
            saturation: Saturation::new(words, 2 * pieces as u32 + Machine::MAX_REGISTERS + 2),
            words: Vec::with_capacity(2 * pieces),
            positions: Vec::with_capacity(2 * pieces),
            occupants: vec![Vec::new(); 2 * words],
            ..Self::default()
        }
    }

    /// Becomes a copy of `other`, in the memory that it already has, with segments saturated from this
    /// pressure on. The exact degrees that this takes are left in `other` for the next copy.
    pub(super) fn reset_to(&mut self, other: &mut Graph, threshold: u32) {
        other.saturation.set_threshold(threshold);
        self.pieces.clear();
        for id in other.pieces.keys() {
            let saturated = other.saturation.first_saturated(other.words(id));
            if saturated.is_none() && other.pieces[id].degree == Degree::Unknown {
                other.pieces[id].degree = other.assess(id);
            }
            let piece = other.pieces[id];
            let degree = saturated.map_or(piece.degree, Degree::Saturated);
            self.pieces.push(Piece { degree, ..piece });
        }
        self.words.clone_from(&other.words);
        self.occupants.clone_from(&other.occupants);
        self.positions.clone_from(&other.positions);
        self.saturation.reset_to(&other.saturation);
    }

    /// Adds a constrained piece, but not to the pressure. It joins the family of `relative`, if there is one.
    pub(super) fn add(
        &mut self,
        family: FamilyId,
        width: u32,
        words: &[Word],
        relative: Option<PieceId>,
    ) -> PieceId {
        let id = self.pieces.next_key();
        let sibling = relative.map_or(id, |relative| {
            self.pieces[relative].is_whole = false;
            std::mem::replace(&mut self.pieces[relative].sibling, id)
        });
        let start = self.words.len() as u32;
        self.words.extend(words);
        self.positions
            .resize(self.words.len(), ListPosition::default());
        for (nth, &word) in words.iter().enumerate() {
            self.add_occupant(
                start as usize + nth,
                id,
                list_for(word, words[..nth].last()),
            );
        }
        self.pieces.push(Piece {
            forbidden: RegSet::EMPTY,
            constant: None,
            priority: None,
            family,
            sibling,
            width,
            weight: width,
            degree: Degree::Unknown,
            status: Status::Constrained,
            is_whole: relative.is_none(),
            words: (start, self.words.len() as u32),
        })
    }

    /// Takes the piece's width off the pressure of the segments that `leaves` picks from each word.
    /// Returns whether any of them is no longer saturated.
    #[inline]
    pub(super) fn relieve(&mut self, piece: PieceId, leaves: impl Fn(Word) -> u64) -> bool {
        let Piece {
            words: (start, end),
            width,
            ..
        } = self.pieces[piece];
        let mut was_relieved = false;
        for &word in &self.words[start as usize..end as usize] {
            let mask = leaves(word);
            was_relieved |= mask != 0 && self.saturation.remove(Word { mask, ..word }, width);
        }
        was_relieved
    }

    /// Works out a piece's degree, as far as it matters.
    pub(super) fn assess(&mut self, piece: PieceId) -> Degree {
        match self.saturation.first_saturated(self.words(piece)) {
            Some(segment) => Degree::Saturated(segment),
            None => {
                let count = self.search(piece, |word, _| Probe::all(word.mask));
                Degree::Exactly(
                    self.found[..count]
                        .iter()
                        .map(|&n| self.pieces[n].weight)
                        .sum(),
                )
            }
        }
    }

    #[inline]
    pub(super) fn words(&self, piece: PieceId) -> &[Word] {
        let (start, end) = self.pieces[piece].words;
        &self.words[start as usize..end as usize]
    }

    /// The other pieces of the family.
    pub(super) fn siblings(&self, piece: PieceId) -> impl Iterator<Item = &Piece> {
        self.sibling_ids(piece).map(|id| &self.pieces[id])
    }

    pub(super) fn sibling_ids(&self, piece: PieceId) -> impl Iterator<Item = PieceId> {
        let ring = std::iter::successors(Some(piece), |&id| Some(self.pieces[id].sibling));
        ring.skip(1).take_while(move |&id| id != piece)
    }

    /// Shrinks a piece to `rest`, and returns a new one of its family that has `carved`.
    pub(super) fn divide(&mut self, id: PieceId, carved: &[Word], rest: &[Word]) -> PieceId {
        let Piece { family, width, .. } = self.pieces[id];
        // The larger stays where it is, or a long range would be copied at each of its splits.
        let is_swapped = carved.len() > rest.len() + 1;
        let [staying, moving] = if is_swapped {
            [carved, rest]
        } else {
            [rest, carved]
        };
        self.shrink(id, staying);
        let new = self.add(family, width, moving, Some(id));
        if is_swapped {
            for (piece, (start, end)) in
                [(id, self.pieces[new].words), (new, self.pieces[id].words)]
            {
                self.pieces[piece].words = (start, end);
                for position in &self.positions[start as usize..end as usize] {
                    self.occupants[position.list as usize][position.index as usize].piece = piece;
                }
            }
        }
        new
    }

    /// Shrinks a piece that is in the graph to a subset of its segments.
    pub(super) fn shrink(&mut self, piece: PieceId, kept: &[Word]) {
        let (start, end) = self.pieces[piece].words;
        let (mut kept, mut next) = (kept.iter().peekable(), start as usize);
        for at in start as usize..end as usize {
            let index = self.words[at].index;
            let Some(&word) = kept.next_if(|word| word.index == index) else {
                self.vacate(at);
                continue;
            };
            let position = self.positions[at];
            let list = list_for(word, self.words[start as usize..next].last());
            self.words[next] = word;
            if position.list == list {
                let occupant = &mut self.occupants[list as usize][position.index as usize];
                (occupant.mask, occupant.word, self.positions[next]) =
                    (word.mask, next as u32, position);
            } else {
                self.vacate(at);
                self.add_occupant(next, piece, list);
            }
            next += 1;
        }
        self.pieces[piece].words.1 = next as u32;
    }

    /// Takes a piece out of the graph. It still owns its segments.
    pub(super) fn detach(&mut self, piece: PieceId) {
        let (start, end) = self.pieces[piece].words;
        (start..end).for_each(|at| self.vacate(at as usize));
        self.pieces[piece].status = Status::Memory;
    }

    #[inline]
    fn add_occupant(&mut self, word: usize, piece: PieceId, list: u32) {
        let occupants = &mut self.occupants[list as usize];
        self.positions[word] = ListPosition {
            list,
            index: occupants.len() as u32,
        };
        occupants.push(Occupant {
            mask: self.words[word].mask,
            piece,
            word: word as u32,
        });
    }

    #[inline]
    fn vacate(&mut self, word: usize) {
        let position = self.positions[word];
        let occupants = &mut self.occupants[position.list as usize];
        occupants.swap_remove(position.index as usize);
        if let Some(moved) = occupants.get(position.index as usize) {
            self.positions[moved.word as usize] = position;
        }
    }

    /// Lists the pieces that share a segment with `piece`, in no particular order.
    pub(super) fn neighbours(&mut self, piece: PieceId, found: &mut Vec<PieceId>) {
        self.neighbours_within(piece, |word, _| Probe::all(word.mask), found);
    }

    /// Lists the neighbours that `piece` meets in part of itself. `pick` is given each word, with
    /// the segments there that are not saturated.
    #[inline]
    pub(super) fn neighbours_within<const N: usize>(
        &mut self,
        piece: PieceId,
        pick: impl Fn(Word, u64) -> Probe<N>,
        found: &mut Vec<PieceId>,
    ) {
        let count = self.search(piece, pick);
        self.found[..count].clone_into(found);
    }

    /// Returns how many it put in `found`. Its inner loops do not branch, since no test in them
    /// could be predicted.
    #[inline]
    fn search<const N: usize>(
        &mut self,
        piece: PieceId,
        pick: impl Fn(Word, u64) -> Probe<N>,
    ) -> usize {
        if self.sightings.len() <= self.pieces.len() || self.search > u32::MAX - 8 {
            let room = 2 * self.pieces.len() + 1;
            self.sightings.clear();
            self.sightings.resize(room, 0);
            self.hits.resize(room, (0, piece));
            self.found.resize(room, piece);
            self.search = 0;
        }
        self.search += 4;
        let (search, sightings) = (self.search, &mut self.sightings[..]);
        let (hits, found) = (&mut self.hits[..], &mut self.found[..]);
        sightings[piece.index()] = search;
        let (start, end) = self.pieces[piece].words;
        let (mut count, mut previous) = (0, None);
        for &word in &self.words[start as usize..end as usize] {
            let Probe {
                within,
                unless,
                sets,
            } = pick(word, self.saturation.unsaturated(word.index()));
            if within == 0 {
                continue;
            }
            // Those that run on were met in the previous word, if the search reached its end.
            let all_met = list_for(word, previous.as_ref()) % 2 == 1
                && sets.iter().all(|set| set & within == 0);
            previous = Some(Word {
                mask: within,
                ..word
            });
            let mut hit = 0;
            for list in &self.occupants[2 * word.index()..][..2 - usize::from(all_met)] {
                for &Occupant { mask, piece, .. } in list {
                    hits[hit] = (mask, piece);
                    hit += usize::from((mask & within != 0) & (mask & unless == 0));
                }
            }
            for &(mask, other) in &hits[..hit] {
                let sighting = &mut sightings[other.index()];
                found[count] = other;
                count += usize::from(*sighting < search);
                let meets = sets
                    .iter()
                    .rev()
                    .fold(0, |bits, set| bits << 1 | u32::from(mask & set != 0));
                *sighting = search.max(*sighting) | meets;
            }
        }
        count
    }

    /// Whether the last search saw a neighbour in each of its sets. It is sure only of sets that lie
    /// within the segments that it looked in.
    #[inline]
    pub(super) fn meets(&self, neighbour: PieceId) -> [bool; 2] {
        [1, 2].map(|bit| self.sightings[neighbour.index()] & bit != 0)
    }
}

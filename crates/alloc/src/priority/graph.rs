//! The interference graph (§3.2.2), without edges.
//!
//! Two ranges interfere when they share a segment. So each word of segments lists the ranges in it
//! with their masks, and a range's neighbours are found by scanning the lists of its own words. A
//! split then costs only the words that it moves.

use cranelift_entity::entity_impl;
use spillway_ir::{EntityRef, PrimaryMap, Reg, RegSet};

use super::bits::Word;
use super::families::FamilyId;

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
    /// The total width of the neighbours that are neither simplified nor in memory. It is kept up
    /// only while the piece is a candidate.
    pub(super) degree: u32,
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

/// What a search for neighbours has learnt of a piece.
#[derive(Clone, Copy, Debug, Default)]
struct Sighting {
    search: u32,
    meets: [bool; 2],
}

#[derive(Debug, Default)]
pub(super) struct Graph {
    pub(super) pieces: PrimaryMap<PieceId, Piece>,
    words: Vec<Word>,
    /// Where each of `words` is among the occupants.
    seats: Vec<u32>,
    occupants: Vec<Vec<Occupant>>,
    sightings: Vec<Sighting>,
    search: u32,
}

impl Graph {
    pub(super) fn new(words: usize) -> Self {
        Self {
            occupants: vec![Vec::new(); words],
            ..Self::default()
        }
    }

    /// Becomes a copy of `other`, in the memory that it already has.
    pub(super) fn reset_to(&mut self, other: &Graph) {
        self.pieces.clear();
        for &piece in other.pieces.values() {
            self.pieces.push(piece);
        }
        self.words.clone_from(&other.words);
        self.occupants.clone_from(&other.occupants);
        self.seats.clone_from(&other.seats);
        self.sightings.clear();
        self.sightings
            .resize(other.sightings.len(), Sighting::default());
        self.search = 0;
    }

    /// Adds a constrained piece. It joins the family of `relative`, if there is one.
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
        for &word in words {
            let occupants = &mut self.occupants[word.index()];
            self.seats.push(occupants.len() as u32);
            occupants.push(Occupant {
                mask: word.mask,
                piece: id,
                word: self.words.len() as u32,
            });
            self.words.push(word);
        }
        self.sightings.push(Sighting::default());
        self.pieces.push(Piece {
            forbidden: RegSet::EMPTY,
            constant: None,
            priority: None,
            family,
            sibling,
            width,
            degree: 0,
            status: Status::Constrained,
            is_whole: relative.is_none(),
            words: (start, self.words.len() as u32),
        })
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
            (self.words[next], self.seats[next]) = (word, self.seats[at]);
            let occupant = &mut self.occupants[word.index()][self.seats[next] as usize];
            (occupant.mask, occupant.word) = (word.mask, next as u32);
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
    fn vacate(&mut self, word: usize) {
        let (occupants, seat) = (
            &mut self.occupants[self.words[word].index()],
            self.seats[word],
        );
        occupants.swap_remove(seat as usize);
        if let Some(moved) = occupants.get(seat as usize) {
            self.seats[moved.word as usize] = seat;
        }
    }

    /// Lists the pieces that share a segment with `piece`, in no particular order.
    pub(super) fn neighbours(&mut self, piece: PieceId, found: &mut Vec<PieceId>) {
        self.neighbours_within(piece, |word| (word.mask, []), found);
    }

    /// Lists the neighbours that `piece` meets in part of itself. For each word, `pick` gives the
    /// segments to look in, and up to two masks for [`Self::meets`] to tell of.
    #[inline]
    pub(super) fn neighbours_within<const N: usize>(
        &mut self,
        piece: PieceId,
        pick: impl Fn(Word) -> (u64, [u64; N]),
        found: &mut Vec<PieceId>,
    ) {
        self.search += 1;
        let search = self.search;
        self.sightings[piece.index()].search = search;
        let (start, end) = self.pieces[piece].words;
        found.clear();
        for &word in &self.words[start as usize..end as usize] {
            let (wanted, probes) = pick(word);
            if wanted == 0 {
                continue;
            }
            for occupant in self.occupants[word.index()]
                .iter()
                .filter(|o| o.mask & wanted != 0)
            {
                let sighting = &mut self.sightings[occupant.piece.index()];
                if sighting.search != search {
                    *sighting = Sighting {
                        search,
                        meets: [false; 2],
                    };
                    found.push(occupant.piece);
                }
                for (meets, probe) in sighting.meets.iter_mut().zip(probes) {
                    *meets |= occupant.mask & probe != 0;
                }
            }
        }
    }

    /// Whether the last search saw a neighbour in each of its probes. It misses a probe that lies
    /// outside the segments that it looked in.
    #[inline]
    pub(super) fn meets(&self, neighbour: PieceId) -> [bool; 2] {
        self.sightings[neighbour.index()].meets
    }
}

//! The interference graph (§3.2.2), without edges.
//!
//! Two ranges interfere when they share a segment. So each word of segments lists the ranges in it
//! with their masks, and a range's neighbours are found by scanning the lists of its own words. A
//! split then costs only the words that it moves. Ranges that run on from the previous word are listed
//! apart, so that a scan along many words meets each long range once.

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

/// Where one of [`Graph::words`] is among the occupants.
#[derive(Clone, Copy, Debug, Default)]
struct Seat {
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
    seats: Vec<Seat>,
    /// Two lists for each word: see [`list_for`].
    occupants: Vec<Vec<Occupant>>,
    sightings: Vec<Sighting>,
    search: u32,
}

impl Graph {
    pub(super) fn new(words: usize) -> Self {
        Self {
            occupants: vec![Vec::new(); 2 * words],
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
        self.words.extend(words);
        self.seats.resize(self.words.len(), Seat::default());
        for (nth, &word) in words.iter().enumerate() {
            self.seat(
                start as usize + nth,
                id,
                list_for(word, words[..nth].last()),
            );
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
            let (seat, list) = (
                self.seats[at],
                list_for(word, self.words[start as usize..next].last()),
            );
            self.words[next] = word;
            if seat.list == list {
                let occupant = &mut self.occupants[list as usize][seat.index as usize];
                (occupant.mask, occupant.word, self.seats[next]) = (word.mask, next as u32, seat);
            } else {
                self.vacate(at);
                self.seat(next, piece, list);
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
    fn seat(&mut self, word: usize, piece: PieceId, list: u32) {
        let occupants = &mut self.occupants[list as usize];
        self.seats[word] = Seat {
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
        let seat = self.seats[word];
        let occupants = &mut self.occupants[seat.list as usize];
        occupants.swap_remove(seat.index as usize);
        if let Some(moved) = occupants.get(seat.index as usize) {
            self.seats[moved.word as usize] = seat;
        }
    }

    /// Lists the pieces that share a segment with `piece`, in no particular order.
    pub(super) fn neighbours(&mut self, piece: PieceId, found: &mut Vec<PieceId>) {
        self.neighbours_within(
            piece,
            |word| Probe {
                within: word.mask,
                unless: 0,
                sets: [],
            },
            found,
        );
    }

    /// Lists the neighbours that `piece` meets in part of itself.
    #[inline]
    pub(super) fn neighbours_within<const N: usize>(
        &mut self,
        piece: PieceId,
        pick: impl Fn(Word) -> Probe<N>,
        found: &mut Vec<PieceId>,
    ) {
        self.search += 1;
        let search = self.search;
        self.sightings[piece.index()].search = search;
        let (start, end) = self.pieces[piece].words;
        found.clear();
        let mut previous = None;
        for &word in &self.words[start as usize..end as usize] {
            let Probe {
                within,
                unless,
                sets,
            } = pick(word);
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
            for list in &self.occupants[2 * word.index()..][..2 - usize::from(all_met)] {
                for occupant in list
                    .iter()
                    .filter(|o| (o.mask & within != 0) & (o.mask & unless == 0))
                {
                    let sighting = &mut self.sightings[occupant.piece.index()];
                    if sighting.search != search {
                        *sighting = Sighting {
                            search,
                            meets: [false; 2],
                        };
                        found.push(occupant.piece);
                    }
                    for (meets, set) in sighting.meets.iter_mut().zip(sets) {
                        *meets |= occupant.mask & set != 0;
                    }
                }
            }
        }
    }

    /// Whether the last search saw a neighbour in each of its sets. It is sure only of sets that lie
    /// within the segments that it looked in.
    #[inline]
    pub(super) fn meets(&self, neighbour: PieceId) -> [bool; 2] {
        self.sightings[neighbour.index()].meets
    }
}

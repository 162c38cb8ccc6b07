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

#[derive(Debug, Default)]
pub(super) struct Graph {
    pub(super) pieces: PrimaryMap<PieceId, Piece>,
    words: Vec<Word>,
    occupants: Vec<Vec<(u64, PieceId)>>,
    /// The last search that met each piece.
    met: Vec<u32>,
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
        self.met.clear();
        self.met.resize(other.met.len(), 0);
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
        for word in words {
            self.occupants[word.index()].push((word.mask, id));
        }
        self.met.push(0);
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

    /// Shrinks a piece to a subset of its segments.
    pub(super) fn shrink(&mut self, piece: PieceId, kept: &[Word]) {
        let (start, end) = self.pieces[piece].words;
        let mut rest = kept.iter().peekable();
        for at in start..end {
            let old = self.words[at as usize];
            let mask = rest
                .next_if(|word| word.index == old.index)
                .map_or(0, |word| word.mask);
            if mask != old.mask {
                self.occupy(old.index(), piece, mask);
            }
        }
        self.words[start as usize..][..kept.len()].copy_from_slice(kept);
        self.pieces[piece].words.1 = start + kept.len() as u32;
    }

    /// Takes a piece out of the graph. It still owns its segments.
    pub(super) fn detach(&mut self, piece: PieceId) {
        let (start, end) = self.pieces[piece].words;
        for at in start..end {
            self.occupy(self.words[at as usize].index(), piece, 0);
        }
        self.pieces[piece].status = Status::Memory;
    }

    fn occupy(&mut self, word: usize, piece: PieceId, mask: u64) {
        let occupants = &mut self.occupants[word];
        if let Some(at) = occupants.iter().rposition(|&(_, other)| other == piece) {
            occupants[at].0 = mask;
            if mask == 0 {
                occupants.swap_remove(at);
            }
        }
    }

    /// Lists the pieces that share a segment with `piece`, in no particular order.
    #[inline]
    pub(super) fn neighbours(&mut self, piece: PieceId, found: &mut Vec<PieceId>) {
        self.neighbours_within(piece, |word| word.mask, found);
    }

    /// Lists the neighbours that `piece` meets in the segments that `within` picks from each word.
    #[inline]
    pub(super) fn neighbours_within(
        &mut self,
        piece: PieceId,
        within: impl Fn(Word) -> u64,
        found: &mut Vec<PieceId>,
    ) {
        found.clear();
        self.search += 1;
        self.met[piece.index()] = self.search;
        let (start, end) = self.pieces[piece].words;
        for &word in &self.words[start as usize..end as usize] {
            let wanted = within(word);
            if wanted == 0 {
                continue;
            }
            for &(mask, other) in &self.occupants[word.index()] {
                if mask & wanted != 0
                    && std::mem::replace(&mut self.met[other.index()], self.search) != self.search
                {
                    found.push(other);
                }
            }
        }
    }
}

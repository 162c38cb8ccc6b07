//! The main loop (Algorithms 1 to 5), with optimistic simplification (§4.5).
//!
//! Constrained ranges are coloured in order of priority, the lowest id first among equals. Each
//! colour may leave a neighbour with none, and that neighbour is split at once. Unconstrained ranges
//! are sure of a colour, and wait until the end.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use spillway_ir::analysis::DepthWeights;
use spillway_ir::{EntityRef, Reg, RegSet};

use super::ColouringProblem;
use super::bits::{Dense, Word};
use super::boundary::Boundary;
use super::graph::{Degree, Graph, Piece, PieceId, Probe, Status};
use super::split::SplitBuffers;
use crate::shared::convention::RegisterCosts;

/// All that a colouring changes. It is kept between runs for the sake of its memory.
#[derive(Default)]
pub(super) struct State {
    pub(super) graph: Graph,
    /// The colours taken in each segment.
    pub(super) used: Vec<RegSet>,
    /// The colours taken anywhere in each word of segments.
    used_in_word: Vec<RegSet>,
    /// For each word of segments, where each register is taken.
    taken: Vec<u64>,
    /// For widths 1 and 2, the segments with no colour of that width left.
    full: [Dense; 2],
    /// Constrained ranges, by the bits of their priority. Entries that no longer hold are skipped.
    queue: BinaryHeap<(u64, Reverse<PieceId>)>,
    /// Constrained ranges that are not yet in the queue.
    pending: Vec<PieceId>,
    stack: Vec<PieceId>,
    /// Ranges that have become unconstrained and wait to be simplified.
    simplifiable: Vec<PieceId>,
    pub(super) neighbours: Vec<PieceId>,
    exhausted: Vec<PieceId>,
    pub(super) weights: DepthWeights,
    /// Only under a calling convention.
    pub(super) register_costs: Option<RegisterCosts>,
    pub(super) boundary: Boundary,
    /// Boxed, because each split borrows them by taking them.
    pub(super) split: Option<Box<SplitBuffers>>,
    pub(super) splits: u32,
}

pub(super) struct Colouring<'a> {
    pub(super) problem: ColouringProblem<'a>,
    pub(super) colours: RegSet,
    /// One more than the highest colour.
    registers: usize,
    /// How many colours there are of widths 1 and 2.
    capacity: [u32; 2],
    pub(super) state: &'a mut State,
}

impl<'a> Colouring<'a> {
    pub(super) fn new(
        problem: ColouringProblem<'a>,
        colours: RegSet,
        initial: &mut Graph,
        state: &'a mut State,
    ) -> Self {
        let words = problem.segments.words();
        let capacity = [1, 2].map(|width| colours.starts(width).len());
        let widths = problem.families.widths.iter();
        let threshold = widths
            .map(|&width| capacity[width as usize - 1] + width)
            .max();
        state.graph.reset_to(initial, threshold.unwrap_or(0));
        state.queue.clear();
        for list in [
            &mut state.pending,
            &mut state.stack,
            &mut state.simplifiable,
            &mut state.exhausted,
        ] {
            list.clear();
        }
        for (sets, count) in [
            (&mut state.used, problem.segments.len()),
            (&mut state.used_in_word, words),
        ] {
            sets.clear();
            sets.resize(count, RegSet::EMPTY);
        }
        state.full.iter_mut().for_each(|full| full.reset(words));
        let registers = colours.iter().last().map_or(0, |last| last.index() + 1);
        state.taken.clear();
        state.taken.resize(words * registers, 0);
        state.boundary.reset(words);
        state.split.get_or_insert_default().reset(words);
        state.splits = 0;
        state.register_costs = problem.calls.map(|calls| calls.register_costs());
        state.weights = DepthWeights::new(problem.options.loop_weight.into());
        Self {
            problem,
            colours,
            registers,
            capacity,
            state,
        }
    }

    /// Algorithm 1.
    pub(super) fn run(&mut self) {
        self.separate_constrained();
        while let Some(top) = self.highest_priority() {
            self.assign_colour(top);
            self.split_neighbours();
        }
        self.colour_unconstrained();
    }

    pub(super) fn separate_constrained(&mut self) {
        for piece in self.state.graph.pieces.keys() {
            self.requeue(piece);
        }
        self.simplify();
    }

    pub(super) fn highest_priority(&mut self) -> Option<PieceId> {
        let mut pending = std::mem::take(&mut self.state.pending);
        pending.sort_unstable();
        self.score(&pending, |status| status == Status::Constrained);
        for piece in pending.drain(..) {
            if self.state.graph.pieces[piece].status != Status::Constrained {
                continue;
            }
            match self.priority(piece) {
                priority if priority > 0.0 => {
                    self.state.queue.push((priority.to_bits(), Reverse(piece)))
                }
                _ => self.delete_from_graph(piece),
            }
        }
        self.state.pending = pending;
        while let Some((bits, Reverse(id))) = self.state.queue.pop() {
            let piece = &self.state.graph.pieces[id];
            if piece.status == Status::Constrained && piece.priority.map(f64::to_bits) == Some(bits)
            {
                return Some(id);
            }
        }
        None
    }

    /// Algorithm 5.
    pub(super) fn assign_colour(&mut self, id: PieceId) {
        let Some(taken) = self.colour_and_forbid(id) else {
            return;
        };
        let state = &mut *self.state;
        for word in state.graph.words(id) {
            let row = &state.taken[word.index() * self.registers..][..self.registers];
            for (full, width) in state.full.iter_mut().zip(1..) {
                let mut left = self.colours.starts(width).iter();
                let mut blocked = word.mask;
                while blocked != 0
                    && let Some(colour) = left.next()
                {
                    blocked &= row[colour.index()] | row[colour.index() + width as usize - 1];
                }
                full[word.index()] |= blocked;
            }
            word.members()
                .for_each(|segment| state.used[segment.index()] |= taken);
        }
    }

    /// Colours a range, and notes the neighbours that this leaves with no colour.
    fn colour_and_forbid(&mut self, id: PieceId) -> Option<RegSet> {
        self.state.graph.neighbours(id, &mut self.state.neighbours);
        self.state.exhausted.clear();
        let taken = self.take_colour(id)?;
        let state = &mut *self.state;
        for &id in &state.neighbours {
            let neighbour = &mut state.graph.pieces[id];
            neighbour.forbidden |= taken;
            let left = self.colours - neighbour.forbidden;
            if neighbour.status.is_candidate() && left.starts(neighbour.width).is_empty() {
                state.exhausted.push(id);
            }
        }
        Some(taken)
    }

    /// Gives a range a colour and returns its registers, or leaves it in memory if none is free and
    /// worth its price.
    fn take_colour(&mut self, id: PieceId) -> Option<RegSet> {
        let piece = &self.state.graph.pieces[id];
        let (forbidden, width, status) = (piece.forbidden, piece.width, piece.status);
        let cheapest = self.cheapest(id, self.free(forbidden, width));
        let Some(colour) = self.choose_colour(id, cheapest) else {
            match status {
                Status::Constrained => self.delete_from_graph(id),
                _ => self.state.graph.detach(id),
            }
            return None;
        };
        let (state, taken) = (&mut *self.state, RegSet::span(colour, width));
        if let Some(costs) = &mut state.register_costs {
            costs.take(colour);
        }
        state.graph.pieces[id].status = Status::Coloured(colour);
        for word in state.graph.words(id) {
            state.used_in_word[word.index()] |= taken;
            let row = &mut state.taken[word.index() * self.registers..][..self.registers];
            for register in taken.iter() {
                row[register.index()] |= word.mask;
            }
        }
        Some(taken)
    }

    /// Algorithm 2, for the neighbours that the last colour left with none. The newest goes first.
    pub(super) fn split_neighbours(&mut self) {
        self.state.exhausted.sort_unstable();
        while let Some(id) = self.state.exhausted.pop() {
            let capped = self.problem.options.split_cap == Some(self.state.splits);
            match self.splitting_point(id).filter(|_| !capped) {
                None => self.delete_from_graph(id),
                Some(start) => self.split(id, start),
            }
            let rest = &self.state.graph.pieces[id];
            if rest.status.is_candidate() && self.free(rest.forbidden, rest.width).is_empty() {
                self.state.exhausted.push(id);
            }
        }
    }

    /// Algorithm 3.
    fn delete_from_graph(&mut self, id: PieceId) {
        self.relieve_neighbours(id);
        self.state.graph.detach(id);
        self.simplify();
    }

    /// Stops counting a range in its neighbours' degrees.
    fn relieve_neighbours(&mut self, id: PieceId) {
        let mut neighbours = std::mem::take(&mut self.state.neighbours);
        let graph = &mut self.state.graph;
        let width = std::mem::take(&mut graph.pieces[id].weight);
        graph.relieve(id, |word| word.mask);
        graph.neighbours_within(
            id,
            |word, unsaturated| Probe::all(word.mask & unsaturated),
            &mut neighbours,
        );
        for &neighbour in &neighbours {
            self.change_degree(neighbour, 0, width);
        }
        self.state.neighbours = neighbours;
    }

    /// Changes a candidate's degree, and moves it to the set where it now belongs (Algorithm 13).
    /// The graph must already show the change.
    #[inline]
    pub(super) fn change_degree(&mut self, id: PieceId, gained: u32, lost: u32) {
        let graph = &mut self.state.graph;
        let Piece { status, degree, .. } = graph.pieces[id];
        graph.pieces[id].degree = match degree {
            _ if !status.is_candidate() => return,
            Degree::Exactly(degree) => Degree::Exactly(degree + gained - lost),
            Degree::Saturated(segment) if graph.saturation.is_saturated(segment) => return,
            _ => graph.assess(id),
        };
        if self.is_constrained(id) != (status == Status::Constrained) {
            self.requeue(id);
        }
    }

    #[inline]
    fn is_constrained(&self, id: PieceId) -> bool {
        let piece = &self.state.graph.pieces[id];
        !matches!(piece.degree, Degree::Exactly(degree) if degree < self.capacity[piece.width as usize - 1])
    }

    /// Puts a candidate that is new or has changed on the set where it belongs.
    pub(super) fn requeue(&mut self, id: PieceId) {
        let is_constrained = self.is_constrained(id);
        let piece = &mut self.state.graph.pieces[id];
        if !piece.status.is_candidate() {
            return;
        }
        if is_constrained {
            piece.status = Status::Constrained;
            self.state.pending.push(id);
        } else if self.problem.options.optimistic {
            piece.status = Status::Simplified;
            self.state.simplifiable.push(id);
        } else {
            piece.status = Status::Unconstrained;
        }
    }

    /// Stacks the ranges that have become unconstrained, and those that this makes so.
    pub(super) fn simplify(&mut self) {
        while !self.state.simplifiable.is_empty() {
            let first = self.state.stack.len();
            self.state.simplifiable.sort_unstable();
            self.state.stack.append(&mut self.state.simplifiable);
            for at in first..self.state.stack.len() {
                self.relieve_neighbours(self.state.stack[at]);
            }
        }
    }

    pub(super) fn colour_unconstrained(&mut self) {
        let pieces = self.state.graph.pieces.iter().rev();
        let waiting = pieces.filter(|(_, piece)| piece.status == Status::Unconstrained);
        self.state.stack.extend(waiting.map(|(id, _)| id));
        if self.problem.scoring.is_some() && !self.problem.options.all_unconstrained {
            self.score(&self.state.stack.clone(), |_| true);
        }
        while let Some(id) = self.state.stack.pop() {
            if !self.problem.options.all_unconstrained && self.priority(id) <= 0.0 {
                self.state.graph.detach(id);
            } else if self.problem.options.colour_choice.consults_neighbours() {
                self.colour_and_forbid(id);
            } else {
                // Nothing more is split, so no neighbour needs to hear of the colour.
                let width = self.state.graph.pieces[id].width;
                self.state.graph.pieces[id].forbidden =
                    self.forbidden(self.state.graph.words(id), width);
                self.take_colour(id);
            }
        }
    }

    /// Where a value of this width can start, if `forbidden` is taken.
    #[inline]
    pub(super) fn free(&self, forbidden: RegSet, width: u32) -> RegSet {
        (self.colours - forbidden).starts(width)
    }

    /// The segments of a word in which some register of a colour is taken.
    #[inline]
    pub(super) fn taken(&self, colour: Reg, width: u32, word: usize) -> u64 {
        let first = word * self.registers + colour.index();
        self.state.taken[first] | self.state.taken[first + width as usize - 1]
    }

    /// The segments in which a value of this width can have no colour.
    pub(super) fn full(&self, width: u32) -> &Dense {
        &self.state.full[width as usize - 1]
    }

    /// The colours taken in any of these segments. It stops early once none of this width is left.
    pub(super) fn forbidden(&self, words: &[Word], width: u32) -> RegSet {
        let mut forbidden = RegSet::EMPTY;
        for word in words {
            let row = &self.state.taken[word.index() * self.registers..][..self.registers];
            let suspects = (self.state.used_in_word[word.index()] - forbidden).iter();
            forbidden |= suspects
                .filter(|register| row[register.index()] & word.mask != 0)
                .collect();
            if self.free(forbidden, width).is_empty() {
                break;
            }
        }
        forbidden
    }

    /// Each coloured range, with its colour.
    pub(super) fn coloured(&self) -> impl Iterator<Item = (PieceId, Reg)> {
        let pieces = self.state.graph.pieces.iter();
        pieces.filter_map(|(id, piece)| match piece.status {
            Status::Coloured(colour) => Some((id, colour)),
            _ => None,
        })
    }
}

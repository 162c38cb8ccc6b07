//! A piece's priority (Equations 3.1 to 3.3), or a user's score in its place.

use super::calls::Calls;
use super::colouring::Colouring;
use super::graph::{PieceId, Status};
use crate::heuristic::{Feature, Features, Scorer};

#[derive(Clone, Copy)]
pub(super) struct Scoring<'a> {
    pub(super) scorer: &'a Scorer<'a>,
    /// On any machine, if the scorer reads them.
    pub(super) calls: Option<&'a Calls>,
}

impl Colouring<'_> {
    pub(super) fn priority(&mut self, id: PieceId) -> f64 {
        self.score(&[id], |_| true);
        if let Some(priority) = self.state.graph.pieces[id].priority {
            return priority;
        }
        let function = self.problem.options.priority_function;
        let priority = function.apply(self.savings(id), self.blocks(id));
        self.state.graph.pieces[id].priority = Some(priority);
        priority
    }

    fn savings(&mut self, id: PieceId) -> f64 {
        let (problem, state) = (self.problem, &mut *self.state);
        let (piece, words) = (&state.graph.pieces[id], state.graph.words(id));
        let weight = |segment| state.weights.at(problem.segments.depth(segment));
        let mut savings = 0.0;
        problem
            .units
            .references(words, |_, segment| savings += weight(segment));
        if !piece.is_whole {
            state.boundary.mark(problem, piece.family, words, &[]);
            let moves = state.boundary.loads.iter().chain(&state.boundary.stores);
            savings -= moves.map(|&segment| weight(segment)).sum::<f64>();
        }
        // Memory costs twice what recomputing does (§4.3.3).
        if problem.options.rematerialise && piece.constant.is_none() {
            savings *= 2.0;
        }
        savings
    }

    fn blocks(&self, id: PieceId) -> f64 {
        let words = self.state.graph.words(id).iter();
        words.map(|word| word.mask.count_ones()).sum::<u32>().into()
    }

    /// With a user's heuristic, gives a priority to those of the pieces that lack one, in one batch.
    #[inline]
    pub(super) fn score(&mut self, pieces: &[PieceId], is_wanted: impl Fn(Status) -> bool) {
        let Some(scoring) = self.problem.scoring else {
            return;
        };
        let mut batch = Vec::new();
        for &id in pieces {
            let piece = &mut self.state.graph.pieces[id];
            if piece.priority.is_some() || !is_wanted(piece.status) {
                continue;
            }
            // Splitting relies on dropping the pieces that save nothing.
            piece.priority = Some(0.0);
            let savings = self.savings(id);
            batch.extend((savings > 0.0).then(|| (id, self.features(id, savings, scoring))));
        }
        let pieces = &mut self.state.graph.pieces;
        (scoring.scorer).score(batch, |id, score| {
            pieces[id].priority = Some(score.max(0.0))
        });
    }

    fn features(
        &mut self,
        id: PieceId,
        savings: f64,
        Scoring { scorer, calls }: Scoring,
    ) -> Features {
        let mut features = Features::default();
        features[Feature::Savings] = savings;
        features[Feature::Blocks] = self.blocks(id);
        let (problem, state) = (self.problem, &mut *self.state);
        if scorer.reads(Feature::Degree) {
            state.graph.neighbours(id, &mut state.neighbours);
            let weights = state
                .neighbours
                .iter()
                .map(|&it| state.graph.pieces[it].weight);
            features[Feature::Degree] = weights.sum::<u32>().into();
        }
        let (piece, words) = (&state.graph.pieces[id], state.graph.words(id));
        features[Feature::Recomputable] = piece.constant.is_some().into();
        if scorer.reads(Feature::References) || scorer.reads(Feature::Depth) {
            problem.units.references(words, |_, segment| {
                let depth = problem.segments.depth(segment).into();
                features[Feature::References] += 1.0;
                features[Feature::Depth] = features[Feature::Depth].max(depth);
            });
        }
        if let Some(calls) = calls {
            let crossed = calls.crossed_within(piece.family, words, problem.segments);
            features[Feature::Calls] = crossed.count() as f64;
        }
        features
    }
}

//! The random-restart impatient hill climber (Peixotto 2008, §5.3, Algorithms 19 to 23).
//!
//! A descent starts at a uniformly drawn point. On arriving anywhere the climber samples a share
//! of the neighbours, its patience, without replacement from the flat list of all of them, and
//! moves to the first that is strictly better. When the sample runs out it restarts.
//!
//! A point that this run has already evaluated is not asked for again, but its known cost is
//! treated like any other: it uses up patience and can cause a move. Unlike Algorithm 22, the
//! climber stops once it has seen every point. Until then a restart can land on an unseen one, so
//! exhausting n points takes O(n log n) restarts on average.

use rustc_hash::FxHashMap;

use crate::random::{Random, Sample};
use crate::{Point, Space, Strategy};

#[derive(Clone, Debug)]
pub struct HillClimber {
    space: Space,
    random: Random,
    /// Where the descent stands and what that point costs; `None` between descents.
    current: Option<(Point, u64)>,
    /// Ranks of the current point's neighbours.
    sample: Sample,
    visited: FxHashMap<Point, u64>,
    awaiting_cost: Option<Point>,
}

impl HillClimber {
    /// A climber that gives up on a point after `patience_percent` of its neighbours, rounded up.
    ///
    /// The thesis uses 20. At 0 this is random search, and more than 100 counts as 100.
    pub fn new(space: Space, patience_percent: u32, seed: u64) -> Self {
        let neighbours = space.neighbours();
        Self {
            space,
            random: Random::new(seed),
            current: None,
            sample: Sample::new(neighbours, patience(neighbours, patience_percent)),
            visited: FxHashMap::default(),
            awaiting_cost: None,
        }
    }

    /// NEXT-EVAL (Algorithm 22).
    fn next_eval(&mut self) -> Option<Point> {
        if self.visited.len() as u128 == self.space.size() {
            return None;
        }
        loop {
            let point = self.next_neighbour().unwrap_or_else(|| self.restart());
            match self.visited.get(&point) {
                Some(&cost) => self.apply_result(point, cost),
                None => return Some(point),
            }
        }
    }

    fn next_neighbour(&mut self) -> Option<Point> {
        let (current, _) = self.current.as_ref()?;
        let rank = self.sample.draw(&mut self.random)?;
        Some(self.space.neighbour(current, rank))
    }

    fn restart(&mut self) -> Point {
        self.current = None;
        self.space.random_point(&mut self.random)
    }

    /// APPLY-RESULTS and MOVE-TO-NEIGHBOR (Algorithms 21 and 23).
    fn apply_result(&mut self, point: Point, cost: u64) {
        if self.current.as_ref().is_none_or(|&(_, here)| cost < here) {
            self.current = Some((point, cost));
            self.sample.reset();
        }
    }
}

impl Strategy for HillClimber {
    fn ask(&mut self) -> Option<Point> {
        if self.awaiting_cost.is_none() {
            self.awaiting_cost = self.next_eval();
        }
        self.awaiting_cost.clone()
    }

    fn tell(&mut self, cost: u64) {
        if let Some(point) = self.awaiting_cost.take() {
            self.visited.insert(point.clone(), cost);
            self.apply_result(point, cost);
        }
    }
}

pub(crate) fn patience(neighbours: u64, percent: u32) -> u64 {
    (u128::from(neighbours) * u128::from(percent.min(100))).div_ceil(100) as u64
}

#[cfg(test)]
mod tests;

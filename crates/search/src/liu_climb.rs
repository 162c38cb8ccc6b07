//! Liu's hill climber (Liu 2009, Figure 5.1).
//!
//! Each step measures a share of the adjacent points, its patience, and moves to the best of them.
//! That may be a little worse than the best of the path, but only a few times in a row. No point is
//! measured twice.
//!
//! Unlike the figure, a tie counts as a step up. Liu's times never tied, and he limits those steps
//! to stop the climber roving over an even area, which exact counts are full of.

use rustc_hash::FxHashSet;

use crate::hill_climb::patience;
use crate::random::{Random, Sample};
use crate::{Point, Space, Stage, Strategy};

/// 1.65%, in parts of [`WHOLE`].
const TOLERANCE: u128 = 165;
const WHOLE: u128 = 10_000;
const ALLOWED_UPS: u32 = 3;

struct Path {
    here: Point,
    min: u64,
    up_times: u32,
}

pub(crate) struct LiuClimber {
    space: Space,
    random: Random,
    /// How many neighbours a step measures.
    patience: u64,
    visited: FxHashSet<Point>,
    /// How many of the points that a path can start from are not visited.
    starts_left: u128,
    path: Option<Path>,
    stage: Stage,
    /// The points of this step that await their costs, the next one last.
    selected: Vec<Point>,
    min_neighbour: Option<(Point, u64)>,
}

impl LiuClimber {
    pub(crate) fn new(space: Space, patience_percent: u32, seed: u64) -> Self {
        let neighbours = space
            .sizes()
            .iter()
            .map(|size| u64::from(size.saturating_sub(1).min(2)));
        Self {
            random: Random::new(seed),
            patience: patience(neighbours.sum(), patience_percent),
            visited: FxHashSet::default(),
            starts_left: space.size(),
            path: None,
            stage: Stage::default(),
            selected: Vec::new(),
            min_neighbour: None,
            space,
        }
    }

    fn select_neighbours(&mut self) {
        let Some(path) = &self.path else { return };
        let mut unvisited = self.space.adjacent(&path.here);
        unvisited.retain(|point| !self.visited.contains(point));
        let count = unvisited.len() as u64;
        let mut sample = Sample::new(count, self.patience.min(count));
        while let Some(rank) = sample.draw(&mut self.random) {
            self.selected.push(unvisited[rank as usize].clone());
        }
        self.stage.step += 1;
    }

    fn restart(&mut self) {
        self.path = None;
        self.stage = Stage {
            path: self.stage.path + 1,
            step: 0,
        };
        while self.starts_left > 0 && self.selected.is_empty() {
            let point = self.space.random_point(&mut self.random);
            self.selected
                .extend((!self.visited.contains(&point)).then_some(point));
        }
    }

    /// The path after a step whose best neighbour is `here`, unless that ends it.
    fn advance(path: Option<Path>, here: Point, cost: u64) -> Option<Path> {
        match path {
            Some(Path { min, up_times, .. }) if cost >= min => {
                let is_tolerable =
                    u128::from(cost) * WHOLE <= u128::from(min) * (WHOLE + TOLERANCE);
                (is_tolerable && up_times < ALLOWED_UPS).then(|| Path {
                    here,
                    min,
                    up_times: up_times + 1,
                })
            }
            _ => Some(Path {
                here,
                min: cost,
                up_times: 0,
            }),
        }
    }
}

impl Strategy for LiuClimber {
    fn ask(&mut self) -> Option<Point> {
        if self.selected.is_empty() {
            self.select_neighbours();
        }
        if self.selected.is_empty() {
            self.restart();
        }
        self.selected.last().cloned()
    }

    fn tell(&mut self, cost: u64) {
        let Some(point) = self.selected.pop() else {
            return;
        };
        self.starts_left -= u128::from(self.space.contains(&point));
        self.visited.insert(point.clone());
        if self
            .min_neighbour
            .as_ref()
            .is_none_or(|&(_, least)| cost < least)
        {
            self.min_neighbour = Some((point, cost));
        }
        if let Some((best, cost)) = self.min_neighbour.take_if(|_| self.selected.is_empty()) {
            self.path = Self::advance(self.path.take(), best, cost);
        }
    }

    fn stage(&self) -> Stage {
        self.stage
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The points of the first path, each with its step. `cost` is given both.
    fn first_path(
        space: Space,
        patience: u32,
        cost: impl Fn(&Point, u32) -> u64,
    ) -> Vec<(u32, Point)> {
        let (mut climber, mut path) = (LiuClimber::new(space, patience, 3), Vec::new());
        while let Some(point) = climber.ask().filter(|_| climber.stage().path == 1) {
            let step = climber.stage().step;
            climber.tell(cost(&point, step));
            path.push((step, point));
        }
        path
    }

    fn wide() -> Space {
        Space::new(vec![100_000; 4])
    }

    fn steps(costs: &[u64]) -> u32 {
        let path = first_path(wide(), 25, |_, step| costs[step as usize]);
        path.last().unwrap().0
    }

    #[test]
    fn a_path_ends_beyond_the_tolerance_or_at_the_fourth_step_up() {
        assert_eq!(steps(&[10_000, 10_166]), 1);
        assert_eq!(steps(&[10_000, 10_165, 10_166]), 2);
        assert_eq!(steps(&[10_000; 9]), 4);
        assert_eq!(
            steps(&[
                10_000, 10_001, 10_001, 10_001, 9_999, 10_001, 10_001, 10_001, 10_001, 1
            ]),
            8
        );
    }

    #[test]
    fn a_step_measures_two_four_or_eight_adjacent_points() {
        for (patience, tries) in [(25, 2), (50, 4), (100, 8)] {
            let path = first_path(wide(), patience, |_, step| 1 + u64::from(step));
            assert_eq!(path.len(), 1 + tries);
            for (_, point) in &path[1..] {
                let pairs = point.indices().iter().zip(path[0].1.indices());
                assert_eq!(pairs.map(|(a, b)| a.abs_diff(*b)).sum::<u32>(), 1);
            }
        }
    }

    #[test]
    fn it_moves_to_the_best_neighbour_and_past_an_open_end() {
        let slope = |point: &Point, _| 1 << point.indices()[0].abs_diff(30);
        let furthest = |open| {
            let path = first_path(Space::new(vec![21]).with_open_ends(vec![open]), 100, slope);
            path.iter().map(|(_, point)| point.indices()[0]).max()
        };
        assert_eq!([furthest(false), furthest(true)], [Some(20), Some(31)]);
    }
}

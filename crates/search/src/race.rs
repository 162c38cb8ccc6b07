//! A race of evolving lines (successive halving, over a (1+1) evolutionary algorithm).
//!
//! The space's starts are tried first, and the best few each found a line. The lines take turns to
//! try a change to their best point, and after each heat the worse half drop out. When the last
//! stalls, random points challenge it in a new race.
//!
//! Unlike the thesis's climber, a change picks its parameter first and often takes several, it
//! prefers near settings on a scale, and a tie is a move, which crosses the wide plateaus.

use rustc_hash::FxHashSet;

use crate::random::Random;
use crate::space::Axis;
use crate::{Point, Space, Strategy};

const LINES: usize = 4;
/// Trials for each line in a heat.
const HEAT: usize = 20;
/// The last line stalls after so many trials without a gain.
const STALL: usize = 150;

/// The chances that a change goes on to another axis, that it starts one place further from its line's
/// best, that it keeps near on a scale, and that it borrows from another line, and then each setting.
const FURTHER_PERCENT: u64 = 50;
const RUNNER_UP_PERCENT: u64 = 15;
const NEAR_PERCENT: u64 = 60;
const BORROW_PERCENT: u64 = 10;
const SHARE_PERCENT: u64 = 35;

/// A line's best points, with their costs. Of equals, the newest comes first.
type Line = Vec<(u64, Point)>;
const REMEMBERED: usize = 8;

#[derive(Debug)]
pub(crate) struct Race {
    space: Space,
    /// Each once for every share of the changes that it gets.
    axes: Vec<Axis>,
    random: Random,
    visited: FxHashSet<Point>,
    /// The starts that have yet to be tried, the last first.
    entrants: Vec<Point>,
    /// Those still in the race come first.
    lines: Vec<Line>,
    /// How many those are. While there are none, each new point founds a line.
    running: usize,
    /// Trials in this heat, or since the last line's last gain.
    turn: usize,
    awaiting_cost: Option<Point>,
}

impl Race {
    pub(crate) fn new(space: Space, seed: u64) -> Self {
        let shares = |axis: Axis| {
            std::iter::repeat_n(
                axis,
                1 + usize::from(axis.size > 2) + usize::from(axis.size > 5),
            )
        };
        Self {
            axes: space.axes().into_iter().flat_map(shares).collect(),
            entrants: space.starts().iter().rev().cloned().collect(),
            random: Random::new(seed),
            visited: FxHashSet::default(),
            lines: Vec::new(),
            running: 0,
            turn: 0,
            awaiting_cost: None,
            space,
        }
    }

    fn next(&mut self) -> Point {
        if self.running == 1 && self.turn == STALL {
            self.lines.truncate(1);
            self.running = 0;
        }
        while self.running == 0 {
            let entrant = self.entrants.pop().or_else(|| {
                (self.lines.len() < LINES).then(|| self.space.random_point(&mut self.random))
            });
            match entrant {
                Some(point) if !self.visited.contains(&point) => return point,
                Some(_) => {}
                None => self.begin_heat(self.lines.len(), LINES),
            }
        }
        if self.running > 1 && self.turn == HEAT * self.running {
            self.begin_heat(self.running, self.running.div_ceil(2));
        }
        self.offspring()
    }

    fn begin_heat(&mut self, among: usize, running: usize) {
        self.lines[..among].sort_by_key(|line| line[0].0);
        (self.running, self.turn) = (running, 0);
    }

    fn offspring(&mut self) -> Point {
        let (line, random) = (&self.lines[self.turn % self.running], &mut self.random);
        let place = (1..line.len())
            .take_while(|_| random.chance(RUNNER_UP_PERCENT))
            .count();
        let mut point = line[place].1.clone();
        if random.chance(BORROW_PERCENT) {
            let other = &self.lines[random.below(self.lines.len() as u64) as usize][0].1;
            for axis in self
                .space
                .axes()
                .into_iter()
                .filter(|_| random.chance(SHARE_PERCENT))
            {
                axis.set(&mut point, axis.get(other));
            }
        }
        // The walk goes on past what has been seen, so in the end it reaches every point.
        while self.visited.contains(&point) {
            loop {
                step(
                    self.axes[random.below(self.axes.len() as u64) as usize],
                    &mut point,
                    random,
                );
                if !random.chance(FURTHER_PERCENT) {
                    break;
                }
            }
        }
        point
    }
}

fn step(axis: Axis, point: &mut Point, random: &mut Random) {
    const STRIDES: [i32; 6] = [-2, -1, -1, 1, 1, 2];
    let (here, size) = (axis.get(point), u64::from(axis.size));
    let near = (axis.is_ordered && random.chance(NEAR_PERCENT))
        .then(|| here.checked_add_signed(STRIDES[random.below(STRIDES.len() as u64) as usize]));
    let any = || ((u64::from(here) + 1 + random.below(size - 1)) % size) as u32;
    axis.set(
        point,
        near.flatten()
            .filter(|&near| near < axis.size)
            .unwrap_or_else(any),
    );
}

impl Strategy for Race {
    fn ask(&mut self) -> Option<Point> {
        if self.awaiting_cost.is_none() && (self.visited.len() as u128) < self.space.size() {
            self.awaiting_cost = Some(self.next());
        }
        self.awaiting_cost.clone()
    }

    fn tell(&mut self, cost: u64) {
        let Some(point) = self.awaiting_cost.take() else {
            return;
        };
        self.visited.insert(point.clone());
        if self.running == 0 {
            return self.lines.push(vec![(cost, point)]);
        }
        let line = &mut self.lines[self.turn % self.running];
        self.turn = if self.running == 1 && cost < line[0].0 {
            0
        } else {
            self.turn + 1
        };
        line.insert(
            line.partition_point(|&(known, _)| known < cost),
            (cost, point),
        );
        line.truncate(REMEMBERED);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::StrategyKind;
    use crate::space::tests::thesis_space;
    use crate::strategy::least_cost;

    #[test]
    fn each_start_is_tried_once_and_first() {
        let starts = [[2, 2], [0, 1], [2, 2], [1, 0]].map(|indices| Point::new(indices.to_vec()));
        let mut race = Race::new(Space::new(vec![3, 3]).with_starts(starts.to_vec()), 1);
        for expected in [&starts[0], &starts[1], &starts[3]] {
            assert_eq!(race.ask().as_ref(), Some(expected));
            race.tell(5);
        }
    }

    #[test]
    fn it_finds_the_floor_of_a_bowl_that_the_climber_does_not() {
        let mut scales = vec![Vec::new(); 14];
        (scales[0], scales[1]) = (vec![11], vec![14, 29]);
        let space = thesis_space(32).with_scales(scales);
        let axes = space.axes();
        let bowl = |point: &Point| {
            axes.iter()
                .map(|axis| u64::from(axis.get(point).abs_diff(axis.size / 3)))
                .sum()
        };
        let floors = |kind: StrategyKind| {
            let found =
                (0..10).map(|seed| least_cost(kind.start(&space, 20, seed).as_mut(), 700, bowl));
            found.filter(|&least| least == Some(0)).count()
        };
        assert!(floors(StrategyKind::Race) >= 8);
        assert_eq!(floors(StrategyKind::HillClimb), 0);
    }
}

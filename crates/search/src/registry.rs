//! The strategies that users can name.

use std::sync::OnceLock;

use crate::grid::Grid;
use crate::liu_climb::LiuClimber;
use crate::race::Race;
use crate::{HillClimber, Space, Strategy};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StrategyKind {
    HillClimb,
    LiuClimb,
    Random,
    Grid,
    Race,
    /// By its place among those given to [`plug_in`].
    Plugged(usize),
}

/// A strategy that a program adds as it starts.
#[derive(Debug)]
pub struct Plugged {
    pub name: &'static str,
    pub description: &'static str,
    /// Takes the seed.
    pub start: fn(&Space, u64) -> Box<dyn Strategy>,
}

static PLUGGED: OnceLock<Vec<Plugged>> = OnceLock::new();

/// Adds to [`StrategyKind::all`]. Only the first call in a process has an effect.
pub fn plug_in(strategies: Vec<Plugged>) {
    PLUGGED.get_or_init(|| strategies);
}

fn plugged() -> &'static [Plugged] {
    PLUGGED.get().map_or(&[], Vec::as_slice)
}

impl StrategyKind {
    pub fn all() -> impl Iterator<Item = Self> {
        let built_in = [
            Self::HillClimb,
            Self::LiuClimb,
            Self::Random,
            Self::Grid,
            Self::Race,
        ];
        built_in
            .into_iter()
            .chain((0..plugged().len()).map(Self::Plugged))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::HillClimb => "hill-climb",
            Self::LiuClimb => "liu-climb",
            Self::Random => "random",
            Self::Grid => "grid",
            Self::Race => "race",
            Self::Plugged(nth) => plugged()[nth].name,
        }
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::HillClimb => "Random-restart impatient hill climber (Peixotto 2008, §5.3)",
            Self::LiuClimb => {
                "Hill climber by steps of one, which may go a little uphill (Liu 2009, §5.1)"
            }
            Self::Random => "Random probing, of each point at most once",
            Self::Grid => "Every point, from coarse to fine",
            Self::Race => {
                "Lines that evolve from the best of the presets and learned starts, halved in heats"
            }
            Self::Plugged(nth) => plugged()[nth].description,
        }
    }

    pub fn has_patience(self) -> bool {
        matches!(self, Self::HillClimb | Self::LiuClimb)
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::all().find(|kind| kind.name() == name)
    }

    /// Begins a run, which depends only on these arguments and the costs that it is told.
    pub fn start(self, space: &Space, patience_percent: u32, seed: u64) -> Box<dyn Strategy> {
        match self {
            Self::HillClimb => Box::new(HillClimber::new(space.clone(), patience_percent, seed)),
            Self::LiuClimb => Box::new(LiuClimber::new(space.clone(), patience_percent, seed)),
            Self::Random => Box::new(HillClimber::new(space.clone(), 0, seed)),
            Self::Grid => Box::new(Grid::new(space)),
            Self::Race => Box::new(Race::new(space.clone(), seed)),
            Self::Plugged(nth) => (plugged()[nth].start)(space, seed),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Point;
    use crate::strategy::least_cost;
    use std::collections::BTreeSet;

    #[test]
    fn names_round_trip() {
        for kind in StrategyKind::all() {
            assert_eq!(StrategyKind::from_name(kind.name()), Some(kind));
        }
        assert_eq!(
            StrategyKind::from_name("hill-climb"),
            Some(StrategyKind::HillClimb)
        );
        assert_eq!(StrategyKind::from_name("hill"), None);
    }

    fn assert_exhausts(kind: StrategyKind, sizes: &[u32], patience_percent: u32) {
        let space = Space::new(sizes.to_vec());
        let mut strategy = kind.start(&space, patience_percent, 7);
        let mut seen = BTreeSet::new();
        let visit = |point: &Point| {
            assert!(
                point
                    .indices()
                    .iter()
                    .zip(sizes)
                    .all(|(index, size)| index < size)
            );
            assert!(seen.insert(point.clone()), "{point:?} was asked for twice");
            point.indices().iter().map(|&i| u64::from(i * 7 % 5)).sum()
        };
        least_cost(strategy.as_mut(), usize::MAX, visit);
        assert_eq!(seen.len() as u128, space.size());
        assert_eq!(strategy.ask(), None);
    }

    #[test]
    fn every_strategy_visits_each_point_of_a_small_space_once_and_stops() {
        let spaces: [&[u32]; 7] = [&[], &[0], &[4, 0], &[1, 1], &[2], &[3, 1, 4], &[10, 10, 10]];
        for kind in StrategyKind::all() {
            for sizes in spaces {
                for patience_percent in [0, 20, 100, u32::MAX] {
                    assert_exhausts(kind, sizes, patience_percent);
                }
            }
        }
    }
}

//! Search over a finite space of settings, for the point of least cost.
//!
//! A [`Strategy`] proposes [`Point`]s of a [`Space`] and is told what each cost; [`minimise`]
//! drives one within a budget. What a point means is the caller's business.
//!
//! ```
//! use spillway_search::{Point, Space, StrategyKind, minimise};
//!
//! let space = Space::new(vec![4, 5]);
//! let mut climber = StrategyKind::HillClimb.start(&space, 20, 1);
//! let sum = |point: &Point| Ok::<_, ()>(point.indices().iter().map(|&i| u64::from(i)).sum());
//! let outcome = minimise(climber.as_mut(), 100, sum).unwrap().unwrap();
//! assert_eq!(outcome.best.indices(), [0, 0]);
//! assert_eq!(outcome.trials, 20);
//! ```

mod grid;
mod hill_climb;
mod liu_climb;
mod race;
mod random;
mod registry;
mod space;
mod strategy;

pub use hill_climb::HillClimber;
pub use registry::{Plugged, StrategyKind, plug_in};
pub use space::{Point, Space};
pub use strategy::{Improvement, Outcome, Stage, Strategy, minimise};

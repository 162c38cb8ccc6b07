//! Search over a finite space of settings, for the point of least cost.
//!
//! A [`Strategy`] proposes [`Point`]s of a [`Space`] and is told what each cost. What a point means,
//! and which was best, is the caller's business.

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
pub use strategy::{Stage, Strategy};

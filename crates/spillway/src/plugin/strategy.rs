//! Plugged-in search strategies.

use spillway_search::{Plugged, Point};

/// One run of a search for the settings of least cost. Spillway keeps the budget and the best.
///
/// A point has an index for each searched parameter. What a run asks for must depend only on its
/// seed and on the costs that it is told.
pub trait Strategy: Sized + 'static {
    /// What `--strategy` calls it: lower-case letters, digits and hyphens.
    const NAME: &'static str;
    /// One line, for `list strategies`.
    const DESCRIPTION: &'static str;

    /// `sizes` says how many settings each parameter has. None is 0, but the list may be empty.
    fn start(sizes: &[u32], seed: u64) -> Self;

    /// The point to try next, or `None` to stop. Trying a point again spends budget again.
    fn ask(&mut self) -> Option<Vec<u32>>;

    /// Hears the cost of the point just asked for.
    fn tell(&mut self, cost: u64);
}

pub(super) fn plugged<S: Strategy>() -> Plugged {
    Plugged {
        name: S::NAME,
        description: S::DESCRIPTION,
        start: |space, seed| {
            Box::new(Adapter {
                strategy: S::start(space.sizes(), seed),
                sizes: space.sizes().to_vec(),
                pending: None,
            })
        },
    }
}

/// Makes asking and telling alternate.
struct Adapter<S> {
    strategy: S,
    sizes: Vec<u32>,
    pending: Option<Point>,
}

impl<S: Strategy> spillway_search::Strategy for Adapter<S> {
    fn ask(&mut self) -> Option<Point> {
        if self.pending.is_none() {
            let (point, sizes) = (self.strategy.ask()?, &self.sizes);
            assert!(
                point.len() == sizes.len() && point.iter().zip(sizes).all(|(at, size)| at < size),
                "`{}` asked for {point:?}, which is not within {sizes:?}",
                S::NAME
            );
            self.pending = Some(Point::new(point));
        }
        self.pending.clone()
    }

    fn tell(&mut self, cost: u64) {
        if self.pending.take().is_some() {
            self.strategy.tell(cost);
        }
    }
}

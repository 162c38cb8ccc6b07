//! The ask/tell contract between a strategy and the loop that spends a budget on it.

use crate::Point;

/// One run of a search.
pub trait Strategy {
    /// A point that this run has not evaluated, or `None` when there is none left.
    ///
    /// Asking again before telling gives the same point.
    fn ask(&mut self) -> Option<Point>;

    /// Reports the cost of the point just asked for. Does nothing if no point awaits its cost.
    fn tell(&mut self, cost: u64);

    /// Where the point just asked for lies, for a strategy that goes by paths and steps.
    fn stage(&self) -> Stage {
        Stage::default()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stage {
    /// Counted from 1.
    pub path: u32,
    /// Within the path, whose starting point is step 0.
    pub step: u32,
}

/// The least cost among the first `budget` points that the strategy asks for.
#[cfg(test)]
pub(crate) fn least_cost(
    strategy: &mut dyn Strategy,
    budget: usize,
    mut cost: impl FnMut(&Point) -> u64,
) -> Option<u64> {
    let costs = std::iter::from_fn(|| {
        let cost = cost(&strategy.ask()?);
        strategy.tell(cost);
        Some(cost)
    });
    costs.take(budget).min()
}

//! The ask/tell contract, and the loop that spends a budget on it (Peixotto 2008, Algorithm 18).
//!
//! The best point is kept here and updated on every evaluation. The thesis updates it only on a
//! move (Algorithm 23), which loses a starting point that no neighbour beats.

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

/// A trial that beat all those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Improvement {
    /// Counted from 1.
    pub trial: u32,
    pub cost: u64,
}

/// What a run found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// The first point evaluated at the least cost.
    pub best: Point,
    pub cost: u64,
    /// Evaluations made: the budget, unless the space ran out first.
    pub trials: u32,
    /// The first trial and each improvement on it, in order.
    pub descent: Vec<Improvement>,
}

/// Evaluates up to `budget` of the strategy's points, stopping at the first error.
///
/// Gives `None` if nothing was evaluated: the budget is 0 or the space is empty.
pub fn minimise<E>(
    strategy: &mut dyn Strategy,
    budget: u32,
    mut evaluate: impl FnMut(&Point) -> Result<u64, E>,
) -> Result<Option<Outcome>, E> {
    let mut best: Option<(Point, u64)> = None;
    let mut descent = Vec::new();
    let mut trials = 0;
    while trials < budget
        && let Some(point) = strategy.ask()
    {
        let cost = evaluate(&point)?;
        strategy.tell(cost);
        trials += 1;
        if best.as_ref().is_none_or(|&(_, least)| cost < least) {
            best = Some((point, cost));
            descent.push(Improvement {
                trial: trials,
                cost,
            });
        }
    }
    Ok(best.map(|(best, cost)| Outcome {
        best,
        cost,
        trials,
        descent,
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Proposes 0, 1, 2, ... up to a limit, and keeps what it is told.
    struct Counter {
        limit: usize,
        told: Vec<u64>,
    }

    impl Strategy for Counter {
        fn ask(&mut self) -> Option<Point> {
            (self.told.len() < self.limit).then(|| Point::new(vec![self.told.len() as u32]))
        }

        fn tell(&mut self, cost: u64) {
            self.told.push(cost);
        }
    }

    type Cost = Result<u64, &'static str>;

    fn run(costs: &[Cost], budget: u32) -> (Result<Option<Outcome>, &'static str>, Vec<u64>) {
        let mut counter = Counter {
            limit: costs.len(),
            told: Vec::new(),
        };
        let result = minimise(&mut counter, budget, |point| {
            costs[point.indices()[0] as usize]
        });
        (result, counter.told)
    }

    #[test]
    fn the_first_best_wins_and_the_descent_is_recorded() {
        let costs = [9, 9, 4, 7, 4, 1];
        let (result, told) = run(&costs.map(Ok), 5);
        let expected = Outcome {
            best: Point::new(vec![2]),
            cost: 4,
            trials: 5,
            descent: vec![
                Improvement { trial: 1, cost: 9 },
                Improvement { trial: 3, cost: 4 },
            ],
        };
        assert_eq!(result, Ok(Some(expected)));
        assert_eq!(told, costs[..5]);
    }

    #[test]
    fn an_unbeaten_first_point_is_the_best_even_at_the_greatest_cost() {
        let outcome = run(&[Ok(u64::MAX); 3], u32::MAX).0.unwrap().unwrap();
        assert_eq!((outcome.best.indices(), outcome.trials), (&[0][..], 3));
    }

    #[test]
    fn no_evaluation_gives_no_outcome() {
        assert_eq!(run(&[Ok(1)], 0), (Ok(None), vec![]));
        assert_eq!(run(&[], 10), (Ok(None), vec![]));
    }

    #[test]
    fn an_error_stops_the_search() {
        assert_eq!(
            run(&[Ok(3), Err("failed"), Ok(1)], 10),
            (Err("failed"), vec![3])
        );
    }
}

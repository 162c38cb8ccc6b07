//! Branch and bound, part by part.

use microlp::{
    ComparisonOp, OptimizationDirection, Problem, ResumeOptions, SolveOptions, SolveOutcome,
};

use crate::parts::parts;
use crate::{Program, relaxation};

/// For each independent part of a program. Neither is a time, so results repeat.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Of branch and bound. One that takes many pivots counts for more.
    pub nodes: u32,
    /// The most rows that the solver is given, since no limit stops its first relaxation. Long ones
    /// count for more, and so do those that take many pivots.
    pub rows: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    pub values: Vec<bool>,
    pub cost: u64,
    /// No solution costs less.
    pub bound: u64,
}

impl Solution {
    pub fn is_optimal(&self) -> bool {
        self.bound == self.cost
    }
}

const COEFFICIENTS_PER_ROW: usize = 500;
/// The work that each node of the limit allows, and each row times each row for the first relaxation.
const WORK_PER_NODE: u64 = 2_500_000;
const WORK_PER_SQUARE_ROW: u64 = 32;
/// A pivot also goes through the updates of the basis, which grow with the pivots before it.
const WORK_PER_EARLIER_PIVOT: u64 = 64;
/// The pivots of a large part are predicted from so many of its rows.
const SAMPLE_ROWS: usize = 300;

/// The relative error that is allowed for in the solver's floating point.
const TOLERANCE: f64 = 1e-9;

/// Bounds a program that the solver could not, given the cost of some solution.
type Bound = fn(&Program, u64) -> f64;

impl Program {
    /// `start` must satisfy the rows. The result is no worse.
    pub fn solve(&self, start: &[bool], limits: Limits) -> Solution {
        self.solve_parts(start, limits, relaxation::bound)
    }

    fn solve_parts(&self, start: &[bool], limits: Limits, unaided: Bound) -> Solution {
        debug_assert!(self.admits(start));
        let (mut values, mut bound) = (vec![false; self.costs.len()], 0u64);
        for part in parts(self) {
            let own = Vec::from_iter(part.variables.iter().map(|&variable| start[variable]));
            let solution = part.program.solve_whole(own, limits, unaided);
            bound = bound.saturating_add(solution.bound);
            part.variables
                .iter()
                .zip(solution.values)
                .for_each(|(&variable, value)| values[variable] = value);
        }
        Solution {
            cost: self.cost(&values),
            values,
            bound,
        }
    }

    /// As [`Self::solve`], but a part that is too large for the solver adds nothing to the bound.
    pub fn search(&self, start: &[bool], limits: Limits) -> Solution {
        self.solve_parts(start, limits, |_, _| 0.0)
    }

    fn fits(&self, limits: Limits) -> bool {
        let is_quick = || {
            let sample = Program {
                costs: self.costs.clone(),
                rows: self.rows[..SAMPLE_ROWS].to_vec(),
            };
            let pivots = sample
                .relax(None)
                .map_or(0, |(_, outcome)| outcome.stats().lp_iterations);
            let allowed = u64::from(limits.rows)
                .pow(2)
                .saturating_mul(WORK_PER_SQUARE_ROW);
            self.work(pivots * self.rows.len() as u64 / SAMPLE_ROWS as u64) <= allowed
        };
        self.rows.len().max(self.size() / COEFFICIENTS_PER_ROW) <= limits.rows as usize
            && (self.rows.len() < 2 * SAMPLE_ROWS || is_quick())
    }

    /// Of so many pivots of the simplex method, in coefficients.
    fn work(&self, pivots: u64) -> u64 {
        pivots.saturating_mul(self.size() as u64 + WORK_PER_EARLIER_PIVOT * pivots)
    }

    fn solve_whole(&self, mut values: Vec<bool>, limits: Limits, unaided: Bound) -> Solution {
        let searched = self
            .fits(limits)
            .then(|| self.branch(&values, limits.nodes));
        let (mut bound, mut is_proven) = (None, false);
        // The solver may fail in its arithmetic, so its answer is checked exactly.
        if let Some((found, outcome)) = searched.flatten() {
            bound = outcome.stats().best_bound;
            if let Some(found) =
                found.filter(|found| self.admits(found) && self.cost(found) <= self.cost(&values))
            {
                (values, is_proven) = (found, outcome.is_optimal());
            }
        }
        let cost = self.cost(&values);
        let bound = match bound {
            _ if is_proven => cost as f64,
            Some(bound) => bound - 1e-6,
            None => unaided(self, cost) - 1e-6,
        };
        // Costs are whole, so a bound rounds up. From 10^9 on, the tolerance leaves a gap.
        let bound = (bound * (1.0 - TOLERANCE)).ceil().max(0.0) as u64;
        Solution {
            values,
            cost,
            bound: bound.min(cost),
        }
    }

    fn branch(&self, start: &[bool], nodes: u32) -> Option<(Option<Vec<bool>>, SolveOutcome)> {
        let (variables, mut outcome) = self.relax(Some(start))?;
        let (mut one_node, first) = (
            ResumeOptions::default(),
            self.work(outcome.stats().lp_iterations),
        );
        one_node.node_limit = Some(1);
        for _ in 0..nodes {
            let work = self.work(outcome.stats().lp_iterations) - first;
            if outcome.is_optimal() || work > u64::from(nodes) * WORK_PER_NODE {
                break;
            }
            outcome = outcome.resume_with(one_node.clone()).ok()?;
        }
        let read = |solution: &microlp::Solution| {
            variables
                .iter()
                .map(|&variable| solution.var_value(variable) > 0.5)
                .collect()
        };
        Some((outcome.solution().map(read), outcome))
    }

    /// The solver after its first relaxation.
    fn relax(&self, start: Option<&[bool]>) -> Option<(Vec<microlp::Variable>, SolveOutcome)> {
        let mut problem = Problem::new(OptimizationDirection::Minimize);
        let variables = Vec::from_iter(
            self.costs
                .iter()
                .map(|&cost| problem.add_binary_var(cost as f64)),
        );
        for row in &self.rows {
            let terms = Vec::from_iter(
                row.terms()
                    .map(|(variable, sign)| (variables[variable], sign)),
            );
            problem.add_constraint(&terms[..], ComparisonOp::Ge, row.least as f64);
        }
        let mut options = SolveOptions::default();
        options.node_limit = Some(0);
        options.warm_start = start.map(|start| {
            variables
                .iter()
                .zip(start)
                .map(|(&variable, &value)| (variable, value.into()))
                .collect()
        });
        Some((variables, problem.solve_with(options).ok()?))
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::Row;

    #[test]
    fn any_limits_give_a_solution_and_a_bound_around_the_optimum() {
        let mut unproven = 0;
        for seed in 0..600 {
            let mut rng = ChaCha8Rng::seed_from_u64(seed);
            let mut program = Program {
                costs: (0..10).map(|_| rng.random_range(1..30)).collect(),
                rows: Vec::new(),
            };
            for _ in 0..rng.random_range(0..14) {
                let plus = Vec::from_iter((0..10).filter(|_| rng.random_ratio(1, 3)));
                let least = rng.random_range(0..=plus.len().min(2) as u64);
                program.rows.push(Row {
                    plus,
                    least,
                    ..Row::default()
                });
            }
            program.rows.push(Row {
                plus: vec![0],
                minus: vec![1],
                ..Row::default()
            });
            let all =
                (0..1 << 10).map(|bits: u32| Vec::from_iter((0..10).map(|at| bits >> at & 1 == 1)));
            let optimum = all
                .filter(|values| program.admits(values))
                .map(|values| program.cost(&values))
                .min()
                .unwrap();
            for (nodes, rows) in [(10_000, 1000), (0, 1000), (0, 0)] {
                let solution = program.solve(&[true; 10], Limits { nodes, rows });
                assert!(
                    program.admits(&solution.values)
                        && solution.cost == program.cost(&solution.values)
                );
                assert!(
                    solution.bound <= optimum && (nodes == 0 || solution.is_optimal()),
                    "seed {seed}"
                );
                unproven += u32::from(rows > 0 && !solution.is_optimal());
            }
        }
        assert!(unproven > 0);
    }
}

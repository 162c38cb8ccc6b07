//! Integer programs over binary variables, solved by microlp within a count of work.
//!
//! Running out is no error: [`Program::solve`] gives the best solution that it knows, and a bound
//! that no solution is below.

mod lp_file;
mod parts;
mod relaxation;
mod solve;

pub use lp_file::LpFile;
pub use solve::{Limits, Solution};

/// An index into [`Program::costs`].
pub type Variable = u32;

/// Minimise the cost of the variables that are 1, subject to the rows.
#[derive(Clone, Debug, Default)]
pub struct Program {
    pub costs: Vec<u64>,
    pub rows: Vec<Row>,
}

/// The sum of `plus`, less that of `minus`, is at least `least`. It names a variable at most once.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Row {
    pub plus: Vec<Variable>,
    /// The coefficients of `plus`. Where it is empty they are 1.
    pub weights: Vec<u64>,
    pub minus: Vec<Variable>,
    pub least: u64,
}

impl Row {
    fn weights(&self) -> impl Iterator<Item = u64> {
        self.weights.iter().copied().chain(std::iter::repeat(1))
    }

    /// Each variable with its coefficient.
    fn terms(&self) -> impl Iterator<Item = (usize, f64)> {
        let plus = self
            .plus
            .iter()
            .zip(self.weights())
            .map(|(&variable, weight)| (variable as usize, weight as f64));
        plus.chain(self.minus.iter().map(|&variable| (variable as usize, -1.0)))
    }

    /// By how much `values` fall short of it.
    fn shortfall(&self, values: &[bool]) -> f64 {
        let is_one = |variable: &Variable| values[*variable as usize];
        let plus = self
            .plus
            .iter()
            .zip(self.weights())
            .filter(|term| is_one(term.0));
        let (plus, minus) = (
            plus.map(|term| i128::from(term.1)).sum::<i128>(),
            self.minus.iter().filter(|it| is_one(it)).count(),
        );
        (i128::from(self.least) - plus + minus as i128) as f64
    }
}

impl Program {
    pub fn cost(&self, values: &[bool]) -> u64 {
        let chosen = self.costs.iter().zip(values).filter(|(_, value)| **value);
        chosen.fold(0, |total, (&cost, _)| total.saturating_add(cost))
    }

    pub fn admits(&self, values: &[bool]) -> bool {
        self.rows.iter().all(|row| row.shortfall(values) <= 0.0)
    }

    /// Its coefficients that are not zero.
    pub fn size(&self) -> usize {
        self.rows
            .iter()
            .map(|row| row.plus.len() + row.minus.len())
            .sum()
    }
}

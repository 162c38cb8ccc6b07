//! The parts of a program that share no variable, and so can be solved apart.

use crate::{Program, Row, Variable};

#[derive(Default)]
pub(crate) struct Part {
    pub(crate) program: Program,
    /// What the whole calls each of its variables.
    pub(crate) variables: Vec<usize>,
}

/// A variable that no row names is in no part.
pub(crate) fn parts(whole: &Program) -> Vec<Part> {
    let mut rows_of = vec![Vec::new(); whole.costs.len()];
    for (index, row) in whole.rows.iter().enumerate() {
        row.terms()
            .for_each(|(variable, _)| rows_of[variable].push(index));
    }
    let (mut numbers, mut seen) = (vec![None; rows_of.len()], vec![false; whole.rows.len()]);
    let mut parts = Vec::new();
    for first in 0..whole.rows.len() {
        let (mut part, mut rows, mut reached) = (Part::default(), Vec::new(), vec![first]);
        while let Some(index) = reached.pop() {
            if !std::mem::replace(&mut seen[index], true) {
                rows.push(index);
                for (variable, _) in whole.rows[index].terms() {
                    reached.append(&mut rows_of[variable]);
                }
            }
        }
        rows.sort_unstable();
        let mut number = |&variable: &Variable| {
            *numbers[variable as usize].get_or_insert_with(|| {
                part.variables.push(variable as usize);
                part.variables.len() as Variable - 1
            })
        };
        part.program
            .rows
            .extend(rows.iter().map(|&index| &whole.rows[index]).map(|row| Row {
                plus: row.plus.iter().map(&mut number).collect(),
                minus: row.minus.iter().map(&mut number).collect(),
                weights: row.weights.clone(),
                least: row.least,
            }));
        part.program.costs = part
            .variables
            .iter()
            .map(|&variable| whole.costs[variable])
            .collect();
        parts.extend((!rows.is_empty()).then_some(part));
    }
    parts
}

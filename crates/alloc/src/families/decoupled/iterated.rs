//! Iterated-optimal allocation (Diouf 2011): keep the best layer of variables that a few registers
//! can hold, and repeat with the rest for as long as any fits.

use spillway_ilp::Limits;

use super::optimal::SpillIlp;
use super::problem::{SpillProblem, Spills, Var};
use super::tight::Tight;
use crate::AllocError;

/// A layer takes `step` registers. For one that needs no solver.
pub(super) fn iterated_optimal(
    problem: &SpillProblem,
    mut tight: Tight,
    step: u32,
    limits: Limits,
) -> Result<Spills, AllocError> {
    loop {
        tight.narrow();
        if tight.candidates.is_empty() {
            return Ok(tight.spills);
        }
        let mut layer = heaviest_stable_set(problem, &tight);
        if step > 1 {
            let model = SpillIlp::new(problem, &tight, step)?;
            let is_spilled = |var| layer.binary_search(var).is_err();
            let start = Vec::from_iter(tight.candidates.iter().map(is_spilled));
            let spilled = model.program.search(&start, limits).values;
            let kept = tight.candidates.iter().zip(spilled).filter(|it| !it.1);
            layer = kept.map(|(&var, _)| var).collect();
        }
        layer.into_iter().for_each(|var| tight.keep(var));
    }
}

/// Frank's algorithm for chordal graphs, on the candidates. The result is in order.
///
/// The reverse order of definition is a perfect elimination order, in which a variable's later
/// neighbours are those live at its definition. So what is subtracted from a variable is what was
/// pushed at the points where it lives, and sums over points stand in for the edges.
pub(super) fn heaviest_stable_set(problem: &SpillProblem, tight: &Tight) -> Vec<Var> {
    // The residual weight pushed at each point or a later one, known from `known` on.
    let (mut pushed, mut known) = (vec![0u128; tight.room.len() + 1], tight.room.len());
    let mut stack = Vec::new();
    for &var in tight.candidates.iter().rev() {
        let (definition, later) = (tight.definition(var), pushed[known]);
        pushed[definition..known].fill(later);
        known = definition;
        let subtracted: u128 = tight
            .spans(var)
            .map(|span| pushed[span.start] - pushed[span.end])
            .sum();
        if let Some(residual @ 1..) = u128::from(problem.costs[var]).checked_sub(subtracted) {
            pushed[definition] += residual;
            stack.push(var);
        }
    }
    let mut is_taken = vec![false; tight.room.len()];
    stack.reverse();
    stack.retain(|&var| {
        let is_free = !is_taken[tight.definition(var)];
        tight
            .spans(var)
            .filter(|_| is_free)
            .for_each(|span| is_taken[span].fill(true));
        is_free
    });
    stack
}

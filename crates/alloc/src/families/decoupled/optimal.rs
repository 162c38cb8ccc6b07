//! Optimal spilling by integer programming: a variable for each candidate, which is 1 if it is
//! spilled, and a row for each overfull point.

use rustc_hash::FxHashSet;
use spillway_ilp::{Limits, Program, Row, Variable};

use super::iterated::iterated_optimal;
use super::problem::{SpillProblem, Spills, Var};
use super::tight::Tight;
use crate::AllocError;

/// Of a class's program, before the rows that others imply are dropped.
const MAX_COEFFICIENTS: u64 = 50_000_000;

pub(super) struct SpillIlp {
    pub(super) program: Program,
    /// What the program's variables stand for.
    pub(super) candidates: Vec<Var>,
}

/// Whether every solution of `row` spills enough for `other`. Both are in order.
fn implies(row: &Row, other: &Row) -> bool {
    let Some(slack) = row.least.checked_sub(other.least) else {
        return false;
    };
    let mut theirs = other.plus.iter().peekable();
    let mut outside = row.plus.iter().filter(|&own| {
        while theirs.next_if(|&next| next < own).is_some() {}
        theirs.peek() != Some(&own)
    });
    outside.nth(slack as usize).is_none()
}

impl SpillIlp {
    /// For keeping at most `most` more of the candidates at any point.
    pub(super) fn new(
        problem: &SpillProblem,
        tight: &Tight,
        most: u32,
    ) -> Result<Self, AllocError> {
        if tight.occupancy > MAX_COEFFICIENTS {
            return Err(AllocError::Coefficients {
                found: tight.occupancy,
                limit: MAX_COEFFICIENTS,
            });
        }
        let mut occupants = vec![Vec::<Variable>::new(); tight.room.len()];
        for (&var, variable) in tight.candidates.iter().zip(0..) {
            tight
                .occupied(var)
                .for_each(|point| occupants[point].push(variable));
        }
        let mut rows: Vec<Row> = Vec::new();
        for (plus, &room) in occupants.into_iter().zip(&tight.room) {
            let row = Row {
                least: (plus.len() as u32).saturating_sub(room.min(most)).into(),
                plus,
                ..Row::default()
            };
            while rows.pop_if(|last| implies(&row, last)).is_some() {}
            if row.least > 0 && !rows.last().is_some_and(|last| implies(last, &row)) {
                rows.push(row);
            }
        }
        let mut seen = FxHashSet::default();
        rows.retain(|row| seen.insert(row.clone()));
        let costs = Vec::from_iter(tight.candidates.iter().map(|&var| problem.costs[var]));
        Ok(Self {
            program: Program { costs, rows },
            candidates: tight.candidates.clone(),
        })
    }

    fn values(&self, spills: &Spills) -> Vec<bool> {
        self.candidates.iter().map(|&var| spills[var]).collect()
    }
}

/// The cheapest spills found within the limits, and a cost that none is below.
pub(super) fn optimal(
    problem: &SpillProblem,
    registers: u32,
    limits: Limits,
) -> Result<(Spills, u64), AllocError> {
    let Some(tight) = Tight::new(problem, registers) else {
        return Ok((problem.no_spills(), 0));
    };
    let model = SpillIlp::new(problem, &tight, u32::MAX)?;
    let mut spills = iterated_optimal(problem, tight, 1, limits)?;
    let solution = model.program.solve(&model.values(&spills), limits);
    for (&var, value) in model.candidates.iter().zip(solution.values) {
        spills[var] = value;
    }
    Ok((spills, solution.bound))
}

/// Diouf's inclusion property: whether some optimum with one more register spills only what some
/// optimum with `registers` does. `spills` is one of the latter. `None` if the limits leave it open.
pub(super) fn nests(
    problem: &SpillProblem,
    registers: u32,
    spills: &Spills,
    limits: Limits,
) -> Option<bool> {
    let (fewer, bound) = optimal(problem, registers + 1, limits).ok()?;
    if problem.cost(&fewer) > bound {
        return None;
    }
    if fewer.keys().all(|var| spills[var] || !fewer[var]) {
        return Some(true);
    }
    // Optima are not unique, so the two problems are solved as one.
    let [outer, inner] = [registers, registers + 1]
        .map(|count| SpillIlp::new(problem, &Tight::new(problem, count)?, u32::MAX).ok());
    let (outer, inner) = outer.zip(inner)?;
    let both = spills.keys().map(|var| spills[var] || fewer[var]).collect();
    let start = [outer.values(&both), inner.values(&fewer)].concat();
    let (mut program, first) = (outer.program, outer.candidates.len() as Variable);
    program.costs.extend(inner.program.costs);
    for mut row in inner.program.rows {
        row.plus.iter_mut().for_each(|variable| *variable += first);
        program.rows.push(row);
    }
    for (var, variable) in inner.candidates.iter().zip(first..) {
        let plus = vec![outer.candidates.binary_search(var).ok()? as Variable];
        program.rows.push(Row {
            plus,
            minus: vec![variable],
            ..Row::default()
        });
    }
    let joint = program.solve(&start, limits);
    let apart = problem.cost(spills).saturating_add(bound);
    (joint.cost == apart || joint.bound > apart).then_some(joint.cost == apart)
}

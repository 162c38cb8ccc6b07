//! Allocation: which values stay in local memory, so that their sizes fit at every point.

mod clustering;
mod room;

use std::ops::Range;

use spillway_ilp::{Limits, Program, Row, Solution, Variable};

use crate::Work;
use crate::assignment::gcd;
use crate::buffer::loads;
pub(crate) use clustering::clustering;
pub(crate) use room::Room;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Integer programming, from the heuristic's answer.
    Ilp,
    Clustering,
}

impl Method {
    pub const ALL: [Self; 2] = [Self::Ilp, Self::Clustering];

    pub fn name(self) -> &'static str {
        ["ilp", "clustering"][self as usize]
    }
}

/// What is either in local memory or not, as a whole.
#[derive(Clone, Debug, Default)]
pub(crate) struct Candidate {
    /// The points where it is live: in order, apart, and at least one.
    pub(crate) spans: Vec<Range<usize>>,
    pub(crate) size: u64,
    /// What it takes in each span. Where this is empty, it takes its size in all.
    pub(crate) span_sizes: Vec<u64>,
    /// Whether it must be in local memory. All such fit together.
    pub(crate) is_required: bool,
    /// Of keeping it.
    pub(crate) benefit: u64,
}

impl Candidate {
    /// Each span, with what it takes there.
    pub(crate) fn loads(&self) -> impl Iterator<Item = (Range<usize>, u64)> {
        let sizes = self
            .span_sizes
            .iter()
            .copied()
            .chain(std::iter::repeat(self.size));
        self.spans.iter().cloned().zip(sizes)
    }

    fn hull(&self) -> Range<usize> {
        self.spans[0].start..self.spans[self.spans.len() - 1].end
    }
}

/// Indices, the greatest benefit for the room that it takes first.
pub(crate) fn by_density(candidates: &[Candidate]) -> Vec<usize> {
    let mut order = Vec::from_iter(0..candidates.len());
    order.sort_by_cached_key(|&at| {
        let areas = candidates[at]
            .loads()
            .map(|(span, size)| u128::from(size) * span.len() as u128);
        !((u128::from(candidates[at].benefit) << 64) / areas.sum::<u128>())
    });
    order
}

/// A larger program would take more memory than it could be worth.
const MOST_COEFFICIENTS: u64 = 4_000_000;

/// MaxSize within the capacity, for a variable of each candidate that is 1 if it is in main memory.
/// `None` if that is too large to write.
pub(crate) fn capacity_rows(
    candidates: &[Candidate],
    points: usize,
    capacity: u64,
) -> Option<Vec<Row>> {
    let spans = || {
        candidates
            .iter()
            .zip(0..)
            .flat_map(|(it, at)| it.loads().map(move |(span, size)| (span, size, at)))
    };
    let (load, live) = (
        loads(points, spans().map(|it| (it.0, it.1))),
        loads(points, spans().map(|it| (it.0, 1))),
    );
    let overfull = Vec::from_iter((0..points).filter(|&point| load[point] > capacity));
    (overfull.iter().map(|&point| live[point]).sum::<u64>() <= MOST_COEFFICIENTS).then_some(())?;
    let mut rows = Vec::from_iter(overfull.iter().map(|&point| Row {
        least: load[point] - capacity,
        ..Row::default()
    }));
    for (span, size, variable) in spans().filter(|it| !candidates[it.2].is_required) {
        let [first, end] =
            [span.start, span.end].map(|point| overfull.partition_point(|&other| other < point));
        for row in &mut rows[first..end] {
            row.plus.push(variable as Variable);
            row.weights.push(size);
        }
    }
    for row in &mut rows {
        // Both steps keep the whole solutions, and tighten the relaxation.
        let unit = row.weights.iter().copied().fold(0, gcd);
        row.least = row.least.div_ceil(unit);
        row.weights
            .iter_mut()
            .for_each(|weight| *weight = (*weight / unit).min(row.least));
    }
    rows.dedup();
    Some(rows)
}

/// Solves as far as the work allows. A node of the solver is charged by the size of the program.
pub(crate) fn solve_within(program: &Program, start: &[bool], work: &mut Work) -> Solution {
    const MOST_NODES: u64 = 5000;
    const MOST_ROWS: u32 = 6000;
    let (rows, size) = (program.rows.len() as u64, program.size() as u64);
    let per_node = 200 * size + 1000;
    // Its first relaxation takes about a node for every twenty rows.
    let nodes = (work.0 / per_node)
        .saturating_sub(rows / 20)
        .min(MOST_NODES);
    let solution = program.solve(
        start,
        Limits {
            nodes: nodes as u32,
            rows: if nodes > 0 { MOST_ROWS } else { 0 },
        },
    );
    let spent = if solution.is_optimal() {
        rows / 20 + 1
    } else {
        rows / 20 + nodes
    };
    work.spend((per_node * spent) as usize);
    solution
}

//! Buffers with given lifetimes: each is at one offset for all its life, or in main memory.
//!
//! The integer program knows only MaxSize, so its optimum is a lower bound. If its residents cannot
//! be assigned, it gets a row that rules that set out, and is solved again.

use spillway_ilp::{Program, Row, Variable};

use crate::allocation::{Candidate, by_density, capacity_rows, clustering, solve_within};
use crate::assignment::{Fit, fit, skylines};
use crate::buffer::{cliques, components};
use crate::{Buffer, Method, Settings, Work, max_size};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placement {
    /// `None` for a buffer in main memory.
    pub offsets: Vec<Option<u64>>,
    /// Of those.
    pub cost: u64,
    /// No placement costs less.
    pub bound: u64,
}

/// Gaps are sought by a scan of all buffers, so only in a component of up to so many.
const MOST_TO_FILL: usize = 3000;
const MOST_ROUNDS: usize = 300;

pub fn solve(buffers: &[Buffer], settings: Settings) -> Placement {
    let (mut offsets, mut bound, mut work) = (vec![Some(0); buffers.len()], 0, settings.work);
    for component in components(buffers) {
        let own = solve_connected(&component.buffers, settings, &mut work);
        component.scatter(own.offsets, &mut offsets);
        bound += own.bound;
    }
    Placement {
        cost: cost(buffers, &offsets),
        offsets,
        bound,
    }
}

fn cost(buffers: &[Buffer], offsets: &[Option<u64>]) -> u64 {
    buffers
        .iter()
        .zip(offsets)
        .filter(|(_, offset)| offset.is_none())
        .map(|(buffer, _)| buffer.cost)
        .sum()
}

fn solve_connected(buffers: &[Buffer], settings: Settings, work: &mut Work) -> Placement {
    let Settings {
        capacity,
        wraps,
        method,
        ..
    } = settings;
    let (spans, points) = cliques(buffers);
    let candidate = |(span, it): (_, &Buffer)| Candidate {
        spans: vec![span],
        size: it.size,
        benefit: it.cost,
    };
    let candidates = Vec::from_iter(spans.into_iter().zip(buffers).map(candidate));
    let is_overfull = max_size(buffers) > capacity;
    let mut is_out = vec![false; buffers.len()];
    if is_overfull {
        is_out = clustering(&candidates, points, capacity)
            .iter()
            .map(|is_kept| !is_kept)
            .collect();
    }
    let rows = (method == Method::Ilp)
        .then(|| capacity_rows(&candidates, points, capacity))
        .flatten();
    let mut program = rows.map(|rows| Program {
        costs: buffers.iter().map(|it| it.cost).collect(),
        rows,
    });
    let mut best = Placement {
        offsets: vec![None; buffers.len()],
        cost: u64::MAX,
        bound: 0,
    };
    for _ in 0..MOST_ROUNDS {
        if let Some(program) = program.as_ref().filter(|program| !program.rows.is_empty()) {
            let solution = work.with_share(2, |work| solve_within(program, &is_out, work));
            (is_out, best.bound) = (solution.values, best.bound.max(solution.bound));
        }
        let kept = Vec::from_iter((0..buffers.len()).filter(|&at| !is_out[at]));
        let residents = Vec::from_iter(kept.iter().map(|&at| buffers[at]));
        let verdict = fit(&residents, capacity, wraps, work);
        let tries: Vec<Vec<_>> = match &verdict {
            Fit::Placed(offsets) => vec![offsets.iter().copied().map(Some).collect()],
            _ => skylines(&residents, capacity).collect(),
        };
        for own in tries {
            let mut offsets = vec![None; buffers.len()];
            kept.iter()
                .zip(own)
                .for_each(|(&at, offset)| offsets[at] = offset);
            fill(buffers, &candidates, &mut offsets, capacity);
            if cost(buffers, &offsets) < best.cost {
                (best.cost, best.offsets) = (cost(buffers, &offsets), offsets);
            }
        }
        let (Fit::Impossible, Some(program), true) =
            (verdict, &mut program, best.cost > best.bound)
        else {
            break;
        };
        program.rows.push(Row {
            plus: kept.iter().map(|&at| at as Variable).collect(),
            least: 1,
            ..Row::default()
        });
        is_out = best.offsets.iter().map(Option::is_none).collect();
    }
    best
}

/// Puts what was left out into any gap that is free for all its life.
fn fill(buffers: &[Buffer], candidates: &[Candidate], offsets: &mut [Option<u64>], capacity: u64) {
    if buffers.len() > MOST_TO_FILL {
        return;
    }
    for at in by_density(candidates) {
        if offsets[at].is_some() {
            continue;
        }
        let neighbours = buffers
            .iter()
            .zip(&*offsets)
            .filter(|(other, _)| other.interferes(&buffers[at]));
        let mut taken = Vec::from_iter(
            neighbours.filter_map(|(other, &offset)| Some((offset?, offset? + other.size))),
        );
        taken.sort_unstable();
        // Something that wraps takes the start of the memory too.
        let mut top = taken
            .iter()
            .map(|run| run.1.saturating_sub(capacity))
            .max()
            .unwrap_or(0);
        for (start, end) in taken.into_iter().chain([(capacity, capacity)]) {
            if start >= top + buffers[at].size {
                offsets[at] = Some(top);
                break;
            }
            top = top.max(end);
        }
    }
}

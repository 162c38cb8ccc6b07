//! Buffers with given lifetimes: each is at one offset for all its life, or in main memory.
//!
//! The integer program knows only MaxSize, so its optimum is a lower bound. If its residents cannot
//! be assigned, it gets a row that rules that set out, and is solved again.

use spillway_ilp::{Program, Row, Variable};

use crate::allocation::{Candidate, by_density, capacity_rows, clustering, solve_within};
use crate::assignment::{FirstFit, Fit, default_offsets, fit, follow_hints, heuristics};
use crate::buffer::{Footprint, components, footprints, loads};
use crate::constraints::{common_alignment, is_plain};
use crate::{Buffer, Memory, Method, Settings, Work};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placement {
    /// `None` for a buffer in main memory.
    pub offsets: Vec<Option<u64>>,
    /// Of those.
    pub cost: u64,
    /// No placement costs less.
    pub bound: u64,
}

/// Holes are filled after every try of every round, so only in a component of up to so many.
const MOST_TO_FILL: usize = 3000;
const MOST_ROUNDS: usize = 300;

/// The buffers with fixed offsets must be valid by themselves, as [`crate::validate`] tells.
pub fn solve(buffers: &[Buffer], settings: Settings) -> Placement {
    let mut offsets = Vec::from_iter(default_offsets(buffers).map(Some));
    let (mut bound, mut work) = (0, settings.work);
    for component in components(buffers) {
        let own = solve_connected(&component.buffers, settings, &mut work);
        component.scatter(own.offsets, &mut offsets);
        bound += own.bound;
    }
    follow_hints(buffers, &mut offsets, settings.memory(), settings.work);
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

/// The problem as allocation sees it: sizes that must fit at each point, wherever the buffers lie.
struct Relaxation {
    candidates: Vec<Candidate>,
    points: usize,
    capacity: u64,
}

impl Relaxation {
    /// It counts in slots of the common alignment, so that padding takes room too.
    fn new(
        buffers: &[Buffer],
        (footprints, points): (&[Vec<Footprint>], usize),
        memory: Memory,
    ) -> Self {
        let slot = if is_plain(buffers, memory) {
            1
        } else {
            common_alignment(buffers)
        };
        let bytes = |it: &Footprint| it.window.end - it.window.start;
        // A last slot that is cut short is of use only to a buffer whose own last slot is as short.
        let fits_last_slot = |it| (1..=memory.capacity % slot).contains(&(bytes(it) % slot));
        let capacity =
            memory.capacity / slot + u64::from(footprints.iter().flatten().any(fits_last_slot));
        let candidate = |(buffer, own): (&Buffer, &Vec<Footprint>)| {
            let mut candidate = Candidate {
                spans: own.iter().map(|it| it.span.clone()).collect(),
                size: buffer.size.div_ceil(slot),
                span_sizes: Vec::new(),
                is_required: buffer.is_fixed(),
                benefit: buffer.cost,
            };
            if buffer.size > memory.capacity {
                // It cannot be resident, however small its windows are.
                candidate.size = candidate.size.max(capacity + 1);
            } else if !buffer.constraints().gaps.is_empty() {
                candidate.span_sizes = own.iter().map(|it| bytes(it).div_ceil(slot)).collect();
            }
            candidate
        };
        Self {
            candidates: buffers.iter().zip(footprints).map(candidate).collect(),
            points,
            capacity,
        }
    }

    /// Whether clustering leaves each in main memory.
    fn left_out(&self) -> Vec<bool> {
        let all = loads(
            self.points,
            self.candidates.iter().flat_map(Candidate::loads),
        );
        if all.iter().all(|&load| load <= self.capacity) {
            return vec![false; self.candidates.len()];
        }
        let is_kept = clustering(&self.candidates, self.points, self.capacity);
        is_kept.iter().map(|is_kept| !is_kept).collect()
    }
}

fn select(buffers: &[Buffer], indices: &[usize]) -> Vec<Buffer> {
    indices.iter().map(|&at| buffers[at].clone()).collect()
}

fn solve_connected(buffers: &[Buffer], settings: Settings, work: &mut Work) -> Placement {
    let (memory, (footprints, points)) = (settings.memory(), footprints(buffers));
    let relaxation = Relaxation::new(buffers, (&footprints, points), memory);
    let mut is_out = relaxation.left_out();
    let rows = (settings.method == Method::Ilp)
        .then(|| capacity_rows(&relaxation.candidates, points, relaxation.capacity))
        .flatten();
    // Puts what was left out into any hole that is free for all its life.
    let fill = |offsets: &mut [Option<u64>]| {
        if buffers.len() <= MOST_TO_FILL && offsets.contains(&None) {
            let mut first_fit = FirstFit::new(buffers, (&footprints, points), memory);
            first_fit.fill(offsets, by_density(&relaxation.candidates));
        }
    };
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
        let residents = select(buffers, &kept);
        let verdict = fit(&residents, memory, work);
        let tries: Vec<Vec<_>> = match &verdict {
            Fit::Placed(offsets) => vec![offsets.iter().copied().map(Some).collect()],
            _ => heuristics(&residents, memory).collect(),
        };
        for own in tries {
            let mut offsets = vec![None; buffers.len()];
            kept.iter()
                .zip(own)
                .for_each(|(&at, offset)| offsets[at] = offset);
            fill(&mut offsets);
            if cost(buffers, &offsets) < best.cost {
                (best.cost, best.offsets) = (cost(buffers, &offsets), offsets);
            }
        }
        let (Fit::Impossible, Some(program), true) =
            (verdict, &mut program, best.cost > best.bound)
        else {
            break;
        };
        // Without constraints, residents seldom fail to fit, and a shorter row is not worth its work.
        let conflict = match is_plain(buffers, memory) {
            true => kept,
            false => work.with_share(4, |work| shrink_conflict(buffers, kept, memory, work)),
        };
        let movable = conflict.into_iter().filter(|&at| !buffers[at].is_fixed());
        program.rows.push(Row {
            plus: movable.map(|at| at as Variable).collect(),
            least: 1,
            ..Row::default()
        });
        is_out = best.offsets.iter().map(Option::is_none).collect();
    }
    best
}

/// Drops from a set that cannot be placed each buffer without which it still cannot. The row for
/// the smaller set rules out every set that holds it.
fn shrink_conflict(
    buffers: &[Buffer],
    mut conflict: Vec<usize>,
    memory: Memory,
    work: &mut Work,
) -> Vec<usize> {
    for nth in (0..conflict.len()).rev() {
        if buffers[conflict[nth]].is_fixed() {
            continue;
        }
        let dropped = conflict.remove(nth);
        let rest = select(buffers, &conflict);
        let has_work = work.spend_on_trial(&rest);
        if !has_work
            || !matches!(
                work.with_share(8, |work| fit(&rest, memory, work)),
                Fit::Impossible
            )
        {
            conflict.insert(nth, dropped);
        }
        if !has_work {
            break;
        }
    }
    conflict
}

//! The exact search for any constraints, with or without wrap-around.
//!
//! Two rectangles that are live together forbid an interval of differences between their buffers'
//! offsets, so the difference must be below that interval or above it. The search keeps the least
//! and the greatest offset that each buffer may have. If the least offsets break no such
//! disjunction, they are a placement. Otherwise it branches on one that they break.
//!
//! It turns first to the buffers that have failed most, and starts again after a growing number of
//! failures.

use super::{Fit, gcd, luby};
use crate::buffer::count_rectangles;
use crate::constraints::alignment_period;
use crate::{Buffer, Memory, Work};

/// Every node looks at every pair, so it would not finish with more.
const MOST_RECTANGLES: usize = 600;
/// It keeps the sums of signed differences within 64 bits.
const MOST_CAPACITY: u64 = 1 << 61;
/// The failures of the shortest runs.
const FAILURES: u64 = 100;
const STEPS_PER_PAIR: usize = 3;

/// The offset of `upper` is at least that of `lower` plus `distance`, which may be negative.
#[derive(Clone, Copy)]
struct Precedence {
    lower: usize,
    upper: usize,
    distance: i64,
}

/// One of the two must hold.
type Disjunction = [Precedence; 2];

/// The offsets that are left to a buffer. Both ends are aligned.
#[derive(Clone, Copy)]
struct Domain {
    least: i64,
    most: i64,
}

/// What is needed to take a branch back and try the other.
struct Branch {
    domains: Vec<Domain>,
    trail_length: usize,
    disjunction: usize,
    other: Precedence,
}

struct Search<'a> {
    alignments: Vec<i64>,
    domains: Vec<Domain>,
    disjunctions: Vec<Disjunction>,
    /// By disjunction: the side that holds in this branch.
    chosen: Vec<Option<Precedence>>,
    /// The disjunctions that have one, in the order of choosing.
    trail: Vec<usize>,
    /// By buffer: how often it has failed.
    blame: Vec<f64>,
    work: &'a mut Work,
}

/// All buffers take room.
pub(super) fn search(buffers: &[Buffer], memory: Memory, work: &mut Work) -> Fit {
    let rectangles = count_rectangles(buffers);
    if rectangles > MOST_RECTANGLES
        || memory.capacity > MOST_CAPACITY
        || !work.spend(STEPS_PER_PAIR * rectangles * rectangles)
    {
        return Fit::Unknown;
    }
    let Some(domains) = domains(buffers, memory) else {
        return Fit::Impossible;
    };
    let pairs = (0..buffers.len()).flat_map(|second| (0..second).map(move |first| [first, second]));
    let disjunctions = Vec::from_iter(pairs.flat_map(|pair| disjunctions(buffers, pair, memory)));
    let mut search = Search {
        alignments: buffers
            .iter()
            .map(|it| it.constraints().alignment as i64)
            .collect(),
        chosen: vec![None; disjunctions.len()],
        trail: Vec::new(),
        blame: vec![1.0; buffers.len()],
        domains,
        disjunctions,
        work,
    };
    search.run().unwrap_or(Fit::Unknown)
}

/// `None` if some buffer can lie nowhere.
fn domains(buffers: &[Buffer], memory: Memory) -> Option<Vec<Domain>> {
    let domain = |buffer: &Buffer| {
        let (last, constraints) = (memory.last_offset(buffer.size)?, buffer.constraints());
        let (least, most) = match constraints.fixed {
            Some(offset) => buffer
                .may_lie_at(offset, memory)
                .then_some((offset, offset))?,
            None => (0, last - last % constraints.alignment),
        };
        Some(Domain {
            least: least as i64,
            most: most as i64,
        })
    };
    let mut all: Vec<Domain> = buffers.iter().map(domain).collect::<Option<_>>()?;
    // If the memory can be turned by whole periods, the first buffer may as well be in the first.
    if memory.wraps
        && !buffers.iter().any(Buffer::is_fixed)
        && let Some(period) = alignment_period(buffers)
        && memory.capacity.is_multiple_of(period)
    {
        all[0].most = (period - buffers[0].constraints().alignment) as i64;
    }
    Some(all)
}

fn disjunctions(
    buffers: &[Buffer],
    [first, second]: [usize; 2],
    memory: Memory,
) -> Vec<Disjunction> {
    let (one, other) = (&buffers[first], &buffers[second]);
    let unit = gcd(one.constraints().alignment, other.constraints().alignment) as i64;
    let round_down = |difference: i64| difference.div_euclid(unit) * unit;
    let capacity = memory.capacity as i64;
    let turns: &[i64] = if memory.wraps {
        &[-capacity, 0, capacity]
    } else {
        &[0]
    };
    // The second's offset less the first's may not lie strictly between the ends of any of these.
    let mut forbidden = Vec::new();
    for own in one.rectangles() {
        let meeting = other
            .rectangles()
            .filter(|it| it.time.start < own.time.end && own.time.start < it.time.end);
        for met in meeting {
            let below = own.window.start as i64 - met.window.end as i64;
            let above = own.window.end as i64 - met.window.start as i64;
            forbidden.extend(
                turns
                    .iter()
                    .map(|turn| (round_down(below + turn), -round_down(-above - turn))),
            );
        }
    }
    forbidden.sort_unstable();
    forbidden.dedup_by(|next, merged| {
        let overlaps = next.0 < merged.1;
        if overlaps {
            merged.1 = merged.1.max(next.1);
        }
        overlaps
    });
    let sides = |(below, above): (i64, i64)| {
        [
            Precedence {
                lower: first,
                upper: second,
                distance: above,
            },
            Precedence {
                lower: second,
                upper: first,
                distance: -below,
            },
        ]
    };
    forbidden.into_iter().map(sides).collect()
}

impl Search<'_> {
    /// `None` if the work runs out.
    fn run(&mut self) -> Option<Fit> {
        let mut branches = Vec::<Branch>::new();
        let (mut run, mut failures_left) = (1, FAILURES);
        loop {
            if self.propagate()? {
                let Some((disjunction, [first, other])) = self.broken() else {
                    return Some(Fit::Placed(
                        self.domains.iter().map(|it| it.least as u64).collect(),
                    ));
                };
                branches.push(Branch {
                    domains: self.domains.clone(),
                    trail_length: self.trail.len(),
                    disjunction,
                    other,
                });
                self.choose(disjunction, first);
                continue;
            }
            failures_left -= 1;
            let restarts = failures_left == 0;
            if restarts {
                run += 1;
                failures_left = FAILURES * luby(run);
                branches.truncate(1);
            }
            let Some(branch) = branches.pop() else {
                return Some(Fit::Impossible);
            };
            self.domains = branch.domains;
            for undone in self.trail.drain(branch.trail_length..) {
                self.chosen[undone] = None;
            }
            if !restarts {
                self.choose(branch.disjunction, branch.other);
            }
        }
    }

    fn choose(&mut self, disjunction: usize, side: Precedence) {
        self.chosen[disjunction] = Some(side);
        self.trail.push(disjunction);
    }

    /// By how much the domains allow it. It cannot hold if this is negative.
    fn slack(&self, side: Precedence) -> i64 {
        self.domains[side.upper].most - self.domains[side.lower].least - side.distance
    }

    /// Narrows the domains until nothing changes. Gives whether the branch is still open.
    fn propagate(&mut self) -> Option<bool> {
        let mut passes = 0;
        loop {
            self.work
                .spend(STEPS_PER_PAIR * (self.disjunctions.len() + self.domains.len()))
                .then_some(())?;
            let mut has_changed = false;
            for at in 0..self.disjunctions.len() {
                if self.chosen[at].is_none() {
                    match self.disjunctions[at] {
                        [one, other] if self.slack(one) < 0 => self.choose(at, other),
                        [one, other] if self.slack(other) < 0 => self.choose(at, one),
                        _ => {}
                    }
                }
                let Some(side) = self.chosen[at] else {
                    continue;
                };
                if self.slack(side) < 0 {
                    self.blame[side.lower] += 1.0;
                    self.blame[side.upper] += 1.0;
                    return Some(false);
                }
                has_changed |= self.enforce(side);
            }
            if !has_changed {
                return Some(true);
            }
            // A cycle would go on raising its buffers, perhaps by a byte a pass.
            passes += 1;
            if passes % self.domains.len() == 0 && self.has_rising_cycle() {
                return Some(false);
            }
        }
    }

    /// Returns whether a domain changed. None becomes empty, since the side has slack.
    fn enforce(
        &mut self,
        Precedence {
            lower,
            upper,
            distance,
        }: Precedence,
    ) -> bool {
        let least = self.domains[lower].least + distance;
        let most = self.domains[upper].most - distance;
        let (raises, lowers) = (
            least > self.domains[upper].least,
            most < self.domains[lower].most,
        );
        if raises {
            self.domains[upper].least = least + (-least).rem_euclid(self.alignments[upper]);
        }
        if lowers {
            self.domains[lower].most = most - most.rem_euclid(self.alignments[lower]);
        }
        raises || lowers
    }

    /// Whether the chosen sides put some buffer above itself, by Bellman and Ford's algorithm.
    fn has_rising_cycle(&mut self) -> bool {
        let mut heights = vec![0i128; self.domains.len()];
        (0..=self.domains.len()).all(|_| {
            self.work.spend(self.trail.len());
            let mut has_risen = false;
            for side in self.trail.iter().filter_map(|&at| self.chosen[at]) {
                let height = heights[side.lower] + i128::from(side.distance);
                has_risen |= height > heights[side.upper];
                heights[side.upper] = heights[side.upper].max(height);
            }
            has_risen
        })
    }

    /// The disjunction that the least offsets break whose buffers have the fewest offsets for their
    /// blame. Its side with the more slack is given first.
    fn broken(&self) -> Option<(usize, Disjunction)> {
        let least = |at: usize| self.domains[at].least;
        let holds = |side: &Precedence| least(side.upper) >= least(side.lower) + side.distance;
        let freedom = |[Precedence { lower, upper, .. }, _]: Disjunction| {
            let width = |at: usize| (self.domains[at].most - least(at)) as f64;
            (width(lower) + width(upper)) / (self.blame[lower] + self.blame[upper])
        };
        let all = self.disjunctions.iter().copied().enumerate();
        let (at, mut sides) = all
            .filter(|(_, sides)| !sides.iter().any(holds))
            .min_by(|a, b| freedom(a.1).total_cmp(&freedom(b.1)))?;
        sides.sort_by_key(|&side| -self.slack(side));
        Some((at, sides))
    }
}

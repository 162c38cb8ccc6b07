//! The least memory that holds every buffer: the heuristics give a capacity that does, and trials
//! of smaller ones close in on the bound.

use super::bound::capacity_bound;
use super::{Fit, complete, default_offsets, first_fit, fit_all, follow_hints, gcd, heuristics};
use crate::buffer::{Component, components};
use crate::{Buffer, Memory, Work};

/// With wrap-around, first fit runs again at each trial, in a component of up to so many.
const MOST_TO_RETRY: usize = 50_000;

/// The least memory that was found to hold every buffer.
#[derive(Clone, Debug)]
pub struct Least {
    pub capacity: u64,
    pub offsets: Vec<u64>,
    /// No less memory can.
    pub bound: u64,
}

/// The buffers with fixed offsets must be valid by themselves in a memory without end.
pub fn least_capacity(buffers: &[Buffer], wraps: bool, work: Work) -> Least {
    let mut trials = Trials::new(buffers, wraps, work);
    let (first_bound, step) = (trials.least.bound, granularity(buffers));
    trials.bisect(step);
    // A chain of buffers may go round the memory twice, so the least capacity can lie between steps.
    if wraps && step > 1 && trials.least.bound > first_bound {
        trials.bisect(1);
    }
    if !trials.is_monotone {
        trials.ascend();
    }
    let Least {
        capacity,
        offsets,
        bound,
    } = trials.least;
    let mut offsets = Vec::from_iter(offsets.into_iter().map(Some));
    follow_hints(buffers, &mut offsets, Memory { capacity, wraps }, work);
    Least {
        capacity,
        offsets: offsets.into_iter().flatten().collect(),
        bound,
    }
}

/// Without wrap-around, a placement stays valid if every offset is rounded down to a multiple of this.
fn granularity(buffers: &[Buffer]) -> u64 {
    let taking = || buffers.iter().filter(|it| it.takes_room());
    let lengths = taking().flat_map(|buffer| {
        let windows = buffer
            .rectangles()
            .flat_map(|it| [it.window.start, it.window.end]);
        windows
            .chain([buffer.size])
            .chain(buffer.constraints().fixed)
    });
    let unit = lengths.fold(0, gcd);
    let alignments = || {
        taking()
            .map(|it| it.constraints().alignment)
            .filter(|&it| it > 1)
    };
    if alignments().all(|alignment| unit.is_multiple_of(alignment)) {
        unit
    } else {
        alignments().fold(unit, gcd)
    }
}

struct Trials<'a> {
    buffers: &'a [Buffer],
    parts: Vec<Component>,
    /// For each part, the heuristics' least height and its offsets. A limit only cuts a heuristic
    /// short, so these serve every trial.
    lowest: Vec<(u64, Vec<u64>)>,
    wraps: bool,
    /// Whether what fits in some memory fits in any larger. It may not where a window has wrapped,
    /// since more memory moves that window down onto what lay beneath it.
    is_monotone: bool,
    least: Least,
    work: Work,
}

impl<'a> Trials<'a> {
    fn new(buffers: &'a [Buffer], wraps: bool, work: Work) -> Self {
        let mut least = Least {
            capacity: 0,
            offsets: default_offsets(buffers).collect(),
            bound: capacity_bound(buffers, wraps),
        };
        let (parts, mut lowest) = (components(buffers), Vec::new());
        for part in &parts {
            let all = heuristics(&part.buffers, Memory::ENDLESS).filter_map(complete);
            let measured = all.map(|offsets| {
                let tops = offsets.iter().zip(&part.buffers);
                (tops.map(|(at, it)| at + it.size).fold(0, u64::max), offsets)
            });
            let best = measured.min_by_key(|it| it.0);
            let (height, offsets) = best.expect("a memory without end holds everything");
            least.capacity = least.capacity.max(height);
            part.scatter(offsets.iter().copied(), &mut least.offsets);
            lowest.push((height, offsets));
        }
        Self {
            is_monotone: !wraps || !buffers.iter().any(Buffer::has_raised_window),
            buffers,
            parts,
            lowest,
            wraps,
            least,
            work,
        }
    }

    /// Returns whether the buffers were placed. Without wrap-around, only multiples of `step` matter.
    fn try_capacity(&mut self, capacity: u64, step: u64) -> bool {
        let memory = Memory {
            capacity,
            wraps: self.wraps,
        };
        let heuristic = |nth: usize, buffers: &[Buffer]| {
            let (height, offsets) = &self.lowest[nth];
            if *height <= capacity {
                return Some(offsets.clone());
            }
            let may_gain = memory.wraps
                && buffers.len() <= MOST_TO_RETRY
                && buffers.iter().any(|it| it.constraints.is_some());
            may_gain.then(|| complete(first_fit::hinted(buffers, memory)))?
        };
        let fit = |work: &mut _| fit_all(self.buffers, &self.parts, memory, work, heuristic);
        match self.work.with_share(3, fit) {
            Fit::Placed(offsets) => (self.least.capacity, self.least.offsets) = (capacity, offsets),
            Fit::Impossible if self.is_monotone || capacity == self.least.bound => {
                self.least.bound = capacity + if self.wraps { 1 } else { step };
            }
            Fit::Impossible | Fit::Unknown => {}
        }
        self.least.capacity == capacity
    }

    /// The bound is tried first, since it is often enough.
    fn bisect(&mut self, step: u64) {
        let (mut low, mut trial) = (self.least.bound, self.least.bound);
        while low < self.least.capacity {
            if !self.try_capacity(trial, step) {
                low = trial + step;
            }
            trial = low + self.least.capacity.saturating_sub(low) / step / 2 * step;
        }
    }

    /// Tries every capacity from the bound up, until one is not ruled out.
    fn ascend(&mut self) {
        while self.least.bound < self.least.capacity && self.work.spend_on_trial(self.buffers) {
            let trial = self.least.bound;
            self.try_capacity(trial, 1);
            if self.least.bound == trial {
                break;
            }
        }
    }
}

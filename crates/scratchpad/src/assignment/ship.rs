//! The exact search for ship building.
//!
//! If the buffers fit at all, they fit with each on the floor or resting on another. So the search
//! builds from the bottom. It takes a buffer that nothing could go beneath, and either settles it
//! there, or else rules that it must *float* until something placed later holds it up.
//!
//! A branch fails once some clique cannot stack its buffers above the lowest that any can go. The
//! search turns first to the cliques that have failed most, solves independent stretches of time
//! apart, and starts again in another order after a growing number of failures.

use std::ops::Range;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::Fit;
use crate::buffer::{cliques, loads};
use crate::{Buffer, Work};

/// With more, one descent would take most of the default work.
const MOST_BUFFERS: usize = 2000;

/// The failures of the shortest runs, and the share of its blame that a clique keeps for the next.
const FAILURES: u64 = 100;
const MEMORY: f64 = 0.9;

#[derive(Clone)]
struct Item {
    span: Range<usize>,
    size: u64,
    /// The top of what is placed within its lifetime.
    base: u64,
    /// The least offset that it may have. It floats while that is above its base.
    least: u64,
    urgency: f64,
}

impl Item {
    fn floats(&self) -> bool {
        self.least > self.base
    }

    fn meets(&self, other: &Item) -> bool {
        self.span.start < other.span.end && other.span.start < self.span.end
    }
}

/// The run is out of failures or of work.
struct Stop;

struct Search<'a> {
    capacity: u64,
    items: Vec<Item>,
    /// By clique: the sizes that are not placed, how often it has failed, the lowest that anything
    /// can go, and how many could settle now.
    left: Vec<u64>,
    blame: Vec<f64>,
    lowest: Vec<u64>,
    choices: Vec<u32>,
    trail: Vec<Undo>,
    failures_left: u64,
    work: &'a mut Work,
}

enum Undo {
    Raise { item: usize, base: u64, least: u64 },
    Settle(usize),
}

/// The buffers are in order of their starts.
pub(super) fn search(buffers: &[Buffer], capacity: u64, work: &mut Work) -> Fit {
    if buffers.len() > MOST_BUFFERS {
        return Fit::Unknown;
    }
    let (spans, count) = cliques(buffers);
    let item = |(span, buffer): (_, &Buffer)| Item {
        span,
        size: buffer.size,
        base: 0,
        least: 0,
        urgency: 0.0,
    };
    let items = Vec::from_iter(spans.into_iter().zip(buffers).map(item));
    let mut search = Search {
        left: loads(
            count,
            items.iter().map(|item| (item.span.clone(), item.size)),
        ),
        blame: vec![1.0; count],
        lowest: vec![0; count],
        choices: vec![0; count],
        trail: Vec::new(),
        failures_left: 0,
        capacity,
        items,
        work,
    };
    let (all, rng) = (
        Vec::from_iter(0..buffers.len()),
        &mut ChaCha8Rng::seed_from_u64(1),
    );
    for run in 1.. {
        search.failures_left = FAILURES * luby(run);
        // No one order suits every instance, but length most often does.
        let order = rng.random_range(0..4);
        for item in &mut search.items {
            let (length, size) = (item.span.len() as f64, item.size as f64);
            item.urgency =
                [length, length, length * size, size][order] * rng.random_range(1.0..1.5);
        }
        search
            .blame
            .iter_mut()
            .for_each(|blame| *blame = 1.0 + (*blame - 1.0) * MEMORY);
        match search.place_all(&all) {
            Ok(true) => return Fit::Placed(search.items.iter().map(|item| item.base).collect()),
            Ok(false) => return Fit::Impossible,
            Err(Stop) if search.failures_left == 0 => search.undo_to(0),
            Err(Stop) => break,
        }
    }
    Fit::Unknown
}

/// Luby, Sinclair and Zuckerman's sequence 1, 1, 2, 1, 1, 2, 4, ...
fn luby(run: u64) -> u64 {
    let half = 1 << run.ilog2();
    if run == 2 * half - 1 {
        half
    } else {
        luby(run - half + 1)
    }
}

impl Search<'_> {
    /// On failure, the caller undoes it.
    fn place_all(&mut self, mut unplaced: &[usize]) -> Result<bool, Stop> {
        let mut parts = Vec::new();
        while let Some(&first) = unplaced.first() {
            let mut span = self.items[first].span.clone();
            let connected = unplaced
                .iter()
                .map(|&at| &self.items[at].span)
                .take_while(|own| {
                    let is_connected = own.start < span.end;
                    span.end = span.end.max(if is_connected { own.end } else { 0 });
                    is_connected
                });
            let part = unplaced.split_off(..connected.count()).unwrap_or_default();
            parts.push((part, span));
        }
        // The part that is likeliest to fail goes first.
        let blame =
            |span: &Range<usize>| self.blame[span.clone()].iter().copied().fold(0.0, f64::max);
        parts.sort_by(|a, b| blame(&b.1).total_cmp(&blame(&a.1)));
        for (part, span) in parts {
            if !self.place_connected(part, span)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn place_connected(&mut self, unplaced: &[usize], span: Range<usize>) -> Result<bool, Stop> {
        loop {
            let steps: usize = unplaced
                .iter()
                .map(|&at| 2 * self.items[at].span.len() + 8)
                .sum();
            if !self.work.spend(steps) {
                return Err(Stop);
            }
            if !self.propagate(unplaced, span.clone()) {
                self.failures_left -= 1;
                return if self.failures_left == 0 {
                    Err(Stop)
                } else {
                    Ok(false)
                };
            }
            let (chosen, mark) = (self.choose(unplaced, span.clone()), self.trail.len());
            let (item, rest) = (
                self.items[chosen].clone(),
                Vec::from_iter(unplaced.iter().copied().filter(|&at| at != chosen)),
            );
            self.trail.push(Undo::Settle(chosen));
            self.left[item.span.clone()]
                .iter_mut()
                .for_each(|left| *left -= item.size);
            let top = item.base + item.size;
            for &other in &rest {
                if self.items[other].meets(&item) {
                    self.raise(other, top, top);
                }
            }
            if self.place_all(&rest)? {
                return Ok(true);
            }
            self.undo_to(mark);
            // Its twins would do no better there.
            for &twin in unplaced {
                if (&self.items[twin].span, self.items[twin].size) == (&item.span, item.size) {
                    self.raise(twin, 0, item.base + 1);
                }
            }
        }
    }

    fn raise(&mut self, at: usize, base: u64, least: u64) {
        let item = &mut self.items[at];
        if base > item.base || least > item.least {
            self.trail.push(Undo::Raise {
                item: at,
                base: item.base,
                least: item.least,
            });
            (item.base, item.least) = (item.base.max(base), item.least.max(least));
        }
    }

    fn undo_to(&mut self, mark: usize) {
        for undo in self.trail.drain(mark..).rev() {
            match undo {
                Undo::Raise { item, base, least } => {
                    (self.items[item].base, self.items[item].least) = (base, least)
                }
                Undo::Settle(at) => {
                    let Item { span, size, .. } = &self.items[at];
                    self.left[span.clone()]
                        .iter_mut()
                        .for_each(|left| *left += size);
                }
            }
        }
    }

    /// Lifts the floating buffers, and finds `lowest`. Returns whether the branch is still open.
    fn propagate(&mut self, unplaced: &[usize], span: Range<usize>) -> bool {
        let settling = unplaced
            .iter()
            .map(|&at| &self.items[at])
            .filter(|item| !item.floats());
        let Some(floor) = settling.map(|item| item.base).min() else {
            return false;
        };
        for &at in unplaced {
            let item = &self.items[at];
            if item.floats() {
                self.work.spend(unplaced.len());
                let others = unplaced
                    .iter()
                    .filter(|&&other| other != at)
                    .map(|&other| &self.items[other]);
                let supports = others.filter(|other| other.meets(item));
                let Some(least) = supports
                    .map(|other| other.least.max(floor) + other.size)
                    .min()
                else {
                    return false;
                };
                self.raise(at, 0, least);
            }
        }
        self.lowest[span.clone()].fill(u64::MAX);
        for item in unplaced.iter().map(|&at| &self.items[at]) {
            self.lowest[item.span.clone()]
                .iter_mut()
                .for_each(|lowest| *lowest = item.least.min(*lowest));
        }
        let mut is_open = true;
        for clique in span.filter(|&clique| self.lowest[clique] + self.left[clique] > self.capacity)
        {
            self.blame[clique] += 1.0;
            is_open = false;
        }
        // One that would fit in the hole beneath it could as well have settled there.
        let is_dominated = |item: &Item| {
            self.lowest[item.span.clone()]
                .iter()
                .all(|&it| item.base + item.size <= it)
        };
        let is_stuck = |item: &Item| {
            item.least + item.size > self.capacity || item.floats() && is_dominated(item)
        };
        is_open && !unplaced.iter().any(|&at| is_stuck(&self.items[at]))
    }

    /// The most urgent buffer that can settle in the clique with the fewest ways on for its blame.
    fn choose(&mut self, unplaced: &[usize], span: Range<usize>) -> usize {
        let can_settle = |&at: &usize| {
            let item = &self.items[at];
            !item.floats()
                && self.lowest[item.span.clone()]
                    .iter()
                    .all(|&lowest| lowest == item.base)
        };
        let candidates = Vec::from_iter(unplaced.iter().copied().filter(can_settle));
        self.choices[span.clone()].fill(0);
        for &at in &candidates {
            self.choices[self.items[at].span.clone()]
                .iter_mut()
                .for_each(|choices| *choices += 1);
        }
        let score = |clique: usize| {
            let slack = self.capacity - self.lowest[clique] - self.left[clique];
            (
                f64::from(self.choices[clique] + u32::from(slack > 0)) / self.blame[clique],
                slack,
                clique,
            )
        };
        let open = span.filter(|&clique| self.choices[clique] > 0).map(score);
        let clique = open
            .min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))
            .map_or(0, |it| it.2);
        let there = candidates
            .into_iter()
            .filter(|&at| self.items[at].span.contains(&clique));
        let chosen = there.max_by(|&a, &b| self.items[a].urgency.total_cmp(&self.items[b].urgency));
        chosen.expect("the lowest buffer that does not float can settle")
    }
}

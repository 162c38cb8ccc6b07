//! The exact search for ship building.
//!
//! If the buffers fit at all, they fit with each on the floor or resting on another. So the search
//! builds from the bottom. It takes a buffer that nothing could go beneath, and either settles it
//! there, or else rules that it must *float* until something placed later holds it up.
//!
//! A buffer rests at the first aligned offset above what holds it up. One with a fixed offset needs
//! no support and may not float. A window is taken to reach down to its buffer's offset.
//!
//! A branch fails once some clique cannot stack its buffers above the lowest that any can go. The
//! search turns first to the cliques that have failed most, solves independent stretches of time
//! apart, and starts again in another order after a growing number of failures.

use std::ops::Range;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::outline::Outline;
use super::{Fit, luby};
use crate::buffer::{count_rectangles, footprints, loads};
use crate::constraints::common_alignment;
use crate::{Buffer, Work};

/// With more, one descent would take most of the default work.
const MOST_BUFFERS: usize = 2000;
const MOST_RECTANGLES: usize = 4 * MOST_BUFFERS;

/// The failures of the shortest runs, and the share of its blame that a clique keeps for the next.
const FAILURES: u64 = 100;
const MEMORY: f64 = 0.9;

#[derive(Clone, Copy)]
struct Item<'a> {
    outline: &'a Outline,
    /// The first offset that it may have above what is placed within its lifetime.
    base: u64,
    /// The least offset that it may have. It floats while that is above its base.
    least: u64,
    urgency: f64,
}

impl Item<'_> {
    fn floats(&self) -> bool {
        self.least > self.base
    }
}

/// The run is out of failures or of work.
struct Stop;

struct Search<'a> {
    capacity: u64,
    items: Vec<Item<'a>>,
    /// By clique: the padded sizes that are not placed, the most padding among those, how often it
    /// has failed, the lowest that anything can go, and how many could settle now.
    left: Vec<u64>,
    padding: Vec<u64>,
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

pub(super) fn search(buffers: &[Buffer], capacity: u64, work: &mut Work) -> Fit {
    if buffers.len() > MOST_BUFFERS || count_rectangles(buffers) > MOST_RECTANGLES {
        return Fit::Unknown;
    }
    let ((footprints, count), slot) = (footprints(buffers), common_alignment(buffers));
    let outlines = buffers.iter().zip(footprints);
    let outlines = Vec::from_iter(outlines.map(|(buffer, own)| Outline::new(buffer, own, slot)));
    let items = outlines.iter().map(|outline| Item {
        outline,
        base: outline.fixed.unwrap_or(0),
        least: outline.fixed.unwrap_or(0),
        urgency: 0.0,
    });
    let items = Vec::from_iter(items);
    let steps = outlines.iter().flat_map(|it| &it.steps);
    let mut search = Search {
        left: loads(count, steps.map(|step| (step.span.clone(), step.padded))),
        padding: vec![0; count],
        blame: vec![1.0; count],
        lowest: vec![0; count],
        choices: vec![0; count],
        trail: Vec::new(),
        failures_left: 0,
        capacity,
        items,
        work,
    };
    let mut all = Vec::from_iter(0..buffers.len());
    all.sort_by_key(|&at| outlines[at].span.start);
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    for run in 1.. {
        search.failures_left = FAILURES * luby(run);
        // No one order suits every instance, but length most often does.
        let order = rng.random_range(0..4);
        for item in &mut search.items {
            let (length, size) = (item.outline.length() as f64, item.outline.size as f64);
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

impl Search<'_> {
    /// On failure, the caller undoes it.
    fn place_all(&mut self, mut unplaced: &[usize]) -> Result<bool, Stop> {
        let mut parts = Vec::new();
        while let Some(&first) = unplaced.first() {
            let mut span = self.items[first].outline.span.clone();
            let connected = unplaced
                .iter()
                .map(|&at| &self.items[at].outline.span)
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
        let outlines = unplaced.iter().map(|&at| self.items[at].outline);
        let steps = outlines
            .map(|it| 2 * it.length() + 8 * it.steps.len())
            .sum();
        loop {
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
                self.items[chosen],
                Vec::from_iter(unplaced.iter().copied().filter(|&at| at != chosen)),
            );
            self.trail.push(Undo::Settle(chosen));
            for step in &item.outline.steps {
                self.left[step.span.clone()]
                    .iter_mut()
                    .for_each(|left| *left -= step.padded);
            }
            for &other in &rest {
                if let Some(height) = item.outline.height_under(self.items[other].outline) {
                    self.raise(other, item.base + height, item.base + height);
                }
            }
            if self.place_all(&rest)? {
                return Ok(true);
            }
            self.undo_to(mark);
            // Its twins would do no better there.
            for &twin in unplaced {
                if self.items[twin].outline == item.outline {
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
            item.base = item.base.max(item.outline.align(base));
            item.least = item.least.max(item.outline.align(least));
        }
    }

    fn undo_to(&mut self, mark: usize) {
        for undo in self.trail.drain(mark..).rev() {
            match undo {
                Undo::Raise { item, base, least } => {
                    (self.items[item].base, self.items[item].least) = (base, least)
                }
                Undo::Settle(at) => {
                    for step in &self.items[at].outline.steps {
                        self.left[step.span.clone()]
                            .iter_mut()
                            .for_each(|left| *left += step.padded);
                    }
                }
            }
        }
    }

    /// Lifts each buffer over the fixed ones that it cannot fit beneath.
    fn lift_over_fixed(&mut self, unplaced: &[usize], steps: usize) {
        for &at in unplaced {
            let obstacle = self.items[at].outline;
            let Some(offset) = obstacle.fixed else {
                continue;
            };
            self.work
                .spend(steps + unplaced.len() * obstacle.steps.len());
            for &other in unplaced.iter().filter(|&&other| other != at) {
                let Item { outline, least, .. } = self.items[other];
                if outline
                    .height_under(obstacle)
                    .is_some_and(|height| least + height > offset)
                    && let Some(height) = obstacle.height_under(outline)
                {
                    self.raise(other, 0, offset + height);
                }
            }
        }
    }

    /// Lifts each floating buffer to the lowest top that could hold it up. Returns whether each has one.
    fn lift_floating(&mut self, unplaced: &[usize], steps: usize) -> bool {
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
                self.work
                    .spend(steps + unplaced.len() * (item.outline.steps.len() - 1));
                let others = unplaced
                    .iter()
                    .filter(|&&other| other != at)
                    .map(|&other| &self.items[other]);
                let tops = others.filter_map(|other| {
                    Some(other.outline.height_under(item.outline)? + other.least.max(floor))
                });
                let Some(least) = tops.min() else {
                    return false;
                };
                self.raise(at, 0, least);
            }
        }
        true
    }

    /// The room that a clique has to spare once its buffers are stacked, if they can be.
    fn slack(&self, clique: usize) -> Option<u64> {
        (self.capacity + self.padding[clique]).checked_sub(self.lowest[clique] + self.left[clique])
    }

    /// Lifts the buffers, and finds `lowest` and `padding`. Returns whether the branch is still open.
    fn propagate(&mut self, unplaced: &[usize], span: Range<usize>) -> bool {
        let steps = unplaced
            .iter()
            .map(|&at| self.items[at].outline.steps.len())
            .sum();
        self.lift_over_fixed(unplaced, steps);
        if !self.lift_floating(unplaced, steps) {
            return false;
        }
        self.lowest[span.clone()].fill(u64::MAX);
        self.padding[span.clone()].fill(0);
        for item in unplaced.iter().map(|&at| &self.items[at]) {
            for step in &item.outline.steps {
                self.lowest[step.span.clone()]
                    .iter_mut()
                    .for_each(|lowest| *lowest = item.least.min(*lowest));
                if step.padded > step.height {
                    self.padding[step.span.clone()]
                        .iter_mut()
                        .for_each(|most| *most = (step.padded - step.height).max(*most));
                }
            }
        }
        let mut is_open = true;
        for clique in span {
            if self.left[clique] > 0 && self.slack(clique).is_none() {
                self.blame[clique] += 1.0;
                is_open = false;
            }
        }
        // One that would fit in the hole beneath it could as well have settled there.
        let is_dominated = |item: &Item| {
            item.outline.steps.iter().all(|step| {
                let lowest = &self.lowest[step.span.clone()];
                lowest.iter().all(|&it| item.base + step.height <= it)
            })
        };
        let is_stuck = |item: &Item| {
            item.least + item.outline.size > self.capacity
                || item.outline.fixed.is_some_and(|fixed| item.least > fixed)
                || item.floats() && is_dominated(item)
        };
        is_open && !unplaced.iter().any(|&at| is_stuck(&self.items[at]))
    }

    /// The most urgent buffer that can settle in the clique with the fewest ways on for its blame.
    fn choose(&mut self, unplaced: &[usize], span: Range<usize>) -> usize {
        let can_settle = |&at: &usize| {
            let item = &self.items[at];
            !item.floats()
                && item.outline.steps.iter().all(|step| {
                    self.lowest[step.span.clone()]
                        .iter()
                        .all(|&lowest| lowest == item.base)
                })
        };
        let candidates = Vec::from_iter(unplaced.iter().copied().filter(can_settle));
        self.choices[span.clone()].fill(0);
        for step in candidates
            .iter()
            .flat_map(|&at| &self.items[at].outline.steps)
        {
            self.choices[step.span.clone()]
                .iter_mut()
                .for_each(|choices| *choices += 1);
        }
        let score = |clique: usize| {
            let slack = self.slack(clique).unwrap_or(0);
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
        let there = candidates.into_iter().filter(|&at| {
            self.items[at]
                .outline
                .steps
                .iter()
                .any(|step| step.span.contains(&clique))
        });
        let chosen = there.max_by(|&a, &b| self.items[a].urgency.total_cmp(&self.items[b].urgency));
        chosen.expect("the lowest buffer that does not float can settle")
    }
}

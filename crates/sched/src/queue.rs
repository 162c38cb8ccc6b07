//! Operations whose predecessors are all scheduled, by priority and by when they can issue.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use spillway_ir::{Issue, Unit};

/// An operation's place in the order of priority. The least goes first.
pub(crate) type Rank = u32;

/// Scheduled operations leave it only when they come to the top.
#[derive(Default)]
pub(crate) struct Queue([Lane; Unit::ALL.len()]);

#[derive(Default)]
struct Lane {
    /// With the cycle in which their operands are there.
    waiting: BinaryHeap<Reverse<(u64, Rank)>>,
    ready: BinaryHeap<Reverse<Rank>>,
}

impl Queue {
    pub(crate) fn push(&mut self, rank: Rank, unit: Unit, ready: u64) {
        self.0[unit as usize].waiting.push(Reverse((ready, rank)));
    }

    /// Of those that can issue soonest, the first by rank.
    pub(crate) fn best(&mut self, issue: &Issue, is_scheduled: &[bool]) -> Option<Rank> {
        let lanes = self.0.iter_mut().zip(Unit::ALL);
        let bests = lanes.filter_map(|(lane, &unit)| lane.best(issue.earliest(unit), is_scheduled));
        bests.min().map(|(_, rank)| rank)
    }
}

impl Lane {
    fn best(&mut self, now: u64, is_scheduled: &[bool]) -> Option<(u64, Rank)> {
        while let Some(&Reverse((cycle, rank))) = self.waiting.peek()
            && (cycle <= now || is_scheduled[rank as usize])
        {
            self.waiting.pop();
            self.ready.push(Reverse(rank));
        }
        while let Some(&Reverse(rank)) = self.ready.peek() {
            if !is_scheduled[rank as usize] {
                return Some((now, rank));
            }
            self.ready.pop();
        }
        self.waiting.peek().map(|first| first.0)
    }
}

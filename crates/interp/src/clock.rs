//! Cycles: the machine's pipeline, driven by a tick before each operation.
//!
//! As in the course simulator, an operation waits while any of its registers has a write on the
//! way, and a load while a store to its address has. A call or return then waits for all that is on
//! the way. So a routine's cycles depend on its own code alone.

use std::collections::VecDeque;
use std::ops::Range;

use smallvec::SmallVec;
use spillway_ir::{EntityRef, Issue, Pipeline, PrimaryMap, RoutineId, Storage, Work};

use crate::code::{Cell, Code};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Held {
    In(Storage),
    /// On its way from a slot to a call.
    Passed(usize),
}

/// The index of a [`Held`] in the scoreboard.
pub(crate) type Holder = u32;

/// One operation, as the pipeline sees it.
#[derive(Debug)]
pub(crate) struct Tick {
    pub work: Work,
    pub awaited: SmallVec<[Holder; 4]>,
    pub written: SmallVec<[Holder; 2]>,
    pub touch: Option<Touch>,
    pub then: Then,
}

/// An access to memory.
#[derive(Debug)]
pub(crate) struct Touch {
    /// With `offset`, they add up to the address.
    pub cells: SmallVec<[Cell; 2]>,
    pub offset: u32,
    pub bytes: u32,
}

/// When the next operation may issue.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Then {
    AtOnce,
    NextCycle,
    /// Once nothing is on the way. The cycles since the last such time are this routine's.
    Drained(RoutineId),
}

pub(crate) struct Clock {
    pipeline: Pipeline,
    issue: Issue,
    /// For each holder, the cycle in which its last write lands.
    scoreboard: Vec<u64>,
    /// The stores that may be on the way, oldest first.
    stores: VecDeque<(u64, Range<u64>)>,
    last_landing: u64,
    last_drained: u64,
    cycles: Vec<u64>,
}

impl Clock {
    pub(crate) fn new(pipeline: Pipeline, code: &Code) -> Self {
        Self {
            pipeline,
            issue: Issue::new(pipeline),
            scoreboard: vec![0; code.holders.len()],
            stores: VecDeque::new(),
            last_landing: 0,
            last_drained: 0,
            cycles: vec![0; code.entries.len()],
        }
    }

    #[inline(never)]
    pub(crate) fn tick(&mut self, tick: &Tick, frame: &[u64]) {
        let landings = tick
            .awaited
            .iter()
            .map(|&holder| self.scoreboard[holder as usize]);
        let mut ready = landings.fold(0, u64::max);
        let touched = tick.touch.as_ref().map(|touch| {
            let add = |sum: u32, cell: &Cell| sum.wrapping_add(frame[cell.index()] as u32);
            let first = u64::from(touch.cells.iter().fold(touch.offset, add));
            first..first + u64::from(touch.bytes)
        });
        if let Some(own) = touched.as_ref().filter(|_| tick.work != Work::Store) {
            let overlaps = |other: &Range<u64>| other.start < own.end && own.start < other.end;
            let last = self.stores.iter().rfind(|(_, other)| overlaps(other));
            ready = ready.max(last.map_or(0, |store| store.0));
        }
        let cycle = self.issue.issue(tick.work.unit(), ready);
        let landing = cycle + u64::from(self.pipeline.latency(tick.work));
        for &holder in &tick.written {
            self.scoreboard[holder as usize] = landing;
        }
        if let Some(own) = touched.filter(|_| tick.work == Work::Store) {
            while self.stores.pop_front_if(|store| store.0 <= cycle).is_some() {}
            self.stores.push_back((landing, own));
        }
        if tick.work == Work::Store || !tick.written.is_empty() {
            self.last_landing = self.last_landing.max(landing);
        }
        match tick.then {
            Then::AtOnce => {}
            Then::NextCycle => self.issue.wait_until(cycle + 1),
            Then::Drained(routine) => self.drain(routine),
        }
    }

    pub(crate) fn drain(&mut self, routine: RoutineId) {
        let now = self.issue.elapsed().max(self.last_landing);
        self.issue.wait_until(now);
        self.cycles[routine.index()] += now - std::mem::replace(&mut self.last_drained, now);
    }

    pub(crate) fn finish(mut self, last: RoutineId) -> PrimaryMap<RoutineId, u64> {
        self.drain(last);
        self.cycles.into()
    }
}

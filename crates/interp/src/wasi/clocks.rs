//! The program's clocks, and waiting for them.
//!
//! Time passes as the program works (`crate::work`), and leaps when it sleeps.

use super::abi::{Errno, Fault, Record, Version, load, store};
use crate::ClockRate;
use crate::memory::MemoryView;

const NANOSECONDS_PER_SECOND: u64 = 1_000_000_000;
/// Where the real-time clock starts: 2000-01-01, in nanoseconds since 1970.
const EPOCH: u64 = 946_684_800 * NANOSECONDS_PER_SECOND;

/// The kinds of subscription.
const CLOCK: u8 = 0;
const READABLE: u8 = 1;
const WRITABLE: u8 = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ClockId {
    RealTime,
    Monotonic,
    /// Of the process, or of its one thread.
    CpuTime,
}

impl TryFrom<u64> for ClockId {
    type Error = Errno;

    fn try_from(number: u64) -> Result<Self, Errno> {
        match number {
            0 => Ok(ClockId::RealTime),
            1 => Ok(ClockId::Monotonic),
            2 | 3 => Ok(ClockId::CpuTime),
            _ => Err(Errno::Invalid),
        }
    }
}

/// All times are in nanoseconds.
pub(super) struct Clocks {
    rate: ClockRate,
    worked: u64,
    slept: u64,
}

struct Subscription {
    user_data: u64,
    kind: u8,
    /// The time until its event.
    wait: u64,
}

impl Clocks {
    pub(super) fn new(rate: ClockRate) -> Self {
        Self {
            rate,
            worked: 0,
            slept: 0,
        }
    }

    /// The least step between two readings.
    pub(super) fn resolution(&self) -> u64 {
        (NANOSECONDS_PER_SECOND / self.rate.0).max(1)
    }

    /// Brings the clocks up to the run's work so far.
    pub(super) fn advance(&mut self, work: u64) {
        let time =
            u128::from(work) * u128::from(NANOSECONDS_PER_SECOND) / u128::from(self.rate.0.get());
        // Readings differ even at a rate at which the work between them takes under a nanosecond.
        let least = self.worked.saturating_add(1);
        self.worked = u64::try_from(time).unwrap_or(u64::MAX).max(least);
    }

    pub(super) fn now(&self, clock: ClockId) -> u64 {
        let elapsed = self.worked.saturating_add(self.slept);
        match clock {
            ClockId::RealTime => EPOCH.saturating_add(elapsed),
            ClockId::Monotonic => elapsed,
            ClockId::CpuTime => self.worked,
        }
    }

    /// Descriptors are always ready. Without any, the clocks leap to the first deadline. Gives the
    /// number of events that it has written at `to`.
    pub(super) fn poll(
        &mut self,
        version: Version,
        from: u64,
        to: u64,
        count: u64,
        memory: &mut MemoryView,
    ) -> Result<u32, Fault> {
        let (bytes, clock_offset) = match version {
            // A clock's subscription had an identifier before its other fields.
            Version::Unstable => (56, 24),
            Version::Preview1 => (48, 16),
        };
        memory.span(from, count.saturating_mul(bytes))?;
        let mut subscriptions = Vec::new();
        for at in (0..count).map(|index| from + index * bytes) {
            let (user_data, kind) = (load(memory, at, 8)?, load(memory, at + 8, 1)? as u8);
            let wait = match kind {
                CLOCK => self.wait(at + clock_offset, memory)?,
                READABLE | WRITABLE => 0,
                _ => return Err(Errno::Invalid.into()),
            };
            subscriptions.push(Subscription {
                user_data,
                kind,
                wait,
            });
        }
        let waits = subscriptions.iter().map(|each| each.wait);
        let shortest = waits.min().ok_or(Errno::Invalid)?;
        self.slept = self.slept.saturating_add(shortest);
        subscriptions.retain(|each| each.wait == shortest);
        let events = subscriptions.iter().flat_map(|each| {
            Record::<32>::new()
                .with(0, &each.user_data.to_le_bytes())
                .with(10, &[each.kind])
                .0
        });
        store(memory, to, &Vec::from_iter(events))?;
        Ok(subscriptions.len() as u32)
    }

    /// The time until the deadline of the `subscription_clock` whose clock's number is at `at`.
    fn wait(&self, at: u64, memory: &mut MemoryView) -> Result<u64, Fault> {
        let clock = ClockId::try_from(load(memory, at, 4)?)?;
        // It stands still during a sleep, which would never end.
        if clock == ClockId::CpuTime {
            return Err(Errno::Invalid.into());
        }
        let timeout = load(memory, at + 8, 8)?;
        let is_absolute = load(memory, at + 24, 2)? & 1 == 1;
        Ok(match is_absolute {
            true => timeout.saturating_sub(self.now(clock)),
            false => timeout,
        })
    }
}

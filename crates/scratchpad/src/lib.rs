//! Decoupled allocation of arrays to a software-controlled local memory (Diouf 2011).
//!
//! *Allocation* chooses the residents so that their sizes never add up to more than the memory.
//! *Assignment* then gives each an offset, contiguously (ship building) or with wrap-around
//! (submarine building). [`solve`] does both for buffers with given lifetimes, and [`program`] for
//! the arrays of a running program.

mod allocation;
mod assignment;
mod buffer;
mod constraints;
pub mod generate;
pub mod program;
mod solve;
mod validate;

pub use allocation::Method;
pub use assignment::{GraphClass, Least, classify, least_capacity};
pub use buffer::{Buffer, max_size};
pub use constraints::{Constraints, Rectangle};
pub use solve::{Placement, solve};
pub use validate::{Invalid, validate};

/// The local memory, and how hard to try.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    pub capacity: u64,
    /// Whether a buffer may run off the end of the memory and go on at its start.
    pub wraps: bool,
    pub method: Method,
    pub work: Work,
}

impl Settings {
    fn memory(&self) -> Memory {
        Memory {
            capacity: self.capacity,
            wraps: self.wraps,
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Memory {
    capacity: u64,
    wraps: bool,
}

impl Memory {
    const ENDLESS: Self = Self {
        capacity: u64::MAX,
        wraps: false,
    };

    /// The greatest that a buffer of that size, which is not 0, may have.
    fn last_offset(self, size: u64) -> Option<u64> {
        let contiguous = self.capacity.checked_sub(size)?;
        Some(if self.wraps {
            self.capacity - 1
        } else {
            contiguous
        })
    }
}

/// What the exact searches may still do, in steps of their inner loops. It is not a time, so
/// results repeat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Work(u64);

impl Work {
    pub const DEFAULT_MILLIONS: u32 = 6000;

    pub fn millions(count: u32) -> Self {
        Self(u64::from(count) * 1_000_000)
    }

    /// Returns whether any was left.
    fn spend(&mut self, steps: usize) -> bool {
        let had = self.0 > 0;
        self.0 = self.0.saturating_sub(steps as u64);
        had
    }

    /// Pays for one run of the heuristics, where a loop could ask for any number of them. Returns
    /// whether any work was left.
    fn spend_on_trial(&mut self, buffers: &[Buffer]) -> bool {
        const STEPS_PER_RECTANGLE: usize = 3000;
        self.spend(STEPS_PER_RECTANGLE * buffer::count_rectangles(buffers))
    }

    /// Lets `task` use one of so many equal parts.
    fn with_share<T>(&mut self, parts: u64, task: impl FnOnce(&mut Work) -> T) -> T {
        let mut share = Work(self.0 / parts);
        self.0 -= share.0;
        let result = task(&mut share);
        self.0 += share.0;
        result
    }
}

//! Decoupled allocation of arrays to a software-controlled local memory (Diouf 2011).
//!
//! *Allocation* chooses the residents so that their sizes never add up to more than the memory.
//! *Assignment* then gives each an offset, contiguously (ship building) or with wrap-around
//! (submarine building). [`solve`] does both for buffers with given lifetimes, and [`program`] for
//! the arrays of a running program.

mod allocation;
mod assignment;
mod buffer;
pub mod generate;
pub mod program;
mod solve;
mod validate;

pub use allocation::Method;
pub use assignment::{GraphClass, Least, classify, least_capacity};
pub use buffer::{Buffer, max_size};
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

    /// Lets `task` use one of so many equal parts.
    fn with_share<T>(&mut self, parts: u64, task: impl FnOnce(&mut Work) -> T) -> T {
        let mut share = Work(self.0 / parts);
        self.0 -= share.0;
        let result = task(&mut share);
        self.0 += share.0;
        result
    }
}

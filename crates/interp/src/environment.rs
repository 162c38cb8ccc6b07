//! What a program can reach outside itself.

use std::io::{BufRead, Write};
use std::num::NonZeroU64;

use crate::Files;

/// All that is the same in every run of a program, apart from its input.
#[derive(Debug, Default, Hash)]
pub struct Environment {
    /// The program's name comes first.
    pub arguments: Vec<String>,
    /// Each is `NAME=VALUE`.
    pub variables: Vec<String>,
    /// The modules whose imports do nothing, and give zeros.
    pub stubs: Vec<String>,
    pub files: Files,
    pub clock_rate: ClockRate,
}

/// The units of work that a program does in one second of its own clocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ClockRate(pub NonZeroU64);

/// Benchmarks commonly run for ten seconds, after a few more of calibration. At this rate that
/// takes about a second to interpret, and a few hundredths of the default limit on operations.
impl Default for ClockRate {
    fn default() -> Self {
        Self(const { NonZeroU64::new(10_000_000).unwrap() })
    }
}

pub struct Streams<'a> {
    pub input: &'a mut dyn BufRead,
    pub output: &'a mut dyn Write,
    pub errors: &'a mut dyn Write,
}

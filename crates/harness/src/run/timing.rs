//! Allocation times, taken one at a time. They are never stored: they belong to the computer, and
//! to what else it was doing.

use std::collections::HashMap;
use std::num::NonZeroU32;
use std::time::Duration;

use spillway_alloc::Spec;

use super::allocation::run_allocator;
use super::site::Site;
use crate::Error;
use crate::digest::Digest;

/// Keeps what it has timed, so that the tables and figures of one process agree.
#[derive(Debug, Default)]
pub(crate) struct Timings(HashMap<Digest, Duration>);

impl Timings {
    /// All other work must have stopped.
    pub(crate) fn mean(
        &mut self,
        site: &Site,
        spec: &Spec,
        runs: NonZeroU32,
    ) -> Result<Duration, Error> {
        let key = Digest::of((site.context(), site.guidance(spec), spec.compact(), runs));
        if let Some(&mean) = self.0.get(&key) {
            return Ok(mean);
        }
        let mut total = Duration::ZERO;
        for _ in 0..runs.get() {
            total += run_allocator(site.input(), spec, site.machine)?.time;
        }
        Ok(*self.0.entry(key).or_insert(total / runs.get()))
    }
}

//! Trials: allocations that are only counted.

use spillway_alloc::{AllocError, Allocator, Entry, Lowered, Spec};
use spillway_ir::{Counts, Frequencies, Machine};

/// One family at work on one routine.
pub(crate) struct Trials<'a> {
    pub(crate) allocator: Box<dyn Allocator + 'a>,
    frequencies: Frequencies<'a>,
    machine: Machine,
}

impl<'a> Trials<'a> {
    pub(crate) fn new(
        routine: &'a Lowered,
        frequencies: Frequencies<'a>,
        entry: &Entry,
    ) -> Result<Self, AllocError> {
        Ok(Self {
            allocator: entry.start(routine)?,
            frequencies,
            machine: routine.machine(),
        })
    }

    pub(crate) fn count(&mut self, spec: &Spec) -> Result<Counts, AllocError> {
        let (settings, machine) = (spec.settings(), &self.machine);
        match self.frequencies {
            Frequencies::Profile(profile) => self.allocator.count(settings, machine, profile),
            Frequencies::Estimate(estimate) => {
                Ok(estimate.count(&self.allocator.cleaned_up(settings, machine)?))
            }
        }
    }
}

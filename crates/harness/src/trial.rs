//! Trials: allocations that are only counted, from the profile.

use spillway_alloc::{AllocError, Allocator, Entry, Spec};
use spillway_ir::{Counts, Machine, Routine, RoutineProfile};

/// One family at work on one routine.
pub(crate) struct Trials<'a> {
    allocator: Box<dyn Allocator + 'a>,
    profile: &'a RoutineProfile,
    machine: Machine,
}

impl<'a> Trials<'a> {
    pub(crate) fn new(
        routine: &'a Routine,
        profile: &'a RoutineProfile,
        machine: Machine,
        entry: &Entry,
    ) -> Result<Self, AllocError> {
        Ok(Self {
            allocator: entry.start(routine, machine)?,
            profile,
            machine,
        })
    }

    pub(crate) fn count(&mut self, spec: &Spec) -> Result<Counts, AllocError> {
        self.allocator
            .count(spec.settings(), &self.machine, self.profile)
    }
}

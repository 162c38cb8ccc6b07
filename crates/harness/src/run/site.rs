//! One routine on one machine: where every trial and allocation takes place.

use std::sync::Arc;

use spillway_alloc::{Lowered, Spec};
use spillway_ir::{Frequencies, Machine, Routine, RoutineId, Weights};

use super::allocation::{AllocatorInput, TimedAllocation, allocate};
use crate::digest::Digest;
use crate::store::{Context, Kind, Question};
use crate::{Error, Subject};

#[derive(Clone, Debug)]
pub(crate) struct Site {
    pub(crate) subject: Arc<Subject>,
    /// The same program, on the input whose profile a profile-guided allocator reads.
    pub(crate) guide: Arc<Subject>,
    pub(crate) id: RoutineId,
    pub(crate) machine: Machine,
    /// What the allocator minimises. It is the default for one that never reads it.
    pub(crate) weights: Weights,
}

impl Site {
    /// One for each measured routine.
    pub(crate) fn all(subject: &Arc<Subject>, machine: Machine) -> impl Iterator<Item = Site> {
        subject.measured.iter().map(move |&id| Site {
            subject: Arc::clone(subject),
            guide: Arc::clone(subject),
            id,
            machine,
            weights: Weights::default(),
        })
    }

    /// The results of an allocator that does not read weights serve under any.
    pub(crate) fn weighted_for(mut self, spec: &Spec, weights: Weights) -> Self {
        if spec.entry().reads_weights() {
            self.weights = weights;
        }
        self
    }

    pub(crate) fn routine(&self) -> &Routine {
        &self.subject.program.routines[self.id]
    }

    pub(crate) fn input(&self) -> AllocatorInput<'_> {
        self.guide.allocator_input(self.id, self.weights)
    }

    /// What the allocation depends on besides [`Self::context`] and its settings.
    pub(crate) fn guidance(&self, spec: &Spec) -> Option<Digest> {
        spec.entry()
            .is_profile_guided()
            .then(|| Digest::of((self.guide.contents[self.id], self.guide.ops)))
    }

    pub(crate) fn lower(&self, spec: &Spec) -> Result<Lowered<'_>, Error> {
        self.input().lower(spec, self.machine)
    }

    pub(crate) fn frequencies(&self) -> Frequencies<'_> {
        self.subject.frequencies(self.id)
    }

    pub(crate) fn size(&self) -> u64 {
        self.routine().size() as u64
    }

    pub(crate) fn is_reached(&self) -> bool {
        self.frequencies().is_reached()
    }

    pub(crate) fn context(&self) -> Context {
        let mut content = self.subject.contents[self.id];
        if self.weights != Weights::default() {
            content = Digest::of((content, self.weights));
        }
        Context {
            content,
            machine: self.machine,
            program: self.subject.name.clone(),
            routine: self.routine().name.clone(),
        }
    }

    pub(crate) fn question(&self, kind: Kind, settings: String, conditions: String) -> Question {
        Question {
            context: self.context(),
            kind,
            settings,
            conditions,
        }
    }

    /// Built, cleaned up and checked.
    pub(crate) fn allocate(&self, spec: &Spec) -> Result<TimedAllocation, Error> {
        allocate(self.input(), spec, self.machine)
    }
}

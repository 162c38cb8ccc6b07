//! What a family declares about itself: its name, its parameters and the machines that it serves.

use std::fmt::Debug;
use std::time::Instant;

use spillway_ir::{Class, Machine, MachineKind, Routine, Weights};

use crate::parameter::assignments;
use crate::shared::constraints::{Repair, Skill};
use crate::{
    AllocError, Allocation, Allocator, Decision, Lowered, NativePeer, Parameter, PeerAlgorithm,
    Settings,
};

/// An allocator family.
#[derive(Debug)]
pub struct Entry {
    pub name: &'static str,
    pub description: &'static str,
    pub parameters: &'static [Parameter],
    pub presets: &'static [Preset],
    /// More settings that are often good, for a search to begin with.
    pub(crate) starts: &'static [&'static str],
    /// What a formula or a command can decide in its place.
    pub decision: Option<Decision>,
    pub(crate) reach: Reach,
    /// The fewest registers of a class, besides the machine's reserved ones, that it can work with.
    pub(crate) needs: fn(&Machine, Class) -> u32,
    pub(crate) start: Start,
}

type Started<'a> = Box<dyn Allocator + 'a>;

/// Only a family that is labelled profile-guided can see a profile.
#[derive(Debug)]
pub(crate) enum Start {
    Static(for<'a> fn(&'a Routine, Machine) -> Started<'a>),
    /// It minimises the cost that the weights state.
    Weighted(for<'a> fn(WeightedInput<'a>) -> Started<'a>),
    Guided(for<'a> fn(&'a Lowered<'a>) -> Started<'a>),
    /// It reads the annotation of an offline stage.
    Annotated(for<'a> fn(&'a Lowered<'a>) -> Started<'a>),
    /// It gets the routine before lowering, and may reorder it.
    Reordering(for<'a> fn(&'a Routine, Machine) -> Started<'a>),
    /// Where the routine's own compiler has the algorithm, that is used instead.
    Peer(
        PeerAlgorithm,
        for<'a> fn(&'a Routine, Machine, PeerAlgorithm) -> Started<'a>,
    ),
    Plugged(&'static dyn PlugIn),
    /// It gets the lowered routine, and then the routine as it was before.
    External(for<'a> fn(&'a Routine, &'a Routine, Machine) -> Started<'a>),
}

/// A lowered routine without its profile.
#[derive(Clone, Copy)]
pub(crate) struct WeightedInput<'a> {
    pub(crate) routine: &'a Routine,
    pub(crate) machine: Machine,
    pub(crate) weights: Weights,
    /// Whether a repair follows, which may write any register.
    pub(crate) is_repaired: bool,
}

impl<'a> WeightedInput<'a> {
    pub(crate) fn new(lowered: &'a Lowered) -> Self {
        Self {
            routine: lowered,
            machine: lowered.machine(),
            weights: lowered.weights(),
            is_repaired: lowered.needs_repair(Skill::Irregular),
        }
    }
}

/// A family that a program adds as it starts.
pub(crate) trait PlugIn: Debug + Sync {
    fn start<'a>(&self, routine: &'a Routine, machine: Machine) -> Started<'a>;
}

/// The machines that a family can allocate for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reach {
    pub(crate) pairs: bool,
    pub(crate) conventions: bool,
    pub(crate) skill: Skill,
    /// The most integer registers, besides reserved ones.
    pub(crate) registers: u32,
}

impl Reach {
    pub(crate) const EVERY_MACHINE: Reach = Reach {
        pairs: true,
        conventions: true,
        skill: Skill::Irregular,
        registers: Machine::MAX_REGISTERS,
    };

    /// Every machine too, but irregular operations are repaired afterwards.
    pub(crate) const WITH_REPAIR: Reach = Reach {
        skill: Skill::Calls,
        ..Self::EVERY_MACHINE
    };
}

/// Settings with a name of their own.
#[derive(Debug)]
pub struct Preset {
    pub name: &'static str,
    pub description: &'static str,
    /// `key=value,key=value`
    pub settings: &'static str,
}

impl Entry {
    /// The defaults, changed by one of the family's own lists, such as a preset's.
    pub(crate) fn settings(&self, list: &str) -> Settings {
        let mut settings = Settings::defaults(self.parameters);
        for (key, text) in assignments(list) {
            let index = self.parameters.iter().position(|it| it.answers_to(key));
            let index = index.expect("a family's lists name its own parameters");
            let value = self.parameters[index].parse(&text);
            settings.values[index] = value.expect("a family's lists give valid values");
        }
        settings
    }

    /// Whether the parameter does nothing under a user's heuristic.
    pub(crate) fn heuristic_replaces(&self, parameter: &Parameter) -> bool {
        self.decision.is_some_and(|it| it.replaces(parameter.name))
    }

    pub fn is_plugged(&self) -> bool {
        matches!(self.start, Start::Plugged(_))
    }

    pub fn peer_algorithm(&self) -> Option<PeerAlgorithm> {
        match self.start {
            Start::Peer(algorithm, _) => Some(algorithm),
            _ => None,
        }
    }

    pub fn is_profile_guided(&self) -> bool {
        matches!(self.start, Start::Guided(_))
    }

    /// Whether its allocation depends on the weights.
    pub fn reads_weights(&self) -> bool {
        matches!(self.start, Start::Weighted(_) | Start::Guided(_))
    }

    /// Whether it changes the order of the input's operations itself.
    pub fn reorders(&self) -> bool {
        matches!(self.start, Start::Reordering(_))
    }

    /// Whether the family can allocate for this kind of machine, at some k.
    pub fn serves(&self, kind: MachineKind) -> bool {
        self.refusal(kind).is_none()
    }

    fn refusal(&self, kind: MachineKind) -> Option<AllocError> {
        if kind.has_pairs() && !self.reach.pairs {
            return Some(AllocError::Pairs(kind));
        }
        if kind.is_native() && self.reads_the_input() {
            return Some(AllocError::OwnConstraints);
        }
        (!kind.is_regular() && !self.reach.conventions).then_some(AllocError::Constrained(kind))
    }

    /// Whether it works on the routine as it was before lowering.
    fn reads_the_input(&self) -> bool {
        matches!(self.start, Start::Annotated(_) | Start::Reordering(_))
    }

    /// Whether the machine has registers enough for any routine.
    pub fn fits(&self, machine: &Machine) -> bool {
        let fits = |class| machine.size(class) >= self.need(machine, class);
        Class::ALL.into_iter().all(fits)
    }

    /// Whether it can allocate any routine for this machine.
    pub fn suits(&self, machine: &Machine) -> bool {
        self.serves(machine.kind())
            && self.fits(machine)
            && machine.k() <= self.maximum_k(machine.kind())
    }

    fn need(&self, machine: &Machine, class: Class) -> u32 {
        machine.reserved(class) + (self.needs)(machine, class)
    }

    /// The first built-in machine that it serves.
    pub fn first_machine(&self) -> MachineKind {
        let mut kinds = MachineKind::all().into_iter();
        kinds.find(|&kind| self.serves(kind)).unwrap_or_default()
    }

    pub fn maximum_k(&self, kind: MachineKind) -> u32 {
        let reserved =
            Machine::new(kind, Machine::MAX_REGISTERS).map_or(0, |all| all.reserved(Class::Int));
        (self.reach.registers + reserved).min(Machine::MAX_REGISTERS)
    }

    /// The least k at which the routine can be allocated on this kind of machine.
    pub fn minimum_k(&self, routine: &Routine, machine: &Machine) -> u32 {
        let needs = self.needs(routine, machine).map(|(k, _)| k);
        needs.fold(machine.kind().minimum_k(), u32::max)
    }

    /// The size that each file must have, if the routine uses it.
    fn needs(&self, routine: &Routine, machine: &Machine) -> impl Iterator<Item = (u32, Class)> {
        let is_used = |&class: &Class| routine.vregs.values().any(|ty| ty.class() == class);
        let need = |class| (self.need(machine, class), class);
        Class::ALL.into_iter().filter(is_used).map(need)
    }

    /// Whether the family can allocate the routine on this machine, under some setting.
    pub fn accepts(&self, routine: &Routine, machine: &Machine) -> Result<(), AllocError> {
        self.refusal(machine.kind()).map_or(Ok(()), Err)?;
        if self.reads_the_input() && routine.states_constraints() {
            return Err(AllocError::OwnConstraints);
        }
        let k = machine.k();
        let maximum = self.maximum_k(machine.kind());
        if k > maximum {
            return Err(AllocError::TooManyRegisters { k, maximum });
        }
        let unmet = self
            .needs(routine, machine)
            .filter(|&(minimum, class)| machine.size(class) < minimum);
        unmet.max().map_or(Ok(()), |(minimum, class)| {
            Err(AllocError::TooFewRegisters {
                class,
                k: machine.size(class),
                minimum,
            })
        })
    }

    pub fn start<'a>(&self, lowered: &'a Lowered) -> Result<Box<dyn Allocator + 'a>, AllocError> {
        if let Some((peer, algorithm)) = lowered.native_peer().zip(self.peer_algorithm()) {
            return Ok(Box::new(Native(peer, algorithm, lowered.machine())));
        }
        let allocator = self.start_unrepaired(lowered)?;
        if !lowered.needs_repair(self.reach.skill) {
            return Ok(allocator);
        }
        let repair = Repair::new(lowered.input(), lowered.machine());
        Ok(Box::new(Repaired { allocator, repair }))
    }

    /// Its allocations meet only the constraints that it knows.
    pub(crate) fn start_unrepaired<'a>(
        &self,
        lowered: &'a Lowered,
    ) -> Result<Started<'a>, AllocError> {
        let (routine, machine) = (lowered.for_skill(self.reach.skill), lowered.machine());
        self.accepts(lowered.input(), &machine)?;
        Ok(match self.start {
            Start::Static(start) => start(routine, machine),
            Start::Weighted(start) => start(WeightedInput::new(lowered)),
            Start::Guided(start) | Start::Annotated(start) => start(lowered),
            Start::Reordering(start) => start(lowered.input(), machine),
            Start::Peer(algorithm, start) => start(routine, machine, algorithm),
            Start::Plugged(plugged) => plugged.start(routine, machine),
            Start::External(start) => start(routine, lowered.input(), machine),
        })
    }
}

struct Native<'a>(&'a dyn NativePeer, PeerAlgorithm, Machine);

impl Allocator for Native<'_> {
    fn allocate(&mut self, _: &Settings) -> Result<Allocation, AllocError> {
        self.0.allocate(self.1, self.2)
    }
}

struct Repaired<'a> {
    allocator: Started<'a>,
    repair: Repair<'a>,
}

impl Allocator for Repaired<'_> {
    fn allocate(&mut self, settings: &Settings) -> Result<Allocation, AllocError> {
        let mut allocation = self.allocator.allocate(settings)?;
        let started = Instant::now();
        self.repair.apply(&mut allocation.routine)?;
        allocation.time = allocation.time.map(|own| own + started.elapsed());
        Ok(allocation)
    }
}

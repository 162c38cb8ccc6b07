//! Allocators, and parts of allocators, that a program adds to the registry as it starts.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;

use spillway_ir::limits::TooManyInterferences;
use spillway_ir::{Class, Machine, Routine};

use crate::convention::{save_across_calls, shuffle};
use crate::registry::{Reach, Start};
use crate::{
    ALLOCATORS, AllocError, Allocation, Allocator, Entry, Parameter, Settings, Spec, briggs,
    priority,
};

static PLUGGED: OnceLock<Vec<Entry>> = OnceLock::new();

/// A live range that `briggs` could spill, when simplify is stuck.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SpillCandidate {
    /// Of its spill code: 2 for a load or store and 1 for a recomputation, times 10 for each loop.
    pub cost: f64,
    /// Its neighbours that are still in the graph. An edge to or from a pair counts 2.
    pub degree: f64,
    /// Bernstein's: the ranges live with it, summed over its operations, times 5 for each loop.
    pub area: f64,
}

/// A live range, or a piece of one, that `priority` has yet to colour.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct LiveRange {
    /// What a register would save, by Chow and Hennessy's estimate. It is positive.
    pub savings: f64,
    /// How many blocks it spans.
    pub blocks: f64,
    /// Whether it can be recomputed.
    pub is_constant: bool,
}

pub(crate) type SpillChoice = fn(&SpillCandidate) -> f64;
pub(crate) type PriorityOf = fn(&LiveRange) -> f64;

/// It may ignore the calling convention. The error says what it left undone.
pub type Allocate = fn(&Routine, Machine, &Settings) -> Result<Routine, String>;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Plugged {
    Whole(Allocate),
    SpillChoice(SpillChoice),
    Priority(PriorityOf),
}

impl Entry {
    /// `needs` is the fewest registers of a class that it can work with.
    pub fn of_allocator(
        (name, description): (&'static str, &'static str),
        parameters: Vec<Parameter>,
        needs: fn(&Machine, Class) -> u32,
        allocate: Allocate,
    ) -> Self {
        Self {
            name,
            description,
            parameters: parameters.leak(),
            presets: &[],
            starts: &[],
            reach: Reach {
                irregular_operations: false,
                ..Reach::EVERY_MACHINE
            },
            needs,
            start: Start::Plugged(Plugged::Whole(allocate)),
        }
    }

    /// `briggs`, with this in the place of its metric.
    pub fn of_spill_choice(
        (name, description): (&'static str, &'static str),
        choice: SpillChoice,
    ) -> Self {
        Self {
            name,
            description,
            parameters: defaults_of("briggs", &briggs::METRIC),
            start: Start::Plugged(Plugged::SpillChoice(choice)),
            ..briggs::ENTRY
        }
    }

    /// `engineered`, with this in the place of its priority function.
    pub fn of_priority((name, description): (&'static str, &'static str), of: PriorityOf) -> Self {
        Self {
            name,
            description,
            parameters: defaults_of("engineered", &priority::PRIORITY_FUNCTION),
            presets: &[],
            starts: &[],
            start: Start::Plugged(Plugged::Priority(of)),
            ..priority::ENTRY
        }
    }

    pub fn is_plugged(&self) -> bool {
        matches!(self.start, Start::Plugged(_))
    }
}

/// An allocator's parameters but one, with its settings as their defaults.
fn defaults_of(name: &str, replaced: &Parameter) -> &'static [Parameter] {
    let spec: Spec = name.parse().expect("it is registered");
    let kept = spec
        .settings()
        .iter()
        .filter(|it| it.0.name != replaced.name);
    Vec::from_iter(kept.map(|(&parameter, default)| Parameter {
        default,
        ..parameter
    }))
    .leak()
}

/// Adds to [`allocators`]. Only the first call in a process has an effect.
pub fn plug_in(entries: Vec<Entry>) {
    PLUGGED.get_or_init(|| entries);
}

/// The built-in families, and then those that were plugged in.
pub fn allocators() -> impl Iterator<Item = &'static Entry> {
    ALLOCATORS.iter().chain(PLUGGED.get().into_iter().flatten())
}

impl Plugged {
    pub(crate) fn start(self, routine: &Routine, machine: Machine) -> Box<dyn Allocator + '_> {
        Box::new(Guarded(match self {
            Self::Whole(allocate) => Box::new(Whole {
                routine,
                machine,
                allocate,
            }),
            Self::SpillChoice(choice) => briggs::choosing_by(choice, routine, machine),
            Self::Priority(of) => priority::ordered_by(of, routine, machine),
        }))
    }
}

struct Whole<'a> {
    routine: &'a Routine,
    machine: Machine,
    allocate: Allocate,
}

impl Allocator for Whole<'_> {
    fn allocate(&mut self, settings: &Settings) -> Result<Allocation, AllocError> {
        let mut code =
            (self.allocate)(self.routine, self.machine, settings).map_err(AllocError::Bug)?;
        save_across_calls(&mut code, &self.machine);
        shuffle(&mut code, &self.machine);
        Ok(code.into())
    }
}

/// Turns a panic into an error, which names the routine and loses no other work. A plug-in that asks
/// for too large a graph unwinds too, with the refusal.
struct Guarded<'a>(Box<dyn Allocator + 'a>);

impl Allocator for Guarded<'_> {
    fn allocate(&mut self, settings: &Settings) -> Result<Allocation, AllocError> {
        catch_unwind(AssertUnwindSafe(|| self.0.allocate(settings))).unwrap_or_else(|payload| {
            match payload.downcast::<TooManyInterferences>() {
                Ok(too_many) => Err(AllocError::Interferences(*too_many)),
                Err(payload) => Err(AllocError::Bug(describe_panic(&*payload))),
            }
        })
    }
}

pub fn describe_panic(payload: &(dyn Any + Send)) -> String {
    let owned = payload.downcast_ref::<String>().map(String::as_str);
    match owned.or_else(|| payload.downcast_ref::<&str>().copied()) {
        Some(message) => format!("it panicked: {message}"),
        None => "it panicked".to_owned(),
    }
}

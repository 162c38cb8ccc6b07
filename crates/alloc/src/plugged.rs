//! Allocators, and parts of allocators, that a program adds to the registry as it starts.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use spillway_ir::limits::TooManyInterferences;
use spillway_ir::{Class, Machine, Routine};

use crate::entry::{PlugIn, Reach, Start};
use crate::families::briggs::{self, SpillChoice};
use crate::families::priority::{self, PriorityOf};
use crate::shared::constraints::Skill;
use crate::shared::convention::{save_across_calls, shuffle};
use crate::{AllocError, Allocation, Allocator, Entry, Parameter, Settings};

/// It may ignore the calling convention, and all other constraints. The error says what it left undone.
pub type Allocate = fn(&Routine, Machine, &Settings) -> Result<Routine, String>;

#[derive(Clone, Copy, Debug)]
enum Plugged {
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
                skill: Skill::Calls,
                ..Reach::EVERY_MACHINE
            },
            needs,
            start: Plugged::Whole(allocate).leak(),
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
            parameters: defaults_of(&briggs::ENTRY.settings(""), &briggs::METRIC),
            start: Plugged::SpillChoice(choice).leak(),
            ..briggs::ENTRY
        }
    }

    /// `engineered`, with this in the place of its priority function.
    pub fn of_priority((name, description): (&'static str, &'static str), of: PriorityOf) -> Self {
        let engineered = priority::ENTRY.settings(priority::ENGINEERED.settings);
        Self {
            name,
            description,
            parameters: defaults_of(&engineered, &priority::PRIORITY_FUNCTION),
            presets: &[],
            starts: &[],
            start: Plugged::Priority(of).leak(),
            ..priority::ENTRY
        }
    }
}

/// An allocator's parameters but one, with its settings as their defaults.
fn defaults_of(settings: &Settings, replaced: &Parameter) -> &'static [Parameter] {
    let kept = settings.iter().filter(|it| it.0.name != replaced.name);
    Vec::from_iter(kept.map(|(&parameter, default)| Parameter {
        default,
        ..parameter
    }))
    .leak()
}

impl Plugged {
    fn leak(self) -> Start {
        Start::Plugged(Box::leak(Box::new(self)))
    }
}

impl PlugIn for Plugged {
    fn start<'a>(&self, routine: &'a Routine, machine: Machine) -> Box<dyn Allocator + 'a> {
        Box::new(Guarded(match *self {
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

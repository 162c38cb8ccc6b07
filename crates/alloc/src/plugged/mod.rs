//! Allocators, and parts of allocators, that a program adds to the registry as it starts.

mod allocation;
mod routine;

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use spillway_ir::limits::TooManyInterferences;
use spillway_ir::{self as ir, Class, Machine};

use crate::entry::{PlugIn, Reach, Start};
use crate::families::{briggs, priority};
use crate::heuristic::Heuristic;
use crate::shared::convention::{save_across_calls, shuffle};
use crate::{AllocError, Allocator, Entry, LiveRange, Parameter, Settings, SpillCandidate};
pub use allocation::{Allocation, Move, Place};
pub use routine::{Block, Operation, Register, Routine, Value};

/// It may ignore the calling convention, and all other constraints.
pub type Allocate = fn(&Routine, &Settings) -> Allocation;

#[derive(Clone, Debug)]
enum Plugged {
    Whole(Allocate),
    /// A family, with this in the place of its own heuristic.
    Within(&'static Entry, Heuristic),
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
            decision: None,
            reach: Reach::WITH_REPAIR,
            needs,
            start: Plugged::Whole(allocate).leak(),
        }
    }

    /// `briggs`, with this in the place of its metric.
    pub fn of_spill_choice(
        named: (&'static str, &'static str),
        choice: fn(&SpillCandidate) -> f64,
    ) -> Self {
        Self::within(named, &briggs::ENTRY, "", Heuristic::SpillChoice(choice))
    }

    /// `engineered`, with this in the place of its priority function.
    pub fn of_priority(named: (&'static str, &'static str), of: fn(&LiveRange) -> f64) -> Self {
        let settings = priority::ENGINEERED.settings;
        Self::within(named, &priority::ENTRY, settings, Heuristic::Priority(of))
    }

    /// It has those of the family's parameters that still act, with the settings of `list` as their defaults.
    fn within(
        (name, description): (&'static str, &'static str),
        family: &'static Entry,
        list: &str,
        heuristic: Heuristic,
    ) -> Self {
        let settings = family.settings(list);
        let kept = settings
            .iter()
            .filter(|it| !family.heuristic_replaces(it.0));
        let parameters = kept.map(|(&parameter, default)| Parameter {
            default,
            ..parameter
        });
        Self {
            name,
            description,
            parameters: Vec::from_iter(parameters).leak(),
            presets: &[],
            starts: &[],
            decision: None,
            reach: family.reach,
            needs: family.needs,
            start: Plugged::Within(family, heuristic).leak(),
        }
    }
}

impl Plugged {
    fn leak(self) -> Start {
        Start::Plugged(Box::leak(Box::new(self)))
    }
}

impl PlugIn for Plugged {
    fn start<'a>(&self, routine: &'a ir::Routine, machine: Machine) -> Box<dyn Allocator + 'a> {
        Box::new(Guarded(match self {
            &Self::Whole(allocate) => Box::new(Whole {
                routine,
                machine,
                allocate,
            }),
            Self::Within(family, heuristic) => {
                let Start::Static(start) = family.start else {
                    unreachable!("both families read only the routine");
                };
                Box::new(Within(start(routine, machine), heuristic.clone()))
            }
        }))
    }
}

struct Whole<'a> {
    routine: &'a ir::Routine,
    machine: Machine,
    allocate: Allocate,
}

impl Allocator for Whole<'_> {
    fn allocate(&mut self, settings: &Settings) -> Result<crate::Allocation, AllocError> {
        let routine = Routine::new(self.routine, self.machine);
        finish((self.allocate)(&routine, settings), &routine)
    }
}

/// Writes the code, with that of the calling convention.
pub(crate) fn finish(
    decided: Allocation,
    routine: &Routine,
) -> Result<crate::Allocation, AllocError> {
    let mut code = decided.apply(routine).map_err(AllocError::Bug)?;
    save_across_calls(&mut code, &routine.machine);
    shuffle(&mut code, &routine.machine);
    Ok(code.into())
}

struct Within<'a>(Box<dyn Allocator + 'a>, Heuristic);

impl Allocator for Within<'_> {
    fn allocate(&mut self, settings: &Settings) -> Result<crate::Allocation, AllocError> {
        self.0.allocate(&Settings {
            heuristic: Some(self.1.clone()),
            ..settings.clone()
        })
    }
}

/// Turns a panic into an error, which names the routine and loses no other work. A plug-in that asks
/// for too large a graph unwinds too, with the refusal.
struct Guarded<'a>(Box<dyn Allocator + 'a>);

impl Allocator for Guarded<'_> {
    fn allocate(&mut self, settings: &Settings) -> Result<crate::Allocation, AllocError> {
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

//! Optimistic scheduling with rescheduling (Barany and Krall, "Optimistic Integrated Instruction
//! Scheduling and Register Allocation").
//!
//! The routine is scheduled for latency, and a linear scan walks that schedule. Where it finds no
//! free register it may spill, as `linear-scan` would, or undo the schedule there ([`moves`]):
//!
//! ```text
//! load c => 4    load c => 4
//! load d => 5    load d => 5
//! load e => 7    load e => 7
//! load a => 1    add 4, 5 => 6    hoisted, since it ends two ranges and starts one
//! add 4, 5 => 6  load a => 1
//! ```
//!
//! The poster gives the idea and one example. The costs and the search for moves are ours.

mod moves;
mod registers;
mod sweep;

use rustc_hash::FxHashSet;
use spillway_ir::{Class, Machine, PerClass, Routine};
use spillway_sched::Scheduler;

use super::entries::{HOLES, LINEAR_SCAN, SPILL};
use super::form::Form;
use super::scan::{Scan, Victim};
use super::{everywhere, registers};
use crate::entry::Start;
use crate::{AllocError, Allocation, Allocator, Entry, Parameter, Settings, lower};

pub(crate) const RESCHEDULING: Entry = Entry {
    name: "rescheduling",
    description: "Barany and Krall's linear scan, which undoes a latency schedule where registers run out",
    parameters: &[
        STALL_WEIGHT,
        REACH,
        HOIST,
        SINK,
        THROUGH_FIRST,
        SPILL,
        HOLES,
    ],
    start: Start::Reordering(|input, machine| {
        let mut optimistic = input.clone();
        spillway_sched::schedule(&mut optimistic, Scheduler::Latency, &machine);
        Box::new(Rescheduling {
            optimistic,
            machine,
        })
    }),
    ..LINEAR_SCAN
};

const STALL_WEIGHT: Parameter = Parameter::integer(
    "stall-weight",
    "What a cycle of stall weighs, as a percentage of a cycle of spill code",
    (0, 100, 100_000),
    &[0, 25, 50, 100, 200, 400],
);
const REACH: Parameter = Parameter::integer(
    "reach",
    "The most operations that move to free one register; with 0, none ever does",
    (0, 32, 1000),
    &[2, 8, 32],
);
const HOIST: Parameter = Parameter::integer(
    "hoist",
    "How many operations above the point of the spill a hoisted one may go",
    (0, 0, 1000),
    &[0, 1, 4],
);
const SINK: Parameter = Parameter::flag(
    "sink",
    "An operation that starts a range may also be sunk",
    true,
);
const THROUGH_FIRST: Parameter = Parameter::flag(
    "through-first",
    "Values that only live through the innermost loop are spilled first",
    true,
);

#[derive(Clone, Copy)]
struct Options {
    stall_percent: u32,
    reach: usize,
    hoist: usize,
    sink: bool,
    through_first: bool,
    victim: Victim,
    has_holes: bool,
}

struct Rescheduling {
    optimistic: Routine,
    machine: Machine,
}

impl Allocator for Rescheduling {
    fn allocate(&mut self, settings: &Settings) -> Result<Allocation, AllocError> {
        let options = Options {
            stall_percent: settings.integer(&STALL_WEIGHT),
            reach: settings.integer(&REACH) as usize,
            hoist: settings.integer(&HOIST) as usize,
            sink: settings.flag(&SINK),
            through_first: settings.flag(&THROUGH_FIRST),
            victim: settings.choice(&SPILL, &Victim::ALL),
            has_holes: settings.flag(&HOLES),
        };
        let (machine, mut reordered) = (self.machine, self.optimistic.clone());
        let form = Form::new(&reordered, &machine);
        let spills = sweep::sweep(&mut reordered, &form, &machine, options);
        let spilled = Class::ALL.into_iter().flat_map(|class| {
            let values = form.values[class].values().zip(spills[class].values());
            values.filter_map(|(value, &is_spilled)| is_spilled.then_some(value.name))
        });
        let spilled = FxHashSet::from_iter(spilled);

        // What a machine demands of its operations may take registers that the sweep did not count.
        let lowered = lower(&reordered, machine)?;
        let form = Form::new(&lowered, &machine);
        let spills = PerClass::from_fn(|class| {
            let decided = form.values[class]
                .values()
                .map(|value| spilled.contains(&value.name));
            let scan = Scan::new(&form.problems[class], options.has_holes);
            scan.run(decided.collect(), registers(&machine, class), |var| {
                scan.rank(options.victim, var)
            })
        });
        let routine = everywhere::assign(&lowered, machine, &form, &spills);
        Ok(Allocation {
            reordered: Some(reordered),
            ..routine.into()
        })
    }
}

//! The Chaitin-Briggs allocator (Briggs, Cooper and Torczon, "Improvements to Graph Coloring
//! Register Allocation" and "Rematerialization"), and Chaitin's, which it refines.
//!
//! Each of its [`Rounds`] coalesces, estimates spill costs, simplifies and selects. Every result in
//! Spillway is divided by this allocator's, so by default it has all of Briggs's refinements.

mod candidates;
mod coalesce;
mod colour;
mod colour_costs;
mod degrees;
mod iterated;
mod options;
mod select;

use spillway_ir::{Class, Machine, Routine, VReg};

use crate::entry::{Reach, Start};
use crate::heuristic::Scorer;
use crate::shared::colouring::Rounds;
use crate::shared::convention::save_across_calls;
use crate::{AllocError, Allocation, Allocator, Decision, Entry, Settings};
use options::Options;

pub(crate) const ENTRY: Entry = Entry {
    name: "briggs",
    description: "Chaitin-Briggs: optimistic colouring, coalescing and rematerialisation",
    parameters: options::OF_BRIGGS,
    presets: &[],
    starts: &[],
    decision: Some(Decision::Spill),
    reach: Reach::EVERY_MACHINE,
    needs: |machine: &Machine, class: Class| 2 * machine.widest(class),
    start: Start::Static(|routine, machine| start(routine, machine, Options::briggs)),
};

pub(crate) const CHAITIN: Entry = Entry {
    name: "chaitin",
    description: "Chaitin's pessimistic colouring, rematerialising only whole constant ranges",
    parameters: options::OF_CHAITIN,
    start: Start::Static(|routine, machine| start(routine, machine, Options::chaitin)),
    ..ENTRY
};

/// After this many rounds, spilled ranges stop sharing reloads. Each spill then leaves only ranges
/// that are sure of a colour, so the rounds end.
const SHARING_ROUNDS: u32 = 12;

fn start(
    routine: &Routine,
    machine: Machine,
    options: fn(&Settings) -> Options,
) -> Box<dyn Allocator + '_> {
    Box::new(Briggs {
        routine,
        machine,
        options,
    })
}

struct Briggs<'a> {
    routine: &'a Routine,
    machine: Machine,
    options: fn(&Settings) -> Options,
}

impl Allocator for Briggs<'_> {
    fn allocate(&mut self, settings: &Settings) -> Result<Allocation, AllocError> {
        let options = (self.options)(settings);
        Scorer::with(settings, Decision::Spill, |scorer| {
            self.run(options, scorer)
        })
    }
}

impl Briggs<'_> {
    fn run(&self, options: Options, scorer: Option<&Scorer>) -> Result<Allocation, AllocError> {
        let mut rounds = Rounds::new(self.routine, self.machine, options.remat)?;
        let mut round = 0;
        let colouring = loop {
            round += 1;
            coalesce::coalesce(&mut rounds, &options, scorer);
            let planner = rounds.planner();
            let (costs, mut plan) = planner.spill_costs(options.sharing);
            let colouring = colour::colour(&rounds, &costs, &options, scorer);
            if colouring.spilled.is_empty() {
                break colouring;
            }
            let unshared = |&range: &VReg| round > SHARING_ROUNDS || !costs[range].is_finite();
            planner.stop_sharing(
                &mut plan,
                colouring.spilled.iter().copied().filter(unshared),
            );
            rounds.spill(&colouring, &plan)?;
        };
        let mut code = rounds.finish(&colouring);
        save_across_calls(&mut code, &self.machine);
        Ok(code.into())
    }
}

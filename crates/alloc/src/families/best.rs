//! The least cost that we can reach on a given profile: executed operations, with spill code
//! weighted.
//!
//! It is `ssa` with real frequencies, and with [`Lagrangian`] relaxation in place of Belady's rule.
//! Copies, jumps and callee-saved registers are beyond the model. So it makes several allocations,
//! adds those of a portfolio of other allocators, and keeps the one that counts least.

use spillway_ir::{Block, Estimate, Routine, RoutineProfile, Weights, count};

use crate::entry::Start;
use crate::families::ssa::{self, Options, Prepared, Remat, hoist};
use crate::families::{briggs, decoupled, priority};
use crate::shared::assignment::Effort;
use crate::shared::flow::{Flow, Frequencies, Weight};
use crate::shared::placement::Lagrangian;
use crate::{AllocError, Allocation, Allocator, Entry, Lowered, Parameter, Settings};

pub(crate) const ENTRY: Entry = Entry {
    name: "best",
    description: "Profile-guided: minimum cuts at Lagrangian prices, or another allocator's result if that is better",
    parameters: &[BUDGET],
    start: Start::Guided(|lowered| Box::new(Best(lowered))),
    ..ssa::ENTRY
};

pub(crate) const BUDGET: Parameter = Parameter::integer(
    "budget",
    "The most trials for a routine: each is a round of the Lagrangian relaxation, or another allocator's turn",
    (1, 64, 1_000_000),
    &[],
);

/// The other allocators that get a turn, with their settings. The likeliest to win come first.
const PORTFOLIO: [(&Entry, &str); 6] = [
    (&ssa::ENTRY, ""),
    (&briggs::ENTRY, ""),
    (&priority::ENTRY, priority::ENGINEERED.settings),
    (&decoupled::LINEAR_SCAN, ""),
    (&briggs::CHAITIN, ""),
    (&priority::ENTRY, priority::CLASSIC.settings),
];
const TRIALS_PER_TURN: u32 = 10;

/// What the static estimate weighs beside the profile, so that code that never ran is not ruined.
const ESTIMATE_SHARE: f64 = 0.001;
/// The relaxation stops once its gap is within one part in so many of the routine's count.
const PRECISION: Weight = 10_000;
/// A jump is often shared between two loads or stores.
const JUMP_PERCENT: u32 = 50;
/// Settings of `ssa`'s `thrift`. Under a calling convention, each is tried.
const CALLEE_SAVED_PERCENTS: [u32; 3] = [300, 100, 1500];
const EFFORT: Effort = Effort {
    segments: 256,
    indirect_sweeps: 2,
};

struct Best<'a>(&'a Lowered<'a>);

impl Allocator for Best<'_> {
    fn allocate(&mut self, settings: &Settings) -> Result<Allocation, AllocError> {
        let (lowered, budget) = (self.0, settings.integer(&BUDGET));
        let (machine, profile) = (lowered.machine(), lowered.profile());
        if profile.is_some_and(|profile| profile.entries == 0) {
            return ssa::ENTRY
                .start_unrepaired(lowered)?
                .allocate(&ssa::ENTRY.settings(""));
        }
        // They compete before any repair, so each must have met the same constraints.
        let is_alike = |entry: &Entry| {
            entry.reach.skill == ENTRY.reach.skill || !lowered.needs_repair(entry.reach.skill)
        };
        let others = PORTFOLIO
            .iter()
            .filter(|(entry, _)| is_alike(entry) && entry.accepts(lowered, &machine).is_ok());
        let others = Vec::from_iter(others.take((budget / TRIALS_PER_TURN) as usize));
        let rounds = budget - others.len() as u32;
        let pools = if machine.kind().has_convention() {
            rounds.min(CALLEE_SAVED_PERCENTS.len() as u32)
        } else {
            1
        };
        // The allocation for unit weights competes too, so stating weights never raises their cost.
        let weights = lowered.weights();
        let mut objectives = vec![weights, Weights::default()];
        objectives.dedup();
        let own = objectives.into_iter().flat_map(|objective| {
            let percents = CALLEE_SAVED_PERCENTS[..pools as usize].iter();
            percents.map(move |&percent| (percent, objective))
        });
        let own =
            own.map(|(percent, objective)| self.by_relaxation(percent, rounds / pools, objective));
        let theirs = others.iter().filter_map(|(entry, list)| {
            let allocation = entry
                .start_unrepaired(lowered)
                .ok()?
                .allocate(&entry.settings(list));
            Some(allocation.ok()?.routine)
        });
        let estimate = profile.is_none().then(|| Estimate::new(lowered));
        let best = own.chain(theirs).min_by_key(|allocated| {
            let mut routine = allocated.clone();
            spillway_opt::clean_up(&mut routine, &machine);
            let estimated = estimate.as_ref().map(|estimate| estimate.count(&routine));
            let counts = estimated.or(profile.map(|profile| count(&routine, profile)));
            counts.map(|counts| counts.cost(weights))
        });
        Ok(best.expect("the budget is at least 1").into())
    }
}

impl Best<'_> {
    fn by_relaxation(&self, callee_saved_percent: u32, rounds: u32, weights: Weights) -> Routine {
        let (routine, machine) = (&**self.0, self.0.machine());
        let options = Options {
            remat: Remat::Anywhere,
            hoist: true,
            jump_percent: JUMP_PERCENT,
            callee_saved_percent,
            weights,
            ..Options::default()
        };
        let flow = Flow::new(routine);
        let estimated = Frequencies::estimate(routine, &flow, options.heuristics);
        let measure = |profile: &RoutineProfile| Frequencies::measured(routine, profile).0;
        let measured = self.0.profile().map(measure);
        let frequencies = measured.as_ref().map_or(estimated.clone(), |measured| {
            measured.blended(&estimated, ESTIMATE_SHARE)
        });
        let frequencies = frequencies.with_room_for(weights.load.max(weights.store).rounded());
        let work = |block: &Block| {
            let ops = block.ops.len() as Weight;
            frequencies.block(block).saturating_mul(ops) / PRECISION
        };
        let tolerance = routine.blocks.values().map(work).sum();

        let prepared = Prepared::new(routine, machine, flow, &frequencies, &options);
        let never_ran = |block: &Block| measured.as_ref().is_some_and(|it| it.block(block) == 0);
        let spilled = prepared.spill(&prepared.runs(u32::MAX, never_ran), |_, model, _| {
            let model = model.reduced();
            let mut lagrangian = Lagrangian::new(&model);
            lagrangian.run(rounds, tolerance);
            let locations = lagrangian.incumbent;
            (model, locations)
        });
        let mut allocated = prepared.assign(spilled, EFFORT);
        spillway_opt::remove_dead_code(&mut allocated, &machine);
        hoist(&mut allocated, &frequencies, weights);
        allocated
    }
}

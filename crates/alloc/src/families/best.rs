//! The least cost that we can reach on a given profile: executed operations, each at its price.
//!
//! It is `ssa` with real frequencies. A routine that runs little gets no more than that. In the others,
//! [`Relaxation`] takes the place of Belady's rule in the hot blocks, constants may be loaded anywhere,
//! and recolouring goes on for longer. Copies and jumps are partly beyond the model, so a portfolio
//! of other allocators competes with the result.

use spillway_ir::{Estimate, count};

use crate::entry::{Start, WeightedInput};
use crate::families::ssa::{self, DEAREST, Draft, Effort, Options, Relaxation, Remat, estimate};
use crate::families::{briggs, decoupled, priority};
use crate::shared::flow::{Frequencies, Weight};
use crate::{AllocError, Allocation, Allocator, Entry, Lowered, Parameter, Settings};

pub(crate) const ENTRY: Entry = Entry {
    name: "best",
    description: "Profile-guided: minimum cuts at Lagrangian prices, or another allocator's result if that is better",
    parameters: &[BUDGET, HOT],
    decision: None,
    start: Start::Guided(|lowered| Box::new(Best(lowered))),
    ..ssa::ENTRY
};

pub(crate) const BUDGET: Parameter = Parameter::integer(
    "budget",
    "The most trials for a routine: each is a round of the Lagrangian relaxation, or another allocator's turn",
    (1, 64, 1_000_000),
    &[],
);

const HOT: Parameter = Parameter::integer(
    "hot",
    "A block is hot if it runs at least once in so many of the whole program's operations",
    (1, 1_000_000, 1_000_000_000),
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

/// What the estimate weighs beside the profile, so that code which never ran is not ruined.
const ESTIMATE_SHARE: f64 = 0.01;

struct Best<'a>(&'a Lowered<'a>);

impl Allocator for Best<'_> {
    fn allocate(&mut self, settings: &Settings) -> Result<Allocation, AllocError> {
        let (lowered, budget) = (self.0, settings.integer(&BUDGET));
        let (draft, plain) = (Draft::new(WeightedInput::new(lowered)), Options::default());
        let estimated =
            estimate(&draft.routine, &draft.flow, plain.heuristics).with_room_for(DEAREST);
        let (frequencies, threshold) = match lowered.profile() {
            None => (estimated, 0),
            Some(profile) if profile.entries == 0 => {
                return Ok(draft.allocate(&estimated, &plain, None).into());
            }
            Some(profile) => {
                let (measured, unit) = Frequencies::measured(lowered, profile, DEAREST);
                let (ops, hot) = (
                    count(lowered, profile).ops,
                    u64::from(settings.integer(&HOT)),
                );
                let least_runs = lowered.program_ops().max(ops) / hot;
                let blended = measured.blended(&estimated, ESTIMATE_SHARE);
                if ops < least_runs.saturating_mul(lowered.size() as u64) {
                    return Ok(draft.allocate(&blended, &plain, None).into());
                }
                (
                    blended,
                    ((least_runs.max(1) as f64 * unit) as Weight).max(1),
                )
            }
        };
        let others = Vec::from_iter(self.portfolio().take((budget / TRIALS_PER_TURN) as usize));
        let thorough = Options {
            remat: Remat::Anywhere,

            span: u32::MAX,
            recolouring: Effort {
                segments: 256,
                visits: 100,
                reach: u32::MAX,
                sweeps: 8,
                indirect_from: Some(threshold),
            },
            relaxation: Some(Relaxation {
                rounds: budget - others.len() as u32,
                threshold,
            }),
            ..plain
        };
        let own = [draft.allocate(&frequencies, &thorough, None)];
        let theirs = others.iter().filter_map(|(entry, list)| {
            let allocation = entry
                .start_unrepaired(lowered)
                .ok()?
                .allocate(&entry.settings(list));
            Some(allocation.ok()?.routine)
        });
        let estimate = lowered.profile().is_none().then(|| Estimate::new(lowered));
        let best = own.into_iter().chain(theirs).min_by_key(|allocated| {
            let mut routine = allocated.clone();
            spillway_opt::clean_up(&mut routine, &lowered.machine());
            let estimated = estimate.as_ref().map(|estimate| estimate.count(&routine));
            let counts = estimated.or(lowered.profile().map(|profile| count(&routine, profile)));
            counts.map(|counts| counts.cost(lowered.weights()))
        });
        Ok(best.expect("it has made an allocation of its own").into())
    }
}

impl Best<'_> {
    /// They compete before any repair, so each must have met the same constraints.
    fn portfolio(&self) -> impl Iterator<Item = &(&'static Entry, &'static str)> {
        let lowered = self.0;
        PORTFOLIO.iter().filter(move |(entry, _)| {
            let is_alike =
                entry.reach.skill == ENTRY.reach.skill || !lowered.needs_repair(entry.reach.skill);
            is_alike && entry.accepts(lowered, &lowered.machine()).is_ok()
        })
    }
}

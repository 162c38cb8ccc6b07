//! One run of a search for one routine's settings. A trial is counted from the profile.

use sha2::{Digest, Sha256};
use spillway_alloc::{AllocError, Spec, Tuning};
use spillway_ir::{EntityRef, Machine, Routine, RoutineProfile, count, text};
use spillway_search::minimise;

use crate::Search;

/// The best that a run found.
#[derive(Clone, Debug)]
pub(crate) struct Tuned {
    pub(crate) spec: Spec,
    pub(crate) ops: u64,
    pub(crate) trials: u32,
}

/// A seed of its own for each routine, k and run, so that no two climbers share their luck. It
/// depends on the routine's code, not on its name or on what else is being measured.
pub(crate) fn derive_seed(seed: u64, routine: &Routine, machine: &Machine, run: u32) -> u64 {
    let mut hash = Sha256::new_with_prefix(format!("{seed} {} {run}", machine.k()));
    for block in routine.blocks.values() {
        block
            .ops
            .iter()
            .for_each(|op| hash.update(text::print_op(op)));
        block
            .targets()
            .for_each(|target| hash.update(format!(" {}\n", target.index())));
    }
    hash.finalize()
        .iter()
        .take(8)
        .fold(0, |seed, &byte| seed << 8 | u64::from(byte))
}

/// `on_trial` is called after each evaluation. A preset is itself the first trial, so that tuning
/// it never makes it worse.
pub(crate) fn tune(
    (routine, profile): (&Routine, &RoutineProfile),
    machine: Machine,
    spec: &Spec,
    search: &Search,
    seed: u64,
    on_trial: impl Fn(),
) -> Result<Option<Tuned>, AllocError> {
    let mut allocator = spec.entry().start(routine, machine)?;
    let mut trial = |spec: &Spec| {
        let mut allocated = allocator.allocate(spec.settings())?;
        spillway_opt::clean_up(&mut allocated, &machine);
        on_trial();
        Ok(count(&allocated, profile).ops)
    };
    let preset = spec.names_a_preset().then(|| trial(spec)).transpose()?;
    let spent = u32::from(preset.is_some());
    let tuning = Tuning::new(spec, &machine);
    let mut strategy = search
        .strategy
        .start(&tuning.space(), search.patience, seed);
    let budget = search.budget.saturating_sub(spent);
    let outcome = minimise(strategy.as_mut(), budget, |point| {
        trial(&tuning.spec(point))
    })?;
    let trials = spent + outcome.as_ref().map_or(0, |outcome| outcome.trials);
    let found = outcome.map(|outcome| (tuning.spec(&outcome.best), outcome.cost));
    let candidates = preset
        .map(|ops| (spec.clone(), ops))
        .into_iter()
        .chain(found);
    let best = candidates.min_by_key(|&(_, ops)| ops);
    Ok(best.map(|(spec, ops)| Tuned { spec, ops, trials }))
}

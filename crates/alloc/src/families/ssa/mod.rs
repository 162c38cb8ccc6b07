//! SSA spilling and assignment (after Braun and Hack 2009).
//!
//! Spilling comes first, and is finished before any register is chosen. Frequencies are
//! [estimated](estimate()), and the input's [`copies`] and constants move to where they run least
//! ([`sink`], [`hoist`]). For each class, [`spill`] then evicts the values whose next use is furthest,
//! gives each its cheapest loads and stores by a minimum cut, and decides where callee-saved
//! registers are worth saving. The values in registers then fit everywhere, so [`assign`] cannot fail,
//! and only copies are left to avoid.
//!
//! The routine must be lowered and stamped. It need not be in SSA form. Each class needs as
//! many registers as one operation takes, with those that it clobbers.
//!
//! # Example
//!
//! The loop needs both of two registers. r1 only lives through it, so the loop starts without r1.
//! Its store and its load end up in the `read` and the `write`, which like any call may name a
//! slot (`tests/files/ssa_through_a_loop.iloc`).
//!
//! ```text
//!     read => r1                  read => @r0
//!     read => r2                  read => %r1
//!     jump -> L1                  jump -> L1
//! L1: read => r3              L1: read => %r2
//!     write r3                    write %r2
//!     addI r2, -1 => r2           addI %r1, -1 => %r1
//!     cbr r2 -> L1, L2            cbr %r1 -> L1, L2
//! L2: write r1                L2: write @r0
//! ```

mod assign;
mod context;
mod copies;
mod demands;
mod estimate;
mod hoist;
mod homes;
mod options;
mod prices;
mod sink;
mod spill;
mod ties;

use spillway_ir::{Block, Class, PerClass, Routine};

use crate::entry::{Reach, Start, WeightedInput};
use crate::heuristic::{Scorer, range_features};
use crate::shared::flow::{Flow, Frequencies};
use crate::shared::spill::Homes;
use crate::{AllocError, Allocation, Allocator, Decision, Entry, Settings};
use assign::Assignment;
pub(crate) use assign::Effort;
use context::{Context, RegisterFile};
pub(crate) use estimate::estimate;
pub(crate) use options::{Options, Remat};
use prices::Prices;
pub(crate) use spill::Relaxation;

pub(crate) const ENTRY: Entry = Entry {
    name: "ssa",
    description: "Braun and Hack's spiller, with spill code placed by minimum cut, and coalescing",
    parameters: options::PARAMETERS,
    presets: &[],
    starts: &[],
    decision: Some(Decision::Eviction),
    reach: Reach::EVERY_MACHINE,
    needs: |machine, class| machine.registers_at_once(class) * machine.widest(class),
    start: Start::Weighted(|input| Box::new(Ssa(input))),
};

/// What a frequency may be multiplied by.
pub(crate) const DEAREST: u32 = Prices::SCALE;

struct Ssa<'a>(WeightedInput<'a>);

impl Allocator for Ssa<'_> {
    fn allocate(&mut self, settings: &Settings) -> Result<Allocation, AllocError> {
        let (options, draft) = (Options::new(settings), Draft::new(self.0));
        let frequencies =
            estimate(&draft.routine, &draft.flow, options.heuristics).with_room_for(DEAREST);
        Scorer::with(settings, Decision::Eviction, |scorer| {
            Ok(draft.allocate(&frequencies, &options, scorer).into())
        })
    }
}

/// The routine that becomes the allocation, changed in place.
pub(crate) struct Draft<'a> {
    input: WeightedInput<'a>,
    pub(crate) routine: Routine,
    pub(crate) flow: Flow,
}

impl<'a> Draft<'a> {
    pub(crate) fn new(input: WeightedInput<'a>) -> Self {
        let routine = ties::without_tie_copies(input.routine);
        Self {
            input,
            flow: Flow::new(&routine),
            routine,
        }
    }

    pub(crate) fn allocate(
        mut self,
        frequencies: &Frequencies,
        options: &Options,
        scorer: Option<&Scorer>,
    ) -> Routine {
        let (machine, prices) = (self.input.machine, Prices::new(self.input.weights));
        let homes = self.prepare(frequencies, options, prices);
        let Self {
            mut routine,
            flow,
            input,
        } = self;
        let (extents, points) = context::extents(&routine, &flow, frequencies);
        let returning = flow.cfg.returning(&routine);
        let shrink_wraps = !input.is_repaired && !machine.kind().is_native();
        let features = scorer.map(|it| range_features(&routine, &flow.liveness, &flow.loops, it));
        let context = Context {
            machine,
            flow,
            frequencies,
            prices,
            options,
            scorer,
            features: features.unwrap_or_default(),
            homes,
            extents,
            points,
            returning,
            shrink_wraps,
        };
        let files = Class::ALL.map(|class| RegisterFile::new(&routine, &machine, class));
        let mut assignment = Assignment::new(routine.outgoing_area());
        for file in files.iter().flatten() {
            let spills = spill::spill(&routine, &context, file);
            assignment.add_class(&mut routine, &context, file, &spills);
        }
        let mut allocated = assignment.emit(routine, &context);
        if options.relaxation.is_some() && !files.iter().flatten().any(|file| file.is_mixed) {
            spillway_opt::remove_dead_code(&mut allocated, &machine);
            hoist::hoist_allocated(&mut allocated, frequencies, prices);
        }
        allocated
    }

    /// Moves copies and constants, and finds what can be recomputed.
    fn prepare(&mut self, frequencies: &Frequencies, options: &Options, prices: Prices) -> Homes {
        let Self {
            routine,
            flow,
            input,
        } = self;
        let machine = &input.machine;
        let registers = PerClass::from_fn(|class| {
            machine
                .allocatable(class)
                .starts(machine.widest(class))
                .len() as i32
        });
        let mut homes = Homes::new();
        if options.remat >= Remat::Constants && homes::separate_constants(routine, flow) {
            flow.refresh(routine);
        }
        let mut is_stale = copies::rearrange(routine, flow);
        let unshared = routine.vregs.len();
        if options.remat == Remat::Anywhere && !routine.moves_only {
            let is_hot = |block: &Block| {
                options
                    .relaxation
                    .is_none_or(|it| frequencies.block(block) >= it.threshold)
            };
            flow.refresh(routine);
            homes::share_constants(routine, flow, registers, &mut homes, is_hot);
            flow.refresh(routine);
            is_stale = false;
        }
        if options.sink {
            is_stale = sink::sink(routine, flow, frequencies, is_stale);
        }
        if is_stale {
            flow.refresh(routine);
        }
        if options.hoist && hoist::hoist_lowered(routine, flow, frequencies, prices) {
            flow.refresh(routine);
        }
        if options.remat >= Remat::Constants {
            homes::add_constants(routine, &mut homes);
        }
        if options.remat >= Remat::Loads {
            homes::add_rereads(routine, &flow.liveness, &mut homes);
        }
        homes::limit_at_calls(routine, registers, unshared, &mut homes);
        homes
    }
}

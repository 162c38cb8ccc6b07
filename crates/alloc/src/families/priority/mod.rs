//! Chow and Hennessy's priority-based allocator, as Peixotto built and extended it (*Tuning a
//! Priority-Based Register Allocator Using Adaptive Compilation*, 2008, chapters 3 and 4).
//!
//! Live ranges are sets of blocks. They are coloured once, in order of priority, and a range that
//! runs out of colours is split. What gets no colour is left to a local allocator, which works in
//! a few reserved temporaries.
//!
//! Each phase depends on fewer parameters than the next, so a search reuses most of them:
//!
//! | Phase | Depends on |
//! |---|---|
//! | [`families`] | the routine |
//! | [`segments`] | the block size |
//! | [`units`] | whether locals are coloured |
//! | [`initial`] | rematerialisation |
//! | [`colouring`], [`local`], [`crossings`] | everything but the other class's temporaries |
//! | [`emit`], or [`tally`] for a trial | both classes |

mod bits;
mod boundary;
mod calls;
mod colour_choice;
mod colouring;
mod crossings;
mod emit;
mod families;
#[cfg(test)]
mod figures;
mod flood;
mod frequencies;
mod graph;
mod initial;
#[cfg(test)]
mod invariants;
mod local;
mod options;
mod ranking;
mod reachability;
mod saturation;
mod segments;
mod shape;
mod split;
mod starts;
mod tally;
mod temporaries;
mod trim;
mod units;

use std::cell::Cell;
use std::collections::hash_map;

use rustc_hash::FxHashMap;
use spillway_ir::{Class, Counts, Machine, PerClass, Routine, RoutineProfile};

use crate::entry::{Reach, Start};
use crate::heuristic::{Feature, Heuristic, Scorer};
use crate::shared::convention::{save_across_calls, shuffle};
use crate::{AllocError, Allocation, Allocator, Decision, Entry, Preset, Settings};
use calls::Calls;
use colouring::{Colouring, State};
use emit::ClassPlan;
use families::Families;
use frequencies::ProfileCounts;
use graph::Graph;
use options::{ColourChoice, Options, Registers};
use ranking::Scoring;
use segments::Segments;
use shape::Shape;
use tally::{Tallier, Tally};
use units::Units;

pub(crate) const ENTRY: Entry = Entry {
    name: "priority",
    description: "Chow and Hennessy's priority-based colouring, with Peixotto's extensions",
    parameters: options::PARAMETERS,
    presets: &[CLASSIC, ENGINEERED],
    starts: starts::STARTS,
    decision: Some(Decision::Priority),
    reach: Reach::WITH_REPAIR,
    // Two temporaries and one colour.
    needs: |machine: &Machine, class: Class| 3 * machine.widest(class),
    start: Start::Static(|routine, machine| Box::new(Priority::new(routine, machine))),
};

pub(crate) const CLASSIC: Preset = Preset {
    name: "classic",
    description: "The thesis's CC: no extensions, blocks of one operation",
    settings: "b=1",
};

pub(crate) const ENGINEERED: Preset = Preset {
    name: "engineered",
    description: "The thesis's EC: its chosen extensions, blocks of one operation",
    settings: "b=1,t,z,e,o,c=2,g,n,a",
};

/// Bounds the memory of a very long search.
const REMEMBERED_TALLIES: usize = 10_000;

/// The units, and the initial graph without rematerialisation and with it.
type InitialRanges = (Units, [Option<Graph>; 2]);

struct Priority<'a> {
    shape: Shape<'a>,
    has_falls: bool,
    has_loops: bool,
    longest_block: usize,
    machine: Machine,
    families: PerClass<Families>,
    /// Only under a calling convention.
    calls: Option<PerClass<Calls>>,
    /// By block size.
    cuts: FxHashMap<u32, Segments>,
    /// By class, block size and global locals.
    ranges: FxHashMap<(Class, u32, bool), InitialRanges>,
    /// The last profile that was counted with, and each class's tallies under it and the last heuristic.
    counted: Option<(ProfileCounts, FxHashMap<Options, Tally>)>,
    heuristic: Option<Heuristic>,
    tallier: Tallier,
    /// Buffers that each colouring reuses.
    state: Option<Box<State>>,
}

thread_local! {
    /// The last routine's buffers. On a small routine, making them is a tenth of the work.
    static SPARE: Cell<Option<Box<State>>> = const { Cell::new(None) };
}

impl Drop for Priority<'_> {
    fn drop(&mut self) {
        SPARE.set(self.state.take());
    }
}

/// All that is known of one class of a routine before it is coloured.
#[derive(Clone, Copy)]
struct ColouringProblem<'a> {
    shape: &'a Shape<'a>,
    families: &'a Families,
    calls: Option<&'a Calls>,
    segments: &'a Segments,
    units: &'a Units,
    options: &'a Options,
    /// In the place of the options' priority function.
    scoring: Option<Scoring<'a>>,
}

impl<'a> Priority<'a> {
    fn new(routine: &'a Routine, machine: Machine) -> Self {
        let shape = Shape::new(routine);
        let families = Families::find(&shape, &machine);
        let calls = |class| Calls::new(&shape, &families[class], class, machine);
        Self {
            calls: machine
                .kind()
                .has_convention()
                .then(|| PerClass::from_fn(calls)),
            families,
            has_loops: shape.loops.max_depth() > 0,
            longest_block: routine
                .blocks
                .values()
                .fold(1, |most, block| most.max(block.ops.len())),
            shape,
            has_falls: routine.blocks.values().any(|block| block.ends_in_fall()),
            machine,
            cuts: FxHashMap::default(),
            ranges: FxHashMap::default(),
            counted: None,
            tallier: Tallier::default(),
            state: SPARE.take(),
            heuristic: None,
        }
    }

    /// Builds the initial graph of one class, and hands it to `work` uncoloured.
    fn with_colouring<T>(
        &mut self,
        options: &Options,
        registers: Registers,
        scorer: Option<&Scorer>,
        work: impl FnOnce(Colouring) -> T,
    ) -> Result<T, AllocError> {
        let (shape, families) = (&self.shape, &self.families[options.class]);
        let (class, block_size) = (options.class, options.block_size);
        let global_locals = options.global_locals;
        let segments = self
            .cuts
            .entry(block_size)
            .or_insert_with(|| Segments::new(shape, block_size));
        let (units, graphs) = match self.ranges.entry((class, block_size, global_locals)) {
            hash_map::Entry::Occupied(known) => known.into_mut(),
            hash_map::Entry::Vacant(vacant) => {
                vacant.insert((Units::new(families, segments, global_locals)?, [None, None]))
            }
        };
        let calls = scorer.filter(|it| it.reads(Feature::Calls));
        let calls = calls.map(|_| Calls::new(shape, families, class, self.machine));
        let problem = ColouringProblem {
            shape,
            families,
            calls: self.calls.as_ref().map(|calls| &calls[class]),
            segments,
            units,
            options,
            scoring: scorer.map(|scorer| Scoring {
                scorer,
                calls: calls.as_ref(),
            }),
        };
        let graph = graphs[usize::from(options.rematerialise)]
            .get_or_insert_with(|| initial::build(problem));
        let state = self.state.get_or_insert_default();
        let colouring = Colouring::new(problem, registers.colours, graph, state);
        Ok(work(colouring))
    }

    /// Resets what cannot matter to this class of this routine, so that more trials are the same.
    fn drop_idle_settings(&self, options: &mut Options) {
        if !self.has_loops {
            options.loop_weight = 1;
        }
        // The terminator is not counted.
        if options.block_size as usize >= self.longest_block - 1 {
            options.block_size = 0;
        }
        let widths = &self.families[options.class].widths;
        let has_choice = |registers: Registers| {
            widths
                .iter()
                .any(|&width| registers.colours.starts(width).has_several())
        };
        if !options.registers(&self.machine).is_ok_and(has_choice) {
            options.colour_choice = ColourChoice::First;
        }
    }

    fn plan(
        &mut self,
        options: &Options,
        scorer: Option<&Scorer>,
    ) -> Result<ClassPlan, AllocError> {
        if self.families[options.class].references.is_empty() {
            return Ok(ClassPlan::default());
        }
        let (machine, registers) = (self.machine, options.registers(&self.machine)?);
        self.with_colouring(options, registers, scorer, |mut colouring| {
            colouring.run();
            let local = local::allocate(&colouring, registers.temporaries);
            let crossings = crossings::place(&mut colouring, local.crossings, &machine);
            ClassPlan {
                places: local.places,
                local_code: local.code,
                crossings,
            }
        })
    }
}

impl Allocator for Priority<'_> {
    fn allocate(&mut self, settings: &Settings) -> Result<Allocation, AllocError> {
        let options = Options::both(settings);
        let (int, float) = Scorer::with(settings, Decision::Priority, |scorer| {
            let int = self.plan(&options[Class::Int], scorer)?;
            Ok((int, self.plan(&options[Class::Float], scorer)?))
        })?;
        let mut routine = emit::emit(&self.shape, PerClass::new(&int, &float));
        save_across_calls(&mut routine, &self.machine);
        shuffle(&mut routine, &self.machine);
        Ok(routine.into())
    }

    fn count(
        &mut self,
        settings: &Settings,
        profile: &RoutineProfile,
    ) -> Option<Result<Counts, AllocError>> {
        // The tally follows neither Clean's rules for falls nor a calling convention.
        let can_tally = !self.has_falls && !self.machine.kind().has_convention();
        can_tally.then(|| self.count_by_tally(settings, profile))
    }
}

impl Priority<'_> {
    fn count_by_tally(
        &mut self,
        settings: &Settings,
        profile: &RoutineProfile,
    ) -> Result<Counts, AllocError> {
        let known = self.counted.take().filter(|(frequencies, tallies)| {
            frequencies.profile == *profile && tallies.len() < REMEMBERED_TALLIES
        });
        let (frequencies, mut tallies) = known.unwrap_or_else(|| {
            (
                ProfileCounts::new(&self.shape, profile),
                FxHashMap::default(),
            )
        });
        if self.heuristic != settings.heuristic {
            self.heuristic.clone_from(&settings.heuristic);
            tallies.clear();
        }
        let mut options = Options::both(settings);
        for class in Class::ALL {
            self.drop_idle_settings(&mut options[class]);
            if let hash_map::Entry::Vacant(vacant) = tallies.entry(options[class]) {
                let plan = Scorer::with(settings, Decision::Priority, |scorer| {
                    self.plan(&options[class], scorer)
                })?;
                vacant.insert(self.tallier.tally(
                    &self.shape,
                    &self.families[class],
                    &plan,
                    &self.machine,
                    &frequencies,
                ));
            }
        }
        let counts = frequencies.total(PerClass::from_fn(|class| &tallies[&options[class]]));
        self.counted = Some((frequencies, tallies));
        Ok(counts)
    }
}

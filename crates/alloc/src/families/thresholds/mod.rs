//! Liu's parameterised colouring (Liu 2009, chapter 3).
//!
//! A colouring allocator compares degrees with k in two places: whether to coalesce, and whether a
//! node is unconstrained. Here each has a threshold of its own for each class, so that a search can
//! choose them. There is no rematerialisation, and every reference to a spilled range becomes a
//! *tiny* range. Tiny ranges are coloured first and never merged, and each spill turns a range into
//! tiny ones, so every setting terminates.

mod coalesce;
mod colour;
mod costs;
mod degrees;
mod threshold;

use spillway_ir::{Class, Insertion, Machine, Origin, PerClass, Reason, Routine};
use spillway_results::Trace;

use crate::entry::{Reach, Start};
use crate::shared::colouring::{Remat, Rounds, SpillMetric};
use crate::{
    AllocError, Allocation, Allocator, Domain, Entry, Parameter, Preset, Region, Settings, Value,
};
use costs::Costs;
use threshold::Threshold;

pub(crate) const ENTRY: Entry = Entry {
    name: "thresholds",
    description: "Liu's colouring, with thresholds for coalescing and simplification",
    parameters: &[COALESCE[0], SIMPLIFY[0], COALESCE[1], SIMPLIFY[1], METRIC],
    presets: &[
        Preset {
            name: "conservative",
            description: "Liu's conservative coalescing on x86: every threshold is 8",
            settings: "coalesce-int=8,simplify-int=8,coalesce-float=8,simplify-float=8",
        },
        Preset {
            name: "aggressive",
            description: "Liu's aggressive coalescing on x86: whatever can be merged is",
            settings: "coalesce-int=inf,simplify-int=8,coalesce-float=inf,simplify-float=8",
        },
    ],
    starts: &[],
    decision: None,
    reach: Reach::EVERY_MACHINE,
    needs: |machine: &Machine, class: Class| 2 * machine.widest(class),
    start: Start::Static(|routine, machine| Box::new(Thresholds { routine, machine })),
};

const fn threshold(name: &'static str, description: &'static str) -> Parameter {
    Parameter::new(
        name,
        description,
        Domain::Threshold { searched: 20 },
        Value::Registers,
    )
}

/// By class.
const COALESCE: [Parameter; 2] = [
    threshold(
        "coalesce-int",
        "Integer ranges merge if the result's degree is below this",
    ),
    threshold(
        "coalesce-float",
        "Float ranges merge if the result's degree is below this",
    ),
];
const SIMPLIFY: [Parameter; 2] = [
    threshold(
        "simplify-int",
        "An integer range is unconstrained if its degree is below this",
    ),
    threshold(
        "simplify-float",
        "A float range is unconstrained if its degree is below this",
    ),
];
const METRIC: Parameter = Parameter::choice(
    "metric",
    "Constrained ranges are coloured in falling order of this",
    SpillMetric::NAMES.split_at(3).0,
    1,
);

/// After this many rounds, a range keeps its colour if it can. Otherwise each spill reorders the
/// next round, and a long block can take thousands.
const FREE_ROUNDS: u32 = 12;

struct Thresholds<'a> {
    routine: &'a Routine,
    machine: Machine,
}

impl Allocator for Thresholds<'_> {
    fn allocate(&mut self, settings: &Settings) -> Result<Allocation, AllocError> {
        let [mut coalescing, mut simplifying] = [COALESCE, SIMPLIFY].map(|parameters| {
            PerClass::from_fn(|class| {
                let registers = self.machine.allocatable(class).len();
                Threshold::new(settings.threshold(&parameters[class as usize], registers))
            })
        });
        let metric = settings.choice(&METRIC, &SpillMetric::ALL);
        let mut rounds = Rounds::new(self.routine, self.machine, Remat::None)?;
        let mut trace = begin_trace(&rounds);
        let (mut round, mut settled, mut coalesced) = (0, None, Vec::new());
        let colouring = loop {
            round += 1;
            coalesce::coalesce(&mut rounds, &mut coalescing, &mut coalesced);
            let costs = Costs::new(&rounds);
            let colouring =
                colour::colour(&rounds, &costs, &mut simplifying, metric, settled.as_ref());
            if colouring.spilled.is_empty() {
                break colouring;
            }
            trace
                .spilled
                .extend(colouring.spilled.iter().map(|range| range.as_u32()));
            let spent = colouring
                .spilled
                .iter()
                .map(|&range| costs.total(range) as u64);
            trace.spill_cost = spent.fold(trace.spill_cost, u64::saturating_add);
            rounds.spill(&colouring, &rounds.planner().without_sharing())?;
            settled = (round >= FREE_ROUNDS).then_some(colouring);
        };
        let code = rounds.finish(&colouring);
        count_spill_code(&code, &mut trace);
        let region = Region::around(settings, |parameter| {
            let all = [(COALESCE, &coalescing), (SIMPLIFY, &simplifying)];
            all.into_iter().find_map(|(parameters, thresholds)| {
                let is_it = |&class: &Class| parameters[class as usize].name == parameter.name;
                Some(thresholds[Class::ALL.into_iter().find(is_it)?].equivalents())
            })
        });
        trace.coalesced = coalesced.iter().map(|range| range.as_u32()).collect();
        Ok(Allocation {
            trace: Some(trace),
            region: Some(region),
            ..code.into()
        })
    }
}

fn begin_trace(rounds: &Rounds) -> Trace {
    let mut trace = Trace::default();
    for (range, ty) in &rounds.code().vregs {
        trace.count_ranges(rounds.graph.neighbours(range).len(), 1);
        trace.floats += u32::from(ty.class() == Class::Float);
    }
    trace
}

fn count_spill_code(code: &Routine, trace: &mut Trace) {
    for op in code.ops() {
        if op.takes_slots()
            || matches!(
                op.origin,
                Origin::Inserted(Insertion::Load | Insertion::Store, Reason::Spilled)
            )
        {
            trace.loads += op.uses.iter().filter(|used| used.is_slot()).count() as u32;
            trace.stores += op.defs.iter().filter(|def| def.is_slot()).count() as u32;
        }
    }
}

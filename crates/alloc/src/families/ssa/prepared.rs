//! What comes before and after the choice of locations, in `ssa` and `best` alike.

use std::borrow::Cow;

use spillway_ir::{Block, Class, EntityRef, Machine, Routine};

use super::hoist::hoist;
use super::options::{Options, Remat};
use super::pool::RegisterPool;
use super::sink::sink;
use crate::shared::assignment::{Effort, coalesced};
use crate::shared::flow::{Flow, Frequencies, WeightedRoutine};
use crate::shared::placement::homes::{self, Homes};
use crate::shared::placement::{Locations, Model, PlacementProblem, Pressure, Rules};

/// A routine made ready for spilling.
pub(crate) struct Prepared<'a> {
    routine: Cow<'a, Routine>,
    machine: Machine,
    flow: Flow,
    frequencies: &'a Frequencies,
    homes: Homes,
    pool: RegisterPool,
    rules: Rules,
}

impl<'a> Prepared<'a> {
    pub(crate) fn new(
        source: &'a Routine,
        machine: Machine,
        mut flow: Flow,
        frequencies: &'a Frequencies,
        options: &Options,
    ) -> Self {
        let (mut routine, mut homes) = (Cow::Borrowed(source), Homes::new());
        let mut pool = RegisterPool::whole(source, machine);
        if machine.kind().has_convention() {
            let code = WeightedRoutine {
                routine: source,
                flow: &flow,
                frequencies,
            };
            pool = pool.without_unprofitable(code, options.callee_saved_percent);
        }
        let rules = pool.rules(options.jump_percent, options.weights);
        if options.remat == Remat::Anywhere && homes::can_share_constants(source) {
            homes::share_constants(routine.to_mut(), &flow, rules.registers, &mut homes);
            flow.refresh(&routine);
        }
        if options.sink {
            sink(&mut routine, &mut flow, frequencies);
        }
        if options.hoist {
            hoist(routine.to_mut(), frequencies, options.weights);
            flow.refresh(&routine);
        }
        if options.remat >= Remat::Constants {
            homes::add_constants(&routine, &mut homes);
        }
        if options.remat >= Remat::Loads {
            homes::add_rereads(&routine, &flow.liveness, &mut homes);
        }
        homes::limit_at_calls(&routine, rules.registers, source.vregs.len(), &mut homes);
        Self {
            routine,
            machine,
            flow,
            frequencies,
            homes,
            pool,
            rules,
        }
    }

    /// Which blocks the model joins: runs of at most `span` blocks that are `wanted`, each within
    /// one loop.
    pub(crate) fn runs(&self, span: u32, wanted: impl Fn(&Block) -> bool) -> Vec<bool> {
        let (loops, mut length) = (&self.flow.loops, 1);
        let mut joined = vec![false; self.routine.blocks.len()];
        for pair in self.flow.order.windows(2) {
            let is_level =
                loops.depth(pair[0]) == loops.depth(pair[1]) && !loops.is_header(pair[1]);
            let joins = is_level
                && length < span
                && pair.iter().all(|&id| wanted(&self.routine.blocks[id]));
            (joined[pair[1].index()], length) = (joins, if joins { length + 1 } else { 1 });
        }
        joined
    }

    /// The routine with spill code, if it needs any. `place` may change the model that it solves.
    pub(crate) fn spill(
        &self,
        joined: &[bool],
        mut place: impl FnMut(&PlacementProblem, Model, Class) -> (Model, Locations),
    ) -> Option<Routine> {
        let problem = PlacementProblem {
            routine: &self.routine,
            flow: &self.flow,
            frequencies: self.frequencies,
            homes: &self.homes,
            rules: &self.rules,
            pressure: &Pressure::new(&self.routine, &self.flow, &self.rules),
        };
        let placed = Class::ALL
            .map(|class| Some(place(&problem, problem.code_model(class, joined)?, class)));
        let placed = Vec::from_iter(placed.into_iter().flatten());
        (!placed.is_empty()).then(|| problem.rewrite(&placed))
    }

    pub(crate) fn assign(mut self, spilled: Option<Routine>, effort: Effort) -> Routine {
        match &spilled {
            Some(routine) if routine.blocks.len() == self.routine.blocks.len() => {
                self.flow.refresh(routine)
            }
            Some(routine) => self.flow = Flow::new(routine),
            None => {}
        }
        let code = WeightedRoutine {
            routine: spilled.as_ref().unwrap_or(&self.routine),
            flow: &self.flow,
            frequencies: self.frequencies,
        };
        coalesced(code, self.machine, self.pool.registers, effort)
    }
}

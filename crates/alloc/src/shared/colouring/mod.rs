//! The phases that the descendants of Chaitin's allocator share.
//!
//! After `renumber`, each round coalesces on the interference graph and colours it. Ranges that get
//! no colour are spilled, and the round repeats on the new code. A family decides which copies go,
//! and which range gets which colour.

mod cost;
mod ranges;
mod renumber;
mod rereads;
mod spill_code;
mod spill_plan;

use spillway_ir::analysis::{Cfg, Interference, Liveness, Loops};
use spillway_ir::limits::TooManyInterferences;
use spillway_ir::{Machine, PerClass, Place, PrimaryMap, RegSet, Routine, VReg};
use spillway_opt::coalesce::rename;

use crate::shared::convention::{Preferences, is_unconstrained, pin};
pub(crate) use cost::{Cost, SpillMetric};
pub(crate) use ranges::Ranges;
pub(crate) use renumber::Remat;
pub(crate) use rereads::rereadable;
pub(crate) use spill_plan::{Plan, Planner, Sharing};

/// The code between phases, with its exact analyses.
#[derive(Clone)]
pub(crate) struct Rounds {
    pub(crate) ranges: Ranges,
    pub(crate) loops: Loops,
    pub(crate) liveness: Liveness,
    pub(crate) graph: Interference,
    pub(crate) machine: Machine,
    /// Whether some registers may be forbidden to a range, or dearer than others.
    pub(crate) is_constrained: bool,
    cfg: Cfg,
}

/// The registers of each range, and the ranges that get none.
pub(crate) struct Colouring {
    pub(crate) colours: PrimaryMap<VReg, RegSet>,
    pub(crate) spilled: Vec<VReg>,
}

impl Rounds {
    pub(crate) fn new(
        routine: &Routine,
        machine: Machine,
        remat: Remat,
    ) -> Result<Self, TooManyInterferences> {
        let mut code = routine.clone();
        let is_constrained = !is_unconstrained(routine, &machine);
        if is_constrained {
            pin(&mut code);
        }
        let ranges = renumber::renumber(code, remat);
        let cfg = Cfg::new(&ranges.code);
        let liveness = Liveness::new(&ranges.code, &cfg);
        Ok(Self {
            loops: Loops::new(&ranges.code, &cfg),
            graph: Interference::new(&ranges.code, &cfg, &liveness)?,
            ranges,
            liveness,
            machine,
            is_constrained,
            cfg,
        })
    }

    pub(crate) fn code(&self) -> &Routine {
        &self.ranges.code
    }

    pub(crate) fn planner(&self) -> Planner<'_> {
        Planner::new(&self.ranges, &self.liveness, &self.loops)
    }

    pub(crate) fn preferences(&self) -> PrimaryMap<VReg, Preferences> {
        Preferences::find(self.code(), &self.liveness, &self.loops, &self.machine)
    }

    /// The nodes that a copy joins, if they could be one.
    pub(crate) fn mergeable(&mut self, (from, to): (VReg, VReg)) -> Option<(VReg, VReg)> {
        let (from, to) = (self.graph.find(from), self.graph.find(to));
        (from != to && !self.graph.interfere(from, to)).then_some((from, to))
    }

    /// Merges two mergeable nodes in the graph. The code follows at the next [`Self::rebuild`].
    pub(crate) fn merge(&mut self, from: VReg, to: VReg) -> VReg {
        let node = self.graph.merge(from, to);
        self.ranges.merge(from, to, node);
        node
    }

    /// Deletes the copies between merged nodes. A merged node keeps the edges of both parts, which
    /// overstates its interference, so more may merge on the new graph.
    pub(crate) fn rebuild(&mut self) {
        let (code, graph) = (&mut self.ranges.code, &mut self.graph);
        let mut changed = PerClass::default();
        for (range, ty) in &code.vregs {
            changed[ty.class()] |= graph.find(range) != range;
        }
        rename(code, |range| graph.find(range));
        self.analyse(changed).expect("merging adds no edge");
    }

    fn analyse(&mut self, changed: PerClass<bool>) -> Result<(), TooManyInterferences> {
        let code = &self.ranges.code;
        self.liveness = Liveness::new(code, &self.cfg);
        self.graph.rebuild(code, &self.cfg, &self.liveness, changed)
    }

    /// Ends a round that spills. The classes are independent, so one that does not is finished.
    pub(crate) fn spill(
        &mut self,
        colouring: &Colouring,
        plan: &Plan,
    ) -> Result<(), TooManyInterferences> {
        let mut spills = PerClass::<bool>::default();
        for &range in &colouring.spilled {
            spills[self.code().vregs[range].class()] = true;
        }
        spill_code::insert(&mut self.ranges, &colouring.spilled, plan);
        self.assign(colouring, spills);
        self.analyse(PerClass::new(true, true))
    }

    /// Ends a round that does not.
    pub(crate) fn finish(mut self, colouring: &Colouring) -> Routine {
        self.assign(colouring, PerClass::default());
        self.ranges.code.vregs.clear();
        self.ranges.code
    }

    fn assign(&mut self, colouring: &Colouring, except: PerClass<bool>) {
        for op in self.ranges.code.ops_mut() {
            for operand in op.operands_mut().filter(|it| !except[it.ty.class()]) {
                let colour = operand.vreg().and_then(|it| colouring.colours[it].lowest());
                operand.place = colour.map_or(operand.place, Place::Register);
            }
        }
    }
}

/// The registers that no coloured neighbour holds.
#[inline]
pub(crate) fn free(rounds: &Rounds, colours: &PrimaryMap<VReg, RegSet>, node: VReg) -> RegSet {
    let neighbours = rounds.graph.neighbours(node).iter();
    let taken = neighbours.fold(RegSet::EMPTY, |taken, &other| taken | colours[other]);
    let class = rounds.code().vregs[node].class();
    rounds.machine.allocatable(class) - taken
}

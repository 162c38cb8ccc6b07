//! What spilling each range would take, and so what it would cost.
//!
//! Two references are *close* if no range of their class dies between them: giving up the register
//! in between would free nothing. Close uses share one reload, and a use close to its definition
//! needs none. One walk decides this for every operand, and both the costs and the inserted code
//! are read from it, so they cannot disagree.

use spillway_ir::analysis::{Liveness, Loops, SparseSet};
use spillway_ir::{
    BlockId, Class, Op, Opcode, Operand, PerClass, Place, PrimaryMap, SecondaryMap, VReg,
};

use super::ranges::Ranges;
use crate::spill::Home;

/// Briggs's prices: a load or store against a copy or load-immediate, and trips round a loop.
const MEMORY: f64 = 2.0;
const CHEAP: f64 = 1.0;
const TRIPS: f64 = 10.0;

/// The estimated price of spilling a range.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Cost {
    /// The code no longer mentions the range.
    Absent,
    /// A constant that is defined more often than it is used.
    Negative,
    Finite(f64),
    /// All references are close, so spilling is a last resort.
    Infinite,
    /// Spilling would give the same code again.
    Tiny,
}

impl Cost {
    pub(super) fn is_finite(self) -> bool {
        matches!(self, Cost::Negative | Cost::Finite(_))
    }

    /// Orders spill candidates, best first. The bits of non-negative floats order as they do.
    pub(super) fn per_degree(self, degree: u32) -> (u8, u64) {
        let (rank, cost) = match self {
            Cost::Absent | Cost::Negative => (0, 0.0),
            Cost::Finite(cost) => (0, if cost > 0.0 { cost } else { 0.0 }),
            Cost::Infinite => (1, 1.0),
            Cost::Tiny => (2, 1.0),
        };
        (rank, (cost / f64::from(degree.max(1))).to_bits())
    }
}

/// Which close references of a spilled range share a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sharing {
    Nothing,
    /// Operands of calls go to the slot, which is what frees a register when all are close.
    NotWithCalls,
    All,
}

/// What becomes of one operand if its range is spilled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Action {
    /// A use of the register that the previous reference left the value in.
    Share,
    /// A use of a new register, loaded just before.
    Reload,
    /// A definition of a new register, stored just after if a later reload can see it.
    Define { store: bool },
    /// The operand names the home itself. A constant's definition disappears.
    Direct,
}

/// An action for each virtual operand, in block order.
pub(super) type Plan = Vec<Action>;

/// What the walk knows of a range.
#[derive(Clone, Copy, Default)]
struct Track {
    /// The epoch of the last reference, and whether that can leave the value in a register.
    last: Option<(u32, bool)>,
    /// Where the plan has this block's latest definition, until something reads it from its home.
    definition: Option<usize>,
    /// Where the plan has the last reference, if that is a use which could name the home.
    direct_use: Option<usize>,
    /// Some stretch of the range lies between references that are not close.
    has_gap: bool,
    meets_call: bool,
}

struct Walk {
    plan: Plan,
    tracks: SecondaryMap<VReg, Track>,
}

pub(super) struct Planner<'a> {
    ranges: &'a Ranges,
    liveness: &'a Liveness,
    loops: &'a Loops,
}

impl<'a> Planner<'a> {
    pub(super) fn new(ranges: &'a Ranges, liveness: &'a Liveness, loops: &'a Loops) -> Self {
        Self {
            ranges,
            liveness,
            loops,
        }
    }

    pub(super) fn plan(&self, sharing: &SecondaryMap<VReg, Sharing>) -> Plan {
        self.walk(sharing).plan
    }

    /// Each range's cost, and the sharing that the cost assumes.
    pub(super) fn spill_costs(
        &self,
        at_most: Sharing,
    ) -> (PrimaryMap<VReg, Cost>, SecondaryMap<VReg, Sharing>) {
        let mut sharing = SecondaryMap::with_default(at_most);
        let Walk { mut plan, tracks } = self.walk(&sharing);
        for (range, _) in tracks.iter().filter(|(_, t)| t.meets_call && !t.has_gap) {
            sharing[range] = at_most.min(Sharing::NotWithCalls);
        }
        if sharing.values().any(|&each| each != at_most) {
            plan = self.plan(&sharing);
        }
        let totals = self.price(&plan);
        let costs = self.ranges.facts.iter().map(|(range, facts)| {
            let track = tracks[range];
            match totals[range] {
                None => Cost::Absent,
                Some(_) if facts.tiny => Cost::Tiny,
                Some(total) if total < 0.0 && self.is_constant(range) => Cost::Negative,
                Some(total) if track.has_gap || track.meets_call => Cost::Finite(total),
                Some(_) => Cost::Infinite,
            }
        });
        (costs.collect(), sharing)
    }

    fn is_constant(&self, range: VReg) -> bool {
        matches!(self.ranges.facts[range].home, Some(Home::Constant(_)))
    }

    fn walk(&self, sharing: &SecondaryMap<VReg, Sharing>) -> Walk {
        let mut walk = Walk {
            plan: Vec::new(),
            tracks: SecondaryMap::with_capacity(self.ranges.facts.len()),
        };
        let mut live = SparseSet::new(self.ranges.facts.len());
        // References are close exactly if they fall in one epoch, which each death ends.
        let mut epochs = PerClass::<u32>::default();
        for (id, block) in self.ranges.code.blocks.iter() {
            for &range in self.liveness.live_in(id) {
                walk.tracks[range].definition = None;
            }
            for (op, deaths) in block.ops.iter().zip(self.deaths(id, &mut live)) {
                for (nth, used) in op.uses.iter().enumerate() {
                    let Some(range) = used.vreg() else { continue };
                    let again = op.uses[..nth].contains(used) && !op.opcode.takes_slots();
                    let action = if again {
                        Action::Share
                    } else {
                        self.plan_use(
                            &mut walk,
                            op,
                            range,
                            sharing[range],
                            epochs[used.ty.class()],
                        )
                    };
                    walk.plan.push(action);
                }
                epochs = PerClass::from_fn(|class| epochs[class] + u32::from(deaths[class]));
                for def in &op.defs {
                    let Some(range) = def.vreg() else { continue };
                    self.plan_definition(
                        &mut walk,
                        op,
                        range,
                        sharing[range],
                        epochs[def.ty.class()],
                    );
                }
            }
            for &range in self.liveness.live_out(id) {
                walk.tracks[range].has_gap = true;
                walk.require_store(range);
            }
            epochs = PerClass::from_fn(|class| epochs[class] + 1);
        }
        walk
    }

    fn plan_use(
        &self,
        walk: &mut Walk,
        op: &Op,
        range: VReg,
        sharing: Sharing,
        epoch: u32,
    ) -> Action {
        let track = &mut walk.tracks[range];
        let at_call = op.opcode.takes_slots();
        track.meets_call |= at_call;
        track.has_gap |= track.last.is_none_or(|(then, _)| then != epoch);
        if track.last == Some((epoch, true)) && sharing.allows(op) && !self.is_transfer(op, range) {
            // A reference that could have named the home needs a register after all.
            if let Some(at) = track.definition {
                walk.plan[at] = Action::Define { store: false };
            }
            if let Some(at) = track.direct_use.take() {
                walk.plan[at] = Action::Reload;
            }
            return Action::Share;
        }
        let direct = op.opcode == Opcode::Copy || (at_call && !self.is_constant(range));
        track.last = Some((epoch, sharing.allows(op) && !self.is_transfer(op, range)));
        track.direct_use = direct.then_some(walk.plan.len());
        walk.require_store(range);
        if direct {
            Action::Direct
        } else {
            Action::Reload
        }
    }

    fn plan_definition(&self, walk: &mut Walk, op: &Op, range: VReg, sharing: Sharing, epoch: u32) {
        let track = &mut walk.tracks[range];
        let vanishes = self.is_constant(range) || self.is_transfer(op, range);
        let takes_slot = op.opcode == Opcode::Copy || op.opcode.takes_slots();
        track.meets_call |= op.opcode.takes_slots();
        track.last = Some((epoch, !vanishes && sharing.allows(op)));
        track.direct_use = None;
        track.definition = (!vanishes).then_some(walk.plan.len());
        walk.plan.push(if vanishes || takes_slot {
            Action::Direct
        } else {
            Action::Define { store: false }
        });
    }

    /// Whether `op` only moves the range to or from its own slot, and so goes if it is spilled.
    fn is_transfer(&self, op: &Op, range: VReg) -> bool {
        let Some(Home::Slot(slot)) = self.ranges.facts[range].home else {
            return false;
        };
        op.opcode == Opcode::Copy && op.operands().any(|other| other.place == Place::Slot(slot))
    }

    /// For each operation of a block, whether a range of each class has its last use there.
    fn deaths(&self, block: BlockId, live: &mut SparseSet<VReg>) -> Vec<PerClass<bool>> {
        live.reset(self.liveness.live_out(block));
        let ops = &self.ranges.code.blocks[block].ops;
        let mut deaths = vec![PerClass::default(); ops.len()];
        for (op, deaths) in ops.iter().zip(&mut deaths).rev() {
            for used in op.used_vregs().filter(|&range| !live.contains(range)) {
                let class: Class = self.ranges.code.vregs[used].class();
                deaths[class] = true;
            }
            for def in op.defined_vregs() {
                live.remove(def);
            }
            for used in op.used_vregs() {
                live.insert(used);
            }
        }
        deaths
    }

    /// The operations that each range's plan adds, less those that it removes, by loop depth.
    fn price(&self, plan: &Plan) -> SecondaryMap<VReg, Option<f64>> {
        let mut totals = SecondaryMap::with_capacity(self.ranges.facts.len());
        let mut actions = plan.iter();
        for (id, block) in self.ranges.code.blocks.iter() {
            let weight = self.loops.weight(id, TRIPS);
            for op in &block.ops {
                let uses = op.used_vregs().map(|range| (range, false));
                let operands = uses.chain(op.defined_vregs().map(|range| (range, true)));
                for ((range, is_def), &action) in operands.zip(&mut actions) {
                    let total: &mut Option<f64> = &mut totals[range];
                    *total.get_or_insert(0.0) += weight * self.price_one(op, range, is_def, action);
                }
            }
        }
        totals
    }

    fn price_one(&self, op: &Op, range: VReg, is_def: bool, action: Action) -> f64 {
        let constant = self.is_constant(range);
        let access = if constant { CHEAP } else { MEMORY };
        let between_registers =
            op.opcode == Opcode::Copy && !op.operands().copied().any(Operand::is_slot);
        match action {
            Action::Share | Action::Define { store: false } => 0.0,
            Action::Reload | Action::Define { store: true } => access,
            Action::Direct if constant && is_def => -CHEAP,
            Action::Direct if self.is_transfer(op, range) => -MEMORY,
            Action::Direct if between_registers => access - CHEAP,
            Action::Direct => access,
        }
    }
}

impl Sharing {
    fn allows(self, op: &Op) -> bool {
        match self {
            Sharing::All => true,
            Sharing::NotWithCalls => !op.opcode.takes_slots(),
            Sharing::Nothing => false,
        }
    }
}

impl Walk {
    /// The range's home is about to be read, so its latest definition must reach it.
    fn require_store(&mut self, range: VReg) {
        if let Some(at) = self.tracks[range].definition.take()
            && let Action::Define { store } = &mut self.plan[at]
        {
            *store = true;
        }
    }
}

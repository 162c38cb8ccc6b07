//! What spilling each range would take, and so what it would cost.
//!
//! Two references are *close* if no range of their class dies between them: giving up the register
//! in between would free nothing. Close uses share one reload, and a use close to its definition
//! needs none. One walk decides this for every operand, and both the costs and the inserted code
//! are read from it, so they cannot disagree.

use spillway_ir::analysis::{DepthWeights, Liveness, Loops};
use spillway_ir::{
    BlockId, EntityRef, Op, Opcode, Operand, PerClass, Place, PrimaryMap, Routine, SecondaryMap,
    VReg,
};

use super::cost::Cost;
use super::ranges::Ranges;
use crate::shared::spill::{CHEAP, Home, MEMORY, TRIPS};

/// Which close references of a spilled range share a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Sharing {
    Nothing,
    /// Operands of calls go to the slot, which is what frees a register when all are close.
    NotWithCalls,
    All,
}

/// What becomes of one operand if its range is spilled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    /// A use of the register that the previous reference left the value in.
    Share,
    /// A use of a new register, loaded just before.
    Reload,
    /// A definition of a new register, stored just after if a later reload can see it.
    Define { store: bool },
    /// The operand names the home itself. A constant's definition disappears.
    Direct,
}

pub(crate) struct Plan {
    /// One for each virtual operand, in block order.
    pub(crate) actions: Vec<Action>,
    pub(crate) sharing: SecondaryMap<VReg, Sharing>,
}

/// What the walk knows of a range.
#[derive(Clone, Copy, Default)]
struct Track {
    /// The epoch of the last reference, and whether that can leave the value in a register.
    last: Option<(u32, bool)>,
    /// Where the plan has this block's latest definition, until something reads it from its home.
    definition: Option<u32>,
    /// Where the plan has the last reference, if that is a use which could name the home.
    direct_use: Option<u32>,
    /// Some stretch of the range lies between references that are not close.
    has_gap: bool,
    meets_call: bool,
}

struct Walk {
    plan: Vec<Action>,
    tracks: PrimaryMap<VReg, Track>,
    /// The ranges that this block has defined.
    defined: Vec<VReg>,
}

pub(crate) struct Planner<'a> {
    ranges: &'a Ranges,
    liveness: &'a Liveness,
    loops: &'a Loops,
    /// For each operation, whether a range of each class has its last use there.
    deaths: Vec<PerClass<bool>>,
}

impl<'a> Planner<'a> {
    pub(crate) fn new(ranges: &'a Ranges, liveness: &'a Liveness, loops: &'a Loops) -> Self {
        Self {
            ranges,
            liveness,
            loops,
            deaths: deaths(&ranges.code, liveness),
        }
    }

    /// Makes each reference to these ranges stand alone.
    pub(crate) fn stop_sharing(&self, plan: &mut Plan, ranges: impl Iterator<Item = VReg>) {
        let mut changed = false;
        for range in ranges {
            changed |=
                std::mem::replace(&mut plan.sharing[range], Sharing::Nothing) != Sharing::Nothing;
        }
        if changed {
            plan.actions = self.walk(&plan.sharing).plan;
        }
    }

    /// The plan in which every reference stands alone.
    pub(crate) fn without_sharing(&self) -> Plan {
        let sharing = SecondaryMap::with_default(Sharing::Nothing);
        Plan {
            actions: self.walk(&sharing).plan,
            sharing,
        }
    }

    /// Each range's cost, and the plan that the cost assumes.
    pub(crate) fn spill_costs(&self, at_most: Sharing) -> (PrimaryMap<VReg, Cost>, Plan) {
        let mut sharing = SecondaryMap::with_default(at_most);
        let walk = self.walk(&sharing);
        let (mut actions, tracks) = (walk.plan, walk.tracks);
        for (range, _) in tracks.iter().filter(|(_, t)| t.meets_call && !t.has_gap) {
            sharing[range] = at_most.min(Sharing::NotWithCalls);
        }
        if sharing.values().any(|&each| each != at_most) {
            actions = self.walk(&sharing).plan;
        }
        let totals = self.price(&actions);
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
        (costs.collect(), Plan { actions, sharing })
    }

    fn is_constant(&self, range: VReg) -> bool {
        matches!(self.ranges.facts[range].home, Some(Home::Constant(_)))
    }

    fn is_reread(&self, range: VReg) -> bool {
        matches!(self.ranges.facts[range].home, Some(Home::Memory(_)))
    }

    fn walk(&self, sharing: &SecondaryMap<VReg, Sharing>) -> Walk {
        let mut walk = Walk {
            plan: Vec::with_capacity(3 * self.deaths.len()),
            tracks: self.ranges.facts.keys().map(|_| Track::default()).collect(),
            defined: Vec::new(),
        };
        let mut deaths = self.deaths.iter();
        // References are close exactly if they fall in one epoch, which each death ends.
        let mut epochs = PerClass::<u32>::default();
        for (id, block) in self.ranges.code.blocks.iter() {
            for (op, deaths) in block.ops.iter().zip(&mut deaths) {
                for (nth, used) in op.uses.iter().enumerate() {
                    let Some(range) = used.vreg() else { continue };
                    let again = op.uses[..nth].contains(used) && !op.takes_slots();
                    let epoch = epochs[used.ty.class()];
                    let action = if again {
                        Action::Share
                    } else {
                        self.plan_use(&mut walk, op, range, sharing[range], epoch)
                    };
                    walk.plan.push(action);
                }
                epochs = PerClass::from_fn(|class| epochs[class] + u32::from(deaths[class]));
                for def in &op.defs {
                    let Some(range) = def.vreg() else { continue };
                    let epoch = epochs[def.ty.class()];
                    self.plan_definition(&mut walk, op, range, sharing[range], epoch);
                }
            }
            for range in walk.defined.drain(..) {
                let track = &mut walk.tracks[range];
                if self.liveness.is_live_out(id, range) {
                    track.has_gap = true;
                    track.require_store(&mut walk.plan);
                }
                track.definition = None;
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
        let at_call = op.takes_slots();
        track.meets_call |= at_call;
        track.has_gap |= track.last.is_none_or(|(then, _)| then != epoch);
        if track.last == Some((epoch, true)) && sharing.allows(op) && !self.is_transfer(op, range) {
            // A reference that could have named the home needs a register after all.
            if let Some(at) = track.definition {
                walk.plan[at as usize] = Action::Define { store: false };
            }
            if let Some(at) = track.direct_use.take() {
                walk.plan[at as usize] = Action::Reload;
            }
            return Action::Share;
        }
        let direct = op.opcode == Opcode::Copy
            || (at_call && !self.is_constant(range) && !self.is_reread(range));
        track.last = Some((epoch, sharing.allows(op) && !self.is_transfer(op, range)));
        track.direct_use = direct.then_some(walk.plan.len() as u32);
        track.require_store(&mut walk.plan);
        if direct {
            Action::Direct
        } else {
            Action::Reload
        }
    }

    fn plan_definition(&self, walk: &mut Walk, op: &Op, range: VReg, sharing: Sharing, epoch: u32) {
        let track = &mut walk.tracks[range];
        let vanishes = self.is_constant(range) || self.is_transfer(op, range);
        let takes_slot = op.opcode == Opcode::Copy || op.takes_slots();
        track.meets_call |= op.takes_slots();
        track.last = Some((epoch, !vanishes && sharing.allows(op)));
        track.direct_use = None;
        walk.defined.push(range);
        track.definition = (!vanishes).then_some(walk.plan.len() as u32);
        walk.plan.push(if vanishes || takes_slot {
            Action::Direct
        } else {
            Action::Define { store: false }
        });
    }

    /// Whether `op` only moves the range to or from its home, and so goes if it is spilled.
    fn is_transfer(&self, op: &Op, range: VReg) -> bool {
        match (self.ranges.facts[range].home, op.opcode) {
            (Some(Home::Slot(slot)), Opcode::Copy) => {
                op.operands().any(|other| other.place == Place::Slot(slot))
            }
            (Some(Home::Memory(_)), Opcode::Reread(_)) => true,
            _ => false,
        }
    }

    /// The operations that each range's plan adds, less those that it removes, by loop depth.
    fn price(&self, plan: &[Action]) -> PrimaryMap<VReg, Option<f64>> {
        let mut totals: PrimaryMap<_, _> = self.ranges.facts.keys().map(|_| None).collect();
        let (mut actions, weights) = (plan.iter(), DepthWeights::new(TRIPS));
        for (id, block) in self.ranges.code.blocks.iter() {
            let weight = weights.at(self.loops.depth(id));
            for op in &block.ops {
                for (operands, is_def) in [(&op.uses, false), (&op.defs, true)] {
                    let ranges = operands.iter().filter_map(|operand| operand.vreg());
                    for (range, &action) in ranges.zip(&mut actions) {
                        let price = weight * self.price_one(op, range, is_def, action);
                        *totals[range].get_or_insert(0.0) += price;
                    }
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
            Action::Define { .. } if self.is_reread(range) => 0.0,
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
            Sharing::NotWithCalls => !op.takes_slots(),
            Sharing::Nothing => false,
        }
    }
}

impl Track {
    /// The range's home is about to be read, so its latest definition must reach it.
    fn require_store(&mut self, plan: &mut [Action]) {
        if let Some(at) = self.definition.take()
            && let Action::Define { store } = &mut plan[at as usize]
        {
            *store = true;
        }
    }
}

fn deaths(code: &Routine, liveness: &Liveness) -> Vec<PerClass<bool>> {
    let mut deaths = Vec::new();
    // Whether each range is live, as last seen in some block.
    let mut known: Vec<Option<(BlockId, bool)>> = vec![None; code.vregs.len()];
    for (id, block) in code.blocks.iter().rev() {
        for op in block.ops.iter().rev() {
            // No register is worth holding on to across a call that clobbers.
            let clobbers = op.opcode.is_call() && op.constraints.is_some();
            let mut dies = PerClass::new(clobbers, clobbers);
            for used in op.used_vregs() {
                dies[code.vregs[used].class()] |= match known[used.index()] {
                    Some((seen_in, live)) if seen_in == id => !live,
                    _ => !liveness.is_live_out(id, used),
                };
            }
            op.defined_vregs()
                .for_each(|def| known[def.index()] = Some((id, false)));
            op.used_vregs()
                .for_each(|used| known[used.index()] = Some((id, true)));
            deaths.push(dies);
        }
    }
    deaths.reverse();
    deaths
}

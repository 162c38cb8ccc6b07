//! Which registers a live range may have, and what each would cost it.
//!
//! The choice between caller-saved and callee-saved registers is Chow and Hennessy's: the first
//! costs a store and a load around calls, and the second a save and a restore for each activation,
//! unless another range has paid for those already.

use smallvec::SmallVec;
use spillway_ir::analysis::{DepthWeights, Liveness, Loops, SparseSet};
use spillway_ir::{
    Class, Constraint, Machine, Op, Operand, PerClass, Place, PrimaryMap, Reg, RegSet, Routine,
    VReg,
};

use super::clobbers;
use crate::shared::spill::TRIPS;

/// How often a range lives through a call, and how often it is defined.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CallCrossings {
    pub(crate) calls: f64,
    pub(crate) definitions: f64,
}

impl CallCrossings {
    /// Whether it is cheaper to store after each definition than before each call.
    pub(crate) fn stores_early(self) -> bool {
        self.definitions < self.calls
    }

    /// The stores and loads that a caller-saved register would take.
    pub(crate) fn accesses(self) -> f64 {
        self.calls + self.calls.min(self.definitions)
    }
}

/// What each register of one class costs, as more of them come into use.
pub(crate) struct RegisterCosts {
    clobbered: RegSet,
    /// The callee-saved registers that no range has yet.
    unsaved: RegSet,
    /// Of a load or store.
    memory: f64,
}

impl RegisterCosts {
    pub(crate) fn new(machine: &Machine, class: Class, memory: f64) -> Self {
        Self {
            clobbered: machine.call_clobbers(class),
            unsaved: machine.callee_saved(class),
            memory,
        }
    }

    /// For a range that would pay `around_calls` in a caller-saved register.
    pub(crate) fn of(&self, reg: Reg, around_calls: f64) -> f64 {
        if self.clobbered.contains(reg) {
            around_calls
        } else if self.unsaved.contains(reg) {
            2.0 * self.memory
        } else {
            0.0
        }
    }

    /// The cheapest of `free`, given what else each costs. A tie goes to the caller-saved, since a
    /// call may be skipped and the entry cannot, and other ranges may need the callee-saved more.
    pub(crate) fn cheapest(
        &self,
        free: RegSet,
        around_calls: f64,
        extra: impl Fn(Reg) -> f64,
    ) -> Option<Reg> {
        let cost = |reg| self.of(reg, around_calls) + extra(reg);
        let is_callee_saved = |reg| !self.clobbered.contains(reg);
        let priced = free.iter().map(|it| (cost(it), is_callee_saved(it), it));
        priced
            .min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))
            .map(|(.., reg)| reg)
    }

    pub(crate) fn take(&mut self, reg: Reg) {
        self.unsaved = self.unsaved - RegSet::of(reg);
    }
}

/// What the machine asks of one range.
#[derive(Clone, Debug)]
pub(crate) struct Preferences {
    /// Those that its operands accept, and that nothing pinned or clobbered needs meanwhile.
    pub(crate) allowed: RegSet,
    pub(crate) crossing: CallCrossings,
    /// The registers that it is copied to or from, and how often.
    pub(crate) hints: SmallVec<[(Reg, f64); 2]>,
}

impl Preferences {
    /// Of each virtual register of a routine that has been pinned.
    pub(crate) fn find(
        code: &Routine,
        liveness: &Liveness,
        loops: &Loops,
        machine: &Machine,
    ) -> PrimaryMap<VReg, Self> {
        let weights = DepthWeights::new(TRIPS);
        let all = code.vregs.values().map(|ty| Self {
            allowed: machine.allocatable(ty.class()),
            crossing: CallCrossings::default(),
            hints: SmallVec::new(),
        });
        let mut walk = Walk {
            machine,
            all: all.collect(),
            live: PerClass::from_fn(|_| SparseSet::new(code.vregs.len())),
            pinned: PerClass::default(),
        };
        for (id, block) in &code.blocks {
            for class in Class::ALL {
                let is_member = |&range: &VReg| code.vregs[range].class() == class;
                walk.live[class].reset(liveness.live_out(id).filter(is_member));
            }
            let weight = weights.at(loops.depth(id));
            for op in block.ops.iter().rev() {
                walk.step_back(op, weight);
            }
        }
        walk.all
    }

    /// How often a copy would go if the range had this register.
    pub(crate) fn hint_weight(&self, reg: Reg) -> f64 {
        let hints = self.hints.iter().filter(|hint| hint.0 == reg);
        hints.map(|hint| hint.1).sum()
    }
}

struct Walk<'a> {
    machine: &'a Machine,
    all: PrimaryMap<VReg, Preferences>,
    live: PerClass<SparseSet<VReg>>,
    /// The machine registers that are live.
    pinned: PerClass<RegSet>,
}

fn registers(operands: &[Operand], class: Class) -> RegSet {
    let register = |operand: &Operand| match operand.place {
        Place::Register(reg) if operand.ty.class() == class => Some(reg),
        _ => None,
    };
    operands.iter().filter_map(register).collect()
}

impl Walk<'_> {
    fn step_back(&mut self, op: &Op, weight: f64) {
        for def in &op.defs {
            let (Some(range), class) = (def.vreg(), def.ty.class()) else {
                continue;
            };
            self.live[class].remove(range);
            let own = &mut self.all[range];
            own.allowed = own.allowed - self.pinned[class];
            own.crossing.definitions += weight;
        }
        let is_pinned = |operand: &Operand| matches!(operand.place, Place::Register(_));
        if op.constraints.is_some() || op.operands().any(is_pinned) {
            self.note_demands(op, weight);
            for class in Class::ALL {
                self.overwrite(op, class, weight);
            }
        }
        for used in &op.uses {
            used.vreg()
                .map(|range| self.live[used.ty.class()].insert(range));
        }
    }

    fn note_demands(&mut self, op: &Op, weight: f64) {
        let constraints = op.constraints.iter().flat_map(|all| all.iter());
        for (operand, constraint) in op.operands().zip(constraints) {
            if let (Some(range), Constraint::Subset(set)) = (operand.vreg(), constraint) {
                self.all[range].allowed = self.all[range].allowed & set;
            }
        }
        if let Some((from, to)) = op.as_copy()
            && let (Place::Virtual(range), Place::Register(reg))
            | (Place::Register(reg), Place::Virtual(range)) = (from.place, to.place)
        {
            let hints = &mut self.all[range].hints;
            match hints.iter_mut().find(|hint| hint.0 == reg) {
                Some(hint) => hint.1 += weight,
                None => hints.push((reg, weight)),
            }
        }
    }

    /// Keeps what lives through the operation out of the registers that it writes. What a call
    /// clobbers is not forbidden, only dear.
    fn overwrite(&mut self, op: &Op, class: Class, weight: f64) {
        let written = registers(&op.defs, class);
        let clobbered = clobbers(op, class, self.machine);
        let is_call = op.opcode.is_call();
        let source = op.as_copy().and_then(|(from, _)| from.vreg());
        let forbidden = if is_call {
            written
        } else {
            written | clobbered
        };
        if !(written | clobbered).is_empty() {
            let live = self.live[class].members();
            for &range in live.iter().filter(|&&range| Some(range) != source) {
                let own = &mut self.all[range];
                own.allowed = own.allowed - forbidden;
                own.crossing.calls += if is_call { weight } else { 0.0 };
            }
        }
        self.pinned[class] = (self.pinned[class] - written) | registers(&op.uses, class);
    }
}

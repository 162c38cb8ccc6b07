//! Lowering: brings in the constraints that allocators know, and the copies that every allocator would need.
//!
//! ```text
//! sub a, b => c           copy a => c
//!                         sub c[tied 0], b => c
//! call f, x, y => z       spill y => @0
//!                         call f, x[0], @0[stack] => z[0]
//! ```

use std::borrow::Cow;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};
use spillway_ir::analysis::{Cfg, Liveness, SparseSet};
use spillway_ir::{
    Constraint, Constraints, Definition, Machine, Op, Origin, Reason, Routine, RoutineProfile,
    VReg, ValueName, Weights,
};
use spillway_sched::Scheduler;

use super::Slots;
use crate::shared::constraints::{Skill, repeats_of_ties, require_satisfiable, simplified};
use crate::{AllocError, NativePeer};

/// A prepared routine as allocators take it on one machine. Its operations keep their origins.
pub struct Lowered<'a> {
    unscheduled: &'a Routine,
    input: Cow<'a, Routine>,
    /// `None` if neither the machine nor the routine demands anything.
    constrained: Option<Routine>,
    /// The same for an allocator that knows only calls, once one has asked.
    with_calls_only: OnceLock<Routine>,
    states_constraints: bool,
    machine: Machine,
    profile: Option<&'a RoutineProfile>,
    program_ops: u64,
    weights: Weights,
    annotation: Option<&'a [ValueName]>,
    native_peer: Option<&'a dyn NativePeer>,
}

impl<'a> Lowered<'a> {
    pub(crate) fn new(
        input: &'a Routine,
        scheduler: Option<Scheduler>,
        machine: Machine,
    ) -> Result<Self, AllocError> {
        if input.is_allocated() {
            return Err(AllocError::AlreadyAllocated);
        }
        let states_constraints = input.states_constraints();
        if states_constraints {
            require_satisfiable(input, &machine)?;
        }
        let (unscheduled, mut input) = (input, Cow::Borrowed(input));
        if let Some(scheduler) = scheduler {
            spillway_sched::schedule(input.to_mut(), scheduler, &machine);
        }
        let constrained = (states_constraints || !machine.kind().is_regular())
            .then(|| constrain(&input, &machine, Skill::Irregular));
        Ok(Self {
            unscheduled,
            annotation: None,
            native_peer: None,
            input,
            constrained,
            with_calls_only: OnceLock::new(),
            states_constraints,
            machine,
            profile: None,
            program_ops: 0,
            weights: Weights::default(),
        })
    }

    /// The routine before lowering, and after any scheduling.
    pub fn input(&self) -> &Routine {
        &self.input
    }

    /// Whether an allocation by an allocator of this skill may leave constraints unmet.
    pub(crate) fn needs_repair(&self, skill: Skill) -> bool {
        self.states_constraints
            || skill == Skill::Calls && self.machine.kind().has_irregular_operations()
    }

    /// With only the constraints that such an allocator knows.
    pub(crate) fn for_skill(&self, skill: Skill) -> &Routine {
        if skill == Skill::Irregular || !self.needs_repair(skill) {
            return self;
        }
        (self.with_calls_only).get_or_init(|| constrain(&self.input, &self.machine, skill))
    }

    /// With the profile that a profile-guided allocator reads. Without one, it estimates.
    pub fn guided_by(self, profile: Option<&'a RoutineProfile>) -> Self {
        Self { profile, ..self }
    }

    pub(crate) fn profile(&self) -> Option<&'a RoutineProfile> {
        self.profile
    }

    /// With the operations that the whole program executes on that profile, which say how much this
    /// routine matters. Without them, it is taken to be the whole program.
    pub fn within(self, program_ops: u64) -> Self {
        Self {
            program_ops,
            ..self
        }
    }

    pub(crate) fn program_ops(&self) -> u64 {
        self.program_ops
    }

    /// With the prices that `ssa` and `best` minimise.
    pub fn weighted(self, weights: Weights) -> Self {
        Self { weights, ..self }
    }

    pub(crate) fn weights(&self) -> Weights {
        self.weights
    }

    /// With the allocator of the compiler that the routine comes from, to stand for the peers.
    pub fn with_native_peer(self, native_peer: Option<&'a dyn NativePeer>) -> Self {
        Self {
            native_peer,
            ..self
        }
    }

    pub(crate) fn native_peer(&self) -> Option<&'a dyn NativePeer> {
        self.native_peer
    }

    /// With the values that an offline stage has advised spilling.
    pub fn annotated(self, annotation: Option<&'a [ValueName]>) -> Self {
        Self { annotation, ..self }
    }

    /// The same values under their names in [`Self::input`], since a scheduler renames registers.
    pub(crate) fn annotation(&self) -> Option<Vec<ValueName>> {
        let annotation = self.annotation?;
        let scheduled = FxHashMap::from_iter(self.input.ops().map(|op| (op.origin, op)));
        let mut renamed = FxHashMap::default();
        for op in self.unscheduled.ops() {
            if let Origin::Input(origin) = op.origin {
                let definition = Definition::Op(origin);
                let names = op.defined_vregs().map(|register| ValueName {
                    register,
                    definition,
                });
                renamed.extend(names.zip(scheduled[&op.origin].defined_vregs()));
            }
        }
        let rename = |name: &ValueName| ValueName {
            register: renamed.get(name).copied().unwrap_or(name.register),
            ..*name
        };
        Some(annotation.iter().map(rename).collect())
    }

    pub fn machine(&self) -> Machine {
        self.machine
    }
}

impl Deref for Lowered<'_> {
    type Target = Routine;

    fn deref(&self) -> &Routine {
        self.constrained.as_ref().unwrap_or(&self.input)
    }
}

/// Takes a routine that `spillway_opt::prepare` has prepared.
pub fn lower(input: &Routine, machine: Machine) -> Result<Lowered<'_>, AllocError> {
    Lowered::new(input, None, machine)
}

fn constrain(input: &Routine, machine: &Machine, skill: Skill) -> Routine {
    let mut routine = simplified(input, machine, skill);
    // An operation's own tie names the operand that is overwritten.
    let free = input
        .ops()
        .filter(|op| op.constraints.is_none() && !input.moves_only);
    let commuting =
        FxHashSet::from_iter(free.filter(|op| op.opcode.commutes()).map(|op| op.origin));
    let liveness = Liveness::new(&routine, &Cfg::new(&routine));
    let mut live = SparseSet::new(routine.vregs.len());
    for block in routine.blocks.keys() {
        live.reset(liveness.live_out(block));
        // Backwards, to know what each operation leaves live.
        let mut ops = Vec::new();
        for mut op in std::mem::take(&mut routine.blocks[block].ops)
            .into_iter()
            .rev()
        {
            op.defined_vregs().for_each(|def| _ = live.remove(def));
            let (used, first) = (op.uses.clone(), ops.len());
            if commuting.contains(&op.origin) {
                tie_cheaper_operand(&mut op, &live);
            }
            match op.constraints.take() {
                Some(demands) => expand(op, demands, &mut routine, &mut ops),
                None => ops.push(op),
            }
            ops[first..].reverse();
            used.iter()
                .filter_map(|used| used.vreg())
                .for_each(|used| _ = live.insert(used));
        }
        ops.reverse();
        routine.blocks[block].ops = ops;
    }
    routine
}

/// The copy before a two-address operation can go if its source is the result, or dies there.
/// `outlive` are the registers that keep their values past the operation.
fn tie_cheaper_operand(op: &mut Op, outlive: &SparseSet<VReg>) {
    let merit = |nth: usize| {
        let dies = op.uses[nth].vreg().is_some_and(|v| !outlive.contains(v));
        (op.uses[nth] == op.defs[0], dies)
    };
    if op.tied_use() == Some(0)
        && merit(1) > merit(0)
        && let Some(demands) = &mut op.constraints
    {
        Arc::make_mut(demands).uses.swap(0, 1);
    }
}

fn expand(mut op: Op, demands: Arc<Constraints>, routine: &mut Routine, ops: &mut Vec<Op>) {
    let mut outgoing = Slots(0);
    for (used, _) in
        (op.uses.iter_mut().zip(&demands.uses)).filter(|(_, each)| **each == Constraint::Stack)
    {
        let slot = outgoing.fresh(used.ty);
        ops.push(Op::copy(std::mem::replace(used, slot), slot).inserted(Reason::Fixed));
    }
    let mut after = None;
    if let Some((tied, _)) = demands.ties().next() {
        let (result, repeats) = (op.defs[0], repeats_of_ties(&op, &demands));
        if op.uses[tied] != result && op.uses.contains(&result) {
            op.defs[0] = routine.fresh(result.ty);
            after = Some(Op::copy(op.defs[0], result).inserted(Reason::TwoAddress));
        }
        // Even a copy to itself gives the overwritten value a name of its own.
        let source = std::mem::replace(&mut op.uses[tied], op.defs[0]);
        ops.push(Op::copy(source, op.defs[0]).inserted(Reason::TwoAddress));
        for (repeat, _) in repeats {
            op.uses[repeat] = op.defs[0];
        }
    }
    op.constraints = Some(demands);
    ops.push(op);
    ops.extend(after);
}

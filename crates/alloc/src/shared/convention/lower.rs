//! Lowering: brings in the machine's constraints, and the copies that every allocator would need.
//!
//! ```text
//! sub a, b => c           copy a => c
//!                         sub c[tied 0], b => c
//! call f, x, y => z       spill y => @0
//!                         call f, x[0], @0[stack] => z[0]
//! ```

use std::borrow::Cow;
use std::ops::Deref;

use rustc_hash::FxHashMap;
use spillway_ir::analysis::{Cfg, Liveness, SparseSet};
use spillway_ir::{
    Constraint, Constraints, Definition, Machine, Op, Origin, Reason, Routine, RoutineProfile,
    VReg, ValueName, Weights,
};
use spillway_sched::Scheduler;

use super::Slots;
use crate::AllocError;

/// A prepared routine as allocators take it on one machine. Its operations keep their origins.
pub struct Lowered<'a> {
    unscheduled: &'a Routine,
    input: Cow<'a, Routine>,
    /// `None` if the machine demands nothing.
    constrained: Option<Routine>,
    machine: Machine,
    profile: Option<&'a RoutineProfile>,
    weights: Weights,
    annotation: Option<&'a [ValueName]>,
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
        if input.ops().any(|op| op.constraints.is_some()) {
            return Err(AllocError::Constraints);
        }
        let (unscheduled, mut input) = (input, Cow::Borrowed(input));
        if let Some(scheduler) = scheduler {
            spillway_sched::schedule(input.to_mut(), scheduler, &machine);
        }
        let constrained =
            (!machine.kind().is_regular()).then(|| constrain(Routine::clone(&input), &machine));
        Ok(Self {
            unscheduled,
            annotation: None,
            input,
            constrained,
            machine,
            profile: None,
            weights: Weights::default(),
        })
    }

    /// The routine before lowering, and after any scheduling.
    pub fn input(&self) -> &Routine {
        &self.input
    }

    /// With the profile that a profile-guided allocator reads. Without one, it estimates.
    pub fn guided_by(self, profile: Option<&'a RoutineProfile>) -> Self {
        Self { profile, ..self }
    }

    pub(crate) fn profile(&self) -> Option<&'a RoutineProfile> {
        self.profile
    }

    /// With the cost of spill code that a profile-guided allocator minimises.
    pub fn weighted(self, weights: Weights) -> Self {
        Self { weights, ..self }
    }

    pub(crate) fn weights(&self) -> Weights {
        self.weights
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

fn constrain(mut routine: Routine, machine: &Machine) -> Routine {
    let liveness = Liveness::new(&routine, &Cfg::new(&routine));
    let mut live = SparseSet::new(routine.vregs.len());
    for block in routine.blocks.keys() {
        live.reset(liveness.live_out(block));
        // Backwards, to know what each operation leaves live.
        let mut ops = Vec::new();
        for op in std::mem::take(&mut routine.blocks[block].ops)
            .into_iter()
            .rev()
        {
            op.defined_vregs().for_each(|def| _ = live.remove(def));
            let (used, first) = (op.uses.clone(), ops.len());
            match machine.demands(&op) {
                Some(demands) => expand(op, demands, &live, &mut routine, &mut ops),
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

/// `outlive` are the registers that keep their values past the operation.
fn expand(
    mut op: Op,
    mut demands: Constraints,
    outlive: &SparseSet<VReg>,
    routine: &mut Routine,
    ops: &mut Vec<Op>,
) {
    let mut outgoing = Slots(0);
    for (used, _) in
        (op.uses.iter_mut().zip(&demands.uses)).filter(|(_, each)| **each == Constraint::Stack)
    {
        let slot = outgoing.fresh(used.ty);
        ops.push(Op::copy(std::mem::replace(used, slot), slot).inserted(Reason::Fixed));
    }
    let mut after = None;
    if demands.uses.first() == Some(&Constraint::Tied(0)) {
        let result = op.defs[0];
        // The copy can go if its source is the result, or dies here.
        let merit = |nth: usize| {
            (
                op.uses[nth] == result,
                op.uses[nth].vreg().is_some_and(|v| !outlive.contains(v)),
            )
        };
        let tied = usize::from(op.opcode.commutes() && merit(1) > merit(0));
        demands.uses.swap(0, tied);
        if op.uses[tied] != result && op.uses.contains(&result) {
            op.defs[0] = routine.fresh(result.ty);
            after = Some(Op::copy(op.defs[0], result).inserted(Reason::TwoAddress));
        }
        // Even a copy to itself gives the overwritten value a name of its own.
        let source = std::mem::replace(&mut op.uses[tied], op.defs[0]);
        ops.push(Op::copy(source, op.defs[0]).inserted(Reason::TwoAddress));
    }
    op.constraints = Some(Box::new(demands));
    ops.push(op);
    ops.extend(after);
}

//! The model behind the bound: every allocation gives locations that fit it, and that cost no more
//! than the allocation's spill code. So its optimum is below the cost of every allocation.
//!
//! Take any allocation that meets the assumptions in [`super`]. Call a node *held* if some register
//! has its value at all of its points, and *dirty* if it is held and the value has not been stored.
//!
//! - **Those locations fit.** Values that are known to be equal are one variable ([`super::values`]),
//!   so different held nodes are in different registers. A point's capacity is all the allocatable
//!   registers, less only the operands that must be in one, or across a call the callee-saved ones.
//! - **They cost no more.** A link charges a load only where a value that was not held comes to be,
//!   and a store only where a dirty value ceases to be. The allocation did the same somewhere since
//!   the last reference or the start of the block, or on that edge, and so just as often.
//!
//! [`super::copies`] adds the copies that some locations force. All else is free, which can only lower
//! the optimum: the other copies, most jumps of split edges, the alignment of pairs, and what
//! operations other than calls clobber. Blocks that never ran are left out.
//!
//! What the caller left in a callee-saved register is one more value, from the entry to each return.
//! So its save and restore may be anywhere, as shrink-wrapping needs.

use std::sync::Arc;

use spillway_ir::{BlockId, Class, Constraint, Machine, Op, Opcode, PerClass, Routine, Type, VReg};

use super::builder::{Builder, Conflict};
use super::copies::Copies;
use super::pressure::Pressure;
use crate::shared::flow::{Flow, Frequencies};
use crate::shared::placement::Model;
use crate::shared::spill::{Home, Homes};

/// A routine that has a variable for each set of equal values, with all that its models are built from.
#[derive(Clone, Copy)]
pub(super) struct Problem<'a> {
    pub(super) routine: &'a Routine,
    pub(super) machine: &'a Machine,
    pub(super) flow: &'a Flow,
    pub(super) frequencies: &'a Frequencies,
    pub(super) homes: &'a Homes,
    pub(super) pressure: &'a Pressure,
    pub(super) registers: PerClass<i32>,
    /// How many of those a call leaves alone.
    pub(super) preserved: PerClass<i32>,
}

impl Problem<'_> {
    pub(super) fn has_run(&self, block: BlockId) -> bool {
        self.frequencies.block(&self.routine.blocks[block]) > 0
    }
}

/// One for each class that has any variable.
pub(super) fn models(
    mut routine: Routine,
    homes: &Homes,
    frequencies: &Frequencies,
    machine: &Machine,
) -> Vec<(Model, Vec<Conflict>)> {
    let mut registers = PerClass::from_fn(|class| machine.allocatable(class).len() as i32);
    let mut preserved = PerClass::from_fn(|class| machine.callee_saved(class).len() as i32);
    let classes = Class::ALL
        .into_iter()
        .filter(|&class| routine.vregs.values().any(|ty| ty.class() == class));
    let (classes, mut flow) = (Vec::from_iter(classes), Flow::new(&routine));
    if machine.kind().has_convention() {
        // The registers that no point needs are as good as gone, with the caller's values in them.
        let volatile = PerClass::from_fn(|class| registers[class] - preserved[class]);
        let without = Pressure::new(&routine, &flow, machine, [volatile, PerClass::default()]);
        for &class in &classes {
            preserved[class] = without.peak(class).clamp(0, preserved[class]);
            registers[class] = volatile[class] + preserved[class];
            (0..preserved[class]).for_each(|_| add_callers_value(&mut routine, class));
        }
        flow.refresh(&routine);
    }
    let pressure = &Pressure::new(&routine, &flow, machine, [registers, preserved]);
    let problem = Problem {
        routine: &routine,
        machine,
        flow: &flow,
        frequencies,
        homes,
        pressure,
        registers,
        preserved,
    };
    classes
        .into_iter()
        .map(|class| model(problem, class))
        .collect()
}

fn add_callers_value(routine: &mut Routine, class: Class) {
    let value = routine.fresh(PerClass::new(Type::I32, Type::F32)[class]);
    for op in routine
        .ops_mut()
        .filter(|op| op.opcode == Opcode::Enter || op.opcode.returns())
    {
        let demands = op.constraints.as_mut().map(Arc::make_mut);
        let (operands, constraints) = match op.opcode {
            Opcode::Enter => (&mut op.defs, demands.map(|all| &mut all.defs)),
            _ => (&mut op.uses, demands.map(|all| &mut all.uses)),
        };
        operands.push(value);
        constraints
            .into_iter()
            .for_each(|all| all.push(Constraint::RegisterOrSlot));
    }
}

fn model(problem: Problem, class: Class) -> (Model, Vec<Conflict>) {
    let (mut builder, mut copies, mut next_operand) =
        (Builder::new(problem, class), Copies::new(problem), 0);
    for (&id, &head) in problem.flow.order.iter().zip(problem.pressure.heads()) {
        let has_run = problem.has_run(id);
        if has_run {
            builder.begin_block(id, head);
            copies.begin_block(id);
        }
        for op in &problem.routine.blocks[id].ops {
            let first_operand = next_operand;
            next_operand += op.uses.len() + op.defs.len();
            if !has_run {
                continue;
            }
            let lives_on = |nth: usize| !problem.pressure.dies(first_operand + nth);
            if op.opcode == Opcode::Copy {
                // The only copies left are the φs of an edge.
                copies.phis(&mut builder, op, lives_on);
            } else {
                let used = describe_uses(&mut builder, op);
                copies.uses(&mut builder, op, &used, lives_on);
                describe_results(&mut builder, op, problem);
                copies.results(&builder, op);
            }
            builder.end_op(op);
        }
        if has_run {
            copies.end_block(&mut builder, problem.flow.liveness.live_out(id));
            builder.end_block();
        }
    }
    builder.finish()
}

/// An operation's uses of one variable.
pub(super) struct Use {
    pub(super) variable: VReg,
    /// The last of them.
    pub(super) nth: usize,
    /// The node before, if that piece has one.
    pub(super) node: Option<crate::shared::placement::NodeId>,
}

/// Every use is in a register, except that a call or a return may name a slot where it fixes no register.
fn describe_uses(builder: &mut Builder, op: &Op) -> Vec<Use> {
    let mut uses = Vec::from_iter(
        op.uses
            .iter()
            .enumerate()
            .filter_map(|(nth, used)| Some((builder.variable(used)?, nth))),
    );
    uses.sort_unstable();
    let describe = |same: &[(VReg, usize)]| {
        let (variable, nth) = same[same.len() - 1];
        let is_fixed = |&(_, nth): &(VReg, usize)| {
            op.constraints
                .as_ref()
                .is_some_and(|all| matches!(all.uses[nth], Constraint::Fixed(_)))
        };
        let mut node = None;
        match op.opcode.takes_slots() && !same.iter().any(is_fixed) {
            true => builder.use_anywhere(variable, same.len()),
            false => node = builder.use_in_register(variable),
        }
        Use {
            variable,
            nth,
            node,
        }
    };
    uses.chunk_by(|a, b| a.0 == b.0).map(describe).collect()
}

fn describe_results(builder: &mut Builder, op: &Op, problem: Problem) {
    for (nth, def) in op.defs.iter().enumerate() {
        let Some(variable) = builder.variable(def) else {
            continue;
        };
        // Neither a constant nor what arrives on the stack needs a store.
        match op.constraints.as_ref().map(|all| all.defs[nth]) {
            _ if matches!(problem.homes[variable], Some(Home::Constant(_))) => {
                builder.define_in_memory(op, variable)
            }
            Some(Constraint::Stack) => builder.define_in_memory(op, variable),
            Some(Constraint::Fixed(_)) => builder.define_in_register(op, variable),
            _ if op.opcode.takes_slots() => builder.define_anywhere(op, variable),
            _ => builder.define_in_register(op, variable),
        }
    }
}

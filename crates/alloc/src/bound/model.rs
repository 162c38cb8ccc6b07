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
//! All else is free, which can only lower the optimum: copies, the jumps of split edges, the
//! alignment of pairs, and what operations other than calls clobber. No node is shared between
//! blocks, since that would deny the model a choice that an allocation has.

use spillway_ir::{Block, Class, Machine, Op, Opcode, PerClass, Routine, Type, VReg, Weights};

use crate::shared::flow::{Flow, Frequencies, Weight};
use crate::shared::placement::homes::Homes;
use crate::shared::placement::{Builder, Model, PlacementProblem, Pressure, Rules, on_stack};

/// One for each class that has any variable. `routine` has a variable for each set of equal values.
pub(super) fn models(
    mut routine: Routine,
    homes: &Homes,
    frequencies: &Frequencies,
    machine: &Machine,
) -> Vec<Model> {
    let preserved = |class| machine.allocatable(class) & machine.callee_saved(class);
    let rules = Rules {
        registers: PerClass::from_fn(|class| machine.allocatable(class).len() as i32),
        preserved: PerClass::from_fn(|class| preserved(class).len() as i32),
        f64_width: machine.width(Type::F64) as u8,
        reserves_clobbers: false,
        jump_percent: 0,
        weights: Weights::default(),
    };
    // What the caller left in each callee-saved register is a variable too.
    let callers_values = PerClass::from_fn(|class| {
        let ty = PerClass::new(Type::I32, Type::F32)[class];
        Vec::from_iter((0..rules.preserved[class]).map(|_| routine.vregs.push(ty)))
    });
    // Liveness does not see those, so the tight points are found as if their registers were gone.
    let without_callee_saved = Rules {
        registers: PerClass::from_fn(|class| rules.registers[class] - rules.preserved[class]),
        preserved: PerClass::default(),
        ..rules
    };
    let flow = Flow::new(&routine);
    let problem = PlacementProblem {
        routine: &routine,
        flow: &flow,
        frequencies,
        homes,
        rules: &rules,
        pressure: &Pressure::new(&routine, &flow, &without_callee_saved),
    };
    let model = |class| model(problem, class, &callers_values[class]);
    Class::ALL.into_iter().filter_map(model).collect()
}

fn model(problem: PlacementProblem, class: Class, callers_values: &[VReg]) -> Option<Model> {
    let routine = problem.routine;
    let tracked = Vec::from_iter(routine.vregs.values().map(|ty| ty.class() == class));
    if !tracked.contains(&true) {
        return None;
    }
    let tight = problem.pressure.tight_before(class);
    let none_joined = vec![false; routine.blocks.len()];
    let mut builder = Builder::new(problem, class, tight, tracked, &none_joined);
    for &id in &problem.flow.order {
        builder.begin_block(id);
        for op in &routine.blocks[id].ops {
            match op.opcode {
                // The only copies left are the φs of an edge.
                Opcode::Copy => builder.copy_for_free(op),
                _ => describe_operands(&mut builder, op, problem),
            }
            builder.end_op(op);
        }
        builder.end_block();
    }
    // A callee-saved register that is ever written costs a save and a restore in each activation.
    let returns = |block: &&Block| block.ops.last().is_some_and(|op| op.opcode.returns());
    let exits = routine.blocks.values().filter(returns);
    let activations: Weight = exits.map(|block| problem.frequencies.block(block)).sum();
    for &value in callers_values {
        builder.hold_throughout_or_pay(value, 2 * activations);
    }
    Some(builder.finish())
}

/// Every operand is in a register, except that a call, a return or the entry may name a slot.
fn describe_operands(builder: &mut Builder, op: &Op, problem: PlacementProblem) {
    for nth in 0..op.uses.len() {
        match builder.distinct_use(op, nth) {
            Some(variable) if op.opcode.takes_slots() => builder.use_anywhere(op, variable),
            Some(variable) => builder.use_in_register(variable),
            None => {}
        }
    }
    for def in &op.defs {
        let Some(variable) = builder.variable(def) else {
            continue;
        };
        // Neither a constant nor what arrives on the stack needs a store.
        if problem.is_constant(variable) || on_stack(op).any(|it| it == variable) {
            builder.define_in_memory(op, variable);
        } else if op.opcode.takes_slots() {
            builder.define_anywhere(op, variable);
        } else {
            builder.define_in_register(op, variable);
        }
    }
}

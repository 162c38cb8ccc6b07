//! Random constraints on a program's operations.
//!
//! Each operation first draws registers for its operands. Its constraints are then drawn from those
//! that these registers meet, so they can always be satisfied.

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use spillway_ir::{
    Class, Constraint, Constraints, Machine, Op, Opaque, Opcode, PerClass, Program, Reg, RegSet,
};

/// Gives some operations constraints that the machine can meet. The program does what it did.
pub fn constrain(program: &mut Program, machine: &Machine, seed: u64) {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let share = *[0.05, 0.3, 0.9].choose(rng).expect("there is a choice");
    for routine in program.routines.values_mut() {
        routine.moves_only = rng.random_ratio(1, 4);
        for op in routine.ops_mut() {
            let follows_convention = machine.kind().has_convention()
                && op.opcode.takes_slots()
                && !op.opcode.is_opaque();
            let is_bare = op.opcode.is_jump() || matches!(op.opcode, Opcode::Trap | Opcode::End);
            if !follows_convention && !is_bare && rng.random_bool(share) {
                op.constraints = draw(op, machine, rng).map(Into::into);
            }
        }
    }
}

/// Makes most operations opaque, and gives some of them more operands. The program can no longer run.
pub fn obscure(program: &mut Program, most_operands: usize, seed: u64) {
    let (rng, text) = (
        &mut ChaCha8Rng::seed_from_u64(seed),
        program.strings.intern("opaque"),
    );
    for routine in program.routines.values_mut() {
        let variables = Vec::from_iter(routine.vregs.keys().map(|it| routine.operand(it)));
        for op in routine.ops_mut() {
            let kind = match op.opcode {
                Opcode::Enter | Opcode::Copy => continue,
                opcode if opcode.is_call() => Opaque::Call,
                opcode if opcode.is_branch() => Opaque::Branch,
                opcode if opcode.returns() => Opaque::Return,
                opcode if opcode.is_terminator() || rng.random_ratio(1, 4) => continue,
                _ if rng.random_ratio(1, 10) => Opaque::Flexible,
                _ => Opaque::Plain,
            };
            op.opcode = Opcode::Opaque(kind, text);
            for operands in [&mut op.uses, &mut op.defs] {
                while operands.len() < most_operands && rng.random_ratio(1, 3) {
                    let more = variables.choose(rng).filter(|it| !operands.contains(it));
                    operands.extend(more.copied());
                }
            }
        }
        routine.stamp();
    }
}

/// `None` if the machine has too few registers for the operands.
fn draw(op: &Op, machine: &Machine, rng: &mut ChaCha8Rng) -> Option<Constraints> {
    let usable = PerClass::from_fn(|class| match op.opcode.returns() {
        true => machine.allocatable(class) - machine.callee_saved(class),
        false => machine.allocatable(class),
    });
    let uses = distinct_registers(op.uses.iter().map(|it| it.ty.class()), usable, machine, rng)?;
    let mut defs =
        distinct_registers(op.defs.iter().map(|it| it.ty.class()), usable, machine, rng)?;
    let mut all = Constraints::none(op);
    for (nth, used) in op.uses.iter().enumerate() {
        let result = rng.random_range(0..op.defs.len().max(1));
        let is_free = !defs.contains(&uses[nth]) && all.ties().all(|(_, to)| to != result);
        if op.defs.get(result).is_some_and(|def| def.ty == used.ty)
            && is_free
            && rng.random_ratio(1, 3)
        {
            (all.uses[nth], defs[result]) = (Constraint::Tied(result as u8), uses[nth]);
        }
    }
    let some = |class, rng: &mut ChaCha8Rng| -> RegSet {
        let registers = machine.allocatable(class).iter();
        registers.filter(|_| rng.random_ratio(1, 3)).collect()
    };
    for class in Class::ALL {
        if rng.random_ratio(1, 5) {
            all.clobbers[class] = some(class, rng);
        }
    }
    let constraints = all.uses.iter_mut().chain(&mut all.defs);
    for (nth, (constraint, &(class, reg))) in constraints.zip(uses.iter().chain(&defs)).enumerate()
    {
        if *constraint == Constraint::Register {
            *constraint = match rng.random_range(0..12u32) {
                0..4 => Constraint::Fixed(reg),
                4 => Constraint::Subset(some(class, rng) | RegSet::of(reg)),
                5 => Constraint::RegisterOrSlot,
                _ => Constraint::Register,
            };
        }
        let by_call = if op.opcode.is_call() {
            machine.call_clobbers(class)
        } else {
            RegSet::EMPTY
        };
        let is_clobbered =
            (all.clobbers[class] | by_call).intersects(RegSet::span(reg, machine.widest(class)));
        let others = if nth < uses.len() { &defs } else { &uses };
        if !is_clobbered && !others.contains(&(class, reg)) && rng.random_ratio(1, 4) {
            all.held_throughout.push(nth);
        }
    }
    Some(all)
}

fn distinct_registers(
    classes: impl Iterator<Item = Class>,
    usable: PerClass<RegSet>,
    machine: &Machine,
    rng: &mut ChaCha8Rng,
) -> Option<Vec<(Class, Reg)>> {
    let mut left = PerClass::from_fn(|class| {
        let mut registers = Vec::from_iter(usable[class].starts(machine.widest(class)).iter());
        registers.shuffle(rng);
        registers
    });
    classes
        .map(|class| Some((class, left[class].pop()?)))
        .collect()
}

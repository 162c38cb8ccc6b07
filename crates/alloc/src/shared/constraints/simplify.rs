//! A routine with only the constraints that an allocator knows.
//!
//! What is left out, the repair will see to. What is kept may ask for more than the original does,
//! where that brings it into a known shape.

use spillway_ir::{
    Class, Constraint, Constraints, EntityRef, Machine, Op, Opaque, Opcode, Operand, PerClass,
    RegSet, Routine, StringId,
};

use super::{Skill, follows_convention};

/// Every operation that has constraints carries them, the machine's included.
pub(crate) fn simplified(input: &Routine, machine: &Machine, skill: Skill) -> Routine {
    let mut routine = input.clone();
    for block in routine.blocks.values_mut() {
        for mut op in std::mem::take(&mut block.ops) {
            // Spill code and repairs need a place after the operation, so the branch itself comes
            // apart from its operands.
            let states = op.constraints.is_some() || op.opcode.is_opaque();
            let is_split = op.opcode.is_branch()
                && states
                && (op.constraints.is_some() || op.operands().next().is_some());
            let known = known_constraints(&op, machine, skill);
            if states && needs_slots(&op, machine, skill) && !op.opcode.takes_slots() {
                (op.opcode, op.constraints) = (opaque(Opaque::Flexible), None);
            } else {
                let could_be_recomputed = matches!(op.opcode, Opcode::Const(_) | Opcode::Load(..));
                if is_split || input.moves_only && could_be_recomputed {
                    op.opcode = opaque(Opaque::Plain);
                }
                op.constraints = known.map(Into::into);
            }
            block.ops.push(op);
            let branch = || Op::new(opaque(Opaque::Branch), &[], &[]);
            block.ops.extend(is_split.then(branch));
        }
    }
    routine
}

/// The repair gives each operation its own opcode back, so the text does not matter.
fn opaque(kind: Opaque) -> Opcode {
    Opcode::Opaque(kind, StringId::new(0))
}

/// Whether the allocator is to leave operands in their slots, if it likes.
fn needs_slots(op: &Op, machine: &Machine, skill: Skill) -> bool {
    let most = |class| match skill {
        Skill::Calls => 2,
        Skill::Irregular => values_that_fit(machine, class),
    };
    let is_too_wide = |class| {
        [&op.uses, &op.defs]
            .iter()
            .any(|operands| count(operands, class) > most(class))
    };
    let mut each = op.constraints.iter().flat_map(|all| all.iter());
    let allows_slots = each.any(|it| it == Constraint::RegisterOrSlot);
    op.opcode != Opcode::Copy && (allows_slots || Class::ALL.into_iter().any(is_too_wide))
}

fn values_that_fit(machine: &Machine, class: Class) -> u32 {
    (machine.allocatable(class).starts(machine.widest(class))).len()
}

fn count(operands: &[Operand], class: Class) -> u32 {
    operands.iter().filter(|it| it.ty.class() == class).count() as u32
}

fn known_constraints(op: &Op, machine: &Machine, skill: Skill) -> Option<Constraints> {
    if follows_convention(op, machine) {
        return machine.demands(op);
    }
    if op.opcode.takes_slots() {
        return as_call(op, machine);
    }
    // An allocator may delete a copy or a constant, and its constraints go with it.
    let may_go = matches!(op.opcode, Opcode::Copy | Opcode::Const(_));
    match &op.constraints {
        _ if skill == Skill::Calls || may_go || machine.kind().has_pairs() => None,
        None => machine.demands(op),
        Some(own) => as_clobbering(op, own, machine).or_else(|| as_two_address(op, own, machine)),
    }
}

/// As a convention has them: each operand has a caller-saved register of its own, but for the
/// target of an indirect call, which comes first.
fn as_call(op: &Op, machine: &Machine) -> Option<Constraints> {
    let is_call = op.opcode.is_call();
    if !machine.kind().has_convention() || !(is_call || op.opcode.returns() && op.defs.is_empty()) {
        return None;
    }
    let own = (op.constraints.as_deref().cloned()).unwrap_or_else(|| Constraints::none(op));
    let has_target = is_call
        && own.uses.first() == Some(&Constraint::Register)
        && op.uses[0].ty.class() == Class::Int;
    let arguments = usize::from(has_target)..;
    let passed = distinct_fixed(&op.uses[arguments.clone()], &own.uses[arguments])?;
    let returned = distinct_fixed(&op.defs, &own.defs)?;
    let is_caller_saved =
        |class| ((passed[class] | returned[class]) - machine.call_clobbers(class)).is_empty();
    let spare =
        machine.call_clobbers(Class::Int) - machine.argument_registers(Class::Int).collect();
    let has_spare = (spare.lowest()).is_some_and(|reg| !passed[Class::Int].contains(reg));
    (Class::ALL.into_iter().all(is_caller_saved) && (has_spare || !has_target)).then(|| {
        Constraints {
            uses: own.uses,
            defs: own.defs,
            ..Constraints::default()
        }
    })
}

/// The operands' registers, if each has a fixed one of its own.
fn distinct_fixed(operands: &[Operand], constraints: &[Constraint]) -> Option<PerClass<RegSet>> {
    let mut all = PerClass::<RegSet>::default();
    for (operand, constraint) in operands.iter().zip(constraints) {
        let taken = &mut all[operand.ty.class()];
        match *constraint {
            Constraint::Fixed(reg) if !taken.contains(reg) => *taken |= RegSet::of(reg),
            _ => return None,
        }
    }
    Some(all)
}

/// As a divide has them: the results are fixed, the operation overwrites every register that it
/// fixes, and its other uses keep out of those.
fn as_clobbering(op: &Op, own: &Constraints, machine: &Machine) -> Option<Constraints> {
    let (results, lost) = (distinct_fixed(&op.defs, &own.defs)?, machine.clobbers(op));
    let is_overwritten = |&class: &Class| !(results[class] | lost[class]).is_empty();
    let class = Class::ALL.into_iter().find(is_overwritten)?;
    let is_fixed = |each: &Constraint| matches!(each, Constraint::Fixed(_));
    let uses = op.uses.iter().zip(&own.uses);
    let (fixed, places): (Vec<_>, Vec<_>) = uses.filter(|(_, each)| is_fixed(each)).unzip();
    let mut clobbers = PerClass::<RegSet>::default();
    clobbers[class] = results[class] | lost[class] | distinct_fixed(&fixed, &places)?[class];
    let others = machine.allocatable(class) - clobbers[class];
    let fits = op.operands().all(|operand| operand.ty.class() == class)
        && others.len() as usize >= op.uses.len().max(1)
        && own.ties().next().is_none();
    let known = |each: &Constraint| {
        if is_fixed(each) {
            *each
        } else {
            Constraint::Subset(others)
        }
    };
    fits.then(|| Constraints {
        uses: own.uses.iter().map(known).collect(),
        defs: own.defs.clone(),
        held_throughout: Vec::new(),
        clobbers,
    })
}

/// As a shift has them: the only result may be tied, and one other use may be restricted.
fn as_two_address(op: &Op, own: &Constraints, machine: &Machine) -> Option<Constraints> {
    let mut known = Constraints::none(op);
    if let (Some((tied, _)), [_]) = (own.ties().next(), &op.defs[..]) {
        known.uses[tied] = Constraint::Tied(0);
    }
    let restricted = own.uses.iter().zip(&op.uses).enumerate();
    let mut restricted = restricted.filter_map(|(nth, (&each, used))| {
        let (class, all) = (used.ty.class(), machine.allocatable(used.ty.class()));
        let has_room = count(&op.uses, class).max(count(&op.defs, class)).max(2) < all.len();
        match each {
            Constraint::Fixed(_) if has_room => Some((nth, each)),
            Constraint::Subset(set) if has_room && op.defs.is_empty() => {
                Some((nth, Constraint::Subset(set & all)))
            }
            _ => None,
        }
    });
    if let Some((nth, constraint)) = restricted.next() {
        known.uses[nth] = constraint;
    }
    known.marks_an_operand().then_some(known)
}

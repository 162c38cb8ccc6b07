//! Programs of the shapes that have broken production allocators.
//!
//! Each is valid and stamped, reads no input, prints and ends. Values derive from a global, so no
//! optimiser can fold the pressure away.

use spillway_ir::{BinaryOp, EntityRef, Global, GlobalId, Opcode, Operand, Program, Type};

use crate::builder::Builder;

/// One small program of each shape.
pub fn all() -> Vec<(&'static str, Program)> {
    vec![
        ("swap", rotation(2)),
        ("rotation", rotation(11)),
        ("one-armed-spill", one_armed_spill(24)),
        ("critical-back-edges", critical_back_edges()),
        ("equal-targets", equal_targets()),
        ("jump-table", jump_table(6)),
        ("two-entry-loop", two_entry_loop()),
        ("deep-nest", deep_nest(24)),
        ("long-range", long_range(12)),
        ("long-block", long_block(200)),
        ("blocks-times-values", blocks_times_values(16, 24)),
        ("staggered-loops", staggered_loops(8)),
        ("cold-arm", cold_arm(24)),
        ("live-through", live_through(24)),
        ("widest-operations", widest_operations()),
        ("many-arguments", many_arguments(24)),
        ("ties", ties(20)),
    ]
}

/// Values of every type, `count` of each, change places on a back edge.
pub fn rotation(count: usize) -> Program {
    program(|b| {
        let groups = Type::ALL.map(|ty| values_of(b, count, &[ty]));
        repeat(b, 5, |b| {
            for group in &groups {
                group.iter().take(1).for_each(|&first| b.write(first));
                b.rotate(group);
            }
        });
        groups.concat()
    })
}

/// Only one predecessor of a join is under pressure, and the run takes the other.
pub fn one_armed_spill(pressure: usize) -> Program {
    program(|b| {
        let (live, one) = (values(b, 4), one(b));
        unless(b, one, |b| crowd(b, pressure));
        live
    })
}

/// Two branches lead back to one header.
pub fn critical_back_edges() -> Program {
    program(|b| {
        let (live, fuel) = (values(b, 12), b.constant(9, Type::I32));
        let [header, middle, latch, exit] = b.blocks();
        b.fall_into(header);
        step(b, &live[..6]);
        let again = b.burn(fuel);
        b.branch(again, middle, exit);
        b.switch_to(middle);
        let odd = b.immediate(BinaryOp::And, fuel, 1);
        b.branch(odd, header, latch);
        b.switch_to(latch);
        step(b, &live[6..]);
        b.branch(fuel, header, exit);
        b.switch_to(exit);
        live
    })
}

/// Both edges of a branch lead to one block, and each is taken.
pub fn equal_targets() -> Program {
    program(|b| {
        let live = values(b, 12);
        repeat_counted(b, 5, |b, fuel| {
            step(b, &live[..6]);
            let (odd, target) = (b.immediate(BinaryOp::And, fuel, 1), b.block());
            b.branch(odd, target, target);
            b.switch_to(target);
            step(b, &live[6..]);
        });
        live
    })
}

/// A table in a loop, with repeated targets, cases that fall through and a critical default.
pub fn jump_table(cases: usize) -> Program {
    program(|b| {
        let live = values(b, 2 * cases);
        repeat_counted(b, 2 * cases as i64 + 2, |b, fuel| {
            let arms: Vec<_> = (0..=cases).map(|_| b.block()).collect();
            b.terminate(Opcode::Table, &[fuel], &[&arms[..cases], &arms].concat());
            b.switch_to(arms[0]);
            for (&next, pair) in arms[1..].iter().zip(live.chunks(2)) {
                step(b, pair);
                b.fall_into(next);
            }
        });
        live
    })
}

/// An irreducible loop, entered at each of its two blocks in turn.
pub fn two_entry_loop() -> Program {
    program(|b| {
        let live = values(b, 12);
        repeat_counted(b, 2, |b, round| {
            let [left, right, exit] = b.blocks();
            let (odd, fuel) = (
                b.immediate(BinaryOp::And, round, 1),
                b.constant(5, Type::I32),
            );
            b.branch(odd, left, right);
            for (block, other, half) in [(left, right, &live[..6]), (right, left, &live[6..])] {
                b.switch_to(block);
                step(b, half);
                let again = b.burn(fuel);
                b.branch(again, other, exit);
            }
            b.switch_to(exit);
        });
        live
    })
}

/// Loops nested `depth` deep, each with its own counter. Only the outermost three repeat.
pub fn deep_nest(depth: usize) -> Program {
    program(|b| {
        let (live, one) = (values(b, 4), one(b));
        let mut open = Vec::new();
        for level in 0..depth {
            let fuel = b.immediate(BinaryOp::Add, one, i64::from(level < 3));
            let header = b.block();
            b.fall_into(header);
            open.push((header, fuel));
        }
        step(b, &live);
        for (header, fuel) in open.into_iter().rev() {
            let (again, exit) = (b.burn(fuel), b.block());
            b.branch(again, header, exit);
            b.switch_to(exit);
        }
        live
    })
}

/// One value of each type is live across this many points of high pressure.
pub fn long_range(points: usize) -> Program {
    program(|b| {
        let live = values(b, 4);
        for _ in 0..points {
            let one = one(b);
            let zero = b.immediate(BinaryOp::Sub, one, 1);
            unless(b, zero, |b| crowd(b, 16));
        }
        live
    })
}

/// One block of about this many operations.
pub fn long_block(operations: usize) -> Program {
    program(|b| {
        let mut window = values_of(b, 12, &[Type::I32]);
        for index in 0..operations {
            let uses = [window[index % 12], window[(index + 5) % 12]];
            window[index % 12] = b.value(Opcode::Binary(BinaryOp::Sub), &uses, Type::I32);
        }
        window
    })
}

/// A loop of about `blocks` blocks, with `count` values live in all of them.
pub fn blocks_times_values(blocks: usize, count: usize) -> Program {
    program(|b| {
        let live = values(b, count);
        repeat_counted(b, 2, |b, fuel| {
            let odd = b.immediate(BinaryOp::And, fuel, 1);
            for &value in live.iter().cycle().take(blocks / 2) {
                unless(b, odd, |b| step(b, &[value]));
            }
        });
        live
    })
}

/// Each loop wants an overlapping but different set of values in registers, so the pieces of a
/// split range are split again.
pub fn staggered_loops(loops: usize) -> Program {
    program(|b| {
        let live = values(b, 2 * loops + 10);
        repeat(b, 2, |b| {
            for window in live.windows(12).step_by(2) {
                repeat(b, 3, |b| step(b, window));
            }
        });
        live
    })
}

/// A hot loop with a rarely taken arm under high pressure.
pub fn cold_arm(pressure: usize) -> Program {
    program(|b| {
        let live = values(b, 4);
        repeat_counted(b, 100, |b, fuel| {
            step(b, &live);
            let usual = b.immediate(BinaryOp::And, fuel, 63);
            unless(b, usual, |b| crowd(b, pressure));
        });
        live
    })
}

/// This many values are live through a hot loop that does not use them.
pub fn live_through(count: usize) -> Program {
    program(|b| {
        let live = values(b, count + 4);
        repeat(b, 100, |b| step(b, &live[count..]));
        live
    })
}

/// Operations that read two live values of each type: no allocator can do with fewer registers.
pub fn widest_operations() -> Program {
    program(|b| {
        let mut live = values(b, 8);
        for index in 0..4 {
            let uses = [live[index], live[index + 4]];
            live.push(b.value(Opcode::Binary(BinaryOp::Sub), &uses, uses[0].ty));
        }
        live
    })
}

/// A call with this many arguments and results, which come back reversed.
pub fn many_arguments(count: usize) -> Program {
    let types: Vec<_> = Type::ALL.into_iter().cycle().take(count).collect();
    let reversed: Vec<_> = types.iter().rev().copied().collect();
    let mut callee = Builder::new("reverse", &types, &reversed);
    let parameters: Vec<_> = callee
        .routine()
        .parameters()
        .iter()
        .rev()
        .copied()
        .collect();
    callee.ret(&parameters);
    let mut program = program(|b| {
        let arguments = values(b, count);
        let results: Vec<_> = reversed.iter().map(|&ty| b.fresh(ty)).collect();
        b.emit(Opcode::Call(EntityRef::new(1)), &arguments, &results);
        [arguments, results].concat()
    });
    program.routines.push(callee.finish());
    program
}

/// Values that no heuristic can tell apart, so that only tie-breaking orders them.
pub fn ties(count: usize) -> Program {
    program(|b| {
        let live = values_of(b, count, &[Type::I32]);
        repeat(b, 3, |b| step(b, &live));
        live
    })
}

/// A program whose start routine ends by printing what `body` gives.
fn program(body: impl FnOnce(&mut Builder) -> Vec<Operand>) -> Program {
    let mut b = Builder::new("main", &[], &[]);
    for value in body(&mut b) {
        b.write(value);
    }
    b.ret(&[]);
    let mut program = Program::default();
    program.start = Some(program.routines.push(b.finish()));
    program.globals.push(Global {
        ty: Type::I32,
        initial: 1,
    });
    program
}

/// A 1 that only the run knows.
fn one(b: &mut Builder) -> Operand {
    b.value(Opcode::GetGlobal(GlobalId::new(0)), &[], Type::I32)
}

/// Distinct values, of the four types in turn.
fn values(b: &mut Builder, count: usize) -> Vec<Operand> {
    values_of(b, count, &Type::ALL)
}

fn values_of(b: &mut Builder, count: usize, types: &[Type]) -> Vec<Operand> {
    let one = one(b);
    let value = |(number, &ty)| {
        let integer = b.immediate(BinaryOp::Add, one, number);
        b.convert(integer, ty)
    };
    (1..=count as i64)
        .zip(types.iter().cycle())
        .map(value)
        .collect()
}

/// Reads and changes each value.
fn step(b: &mut Builder, values: &[Operand]) {
    for &value in values {
        let increment = b.constant(3, value.ty);
        b.emit(Opcode::Binary(BinaryOp::Add), &[value, increment], &[value]);
    }
}

/// Makes this many new values live at once.
fn crowd(b: &mut Builder, count: usize) {
    // A store to the global keeps the values from being hoisted or reused.
    let one = one(b);
    b.emit(Opcode::SetGlobal(GlobalId::new(0)), &[one], &[]);
    for value in values(b, count) {
        b.write(value);
    }
}

fn unless(b: &mut Builder, condition: Operand, arm: impl FnOnce(&mut Builder)) {
    let [other, join] = b.blocks();
    b.branch(condition, join, other);
    b.switch_to(other);
    arm(b);
    b.fall_into(join);
}

fn repeat(b: &mut Builder, trips: i64, body: impl FnOnce(&mut Builder)) {
    repeat_counted(b, trips, |b, _| body(b));
}

/// A loop whose body is given the number of trips left.
fn repeat_counted(b: &mut Builder, trips: i64, body: impl FnOnce(&mut Builder, Operand)) {
    let (fuel, [header, exit]) = (b.constant(trips, Type::I32), b.blocks());
    b.fall_into(header);
    body(b, fuel);
    let again = b.burn(fuel);
    b.branch(again, header, exit);
    b.switch_to(exit);
}

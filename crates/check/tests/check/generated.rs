//! The generator, the shapes and the shrinker.

use spillway_check::{generate, shapes};
use spillway_interp::End;
use spillway_ir::verify::verify;
use spillway_ir::{Builtin, Op, Opcode, Program, Routine, Type};

use crate::{executed, finish, run, seeds};

fn size(program: &Program) -> usize {
    program.routines.values().map(Routine::size).sum()
}

fn has(program: &Program, test: impl Fn(&Op) -> bool) -> bool {
    program.routines.values().flat_map(Routine::ops).any(test)
}

fn assert_valid_and_stamped(program: &Program) {
    assert_eq!(verify(program), Ok(()));
    let mut stamped = program.clone();
    stamped.routines.values_mut().for_each(Routine::stamp);
    assert_eq!(&stamped, program);
}

#[test]
fn programs_are_valid_small_and_end() {
    let (mut sizes, mut lengths) = (Vec::new(), Vec::new());
    for seed in seeds(2000) {
        let program = generate::program(seed);
        assert_valid_and_stamped(&program);
        let (execution, output) = finish(&program);
        assert!(
            !output.is_empty() || execution.end != End::Exit(0),
            "seed {seed}"
        );
        sizes.push(size(&program));
        lengths.push(executed(&execution));
    }
    sizes.sort_unstable();
    lengths.sort_unstable();
    assert!((20..150).contains(&sizes[sizes.len() / 2]));
    assert!((100..5000).contains(&lengths[lengths.len() / 2]));
}

#[test]
fn the_seed_decides_the_program() {
    assert_eq!(generate::program(7), generate::program(7));
    assert_ne!(generate::program(7), generate::program(8));
}

#[test]
fn programs_vary() {
    let programs: Vec<_> = (0..600).map(generate::program).collect();
    let expect = |what: &str, test: &dyn Fn(&Program) -> bool| {
        let count = programs.iter().filter(|program| test(program)).count();
        assert!((3..550).contains(&count), "{count} programs have {what}");
    };
    for opcode in [Opcode::Table, Opcode::CallIndirect, Opcode::Trap] {
        expect(&format!("{opcode:?}"), &|p| {
            has(p, |op| op.opcode == opcode)
        });
    }
    for ty in [Type::I64, Type::F32, Type::F64] {
        expect(ty.name(), &|p| {
            has(p, |op| op.operands().any(|o| o.ty == ty))
        });
    }
    expect("many arguments", &|p| has(p, |op| op.uses.len() >= 18));
    expect("equal targets", &|p| {
        let mut blocks = p
            .routines
            .values()
            .flat_map(|routine| routine.blocks.values());
        blocks.any(|b| matches!(&b.successors[..], [x, y] if x.target == y.target))
    });
    expect("a trap", &|p| matches!(finish(p).0.end, End::Trap(_)));
    expect("a stop in a callee", &|p| {
        finish(p)
            .0
            .profile
            .values()
            .filter(|profile| !profile.stops.is_empty())
            .count()
            > 1
    });
}

#[test]
fn shapes_are_valid_and_print() {
    for (name, program) in shapes::all() {
        assert_valid_and_stamped(&program);
        let (execution, output) = finish(&program);
        assert_eq!(execution.end, End::Exit(0), "{name}");
        assert!(!output.is_empty(), "{name}");
    }
}

#[test]
fn shrinking_leaves_little_but_the_failure() {
    let prints_a_double = |program: &Program| {
        assert_valid_and_stamped(program);
        let write = Opcode::Builtin(Builtin::Write);
        has(program, |op| {
            op.opcode == write && op.uses[0].ty == Type::F64
        }) && run(program, 100_000).is_ok()
    };
    let failing: Vec<_> = (0..60)
        .map(generate::program)
        .filter(prints_a_double)
        .collect();
    assert!(failing.len() > 10);
    for program in failing {
        let small = generate::shrink(program, prints_a_double);
        assert!(prints_a_double(&small));
        assert!(size(&small) <= 6, "{}", spillway_ir::text::print(&small));
    }
}

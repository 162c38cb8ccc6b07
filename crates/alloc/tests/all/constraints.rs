//! Routines that state their own constraints.

use std::ops::Range;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use spillway_alloc::{ALLOCATORS, AllocError, Spec, lower};
use spillway_check::{Violation, check, generate};
use spillway_ir::{Class, Machine, Program, Routine, text, verify};

use crate::properties::random_machine;
use crate::support::{Reference, allocate, machine, main_routine, random_settings};

/// Each allocator that takes such routines, with random settings on a random machine.
fn cases(reference: &Reference, rng: &mut ChaCha8Rng) -> Vec<(Spec, Machine)> {
    let families = ALLOCATORS
        .iter()
        .filter(|it| !["split", "rescheduling"].contains(&it.name));
    let cases = families.map(|entry| {
        let mut family: Spec = entry.name.parse().unwrap();
        family.offer_budget(rng.random_range(1..24)).unwrap();
        let machine = random_machine(reference, &family, rng);
        (random_settings(&family, &machine, rng), machine)
    });
    cases.collect()
}

fn assert_round_trip(program: &Program) {
    verify::verify(program).unwrap();
    let printed = text::print(program);
    let read = text::parse(&printed).unwrap_or_else(|errors| panic!("{errors:?}\n{printed}"));
    assert_eq!(text::print(&read), printed);
    let marks = |program: &Program| {
        let routines = program.routines.values();
        let of = |it: &Routine| {
            (
                it.moves_only,
                Vec::from_iter(it.ops().map(|op| op.constraints.clone())),
            )
        };
        Vec::from_iter(routines.map(of))
    };
    assert_eq!(marks(&read), marks(program));
}

fn run_constrained(seeds: Range<u64>) {
    for seed in seeds {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let plain = Reference::new(generate::program(seed), rng.random(), &[]);
        for (spec, machine) in cases(&plain, rng) {
            let mut program = plain.program.clone();
            generate::constrain(&mut program, &machine, rng.random());
            let reference = Reference::as_written(program, &[]);
            let allocated = reference.allocate(&spec, machine);
            let counts = reference.judge(&allocated).unwrap_or_else(|why| {
                panic!(
                    "seed {seed}, {spec} on {machine:?}: {why}\n{}",
                    text::print(&reference.program)
                )
            });
            if spec.entry().name == "best" {
                assert_round_trip(&reference.program);
                assert_round_trip(&allocated);
                for (id, counts) in reference.program.routines.keys().zip(counts) {
                    assert!(
                        reference.bound(id, machine).ops <= counts.ops,
                        "seed {seed}"
                    );
                }
            }
        }
    }
}

fn check_opaque(seeds: Range<u64>) {
    for seed in seeds {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let plain = Reference::new(generate::program(seed), rng.random(), &[]);
        for (spec, machine) in cases(&plain, rng) {
            let fit = |class| {
                machine
                    .allocatable(class)
                    .starts(machine.widest(class))
                    .len() as usize
            };
            let most = Class::ALL.map(fit).into_iter().fold(5, usize::min);
            let mut program = plain.program.clone();
            generate::obscure(&mut program, most, rng.random());
            spillway_opt::prepare(&mut program, true);
            generate::constrain(&mut program, &machine, rng.random());
            if spec.entry().name == "best" {
                assert_round_trip(&program);
            }
            for routine in program.routines.values() {
                let allocated = allocate(routine, &spec, machine);
                if let Err(why) = check(routine, &allocated, &machine) {
                    let [before, after] =
                        [routine, &allocated].map(|it| text::print_routine(&program, it));
                    panic!("seed {seed}, {spec} on {machine:?}: {why}\n{before}\n{after}");
                }
            }
        }
    }
}

#[test]
fn random_constraints_are_met_and_change_no_output() {
    run_constrained(0..150);
}

#[test]
fn random_opaque_operations_are_allocated_correctly() {
    check_opaque(0..150);
}

#[test]
#[ignore = "takes some minutes"]
fn soak_of_constraints() {
    run_constrained(150..5000);
    check_opaque(150..5000);
}

#[test]
fn impossible_constraints_are_refused() {
    let refusal = |operation: &str, machine| {
        let body = format!("read => r1\nread => r2\n{operation}\nwrite r3\nret\n");
        let reference = main_routine(&body, "1 2");
        lower(reference.program.routines.values().next().unwrap(), machine).err()
    };
    for operation in [
        "add r1[1], r2[1] => r3",
        "add r1[9], r2 => r3",
        "add r1[1 late], r2 => r3[1]",
        "add r1[1], r2 => r3[1 early]",
        "add r1, r2 => r3[in 2-3 early] clobbers %r2-3",
    ] {
        let error = refusal(operation, machine("flat", 8));
        assert!(
            matches!(error, Some(AllocError::Unsatisfiable { k: 8, .. })),
            "{operation}"
        );
    }
    assert_eq!(
        refusal("add r1[1], r1[1] => r3[1]", machine("flat", 8)),
        None
    );
    let error = refusal("write r1[2]", machine("riscv64", 32));
    assert!(matches!(error, Some(AllocError::AgainstConvention(_))));
}

/// The checker's verdict on a routine that reads r1 and r2, does `operation`, and writes r3.
fn verdict(header: &str, operation: &str, allocated: &str) -> Option<Violation> {
    let routine = |preamble: &str, lines: [&str; 6]| {
        let source = format!(".iloc 1\n{preamble}\nL0 {{L0}}:\n{}\n", lines.join("\n"));
        text::parse(&source)
            .unwrap()
            .routines
            .values()
            .next()
            .unwrap()
            .clone()
    };
    let operation = format!("{operation} {{3}}");
    let input = [
        "enter {0}",
        "read => r1 {1}",
        "read => r2 {2}",
        &operation,
        "write r3 {4}",
        "ret {5}",
    ];
    let output = [
        "enter {0}",
        "read => %r1 {1}",
        "read => %r2 {2}",
        allocated,
        "write %r3 {4}",
        "ret {5}",
    ];
    let input = routine(&format!(".routine f {header}"), input);
    let output = routine(".machine flat 8\n.routine f", output);
    check(&input, &output, &machine("flat", 8))
        .err()
        .map(|error| error.problem)
}

#[test]
fn the_checker_reads_the_inputs_constraints() {
    let apart = "add %r1, %r2 => %r3 {3}";
    let shared = "add %r1, %r2 => %r2 {3}\ncopy %r2 => %r3 {copy fixed}";
    let from_slot = "spill %r2 => @r0 {store fixed}\nadd %r1, @r0[any] => %r3 {3}";
    for (operation, right, wrong) in [
        ("add r1, r2[late] => r3", apart, shared),
        ("add r1, r2 => r3[early]", apart, shared),
        ("add r1, r2[tied 0] => r3", shared, apart),
        ("add r1, r2 => r3[in 3-4]", apart, shared),
        ("add r1, r2 => r3", apart, from_slot),
        ("add r1, r2[any] => r3[3]", from_slot, shared),
        ("add r1, r2 => r3[early] clobbers %r2", apart, shared),
    ] {
        assert_eq!(verdict("", operation, right), None, "{operation}");
        assert!(
            matches!(
                verdict("", operation, wrong),
                Some(Violation::BrokenConstraint(_))
            ),
            "{operation}"
        );
    }
    let recomputed = "loadI 7 => %r3 {remat spilled}";
    assert_eq!(verdict("", "loadI 7 => r3", recomputed), None);
    assert_eq!(
        verdict("moves-only", "loadI 7 => r3", recomputed),
        Some(Violation::NotAMove)
    );
}

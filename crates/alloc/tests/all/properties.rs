//! Random programs and hard shapes, through random settings of every allocator.

use std::ops::Range;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use spillway_alloc::{ALLOCATORS, AllocError, Spec, lower};
use spillway_check::mutate::{self, Mutation};
use spillway_check::{generate, shapes};
use spillway_interp::{Limits, run};
use spillway_ir::{Machine, MachineKind, Program, text};

use crate::support::{Reference, quick_specs, random_settings};

const CASES_PER_PROGRAM: u64 = 6 * ALLOCATORS.len() as u64;

/// Mutants and half-shrunk programs may not end.
pub(crate) const SHORT: Limits = Limits {
    max_ops: 1_000_000,
    max_depth: 1000,
    max_pages: 16,
    timed_on: None,
};

fn machine(kind: MachineKind, k: u32) -> Machine {
    Machine::new(kind, k).unwrap()
}

/// A machine that suits the family, built in or random, most often with few registers.
pub(crate) fn random_machine(
    reference: &Reference,
    family: &Spec,
    rng: &mut ChaCha8Rng,
) -> Machine {
    loop {
        let kind = match rng.random_ratio(1, 3) {
            true => generate::machine(rng.random_range(0..2000)),
            false => *MachineKind::all().choose(rng).unwrap(),
        };
        let spare = [2, 6, 30, 120][rng.random_range(0..4)];
        let k = reference.minimum_k(family, &machine(kind, 32)) + rng.random_range(0..spare);
        let machine = machine(kind, k.min(family.entry().maximum_k(kind)));
        if reference.suits(family, &machine) {
            return machine;
        }
    }
}

/// A family on a random machine, with random settings.
fn random_case(reference: &Reference, nth: usize, rng: &mut ChaCha8Rng) -> (Spec, Machine) {
    let mut family: Spec = ALLOCATORS[nth % ALLOCATORS.len()].name.parse().unwrap();
    let machine = random_machine(reference, &family, rng);
    // Settings that a search never tries.
    let split_cap = rng.random_range(1..6).to_string();
    let unsearched = [
        ("split-cap", &split_cap[..]),
        ("block-size", "11"),
        ("coalesce-int", "inf"),
        ("coalesce-float", "inf"),
        ("simplify-int", "inf"),
        ("simplify-float", "inf"),
        ("schedule", "latency"),
        ("schedule", "pressure"),
        ("schedule", "ips"),
        ("ips-threshold", "2"),
        ("post-schedule", "on"),
    ];
    for (key, value) in unsearched {
        if rng.random_ratio(1, 8) {
            // The family may have no such parameter.
            let _ = family.set(key, value);
        }
    }
    family.offer_budget(rng.random_range(1..24)).unwrap();
    let spec = random_settings(&family, &machine, rng);
    (spec, machine)
}

fn try_seeds(seeds: Range<u64>) {
    for seed in seeds {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mut reference = Reference::new(generate::program(seed), rng.random(), &[]);
        if rng.random_ratio(1, 3) {
            reference = reference.with_phi_copies();
        }
        for nth in 0..CASES_PER_PROGRAM as usize {
            let (spec, machine) = random_case(&reference, nth, &mut rng);
            if let Err(problem) = reference.judge(&reference.allocate(&spec, machine)) {
                let fails = |program: &Program| {
                    if run(program, &mut &[][..], &mut Vec::new(), &SHORT).is_err() {
                        return false;
                    }
                    let reference = Reference::new(program.clone(), false, &[]);
                    reference
                        .judge(&reference.allocate(&spec, machine))
                        .is_err()
                };
                let small = text::print(&generate::shrink(reference.program, fails));
                panic!("seed {seed}, {spec} on {machine:?}: {problem}\n{small}");
            }
        }
    }
}

#[test]
fn random_programs_are_allocated_correctly() {
    try_seeds(0..300);
}

#[test]
#[ignore = "takes minutes; `just soak` runs it"]
fn soak_a_million_cases() {
    let half = 1_000_000 / CASES_PER_PROGRAM / 2;
    std::thread::scope(|scope| {
        scope.spawn(|| try_seeds(0..half));
        try_seeds(half..2 * half);
    });
}

#[test]
fn hard_shapes_are_allocated_correctly_at_every_small_k() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for (name, program) in shapes::all() {
        for (optimise, kind) in [false, true].into_iter().cycle().zip(MachineKind::all()) {
            let reference = Reference::new(program.clone(), optimise, &[]);
            for named in quick_specs(kind) {
                for k in reference.minimum_k(&named, &machine(kind, 8))..=8 {
                    let machine = machine(kind, k);
                    let spec = if rng.random() {
                        named.clone()
                    } else {
                        random_settings(&named, &machine, &mut rng)
                    };
                    let verdict = reference.judge(&reference.allocate(&spec, machine));
                    verdict.unwrap_or_else(|why| panic!("{name}, {spec}, k = {k}: {why}"));
                }
            }
        }
    }
}

#[test]
fn too_few_registers_is_an_error_that_names_the_minimum() {
    let reference = Reference::new(shapes::widest_operations(), false, &[]);
    for entry in ALLOCATORS {
        for routine in reference.program.routines.values() {
            let least = entry.minimum_k(routine, &machine(entry.first_machine(), 8));
            for k in 0..least {
                let lowered = lower(routine, machine(entry.first_machine(), k)).unwrap();
                let error = entry.start(&lowered).err();
                let Some(AllocError::TooFewRegisters { minimum, .. }) = error else {
                    panic!("{} at k = {k} gave {error:?}", entry.name);
                };
                assert_eq!(minimum, least);
            }
        }
    }
}

#[test]
fn an_allocation_does_not_depend_on_those_before_it() {
    for seed in 0..40 {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let reference = Reference::new(generate::program(seed), true, &[]);
        for (entry, routine) in ALLOCATORS.iter().flat_map(|entry| {
            reference
                .program
                .routines
                .values()
                .map(move |routine| (entry, routine))
        }) {
            let mut family: Spec = entry.name.parse().unwrap();
            family.offer_budget(4).unwrap();
            let machine = random_machine(&reference, &family, &mut rng);
            let lowered = lower(routine, machine).unwrap();
            let mut reused = entry.start(&lowered).unwrap();
            for _ in 0..8 {
                let spec = random_settings(&family, &machine, &mut rng);
                let fresh = entry.start(&lowered).unwrap().allocate(spec.settings());
                let [again, fresh] = [reused.allocate(spec.settings()), fresh]
                    .map(|result| result.map(|it| (it.routine, it.metrics)));
                assert_eq!(again, fresh, "seed {seed}, {spec}");
            }
        }
    }
}

#[test]
fn allocated_text_round_trips() {
    for seed in 0..60 {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let reference = Reference::new(generate::program(seed), true, &[]);
        let (spec, machine) = random_case(&reference, seed as usize, &mut rng);
        for program in [
            reference.allocate(&spec, machine).program,
            reference.program,
        ] {
            assert_eq!(text::parse(&text::print(&program)).unwrap(), program);
        }
    }
}

#[test]
fn the_checker_rejects_every_mutant_that_changes_a_run() {
    let mut harmful = [0; Mutation::ALL.len()];
    for seed in 0..250 {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let reference = Reference::new(generate::program(seed), false, &[]);
        let family: Spec = ALLOCATORS[seed as usize % ALLOCATORS.len()]
            .name
            .parse()
            .unwrap();
        let machine = random_machine(&reference, &family, &mut rng);
        let correct = reference.allocate(&random_settings(&family, &machine, &mut rng), machine);
        for (id, routine) in correct.routines.iter() {
            for (kind, harmful) in Mutation::ALL.into_iter().zip(&mut harmful) {
                let Some(mutant) = mutate::draw(routine, &machine, kind, rng.random()) else {
                    continue;
                };
                let verdict = spillway_check::check(&correct.stages[id][0], &mutant, &machine);
                let (mut program, mut output) = (correct.program.clone(), Vec::new());
                program.routines[id] = mutant;
                let end = run(&program, &mut &[][..], &mut output, &SHORT).map(|run| run.end);
                if output != reference.output || end.ok().as_ref() != Some(&reference.execution.end)
                {
                    assert!(verdict.is_err(), "seed {seed}: {kind:?} passed the checker");
                    *harmful += 1;
                }
            }
        }
    }
    assert!(harmful.iter().all(|&count| count > 0), "{harmful:?}");
}

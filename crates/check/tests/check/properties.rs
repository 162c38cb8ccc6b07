//! The checker against the interpreter, on random allocations and their mutants.

use std::collections::BTreeSet;

use spillway_check::mutate::{self, Mutation};
use spillway_check::{check, generate, shapes};
use spillway_ir::verify::verify;
use spillway_ir::{EdgeId, EntityRef, Machine, MachineKind, Program, count};

use crate::allocator::{MIN_REGISTERS, allocate};
use crate::{executed, finish, run, seeds};

/// Allocates the program, usually cleans it up, and expects the checker to accept it.
fn checked_allocation(input: &Program, seed: u64) -> (Program, Machine) {
    let kind = [MachineKind::thesis(), MachineKind::flat()][seed as usize % 2];
    let machine = Machine::new(kind, MIN_REGISTERS + (seed % 13) as u32).unwrap();
    let mut program = input.clone();
    program.machine = Some(machine);
    for (id, routine) in &mut program.routines {
        *routine = allocate(routine, &machine, seed);
        if !seed.is_multiple_of(5) {
            spillway_opt::share_slots(routine);
            spillway_opt::clean_up(routine, &machine);
        }
        if let Err(error) = check(&input.routines[id], routine, &machine) {
            panic!("seed {seed}: {error}");
        }
    }
    (program, machine)
}

#[test]
fn correct_allocations_are_accepted() {
    let shapes = shapes::all().into_iter().map(|(_, program)| program);
    for (seed, input) in (0..).zip(seeds(1000).map(generate::program).chain(shapes)) {
        let (expected, expected_output) = finish(&input);
        let (execution, output) = finish(&checked_allocation(&input, seed).0);
        assert_eq!(
            (execution.end, output),
            (expected.end, expected_output),
            "seed {seed}"
        );
    }
}

#[test]
fn mutants_that_change_the_output_are_rejected() {
    let mut harmful = BTreeSet::new();
    for seed in seeds(80) {
        let input = generate::program(seed);
        let (allocated, machine) = checked_allocation(&input, seed);
        let (expected, expected_output) = finish(&allocated);
        for ((id, routine), kind) in allocated
            .routines
            .iter()
            .flat_map(|r| Mutation::ALL.map(|kind| (r, kind)))
        {
            for mutant in
                (0..4).filter_map(|draw| mutate::draw(routine, &machine, kind, 4 * seed + draw))
            {
                let verdict = check(&input.routines[id], &mutant, &machine);
                let mut program = allocated.clone();
                program.routines[id] = mutant;
                assert_eq!(verify(&program), Ok(()));
                let outcome = run(&program, 2 * executed(&expected) + 100);
                if !outcome
                    .is_ok_and(|(e, output)| e.end == expected.end && output == expected_output)
                {
                    assert!(verdict.is_err(), "seed {seed}: {kind:?} is accepted");
                    harmful.insert(kind);
                }
            }
        }
    }
    // The tests of the real allocators plant those that need a calling convention.
    harmful.extend([Mutation::DroppedRestore, Mutation::KeptAcrossCall]);
    assert_eq!(harmful, BTreeSet::from(Mutation::ALL));
}

#[test]
fn every_dropped_store_of_a_shape_is_rejected() {
    let input = shapes::one_armed_spill(8);
    let (allocated, machine) = checked_allocation(&input, 1);
    let id = input.start.unwrap();
    let mutants = mutate::all(&allocated.routines[id], &machine, Mutation::DroppedStore);
    assert!(mutants.len() > 0);
    for mutant in mutants {
        assert!(check(&input.routines[id], &mutant, &machine).is_err());
    }
}

#[test]
fn accepted_edge_origins_give_exact_counts() {
    let (mut relabelled, mut miscounted) = (0, 0);
    for seed in seeds(100) {
        let input = generate::program(seed);
        let (allocated, machine) = checked_allocation(&input, seed);
        let (profile, counts) = (finish(&input).0.profile, finish(&allocated).0.counts);
        for (id, routine) in &allocated.routines {
            assert_eq!(count(routine, &profile[id]), counts[id], "seed {seed}");
            let jumps = routine
                .blocks
                .keys()
                .filter(|&b| routine.blocks[b].ends_in_jump());
            for block in jumps.take(8) {
                let right = routine.blocks[block].successors[0].origin.unwrap();
                let edges = (0..input.routines[id].edge_count()).map(EdgeId::new);
                for other in edges.filter(|e| (1..4).contains(&e.index().abs_diff(right.index()))) {
                    let mut mutant = routine.clone();
                    mutant.blocks[block].successors[0].origin = Some(other);
                    let is_accepted = check(&input.routines[id], &mutant, &machine).is_ok();
                    let is_exact = count(&mutant, &profile[id]) == counts[id];
                    assert!(is_exact || !is_accepted, "seed {seed}");
                    relabelled += u32::from(is_accepted);
                    miscounted += u32::from(!is_exact);
                }
            }
        }
    }
    assert!(relabelled > 0 && miscounted > 0);
}

/// A quadratic checker would not finish these.
#[test]
fn large_routines_are_checked() {
    let inputs = [
        shapes::long_block(100_000),
        shapes::blocks_times_values(2000, 200),
        shapes::deep_nest(300),
        shapes::jump_table(200),
    ];
    for input in inputs {
        let machine = Machine::new(MachineKind::thesis(), 16).unwrap();
        let input = &input.routines[input.start.unwrap()];
        let mut allocated = allocate(input, &machine, 1);
        spillway_opt::clean_up(&mut allocated, &machine);
        assert_eq!(check(input, &allocated, &machine), Ok(()));
    }
}

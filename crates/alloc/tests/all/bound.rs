//! The lower bound: never above an allocation. The file tests have cases whose answer is known.

use std::ops::Range;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use spillway_alloc::{Bound, BoundKind};
use spillway_check::{generate, shapes};
use spillway_ir::{EntityRef, RoutineId};

use crate::properties::random_machine;
use crate::support::{Reference, machine, main_routine, quick_specs, random_settings};

/// Gives how many routines that ran have an allocation at their bound, and how many ran.
fn assert_none_below(reference: &Reference, name: &str, rng: &mut ChaCha8Rng) -> [usize; 2] {
    let machine = random_machine(reference, &"ssa".parse().unwrap(), rng);
    let ids = reference.program.routines.keys();
    let bounds = Vec::from_iter(ids.map(|id| reference.bound(id, machine).ops));
    let mut is_met = vec![false; bounds.len()];
    for named in quick_specs(machine.kind())
        .filter(|spec| !spec.reorders() && reference.suits(spec, &machine))
    {
        for spec in [random_settings(&named, &machine, rng), named] {
            let counts = reference.counts(&spec, machine);
            for ((counts, &bound), is_met) in counts.iter().zip(&bounds).zip(&mut is_met) {
                assert!(
                    counts.ops >= bound,
                    "{name}, {spec} on {machine:?}: {counts:?}, below {bound}"
                );
                *is_met |= bound > 0 && counts.ops == bound;
            }
        }
    }
    [
        is_met.iter().filter(|&&is_met| is_met).count(),
        bounds.iter().filter(|&&bound| bound > 0).count(),
    ]
}

fn try_seeds(seeds: Range<u64>) {
    let (mut met, mut ran) = (0, 0);
    for seed in seeds {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mut reference = Reference::new(generate::program(seed), rng.random(), &[]);
        if rng.random_ratio(1, 3) {
            reference = reference.with_phi_copies();
        }
        let found = assert_none_below(&reference, &format!("seed {seed}"), &mut rng);
        (met, ran) = (met + found[0], ran + found[1]);
    }
    assert!(20 * met > ran, "only {met} of {ran} bounds are met");
}

#[test]
fn no_allocation_of_a_random_program_is_below_it_and_some_meet_it() {
    try_seeds(0..150);
}

#[test]
#[ignore = "takes minutes; `just soak` runs it"]
fn soak_bounds() {
    try_seeds(0..5000);
}

#[test]
fn no_allocation_of_a_hard_shape_is_below_it() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for (name, program) in shapes::all() {
        assert_none_below(&Reference::new(program, false, &[]), name, &mut rng);
    }
}

#[test]
fn with_too_many_constants_it_is_weaker_and_says_so() {
    let step = |n: u32| {
        format!(
            "cbr r1 -> L{}, L{}\n L{0}: loadI {n} => r2\n write r1\n jump -> L{1}\n L{1}: write r2\n",
            2 * n + 1,
            2 * n + 2
        )
    };
    let body = format!(
        "read => r1\n read => r2\n {} ret",
        String::from_iter((0..720).map(step))
    );
    let (reference, main) = (main_routine(&body, "1 2"), RoutineId::new(0));
    let Bound { ops, kind } = reference.bound(main, machine("thesis", 3));
    assert_eq!(
        (ops + 720, kind),
        (reference.execution.counts[main].ops, BoundKind::Dual)
    );
}

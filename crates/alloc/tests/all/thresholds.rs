//! Liu's allocator against his description, and its shortcuts against the plain computation.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use spillway_alloc::{Spec, lower};
use spillway_check::generate;
use spillway_ir::{Class, EntityRef, Machine, MachineKind, Routine, RoutineId};
use spillway_results::Trace;

use crate::support::{Reference, machine, main_routine, random_settings};

/// With `k - 1` integer registers.
fn trace(allocator: &str, body: &str, k: u32) -> Trace {
    let reference = main_routine(body, "1 2 3 4 5 6");
    let allocated = reference.allocate(&allocator.parse().unwrap(), machine("flat", k));
    reference.judge(&allocated).unwrap();
    allocated.traces[RoutineId::new(0)].clone().unwrap()
}

#[test]
fn tiny_neighbours_count_as_the_registers_that_they_need() {
    // r3 to r5 force r1 and r2 out. Only those two meet the copy's ends.
    let merges = |uses: &str, threshold: u32| {
        let crowd = "store r3 => r4\n store r4 => r5\n store r5 => r3\n".repeat(2);
        let body = format!(
            "read => r1\n read => r2\n read => r3\n read => r4\n read => r5\n {crowd}
             read => r6\n copy r6 => r7\n {uses}\n write r7\n ret"
        );
        let trace = trace(
            &format!("thresholds:metric=cost,coalesce-int={threshold}"),
            &body,
            4,
        );
        assert_eq!(trace.spilled.len(), 2);
        !trace.coalesced.is_empty()
    };
    let least = |uses| (0..9).find(|&threshold| merges(uses, threshold));
    assert_eq!(least("store r1 => r7\n store r2 => r7"), Some(2));
    assert_eq!(least("store r1 => r2"), Some(3));
}

#[test]
fn a_long_block_of_equal_ranges_settles() {
    let each = |line: fn(u32) -> String| String::from_iter((1..20).map(line));
    let start = each(|n| format!("addI r0, {n} => r{n}\n"));
    let end = each(|n| format!("write r{n}\n"));
    let steps = each(|n| format!("add r0, r{n} => r{n}\n")).repeat(400);
    let trace = trace(
        "conservative",
        &format!("read => r0\n{start}{steps}{end}ret"),
        16,
    );
    // Six counters of nineteen must be in memory, and first-fit colouring wastes some more.
    assert!(
        (5 * 400..10 * 400).contains(&trace.spilled.len()),
        "{}",
        trace.spilled.len()
    );
}

/// Calls `check` with routines, machines and settings drawn at random.
fn at_random(check: impl Fn(&Routine, Machine, &mut dyn FnMut() -> Spec)) {
    for seed in 0..60 {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let reference = Reference::new(generate::program(seed), true, &[]).with_phi_copies();
        let kinds = MachineKind::all();
        let machine =
            Machine::new(kinds[seed as usize % kinds.len()], rng.random_range(4..9)).unwrap();
        let family = "thresholds:metric=cost-per-degree".parse().unwrap();
        for routine in reference.program.routines.values() {
            check(routine, machine, &mut || {
                random_settings(&family, &machine, &mut rng)
            });
        }
    }
}

fn changed(spec: &Spec, key: &str, value: u32) -> Spec {
    let mut changed: Spec = "thresholds".parse().unwrap();
    for (parameter, own) in spec.settings().iter() {
        let text = if parameter.name == key {
            value.to_string()
        } else {
            parameter.show(own)
        };
        changed.set(parameter.name, &text).unwrap();
    }
    changed
}

#[test]
fn every_setting_in_a_region_gives_the_same_allocation() {
    let shared = std::cell::Cell::new(0);
    at_random(|routine, machine, draw| {
        let (spec, lowered) = (draw(), lower(routine, machine).unwrap());
        let mut allocator = spec.entry().start(&lowered).unwrap();
        let expected = allocator.allocate(spec.settings()).unwrap();
        let region = expected.region.as_ref().unwrap();
        assert!(region.contains(spec.settings()));
        for parameter in &spec.entry().parameters[..4] {
            let others = (0..40)
                .chain([u32::MAX])
                .map(|value| changed(&spec, parameter.name, value));
            let within = Vec::from_iter(others.filter(|other| region.contains(other.settings())));
            shared.set(shared.get() + within.len() - 1);
            for other in [&within[0], &within[within.len() - 1]] {
                let found = allocator.allocate(other.settings()).unwrap();
                assert!(
                    found.routine == expected.routine && found.trace == expected.trace,
                    "{spec} and {other}"
                );
            }
        }
    });
    assert!(shared.get() > 1000);
}

#[test]
fn one_class_s_thresholds_leave_the_other_class_alone() {
    at_random(|routine, machine, draw| {
        // The moves for calls are tidied afterwards, within a window of both classes' operations.
        if machine.kind().has_convention() && routine.ops().any(|op| op.opcode.is_call()) {
            return;
        }
        let (spec, lowered) = (draw(), lower(routine, machine).unwrap());
        let mut allocator = spec.entry().start(&lowered).unwrap();
        let mut integers = |spec: &Spec| {
            let allocated = allocator.allocate(spec.settings()).unwrap().routine;
            let own = allocated
                .operands()
                .filter(|operand| operand.ty.class() == Class::Int);
            Vec::from_iter(own.map(|operand| (!operand.is_slot()).then_some(operand.place)))
        };
        let other = changed(&changed(&spec, "coalesce-float", 0), "simplify-float", 30);
        assert!(integers(&spec) == integers(&other), "{spec} on {machine:?}");
    });
}

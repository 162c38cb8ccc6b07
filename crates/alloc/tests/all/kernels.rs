//! The bundled programs, through every allocator.

use spillway_alloc::{Spec, Tuning};
use spillway_data::{KERNELS, Kernel, published, suite};
use spillway_interp::End;
use spillway_ir::analysis::peak_pressure;
use spillway_ir::{Class, Counts, EntityRef, Machine, MachineKind, Type, count};

use crate::support::{Reference, allocate, quick_specs};

fn reference(kernel: &Kernel, optimise: bool, input: usize) -> Reference {
    let program = spillway_import::import(kernel.wasm).unwrap();
    let reference = Reference::new(program, optimise, kernel.inputs[input].as_bytes());
    assert_eq!(reference.execution.end, End::Exit(0), "{}", kernel.name);
    reference
}

fn thesis(k: u32) -> Machine {
    Machine::new(MachineKind::thesis(), k).unwrap()
}

/// Half of the allocators, and at the next `turn` the others. Gives the counts of those that keep the order.
fn allocators(
    turn: usize,
    name: &str,
    reference: &Reference,
    machine: Machine,
) -> Vec<Vec<Counts>> {
    let counts = quick_specs(machine.kind())
        .skip(turn % 2)
        .step_by(2)
        .filter_map(|spec| {
            let verdict = reference.judge(&reference.allocate(&spec, machine));
            let counts = verdict.unwrap_or_else(|why| panic!("{name}, {spec}, {machine:?}: {why}"));
            (!spec.reorders()).then_some(counts)
        });
    counts.collect()
}

/// The importer's tests show that the program as imported agrees with wasmi. The programs take turns
/// at the allocators, register counts and real machines; `spillway regress` checks and runs many more.
#[test]
fn every_program_runs_the_same_after_every_allocator() {
    let real = Vec::from_iter(MachineKind::all().into_iter().flat_map(Machine::whole));
    for (nth, kernel) in KERNELS.iter().enumerate() {
        let optimised = reference(kernel, true, 0);
        allocators(
            nth / 4,
            kernel.name,
            &optimised,
            thesis([32, 24, 16, 8][nth % 4]),
        );
        allocators(nth, kernel.name, &optimised, real[nth % real.len()]);
    }
}

#[test]
fn so_it_does_on_its_second_input_unoptimised_and_on_the_flat_machine_where_none_is_below_the_bound()
 {
    for (nth, kernel) in KERNELS.iter().enumerate() {
        allocators(nth, kernel.name, &reference(kernel, false, 1), thesis(6));
        let flat = Machine::new(MachineKind::flat(), 8).unwrap();
        let optimised = reference(kernel, true, 1);
        let counts = allocators(nth + 1, kernel.name, &optimised, flat);
        let measured = optimised
            .program
            .routines
            .iter()
            .filter(|(_, routine)| kernel.routines.contains(&routine.name.as_str()));
        for (id, routine) in measured {
            let least = counts
                .iter()
                .map(|counts| counts[id.index()].ops)
                .min()
                .unwrap();
            assert!(optimised.bound(id, flat).ops <= least, "{}", routine.name);
        }
    }
}

#[test]
fn the_search_space_is_that_of_table_5_2() {
    let priority: Spec = "priority".parse().unwrap();
    let local_settings = |k| priority.entry().parameters[1].searched(&thesis(k)).len();
    let rows: Vec<_> = published::TABLE_5_2.records().collect();
    assert_eq!(rows.len(), 16);
    for ([k, measure], value) in rows {
        let k = k.parse().unwrap();
        let space = Tuning::new(&priority, &thesis(k)).space();
        let ours = match measure {
            "total_size" => space.size(),
            "local_settings" => local_settings(k) as u128,
            "neighbors" => space.neighbours().into(),
            _ => space.size() / (365 * 24 * 60),
        };
        assert_eq!(ours as f64, value, "{measure} at {k}");
    }
}

#[test]
fn every_setting_of_every_parameter_changes_some_count() {
    let references: Vec<_> = KERNELS
        .iter()
        .take(7)
        .map(|k| reference(k, true, 0))
        .collect();
    let counts = |spec: &Spec| -> Vec<u64> {
        let routines = references.iter().flat_map(|reference| {
            reference
                .program
                .routines
                .values()
                .zip(reference.execution.profile.values())
        });
        let ops = |(routine, profile)| count(&allocate(routine, spec, thesis(12)), profile).ops;
        routines.map(ops).collect()
    };
    // Without motion, it cannot matter whether two pieces of a range share a colour.
    let base: Spec = "classic:aggressive-motion=on".parse().unwrap();
    let unchanged = counts(&base);
    let mut searched = 0;
    for (parameter, current) in base.settings().iter() {
        let values = parameter.searched(&thesis(8));
        searched += usize::from(!values.is_empty());
        for value in values.into_iter().filter(|&value| value != current) {
            let (name, value) = (parameter.name, parameter.show(value));
            let motion = if name == "aggressive-motion" {
                ""
            } else {
                ",e"
            };
            let spec = format!("classic:{name}={value}{motion}").parse().unwrap();
            assert_ne!(counts(&spec), unchanged, "{spec}");
        }
    }
    assert_eq!(searched, 14);
    assert_ne!(counts(&"classic:e,split-cap=1".parse().unwrap()), unchanged);
}

#[test]
fn each_refinement_of_colouring_changes_some_count_and_no_output() {
    let names = ["svd", "sim", "fpppp"].map(|name| spillway_data::kernel(name).unwrap());
    let references = names.map(|kernel| reference(kernel, true, 0).with_phi_copies());
    let counts = |text: &str| {
        let spec = text.parse().unwrap();
        references.each_ref().map(|it| it.counts(&spec, thesis(8)))
    };
    let settings = "remat=none remat=chaitin close-references=off optimistic=off coalescing=conservative \
                    coalescing=iterated coalescing=conservative,bias=off coalescing=conservative,lookahead=off \
                    metric=0 metric=1 metric=2 metric=3 metric=4 metric=best-of-three";
    let briggs = settings
        .split_whitespace()
        .map(|setting| format!("briggs:{setting}"));
    let mut seen = Vec::new();
    for text in briggs.chain((0..3).map(|metric| format!("thresholds:metric={metric}"))) {
        let found = counts(&text);
        assert!(!seen.contains(&found), "{text}");
        seen.push(found);
    }
}

#[test]
fn every_routine_runs_on_two_short_inputs_that_differ() {
    for kernel in KERNELS {
        let [first, second] = [0, 1].map(|input| reference(kernel, true, input));
        assert_ne!(first.execution.profile, second.execution.profile);
        for run in [&first, &second].map(|reference| &reference.execution) {
            assert!(run.counts.values().map(|counts| counts.ops).sum::<u64>() < 20_000_000);
            for name in kernel.routines {
                assert!(
                    run.counts[first.program.routine_named(name).unwrap()].ops > 0,
                    "{name}"
                );
            }
        }
    }
}

#[test]
fn the_suite_is_as_large_and_as_hard_as_the_thesis_s() {
    let (mut sizes, mut mixed_widths) = (Vec::new(), 0);
    for kernel in suite() {
        let first = reference(kernel, true, 0);
        for name in kernel.routines {
            let id = first.program.routine_named(name).unwrap();
            let routine = &first.program.routines[id];
            sizes.push(routine.size());
            let has = |ty| routine.vregs.values().any(|&each| each == ty);
            mixed_widths += usize::from(has(Type::F32) && has(Type::F64));
            if *name == "fpppp" {
                assert!(routine.blocks.values().any(|block| block.ops.len() > 4000));
                assert!(peak_pressure(routine, |_| 1)[Class::Float] > 100);
            }
        }
    }
    assert_eq!((suite().count(), sizes.len()), (11, 118));
    assert!(sizes.iter().sum::<usize>() >= 60_000);
    assert!(sizes.iter().filter(|&&size| size > 1000).count() >= 20);
    assert!(mixed_widths > 0);
}

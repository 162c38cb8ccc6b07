//! Each allocator's time against Ion's.

use std::time::Duration;

use spillway_alloc::Spec;
use spillway_ir::Routine;

use crate::common::{Results, Target, allocate, flat};
use crate::workload::Workload;

pub(crate) const ION: &str = "regalloc2";

const RUNS: usize = 5;

const TARGETS: [(&str, Target); 10] = [
    ("briggs", Target::AtMost(1.5)),
    ("thresholds", Target::None),
    ("priority", Target::AtMost(0.5)),
    ("engineered", Target::AtMost(2.0)),
    ("classic", Target::None),
    ("iterated-optimal", Target::AtMost(1.0)),
    ("clustering", Target::AtMost(1.0)),
    ("ssa", Target::AtMost(1.0)),
    ("linear-scan", Target::None),
    ("regalloc2-fast", Target::None),
];

/// The least of several runs.
pub(crate) fn time(routine: &Routine, allocator: &str, k: u32) -> Duration {
    let spec: Spec = allocator.parse().unwrap();
    (0..RUNS)
        .map(|_| allocate(routine, &spec, flat(k)).1)
        .min()
        .unwrap()
}

pub(crate) fn measure(workload: &Workload, results: &mut Results) {
    for k in [8, 16] {
        let (mut ion, mut totals) = (Duration::ZERO, [Duration::ZERO; TARGETS.len()]);
        // They take turns on each routine, so that a change in the computer's speed falls on all.
        for routine in workload.routines() {
            ion += time(routine, ION, k);
            for (total, (allocator, _)) in totals.iter_mut().zip(TARGETS) {
                *total += time(routine, allocator, k);
            }
        }
        let on = format!("{}, k = {k}", workload.name);
        for (total, (allocator, target)) in totals.into_iter().zip(TARGETS) {
            results.add_ratio(&format!("{allocator} / Ion"), &on, [total, ion], target);
        }
        let [briggs, thresholds, .., scan, fast] = totals;
        results.add_ratio(
            "linear-scan / regalloc2-fast",
            &on,
            [scan, fast],
            Target::AtMost(2.0),
        );
        results.add_ratio(
            "thresholds / briggs",
            &on,
            [thresholds, briggs],
            Target::AtMost(1.2),
        );
    }
}

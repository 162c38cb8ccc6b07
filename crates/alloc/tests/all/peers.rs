//! regalloc2 gets every fair advantage, and says which machines it cannot serve.

use spillway_alloc::{AllocError, Spec};
use spillway_check::shapes;
use spillway_ir::{Counts, Machine, MachineKind};

use crate::support::{main_routine, spill_code};

fn counts(allocator: &str, body: &str, input: &str, k: u32) -> Counts {
    let (reference, machine) = (
        main_routine(body, input),
        Machine::new(MachineKind::flat(), k),
    );
    let allocated = reference.allocate(&allocator.parse().unwrap(), machine.unwrap());
    reference.judge(&allocated).unwrap()[0]
}

#[test]
fn copies_and_split_edges_cost_it_nothing() {
    let body = "
        read => r1
        copy r1 => r2
        jump -> L1
    L1: copy r2 => r3
        subI r3, 1 => r2
        cbr r2 -> L1, L2
    L2: write r2
        ret";
    let counts = counts("regalloc2", body, "9", 8);
    assert_eq!((spill_code(counts), counts.jumps), ([0; 4], 0));
}

/// The loop needs the constant and two other values at once, or three others.
const CONSTANT_IN_LOOP: &str = "
    loadI 123 => r1
    read => r2
    loadI 0 => r3
    jump -> L1
L1: add r3, r1 => r3
    mult r2, r2 => r4
    add r3, r4 => r3
    subI r2, 1 => r2
    cbr r2 -> L1, L2
L2: write r3
    ret";

#[test]
fn constants_are_sunk_only_where_that_pays() {
    let ops = |constants: &str, k| {
        counts(
            &format!("regalloc2:constants={constants}"),
            CONSTANT_IN_LOOP,
            "9",
            k,
        )
        .ops
    };
    assert!(ops("per-block", 4) < ops("kept", 4));
    assert_eq!(ops("best", 4), ops("per-block", 4));
    assert!(ops("kept", 8) < ops("per-block", 8));
    assert_eq!(ops("best", 8), ops("kept", 8));
}

#[test]
fn pairs_and_large_files_are_refused() {
    let program = shapes::equal_targets();
    let routine = program.routines.values().next().unwrap();
    for name in ["regalloc2", "regalloc2-fast"] {
        let entry = name.parse::<Spec>().unwrap().entry();
        let refusal = |kind, k| {
            entry
                .accepts(routine, &Machine::new(kind, k).unwrap())
                .err()
        };
        assert_eq!(
            refusal(MachineKind::thesis(), 8),
            Some(AllocError::Pairs(MachineKind::thesis()))
        );
        assert_eq!(refusal(MachineKind::flat(), 64), None);
        assert_eq!(
            refusal(MachineKind::flat(), 65),
            Some(AllocError::TooManyRegisters { k: 65, maximum: 64 })
        );
    }
}

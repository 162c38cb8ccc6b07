//! Where `ssa` and `best` put their spill code.

use crate::support::{counts_under, spill_code};

/// `r1` is used before and after a loop of `r2` trips that needs every register.
const THROUGH_A_LOOP: &str = "read => r1
    read => r2
    jump -> L1
L1: read => r3
    write r3
    addI r2, -1 => r2
    cbr r2 -> L1, L2
L2: write r1
    ret";

#[test]
fn a_value_that_only_lives_through_a_loop_is_spilled_around_it() {
    for allocator in ["ssa", "ssa:sweeps=0", "best"] {
        assert_eq!(
            spill_code(counts_under(allocator, THROUGH_A_LOOP, "9 3 1 2 3", 3)),
            [1, 1, 0, 0],
            "{allocator}"
        );
    }
}

#[test]
fn the_value_with_the_furthest_next_use_is_evicted() {
    let body = "read => r1\n read => r2\n read => r3\n write r3\n write r2\n read => r3\n write r3\n write r2\n write r1\n ret";
    assert_eq!(
        spill_code(counts_under("ssa", body, "1 2 3 4", 3)),
        [1, 1, 0, 0]
    );
}

#[test]
fn a_store_goes_to_the_only_way_that_needs_it() {
    let body = "read => r1
    read => r2
    cbr r2 -> L1, L2
L1: read => r2
    read => r3
    add r2, r3 => r2
    write r2
    jump -> L2
L2: write r1
    ret";
    for allocator in ["ssa", "best"] {
        let spills =
            ["9 0", "9 1 2 3"].map(|input| spill_code(counts_under(allocator, body, input, 3)));
        assert_eq!(spills, [[0; 4], [1, 1, 0, 0]], "{allocator}");
    }
}

/// Each trip uses `r1` or `r2`, as the input says, and there is room for one of them.
const EITHER: &str = "read => r1
    read => r2
    read => r3
    jump -> L1
L1: read => r4
    cbr r4 -> L2, L3
L2: write r1
    jump -> L4
L3: write r2
    jump -> L4
L4: addI r3, -1 => r3
    cbr r3 -> L1, L5
L5: ret";

#[test]
fn only_best_follows_the_profile() {
    let inputs = ["7 8 6 1 1 1 1 1 1", "7 8 6 0 0 0 0 0 0"];
    let loads = |allocator| inputs.map(|input| counts_under(allocator, EITHER, input, 4).loads);
    assert_eq!(loads("best"), [0, 0]);
    assert_eq!(loads("ssa").iter().sum::<u64>(), 6);
}

#[test]
fn a_partially_dead_constant_sinks_to_the_way_that_reads_it() {
    let body = "loadI 5 => r1
    read => r2
    cbr r2 -> L1, L2
L1: write r2
    jump -> L3
L2: read => r1
    jump -> L3
L3: write r1
    ret";
    let ops = |allocator| counts_under(allocator, body, "0 1", 8).ops;
    assert_eq!(ops("ssa") + 1, ops("ssa:sink=off"));
}

#[test]
fn best_empties_the_likelier_arm_of_a_choice_of_constants() {
    let body = "read => r2
    cbr r2 -> L1, L2
L1: loadI 5 => r1
    jump -> L3
L2: loadI 6 => r1
    jump -> L3
L3: write r1
    ret";
    for input in ["0", "1"] {
        assert_eq!(
            ["ssa", "best"].map(|allocator| counts_under(allocator, body, input, 8).ops),
            [6, 5]
        );
    }
}

//! The quality of Chaitin-Briggs: each refinement on the example that calls for it.

use spillway_ir::Counts;

use crate::support::{counts_under, spill_code};

fn counts(body: &str, input: &str, k: u32) -> Counts {
    counts_under("briggs", body, input, k)
}

/// The lecture's example: `p` is constant in the first loop and varies in the second.
const LECTURE: &str = "
    loadI 123 => r1
    read => r2
    read => r3
    jump -> L1
L1: load r1 => r4
    add r2, r4 => r2
    addI r3, 7 => r5
    add r2, r5 => r2
    add r2, r3 => r2
    subI r3, 1 => r3
    cbr r3 -> L1, L2
L2: addI r1, 1 => r1
    cmp_LTI r1, 130 => r6
    cbr r6 -> L2, L3
L3: write r1
    write r2
    ret";

#[test]
fn the_lectures_example_gets_the_ideal_code() {
    // `p ← 123` in each of five trips round the first loop, and once on the way to the second.
    assert_eq!(spill_code(counts(LECTURE, "0 5", 4)), [0, 0, 0, 6]);
}

#[test]
fn chaitin_rematerialises_only_a_range_that_is_constant_throughout() {
    let whole = LECTURE.replace(
        "addI r1, 1 => r1\n    cmp_LTI r1, 130 => r6",
        "cmp_LTI r1, 0 => r6",
    );
    for allocator in ["chaitin", "briggs:remat=chaitin"] {
        let mixed = counts_under(allocator, LECTURE, "0 5", 4);
        assert!(mixed.remats == 0 && mixed.loads >= 5, "{mixed:?}");
        let whole = counts_under(allocator, &whole, "0 5", 4);
        assert!(whole.remats >= 5 && whole.loads == 0, "{whole:?}");
    }
}

#[test]
fn a_load_is_repeated_only_if_nothing_may_write_its_memory() {
    let spill_code = |between: &str| {
        let body = format!(
            "loadI 8 => r5\n load r5 => r6\n loadI 16 => r7\n load r7 => r11\n jump -> L1\n
             L1: {between}\n addI r11, 1 => r14\n add r11, r14 => r15\n add r15, r6 => r16\n
             write r16\n ret"
        );
        let counts = counts_under("briggs:remat=loads", &body, "", 3);
        [counts.loads, counts.stores]
    };
    assert_eq!(spill_code("loadI 4 => r20\n store r11 => r20"), [1, 0]);
    assert_eq!(spill_code("loadI 12 => r20\n store r11 => r20"), [1, 0]);
    for writes in [
        "loadI 11 => r20\n store r11 => r20",
        "store r11 => r11",
        "write r11",
    ] {
        let [_, stores] = spill_code(writes);
        assert_eq!(stores, 1, "{writes}");
    }
}

#[test]
fn a_split_that_is_not_needed_leaves_no_copy() {
    let counts = counts(LECTURE, "0 5", 5);
    assert_eq!(spill_code(counts), [0; 4]);
    assert_eq!(counts.jumps, 0);
}

/// Peixotto's Figure 4.2.
#[test]
fn only_the_constant_part_of_a_range_is_rematerialised() {
    let body = "
        loadI 1 => r1
        read => r2
        read => r3
        add r2, r3 => r2
        write r1
        cbr r2 -> L1, L2
    L1: write r1
        jump -> L3
    L2: read => r1
        jump -> L3
    L3: write r1
        ret";
    assert_eq!(spill_code(counts(body, "1 1", 3)), [0, 0, 0, 2]);
    assert_eq!(spill_code(counts(body, "0 0 9", 3)), [0, 0, 0, 1]);
}

/// Briggs's diamond: every node has two neighbours, and yet two colours are enough.
#[test]
fn optimism_colours_the_diamond() {
    let body = "
        read => r1
        read => r2
        jump -> L1
    L1: addI r1, 1 => r3
        addI r2, 1 => r4
        subI r3, 2 => r1
        addI r4, 1 => r2
        cbr r1 -> L1, L2
    L2: write r2
        ret";
    assert_eq!(spill_code(counts(body, "3 0", 3)), [0; 4]);
    for pessimist in ["chaitin", "briggs:optimistic=off"] {
        assert!(
            counts_under(pessimist, body, "3 0", 3).stores > 0,
            "{pessimist}"
        );
    }
}

#[test]
fn chains_of_copies_are_coalesced() {
    let body = "
        read => r1
        jump -> L1
    L1: copy r1 => r2
        subI r2, 1 => r3
        copy r3 => r4
        copy r4 => r1
        cbr r4 -> L1, L2
    L2: ret";
    for coalescing in ["aggressive", "conservative", "iterated"] {
        let allocator = format!("briggs:coalescing={coalescing},bias=off");
        assert_eq!(spill_code(counts_under(&allocator, body, "4", 8)), [0; 4]);
    }
}

#[test]
fn close_uses_share_a_reload_and_the_loop_stays_clean() {
    let body = "
        read => r1
        read => r2
        read => r3
        jump -> L1
    L1: add r3, r2 => r3
        subI r2, 1 => r2
        cbr r2 -> L1, L2
    L2: write r3
        addI r1, 1 => r4
        add r1, r4 => r5
        write r5
        ret";
    assert_eq!(spill_code(counts(body, "7 100 0", 3)), [1, 1, 0, 0]);
}

#[test]
fn singles_pack_beside_pairs() {
    let body = "
        read => f1
        read => d2
        read => f3
        read => d4
        write f1
        write d2
        write f3
        write d4
        ret";
    assert_eq!(spill_code(counts(body, "1 2 3 4", 6)), [0; 4]);
    assert_eq!(spill_code(counts(body, "1 2 3 4", 5)), [1, 1, 0, 0]);
}

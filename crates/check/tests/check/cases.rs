//! Allocations written out in full: a right one, then small changes that make it wrong.

use spillway_check::{CheckError, check};
use spillway_ir::text::parse;
use spillway_ir::{Machine, MachineKind, Place, Program, Reg, Routine};

use crate::finish;

fn program(body: &str) -> Program {
    let text = format!(".iloc 1\n.machine thesis 8\n.start main\n.routine main\n{body}");
    parse(&text).unwrap_or_else(|errors| panic!("{errors:?} in\n{text}"))
}

fn routine(body: &str) -> Routine {
    program(body).routines.into_iter().next().unwrap().1
}

fn thesis(k: u32) -> Machine {
    Machine::new(MachineKind::thesis(), k).unwrap()
}

#[track_caller]
fn assert_says(verdict: Result<(), CheckError>, expected: &str) {
    let message = verdict.expect_err("the allocation is wrong").to_string();
    assert!(message.contains(expected), "{message}");
}

struct Case {
    input: &'static str,
    allocated: &'static str,
}

impl Case {
    fn changed(&self, old: &str, new: &str) -> String {
        assert!(self.allocated.contains(old), "{old}");
        self.allocated.replace(old, new)
    }

    fn verdict(&self, allocated: &str) -> Result<(), CheckError> {
        check(&routine(self.input), &routine(allocated), &thesis(8))
    }

    #[track_caller]
    fn rejects(&self, old: &str, new: &str, message: &str) {
        assert_eq!(self.verdict(self.allocated), Ok(()));
        assert_says(self.verdict(&self.changed(old, new)), message);
    }
}

const JOIN: Case = Case {
    input: "
        L0: enter
            memSize => r0
            addI r0, 7 => r1
            cbr r0 -> L2, L1
        L1: write r0
            jump -> L2
        L2: write r1
            ret",
    allocated: "
        L0: enter {0}
            memSize => %r1 {1}
            addI %r1, 7 => %r2 {2}
            cbr %r1 -> L3 {e0}, L1 {e1} {3}
        L1: spill %r2 => @r0 {store boundary}
            write %r1 {4}
            jump -> L2 {e2} {5}
        L2: reload @r0 => %r3 {load boundary}
            write %r3 {6}
            ret {7}
        L3: spill %r2 => @r0 {store spilled}
            jump -> L2 {e0} {jump edge-split}",
};

#[test]
fn a_store_missing_from_a_path_that_the_run_avoids() {
    let store = "spill %r2 => @r0 {store spilled}";
    assert_eq!(
        finish(&program(&JOIN.changed(store, ""))).1,
        finish(&program(JOIN.input)).1
    );
    JOIN.rejects(
        store,
        "",
        "routine main, at `write %r3`: expected %r3 to hold r1, but on some path \
         `addI %r1, 7 => %r2` leaves that value elsewhere",
    );
}

#[test]
fn wrong_edge_origins() {
    let message = "to name an input edge that is taken exactly as often";
    JOIN.rejects("L2 {e0}", "L2 {e2}", message);
    JOIN.rejects("L2 {e0}", "L2 {e9}", message);
    JOIN.rejects("L2 {e0}", "L2", message);
    JOIN.rejects("L3 {e0}, L1 {e1}", "L3 {e1}, L1 {e0}", message);
    // The write between the two edges may stop the run.
    JOIN.rejects("L2 {e2}", "L2 {e1}", message);
}

#[test]
fn changed_operations_and_origins() {
    JOIN.rejects("%r1, 7", "%r1, 8", "its origin, `addI r0, 7 => r1`");
    JOIN.rejects("write %r1 {4}", "", "not removable");
    JOIN.rejects("write %r1 {4}", "write %r1 {6}", "that nothing else names");
    JOIN.rejects(
        "addI %r1, 7 => %r2 {2}",
        "",
        "needs the deleted `addI r0, 7 => r1`",
    );
    JOIN.rejects("L3 {e0}, L1 {e1}", "L1 {e0}, L3 {e1}", "next");
    JOIN.rejects("{load boundary}", "{copy boundary}", "marked as what it is");
    JOIN.rejects(
        "write %r1 {4}",
        "write %r1 {copy spilled}",
        "marked as what it is",
    );
    JOIN.rejects("L3 {e0}, L1", "L2 {e0}, L1", "L3 is not");
}

#[test]
fn illegal_places() {
    let (input, mut allocated) = (routine(JOIN.input), routine(JOIN.allocated));
    assert_says(
        check(&input, &allocated, &thesis(3)),
        "`%r3` is not allocatable",
    );
    assert_says(check(&input, &input, &thesis(8)), "not virtual ones");
    for operand in allocated.ops_mut().flat_map(|op| op.operands_mut()) {
        if operand.place == Place::Register(Reg(3)) {
            operand.place = Place::Register(Reg(0));
        }
    }
    assert_says(
        check(&input, &allocated, &thesis(8)),
        "`%r0` is not allocatable",
    );
}

#[test]
fn pairs_and_views() {
    let case = Case {
        input: "
            L0: enter
                read => d0
                read => f1
                read => l2
                write d0
                write l2
                ret",
        allocated: "
            L0: enter {0}
                read => %d2 {1}
                read => %f4 {2}
                read => %l1 {3}
                copy %l1 => %l2 {copy promoted}
                write %d2 {4}
                write %l2 {5}
                ret {6}",
    };
    case.rejects("%f4", "%f2", "`read => %f2` overwrites it");
    case.rejects("%f4", "%f3", "`read => %f3` overwrites it");
    case.rejects(
        "%l1 => %l2",
        "%r1 => %r2",
        "`copy %r1 => %r2` overwrites it",
    );
    let flat = Machine::new(MachineKind::flat(), 8).unwrap();
    let neighbour = routine(&case.changed("%f4", "%f3"));
    assert_eq!(check(&routine(case.input), &neighbour, &flat), Ok(()));
}

#[test]
fn constraints_hold_though_the_allocation_omits_them() {
    let case = Case {
        input: "
            L0: enter
                read => r0[1]
                read => r1[in 2-3]
                read => r2
                add r0[tied 0], r1 => r3 clobbers %r1-2, %r5
                write r2
                write r3
                ret",
        allocated: "
            L0: enter {0}
                read => %r1 {1}
                read => %r2 {2}
                read => %r4 {3}
                add %r1, %r2 => %r1 {4}
                write %r4 {5}
                write %r1 {6}
                ret {7}",
    };
    case.rejects("%r1", "%r6", "expected %r6 to meet its constraint");
    case.rejects("%r2", "%r6", "expected %r6 to meet its constraint");
    case.rejects(
        "=> %r1 {4}",
        "=> %r6 {4}",
        "expected %r1 to meet its constraint",
    );
    case.rejects("%r4", "%r5", "clobbers it");
}

#[test]
fn a_coalesced_swap_on_a_back_edge() {
    let case = Case {
        input: "
            L0: enter
                read => r0
                read => r1
                jump -> L1
            L1: write r0
                copy r0 => r2
                copy r1 => r0
                copy r2 => r1
                cbr r0 -> L1, L2
            L2: ret",
        allocated: "
            L0: enter {0}
                read => %r1 {1}
                read => %r2 {2}
                jump -> L1 {e0} {3}
            L1: write %r1 {4}
                cbr %r2 -> L3 {e1}, L2 {e2} {8}
            L2: ret {9}
            L3: copy %r1 => %r3 {copy boundary}
                copy %r2 => %r1 {copy boundary}
                copy %r3 => %r2 {copy boundary}
                jump -> L1 {e1} {jump edge-split}",
    };
    case.rejects("%r3 => %r2", "%r1 => %r2", "expected %r2 to hold r0");
}

#[test]
fn constants_at_a_join() {
    // On the second edge, `r1` is unwritten, and so is zero.
    let case = Case {
        input: "
            L0: enter
                read => r0
                cbr r0 -> L1, L2
            L1: loadI 0 => r1
                jump -> L2
            L2: write r1
                ret",
        allocated: "
            L0: enter {0}
                read => %r1 {1}
                cbr %r1 -> L1 {e0}, L1 {e1} {2}
            L1: loadI 0 => %r1 {remat spilled}
                write %r1 {5}
                ret {6}",
    };
    case.rejects("loadI 0", "loadI 1", "expected %r1 to hold r1");
    case.rejects("write %r1", "write %r2", "expected %r2 to hold r1");
    let one = |text: &str| routine(&text.replace("loadI 0", "loadI 1"));
    assert_says(
        check(&one(case.input), &one(case.allocated), &thesis(8)),
        "instead of zero",
    );
    assert_says(
        check(&one(case.input), &routine(case.allocated), &thesis(8)),
        "0x0, not 0x1",
    );
}

#[test]
fn loops_that_do_nothing() {
    let case = Case {
        input: "
            L0: enter
                read => r0
                cbr r0 -> L1, L2
            L1: addI r0, 1 => r0
                jump -> L1
            L2: ret",
        allocated: "
            L0: enter {0}
                read => %r1 {1}
                cbr %r1 -> L1 {e0}, L2 {e1} {2}
            L1: jump -> L1 {e2} {jump edge-split}
            L2: ret {5}",
    };
    assert_eq!(
        case.verdict(&case.changed("{jump edge-split}", "{4}")),
        Ok(())
    );
    case.rejects("L1 {e2}", "L2 {e2}", "loop for ever");
    case.rejects("L1 {e0}, L2 {e1}", "L2 {e0}, L1 {e1}", "loop for ever");
    case.rejects("L1 {e2}", "L1 {e0}", "exactly as often");
}

const REREAD: Case = Case {
    input: "
        L0: enter
            loadI 16 => r0
            loadAI r0, 8 => r1
            storeAI r0 => r0, 4
            load r0 => r2
            add r1, r2 => r3
            write r3
            ret",
    allocated: "
        L0: enter {0}
            loadI 16 => %r1 {1}
            loadAI %r1, 8 => %r2 {2}
            storeAI %r1 => %r1, 4 {3}
            load %r1 => %r2 {4}
            reread 24 => %r1 {remat spilled}
            add %r1, %r2 => %r1 {5}
            write %r1 {6}
            ret {7}",
};

#[test]
fn a_reread_must_repeat_the_load_of_its_value() {
    REREAD.rejects("reread 24", "reread 28", "leaves that value elsewhere");
    REREAD.rejects("reread 24", "reread 16", "leaves that value elsewhere");
    // Nothing reads it, but it could trap.
    REREAD.rejects(
        "add %r1",
        "reread 900000 => %r3 {remat spilled}\n add %r1",
        "not loaded from 900000",
    );
    REREAD.rejects(
        "loadI 16",
        "reread 24 => %r3 {remat spilled}\n loadI 16",
        "not loaded from 24",
    );
}

#[test]
fn a_reread_must_follow_no_write_that_could_touch_it() {
    let with = |old, input, allocated| {
        let changed = REREAD.changed("storeAI %r1 => %r1, 4", allocated);
        check(
            &routine(&REREAD.input.replace(old, input)),
            &routine(&changed),
            &thesis(8),
        )
    };
    let store = "storeAI r0 => r0, 4";
    assert_eq!(
        with(store, "storeAI r0 => r0, 12", "storeAI %r1 => %r1, 12"),
        Ok(())
    );
    for (input, allocated) in [
        ("storeAI r0 => r0, 5", "storeAI %r1 => %r1, 5"),
        ("storeAI r0 => r0, 11", "storeAI %r1 => %r1, 11"),
        ("store r0 => r1", "store %r1 => %r2"),
        ("memFill r0, r0, r0", "memFill %r1, %r1, %r1"),
    ] {
        assert_says(with(store, input, allocated), "may write its memory");
    }
}

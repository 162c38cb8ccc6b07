//! Real machines: each kind of constraint is proved, and each allocator meets it cheaply.

use spillway_alloc::Spec;
use spillway_check::{Violation, check};
use spillway_interp::capture;
use spillway_ir::{Machine, MachineKind, text};

use crate::support::Reference;

fn whole(name: &str) -> Machine {
    Machine::whole(MachineKind::from_name(name).unwrap()).unwrap()
}

fn reference(routines: &str, input: &str) -> Reference {
    let source = format!(".iloc 1\n.memory 1\n.start main\n{routines}");
    Reference::new(text::parse(&source).unwrap(), false, input.as_bytes())
}

/// `work` does one of everything, with many values live.
const EVERYTHING: &str = "
.routine work -> i32
    enter => r1, r2, r3
    addI r1, 1 => r4
    addI r2, 1 => r5
    cmp_LT r1, r2 => r10
    store r10 => r2
    sub r4, r3 => r6
    div r6, r2 => r7
    lshift r7, r5 => r8
    store.u8 r1 => r2
    store.u8 r2 => r2
    store.u8 r3 => r2
    store.u8 r4 => r2
    store.u8 r5 => r2
    jump -> L1
L1: write r1
    write r2
    write r5
    subI r3, 1 => r3
    cbr r3 -> L1, L2
L2: add r4, r8 => r9
    ret r9
.routine main
    read => r1
    read => r2
    read => r3
    call work, r1, r2, r3 => r4
    write r4
    ret";

type Expected = fn(&Violation) -> bool;

/// Each mutant is a right allocation for a machine that differs in one rule.
#[test]
fn the_checker_holds_an_allocation_to_each_rule() {
    let (reference, machine) = (reference(EVERYTHING, "50 2 3"), whole("x86-32"));
    let broken: Expected = |problem| matches!(problem, Violation::BrokenConstraint(_));
    let saved = r#"callee-saved = ["ebx", "esi", "edi", "ebp"]"#;
    let rules: [(&str, &str, Expected); 9] = [
        ("two-address = true", "", broken),
        ("quotient = \"eax\"", "quotient = 'ecx'", broken),
        ("shift-count = \"ecx\"", "shift-count = 'edx'", broken),
        (
            "byte-stores = [\"eax\", \"ecx\", \"edx\", \"ebx\"]",
            "byte-stores = ['esi']",
            broken,
        ),
        (
            "comparison-results = [\"eax\", \"ecx\", \"edx\", \"ebx\"]",
            "comparison-results = ['esi']",
            broken,
        ),
        ("results = [\"eax\", \"edx\"]", "results = ['edx']", broken),
        (
            "\nresults = [\"eax\", ",
            "\narguments = ['eax']\nresults = ['eax', ",
            broken,
        ),
        (saved, "callee-saved = ['esi', 'edi', 'ebp']", |problem| {
            matches!(problem, Violation::NotPreserved { .. })
        }),
        (
            saved,
            "callee-saved = ['ecx', 'ebx', 'esi', 'edi', 'ebp']",
            |problem| matches!(problem, Violation::WrongValue { because, .. } if because.contains("clobbers")),
        ),
    ];
    let original = machine.kind().text().replace("\"x86-32\"", "'other'");
    for (rule, changed, is_expected) in rules {
        assert!(original.contains(rule), "{rule}");
        let other = Machine::whole(MachineKind::parse(&original.replace(rule, changed)).unwrap());
        let mutant = reference.allocate(&"briggs".parse().unwrap(), other.unwrap());
        reference.judge(&mutant).unwrap();
        let work = mutant.routine_named("work").unwrap();
        let verdict = check(
            &reference.program.routines[work],
            &mutant.routines[work],
            &machine,
        );
        assert!(
            verdict
                .as_ref()
                .is_err_and(|error| is_expected(&error.problem)),
            "{changed}: {verdict:?}"
        );
    }
}

#[test]
fn the_checker_knows_what_a_divide_overwrites_and_where_arguments_lie() {
    let input = reference(
        ".routine main\n read => r1\n read => r2\n divI r1, 3 => r3\n write r2\n write r3\n ret",
        "7 8",
    );
    let allocated = |kept: &str, slot: &str| {
        let body = format!(
            ".iloc 1\n.machine x86-32 8\n.routine main\nL0 {{L0}}:
            enter {{0}}
            read => %r0[0] {{1}}
            spill %r0 => @r1 {{store spilled}}
            read => %r0[0] {{2}}
            copy %r0 => {kept} {{copy fixed}}
            reload @r1 => %r0 {{load spilled}}
            divI %r0, 3 => %r0 {{3}}
            spill %r0 => @r1 {{store spilled}}
            spill {kept} => {slot} {{store fixed}}
            write {slot}[stack] {{4}}
            reload @r1 => %r0 {{load spilled}}
            spill %r0 => @r0 {{store fixed}}
            write @r0[stack] {{5}}
            ret {{6}}"
        );
        let (program, main) = (text::parse(&body).unwrap(), input.program.start.unwrap());
        let verdict = check(
            &input.program.routines[main],
            &program.routines[main],
            &whole("x86-32"),
        );
        verdict.map_err(|error| error.to_string())
    };
    assert_eq!(allocated("%r1", "@r0"), Ok(()));
    assert!(allocated("%r2", "@r0").unwrap_err().contains("clobbers it"));
    assert!(
        allocated("%r1", "@r2")
            .unwrap_err()
            .contains("expected @r2 to meet its constraint")
    );
}

#[test]
fn routines_share_one_register_file_and_calls_poison_it() {
    let printed = |kept: &str, callee: &str| {
        let source = format!(
            ".iloc 1\n.machine riscv64 32\n.start main\n.routine f\n enter => %r0\n{callee}\n ret
            .routine main\n loadI 5 => {kept}\n loadI 7 => %r0\n call f, %r0\n write {kept}\n ret"
        );
        String::from_utf8(capture(&text::parse(&source).unwrap(), b"").unwrap().1).unwrap()
    };
    // Register 1 is s0, and register 2 is t0.
    assert_eq!(printed("%r1", ""), "5\n");
    assert_eq!(printed("%r1", "copy %r0 => %r1"), "7\n");
    assert_eq!(
        printed("%r2", ""),
        format!("{}\n", spillway_interp::POISON as i32)
    );
}

#[test]
fn allocated_and_unallocated_routines_call_each_other() {
    let reference = reference(EVERYTHING, "50 2 3");
    for machine in MachineKind::all().into_iter().flat_map(Machine::whole) {
        let allocated = reference.allocate(&"briggs".parse().unwrap(), machine);
        for (id, routine) in &reference.program.routines {
            let mut mixed = allocated.clone();
            mixed.routines[id] = routine.clone();
            assert_eq!(
                capture(&mixed, &reference.input).unwrap().1,
                reference.output
            );
        }
    }
}

#[test]
fn a_leaf_works_in_the_registers_of_its_arguments() {
    let routines = ".routine f -> i32\n enter => r1, r2\n add r2, r1 => r3\n ret r3
        .routine main\n read => r1\n call f, r1, r1 => r2\n write r2\n ret";
    // These two take the first free register, whatever the copies are.
    let targets = |spec: &Spec| !["regalloc2-fast", "thresholds"].contains(&spec.entry().name);
    let (reference, machine) = (reference(routines, "4"), whole("riscv64"));
    for spec in Spec::serving(machine.kind()).filter(targets) {
        assert_eq!(reference.counts(&spec, machine)[0].ops, 2, "{spec}");
    }
}

//! Machine files, and what the built-in ones demand.

use spillway_ir::{Class, Machine, MachineError, MachineKind, text};

fn whole(name: &str) -> Machine {
    Machine::whole(MachineKind::from_name(name).unwrap()).unwrap()
}

/// The operation, with what the machine demands of it.
fn demanded(machine: Machine, line: &str) -> String {
    let program = text::parse(&format!(".iloc 1\n.memory 1\n.routine f\n{line}\nret")).unwrap();
    let mut op = program
        .routines
        .values()
        .next()
        .unwrap()
        .ops()
        .nth(1)
        .unwrap()
        .clone();
    op.constraints = machine.demands(&op).map(Into::into);
    text::print_op(&op)
}

#[test]
fn the_real_machines_have_their_abi_s_registers() {
    let sizes = |name| {
        let machine = whole(name);
        Class::ALL.map(|class| {
            let arguments = machine.argument_registers(class).count() as u32;
            [
                machine.allocatable(class).len(),
                arguments,
                machine.callee_saved(class).len(),
            ]
        })
    };
    assert_eq!(sizes("riscv64"), [[27, 8, 12], [32, 8, 12]]);
    assert_eq!(sizes("x86-64"), [[15, 6, 6], [16, 8, 0]]);
    assert_eq!(sizes("x86-32"), [[7, 0, 4], [8, 0, 0]]);
}

#[test]
fn x86_has_its_irregular_operations() {
    for (line, expected) in [
        ("sub d0, d1 => d2", "sub d0[tied 0], d1 => d2"),
        ("cmp_LT r0, r1 => r2", "cmp_LT r0, r1 => r2[in 0-3]"),
        (
            "rem r0, r1 => r2",
            "rem r0[0], r1[in 1, 3-6] => r2[2] clobbers %r0, %r2",
        ),
        ("lshift r0, r1 => r2", "lshift r0[tied 0], r1[1] => r2"),
        ("lshiftI r0, 1 => r1", "lshiftI r0[tied 0], 1 => r1"),
        ("store.u8 r0 => r1", "store.u8 r0[in 0-3] => r1"),
        ("memGrow r0 => r1", "memGrow r0[stack] => r1[0]"),
    ] {
        assert_eq!(demanded(whole("x86-32"), line), expected);
    }
}

#[test]
fn a_cap_moves_arguments_to_the_stack_and_keeps_the_fixed_registers() {
    let kind = whole("x86-64").kind();
    assert_eq!(
        demanded(whole("x86-64"), "memFill r0, r1, r2"),
        "memFill r0[4], r1[5], r2[2]"
    );
    let capped = Machine::new(kind, 4).unwrap();
    assert_eq!(
        demanded(capped, "memFill r0, r1, r2"),
        "memFill r0[2], r1[1], r2[stack]"
    );
    assert_eq!(
        Machine::new(kind, 2),
        Err(MachineError::TooFewRegisters { kind, k: 2 })
    );
    assert_eq!(Machine::new(kind, 100), Ok(whole("x86-64")));
}

#[test]
fn an_impossible_description_is_refused_at_its_line() {
    let good = "name = 'm'\n[integer]\nregisters = ['a', 'b', 'c']\nINT\n[float]\nregisters = ['x', 'y']\nFLOAT\n";
    for (int, float, line, remedy) in [
        ("arguments = ['d']", "", 4, "not among"),
        ("arguments = ['a', 'A']", "", 4, "twice"),
        (
            "callee-saved = ['a']\nresults = ['a']",
            "",
            5,
            "cannot be callee-saved",
        ),
        (
            "arguments = ['a', 'b']\ncallee-saved = ['c']",
            "",
            5,
            "indirect call",
        ),
        ("quotient = 'a'", "", 4, "both"),
        ("quotient = 'a'\nremainder = 'a'", "", 5, "different"),
        ("byte-stores = []", "", 4, "no byte"),
        ("frame-pointer = true", "", 4, "leave the frame pointer out"),
        ("pairs = true", "", 4, "[float]"),
        ("two-address = true", "pairs = true", 7, "pairs go with no"),
        ("", "shift-count = 'x'", 7, "[integer]"),
        ("", "argument = ['x']", 7, "unknown key `argument`"),
        ("two-address = 'yes'", "", 4, "boolean"),
    ] {
        let text = good.replace("INT", int).replace("FLOAT", float);
        let error = MachineKind::parse(&text).unwrap_err();
        assert_eq!(
            text[..error.span.start].matches('\n').count() + 1,
            line,
            "{text}"
        );
        assert!(error.message.contains(remedy), "{}", error.message);
    }
    let message = |text| MachineKind::parse(text).unwrap_err().message;
    assert!(message("version = 2\nnew = 1").contains("version = 1"));
    assert!(message("name = 'flat'\n[integer]\n[float]").contains("rename it"));
    assert!(message("name = 'm'\n[integer]\narguments = []\n[float]").contains("both files"));
}

#[test]
fn a_copy_of_a_built_in_file_is_that_machine() {
    for kind in MachineKind::all() {
        assert_eq!(
            MachineKind::parse(&format!("# Mine\n{}", kind.text())),
            Ok(kind)
        );
    }
}

#[test]
fn a_file_may_keep_a_name_that_a_built_in_machine_has_taken_or_outgrown() {
    let own = MachineKind::flat().text().replace("\"flat\"", "'aarch64'");
    let x86 = MachineKind::from_name("x86-32").unwrap().text();
    for text in [own, x86.replace("comparison-results", "# ")] {
        assert!(!MachineKind::parse(&text).unwrap().is_built_in());
    }
}

//! A guest keeps within its limits, and its traps are reported as on any machine.

use crate::support::{Folder, Outcome};

fn run(body: &str, flags: &str) -> Outcome {
    let folder = Folder::new();
    let module = format!(r#"(module (memory 1) (func $main (export "main") (result i32) {body}))"#);
    folder.write("guest.wat", module);
    folder.run(
        &format!("run guest.wat --machine cranelift -a ssa {flags}"),
        "",
    )
}

#[test]
fn an_endless_loop_is_stopped() {
    let outcome = run("(loop (br 0)) (i32.const 0)", "--max-ops 1000");
    assert!(
        outcome.status == 2 && outcome.stderr.contains("--max-ops"),
        "{}",
        outcome.stderr
    );
}

#[test]
fn memory_grows_only_to_the_limit() {
    let is_refused = |pages| {
        run(
            &format!("(i32.eq (memory.grow (i32.const {pages})) (i32.const -1))"),
            "",
        )
        .status
    };
    assert_eq!([16_383, 16_384].map(is_refused), [0, 1]);
}

#[test]
fn a_trap_names_its_cause_and_its_routine() {
    for (body, cause) in [
        ("(i32.load (i32.const 65536))", "out of bounds"),
        ("(i32.add (call $main) (i32.const 1))", "stack"),
        ("(i32.div_s (i32.const 1) (i32.load (i32.const 0)))", "zero"),
    ] {
        let Outcome { status, stderr, .. } = run(body, "");
        assert!(
            status != 0 && stderr.contains(cause) && stderr.contains("main"),
            "{stderr}"
        );
    }
}

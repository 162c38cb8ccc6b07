//! Calls, tables, memory, globals and the start of a program.

use wasmi::TrapCode;

use super::agree;

fn prints(fields: &str, body: &str, expected: &str) {
    let (end, output) = agree(fields, body);
    assert_eq!((end, output.replace('\n', " ").trim()), (Ok(0), expected));
}

#[test]
fn a_local_keeps_its_old_value_on_the_stack() {
    let body = "(local i32)
        (local.set 0 (i32.const 10))
        local.get 0
        (local.set 0 (i32.add (local.get 0) (i32.const 1)))
        local.get 0
        (if (i32.eqz (local.get 0)) (then (local.set 0 (i32.const 99))))
        local.get 0
        (loop (br_if 0 (local.tee 0 (i32.sub (local.get 0) (i32.const 1)))))
        call $i32 call $i32 call $i32";
    prints("", body, "11 11 10");
}

#[test]
fn several_results_keep_their_order() {
    let fields = "(func $swap (param i32 f64) (result f64 i32) local.get 1 local.get 0)";
    let body = "(local i32 f64)
        (call $swap (i32.const 1) (f64.const 2)) local.set 0 local.set 1
        (call $swap (local.get 0) (local.get 1)) call $i32 call $f64";
    prints(fields, body, "1 2.0");
}

#[test]
fn indirect_calls_check_the_entry_and_its_signature() {
    let fields = r#"
        (import "spillway" "pow" (func $pow (param f64 f64) (result f64)))
        (func $sub (param f64 f64) (result f64) (f64.sub (local.get 0) (local.get 1)))
        (table 6 funcref)
        (elem (i32.const 1) $pow $sub $i32)
        (elem (i32.const 4) funcref (ref.func $pow) (ref.null func))"#;
    let call = |index: i32| {
        let operands = format!("(f64.const 2) (f64.const 5) (i32.const {index})");
        format!("(call $f64 (call_indirect (param f64 f64) (result f64) {operands}))")
    };
    prints(fields, &[1, 2, 4].map(call).concat(), "32.0 -3.0 32.0");
    assert_eq!(agree(fields, &call(3)).0, Err(TrapCode::BadSignature));
    for index in [0, 5, 6, -1] {
        assert_eq!(
            agree(fields, &call(index)).0,
            Err(TrapCode::IndirectCallToNull)
        );
    }
}

#[test]
fn an_addition_wraps_but_an_offset_does_not() {
    let fields = r#"(memory 1) (data (i32.const 4) "\07")"#;
    let body = |address| format!("(local i32) (local.set 0 (i32.const -4)) (call $i32 {address})");
    prints(
        fields,
        &body("(i32.load (i32.add (local.get 0) (i32.const 8)))"),
        "7",
    );
    let (end, _) = agree(fields, &body("(i32.load offset=8 (local.get 0))"));
    assert_eq!(end, Err(TrapCode::MemoryOutOfBounds));
}

#[test]
fn memory_is_copied_filled_and_grown() {
    let fields = r#"(memory 1 2) (data (i32.const 0) "\01\02\03\04")"#;
    let body = "
        (memory.copy (i32.const 1) (i32.const 0) (i32.const 3))
        (memory.fill (i32.const 0) (i32.const 256) (i32.const 1))
        (memory.fill (i32.const 65536) (i32.const 1) (i32.const 0))
        (call $i32 (i32.load (i32.const 0)))
        (call $i32 (memory.grow (i32.const 1)))
        (call $i32 (memory.grow (i32.const 1)))
        (call $i32 (memory.size))
        (call $i32 (i32.load (i32.const 70000)))";
    prints(fields, body, &format!("{} 1 -1 2 0", 0x0302_0100));
    for (name, to, second) in [("copy", 0, 65535), ("copy", 65535, 0), ("fill", -1, 0)] {
        let body = format!("(memory.{name} (i32.const {to}) (i32.const {second}) (i32.const 2))");
        assert_eq!(agree(fields, &body).0, Err(TrapCode::MemoryOutOfBounds));
    }
}

#[test]
fn the_start_function_runs_first() {
    let fields = "(global $g (mut i64) (i64.const -5))
        (func $init (global.set $g (i64.mul (global.get $g) (i64.const 3))))
        (start $init)";
    prints(fields, "(call $i64 (global.get $g))", "-15");
}

#[test]
fn the_host_reads_writes_and_exits() {
    let fields = r#"
        (import "spillway" "read_i32" (func $read_i32 (result i32)))
        (import "spillway" "read_f64" (func $read_f64 (result f64)))
        (import "spillway" "write_char" (func $char (param i32)))
        (import "spillway" "exit" (func $exit (param i32)))"#;
    let body = "(call $char (call $read_i32)) (call $f64 (call $read_f64))
        (call $exit (i32.const 3)) unreachable";
    assert_eq!(agree(fields, body), (Ok(3), "*2.5\n".to_owned()));
}

#[test]
fn unreachable_and_endless_recursion_trap() {
    assert_eq!(
        agree("", "unreachable").0,
        Err(TrapCode::UnreachableCodeReached)
    );
    assert_eq!(
        agree("(func $f call $f)", "call $f").0,
        Err(TrapCode::StackOverflow)
    );
}

//! What the importer emits, what it calls things, and what it refuses.

use spillway_import::{Feature, ImportError, import, import_text};
use spillway_ir::text::{parse, print};
use spillway_ir::verify::verify;

fn assert_imports_as(function: &str, iloc: &str) {
    let imported = import_text(&format!("(module (memory 1) (func $f {function}))")).unwrap();
    let expected = parse(&format!(".iloc 1\n.memory 1\n.routine f{iloc}")).unwrap();
    assert_eq!(print(&imported), print(&expected));
}

fn refusal(fields: &str) -> ImportError {
    import_text(&format!("(module {fields})")).unwrap_err()
}

#[test]
fn constants_and_offsets_fold_and_results_go_straight_to_locals() {
    assert_imports_as(
        "(param i32) (result i32)
        (local.set 0 (i32.lt_s (i32.const 4) (local.get 0)))
        (local.set 0 (i32.sub (i32.const 4) (local.get 0)))
        (i32.eqz (i32.load offset=8 (i32.add (local.get 0) (i32.const 12))))",
        " -> i32
        L0: enter => r0
            cmp_GTI r0, 4 => r0
            loadI 4 => r1
            sub r1, r0 => r0
            addI r0, 12 => r2
            loadAI r2, 8 => r3
            cmp_EQI r3, 0 => r4
            ret r4",
    );
}

#[test]
fn nesting_and_dead_code_leave_no_blocks() {
    assert_imports_as(
        "(param i32)
        (block (block (br 0) (loop unreachable)))
        (block (block (loop
            (local.set 0 (i32.clz (local.get 0)))
            (br_if 1 (local.get 0))
            (br 0))))",
        "
        L0: enter => r0
            jump -> L1
        L1: clz r0 => r0
            cbr r0 -> L2, L1
        L2: ret",
    );
}

#[test]
fn select_moves_only_what_is_out_of_place() {
    assert_imports_as(
        "(param i32 i32) (local.set 0 (select (local.get 0) (i32.const 9) (local.get 1)))",
        "
        L0: enter => r0, r1
            cbr r1 -> L2, L1
        L1: loadI 9 => r0
            jump -> L2
        L2: ret",
    );
}

#[test]
fn a_deep_nest_needs_no_deep_stack() {
    let open = "block local.get 0 local.get 0 br_if 0 drop\n".repeat(100_000);
    let close = "end\n".repeat(100_000);
    let program = import_text(&format!("(module (func (param i32) {open} {close}))")).unwrap();
    verify(&program).unwrap();
    let blocks = program
        .routines
        .values()
        .map(|routine| routine.blocks.len());
    assert_eq!(blocks.sum::<usize>(), 100_001);
}

#[test]
fn names_come_from_the_name_section_then_exports_then_indices() {
    let module = r#"(module
        (import "spillway" "exit" (func (param i32)))
        (func $a (export "ignored")) (func (export "b")) (func) (func (export "a")) (func $a_2)
        (table funcref (elem 0 0)))"#;
    let program = import_text(module).unwrap();
    let names: Vec<_> = program.routines.values().map(|r| &r.name).collect();
    assert_eq!(names, ["a", "b", "func3", "a_3", "a_2", "exit"]);
    assert_eq!(program.start, None);
}

#[test]
fn unsupported_features_are_refused_by_name() {
    let instruction = |name: &str| Feature::Instruction(name.to_owned());
    for (fields, expected) in [
        ("(func (param v128))", Feature::Simd),
        ("(func (drop (v128.const i64x2 0 0)))", Feature::Simd),
        ("(memory 1 1 shared)", Feature::Threads),
        ("(tag)", Feature::Exceptions),
        ("(type (struct))", Feature::Gc),
        ("(memory i64 1)", Feature::Memory64),
        ("(memory 1) (memory 1)", Feature::MultipleMemories),
        (
            "(table 1 funcref) (table 1 funcref)",
            Feature::MultipleTables,
        ),
        ("(func (local externref))", Feature::References),
        (
            "(table 1 funcref) (func table.size drop)",
            instruction("table.size"),
        ),
        (
            r#"(import "env" "base" (global i32)) (memory 1) (data (global.get 0) "a")"#,
            Feature::DynamicLinking,
        ),
    ] {
        match refusal(fields) {
            ImportError::Unsupported { feature, .. } => assert_eq!(feature, expected),
            error => panic!("{fields}: {error}"),
        }
    }
}

#[test]
fn errors_say_what_is_wrong_and_where() {
    for (fields, expected) in [
        ("(func (param v128))", "SIMD; compile with -mno-simd128"),
        ("(memory 1 1 shared)", "threads; compile with -mno-atomics"),
        ("(tag)", "exceptions; compile with -fno-exceptions"),
        (
            r#"(import "spillway" "sinf" (func))"#,
            "declare it as (f32) -> (f32)",
        ),
        (
            r#"(func (export "_start") (param i32))"#,
            "without parameters",
        ),
        (
            r#"(memory 1) (data (i32.const -1) "a")"#,
            "data segment does not fit",
        ),
        (
            "(table 1 funcref) (func) (elem (i32.const 1) 0)",
            "element segment",
        ),
        ("(table 4000000000 funcref)", "over the limit"),
        ("(func i32.add)", "byte 0x17: invalid WebAssembly"),
        ("\n(func nonsense)", ":2:7"),
    ] {
        let message = refusal(fields).to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_damaged_module_is_refused_or_imports_validly() {
    let wasm = spillway_data::KERNELS[0].wasm;
    let mut accepted = 0;
    for index in 0..wasm.len() {
        let mut damaged = wasm.to_vec();
        damaged[index] ^= 1 << (index % 8);
        if let Ok(program) = import(&damaged) {
            verify(&program).unwrap();
            accepted += 1;
        }
    }
    assert!(0 < accepted && accepted < wasm.len());
}

#[test]
fn names_are_demangled() {
    let module = r#"(module (func $_ZN4core3fmt5write17h0123456789abcdefE) (func $_RNvCs1234_5crate3run)
        (func $_ZN3geo4areaEdi) (func $_Zed) (func $f) (func $__original_main))"#;
    let program = import_text(module).unwrap();
    let names: Vec<_> = program.routines.values().map(|r| &r.name).collect();
    assert_eq!(
        names,
        [
            "core::fmt::write",
            "crate::run",
            "geo::area(double, int)",
            "_Zed",
            "f",
            "main"
        ]
    );
}

#[test]
fn the_measured_routines_keep_their_names_and_run() {
    for kernel in spillway_data::KERNELS {
        let program = spillway_import::import(kernel.wasm).unwrap();
        let input = kernel.inputs[0].as_bytes();
        let (execution, _) = spillway_interp::capture(&program, input).unwrap();
        for name in kernel.routines {
            let entries = program
                .routine_named(name)
                .map(|id| execution.profile[id].entries);
            assert!(entries > Some(0), "{}: {name}", kernel.name);
        }
    }
}
